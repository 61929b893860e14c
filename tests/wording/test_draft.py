import pandas
import pytest
from support import ROOT, assert_refused, g2t

from g2t_fairseq import Describer, draft_wording
from g2t_fairseq.describing.description import Description
from g2t_fairseq.drafting.harvest import harvested

MILLS = ROOT / "examples" / "inputs" / "mills.csv"


def test_a_draft_is_a_wording_that_says_every_column(tmp_path):
    out = tmp_path / "mills.txt"
    assert g2t("wording", MILLS, "--out", out).returncode == 0
    draft = out.read_text("utf-8")
    assert "owner_id | leave out" in draft and "# ? What is the unit of wheel_diameter?" in draft
    lines = draft.splitlines()
    sentences = [at for at, line in enumerate(lines) if "{" in line and line[0] != "#"]
    assert all(lines[at + 1].startswith("#   ") and "{" not in lines[at + 1] for at in sentences)
    sheet = tmp_path / "a.csv"
    g2t("describe", MILLS, "--model", "patterns", "--wording", out, "--out", sheet)
    frame = pandas.read_csv(sheet, dtype=str, keep_default_na=False)
    assert set(frame.needs_review) == {""}
    for row in frame.itertuples():
        assert all(cell in row.description for cell in (row.town, row.built, row.wheel_diameter))
        assert row.owner_id not in row.description
    out.write_text("mine")
    assert_refused(g2t("wording", MILLS, "--out", out), "may hold your edits")
    assert out.read_text() == "mine"


def test_a_draft_for_a_table_in_another_encoding(tmp_path):
    (table := tmp_path / "a.csv").write_bytes("name,größe\nÅs,weiß\n".encode("latin-1"))
    flags = ["--model", "patterns", "--encoding", "latin-1"]
    g2t("wording", table, *flags, "--out", tmp_path / "w.txt")
    done = g2t("describe", table, *flags, "--wording", tmp_path / "w.txt", "-n", 1)
    assert done.stdout == "The größe of Ås is weiß.\n" and "warning" not in done.stderr


def test_odd_headers_and_values_stay_text():
    frame = pandas.DataFrame(
        {"name": ["A", "B"], "# of {x}": [3, 4], "a|b = c": ["{subject}\n# x", "y"]}
    )
    lines = draft_wording(frame, Describer("patterns")).splitlines()
    assert [line for line in lines if line[:1] not in "#"][2:] == [
        "number of x | The number of (x) of {subject} is {object}.",
        "a b c | The a/b = c of {subject} is {object}.",
    ]


def test_no_count_is_made_of_a_flag_and_no_unit_of_a_code():
    columns = {"name": ["A", "B"], "lockers": [1, 0], "c6_gb": [2, 3], "crop_pct": ["1.000", "0.9"]}
    draft = draft_wording(pandas.DataFrame(columns), Describer("patterns"))
    examples = [line for line in draft.splitlines()[8:] if line.startswith("#   ")]
    assert examples[:4] == [
        "#   The “lockers” value of A is 1.",
        "#   The “lockers” value of B is 0. (1 like this)",
        "#   The c 6 gb of A is 2.",
        "#   The crop pct of A is 1.000.",
    ]


def test_a_column_that_is_filled_only_far_down(tmp_path):
    rows = [f"Item {n},{n % 7},{'blue' * (n == 24_999)}\n" for n in range(25_000)]
    (tmp_path / "a.csv").write_text("name,size,tint\n" + "".join(rows))
    draft = g2t("wording", tmp_path / "a.csv", "--model", "patterns").stdout
    assert "#   The tint of Item 24999 is blue." in draft


@pytest.mark.parametrize(
    ("text", "faithfulness", "is_taken"),
    [
        ("Oak has a height of 12 and a girth of 3.", 1, True),
        ("Oak has a height of 12 and a girth of 3.", 0.5, False),
        ("Oak has a height of 3 and a girth of 12.", 1, False),
        ("Oak has a height of 12 metres and a girth of 3.", 1, False),
        ("Oak is a tree with a height of 12 and a girth of 3.", 1, False),
    ],
)
def test_only_a_sentence_that_adds_nothing_is_taken(text, faithfulness, is_taken):
    class Model:
        def of_graphs(self, *_):
            return [[Description(text, faithfulness, False)]]

    frames = {name: f"The {name} of {{subject}} is {{object}}" for name in ("height", "girth")}
    found = harvested(Model(), [[("Oak", "height", "12"), ("Oak", "girth", "3")]], frames)
    taken = (("height", "girth"), "{subject} has a height of {0} and a girth of {1}")
    assert list(found) == [taken] * is_taken
