import pytest

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.english.polish import polished

GRAPH = Graph((("Orlo", "owner", "Tarn Ltd."), ("Ada", "motto", "Sings and is glad and has fun")))


@pytest.mark.parametrize(
    ("text", "edited"),
    [
        ("Orlo is in Perth. Orlo has 90 staff.", "Orlo is in Perth and has 90 staff."),
        (
            "Orlo has 3 halls. It has 24 rooms. It is old.",
            "Orlo has 3 halls and 24 rooms. It is old.",
        ),
        ("Orlo is old and has a pool and is open.", "Orlo is old, has a pool and is open."),
        ("Orlo has a pool, 9 rooms and is open.", "Orlo has a pool and 9 rooms and is open."),
        ("Orlo has a pool, a bar and 9 rooms.", None),
        ("Orlo has a pool, is old and is open.", None),
        ("Ada is a person who works as a pilot.", "Ada is a pilot."),
        ("Orlo is not open. It has a pool.", None),
        ("Orlo is old. Ada is young.", None),
        ("Orlo is owned by Ada, who sings. It has a pool.", None),
        ("Orlo is owned by Tarn Ltd. It has a pool.", None),
        ("Orlo has a stock of 75 and has 340 on order.", None),
        ("Orlo sells tea and nets and has a pool.", None),
        ("Ada likes Sings and is glad and has fun.", None),
    ],
)
def test_edits(text, edited):
    assert polished(text, GRAPH) == (edited or text)


@pytest.mark.parametrize(
    ("text", "edited"),
    [
        ("Ebb is a comedy or a drama.", "Ebb is a comedy and a drama."),
        ("Ebb is not a comedy or a drama.", None),
        ("Ebb is a drama or a musical.", None),
    ],
)
def test_two_values_that_both_hold_are_no_alternatives(text, edited):
    film = Graph((("Ebb", "genre", "drama"), ("Ebb", "genre", "comedy"), ("Ebb", "tag", "musical")))
    assert polished(text, film) == (edited or text)
