import pytest

from g2t_fairseq.models.t5.encoding.mending import mended


@pytest.mark.parametrize(
    ("names", "text", "right"),
    [
        (["Fenella Crouch"], "Feenella Crouch left.", "Fenella Crouch left."),
        (["Léa Varga"], "Léa Várga left.", "Léa Varga left."),
        (["135,589,000"], "It takes 1355890000 days.", "It takes 135,589,000 days."),
        (["2874 m"], "It is 2,877 m high.", "It is 2874 m high."),
        (["2874 m", "1200.0"], "It is 2,874 m by 1,200.", None),
        (["1990", "1991"], "From 1992.", None),  # either could be meant
        (["12"], "It has 13.", None),  # too short to be called a slip
        (["Honduras"], "It is Honduran.", None),
        (["Bord Lake"], "Born at the lake.", None),
        (["Marta", "Marla"], "Marta and Marta.", None),
    ],
)
def test_only_clear_slips_are_mended(names, text, right):
    assert mended(text, names, known={"born", "lake"}) == (right or text)
