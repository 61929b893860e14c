import csv
import shutil
from datetime import date, datetime

import openpyxl
import pandas
import pyarrow.parquet
import pytest
from support import ROOT, assert_refused, g2t

from g2t_fairseq import Describer, describe_table

HEADER = ["name", "zip", "rooms", "note"]
ROWS = [["Ash Inn", "00420", "14", "two\nlines  "], ["", "1", "3", ""], ["=Elm", "7", "1", "=1+1"]]
SUFFIXES = [".csv", ".tsv", ".xlsx", ".parquet"]


def save(path, rows):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    elif path.suffix == ".parquet":
        pandas.DataFrame(rows[1:], columns=rows[0]).to_parquet(path)
    else:
        with open(path, "w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter="\t" if path.suffix == ".tsv" else ",").writerows(rows)
    return path


def load(path):
    if path.suffix == ".xlsx":
        rows = openpyxl.load_workbook(path).active.values
        return [["" if cell is None else str(cell) for cell in row] for row in rows]
    if path.suffix == ".parquet":
        table = pyarrow.parquet.read_table(path)
        return [table.column_names, *(list(row.values()) for row in table.to_pylist())]
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def describe(source, out, *flags, model="patterns"):
    done = g2t("describe", source, "--model", model, "--out", out, *flags)
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_row_and_column_is_kept(suffix, tmp_path):
    describe(save(tmp_path / "a.csv", [HEADER, *ROWS]), out := tmp_path / f"b{suffix}")
    header, *rows = load(out)
    assert header == [*HEADER, "description", "needs_review"]
    assert [row[:4] for row in rows] == ROWS
    assert rows[0][4:] == [
        "Ash Inn has 14 rooms, and its note is two lines. It has the ZIP code 00420.",
        "",
    ]
    assert rows[1][4:] == ["", "the row has no name"]
    assert rows[2][4].startswith("'=Elm has 1 room" if suffix[1:] in "csv tsv" else "=Elm has")
    if suffix == ".xlsx":
        assert {c.data_type for row in openpyxl.load_workbook(out).active for c in row} <= {
            "s",
            "n",
            "inlineStr",
        }
    assert "0 written, 2 unchanged, 0 edited, 1 empty" in describe(tmp_path / "a.csv", out)


def test_a_sheet_has_the_texts_that_the_command_prints(tmp_path):
    rows = [["name", "birth date", "birth year"], ["Ida Quill", "1901-05-03", "1901"]]
    describe(source := save(tmp_path / "a.csv", rows), out := tmp_path / "b.csv")
    printed = g2t("describe", source, "--model", "patterns", "-n", 1).stdout
    assert load(out)[1][3] == printed.strip() == "Ida Quill was born on 3 May 1901."


def test_types_are_kept(tmp_path):
    rows = [["name", "opened", "rate"], ["Ash", date(2019, 5, 3), 0.5], ["-Elm", None, 2.0]]
    describe(save(tmp_path / "a.parquet", rows), tmp_path / "b.parquet")
    assert [row[:3] for row in load(tmp_path / "b.parquet")] == rows
    describe(save(tmp_path / "a.xlsx", rows), tmp_path / "b.xlsx")
    cells = list(openpyxl.load_workbook(tmp_path / "b.xlsx").active.values)[1]
    assert cells[:3] == ("Ash", datetime(2019, 5, 3), 0.5)
    describe(tmp_path / "a.xlsx", tmp_path / "b.csv")
    assert load(tmp_path / "b.csv")[2][0] == "'-Elm"


def test_a_list_in_parquet(tmp_path):
    rows = [["name", "tags"], ["Ash", ["old", "tall"]], ["Elm", ["new"]]]
    describe(save(tmp_path / "a.parquet", rows), tmp_path / "b.parquet")
    found = load(tmp_path / "b.parquet")
    assert [row[:2] for row in found] == rows and "old and tall" in found[1][2]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_second_run_keeps_what_a_person_did(suffix, tmp_path):
    rows = [["name", "rooms"], ["Ash", "1"], ["Elm", "2"], ["Oak", "3"], ["Oak", "4"], ["Yew", "5"]]
    describe(source := save(tmp_path / "a.csv", rows), out := tmp_path / f"b{suffix}")
    header, ash, elm, oak, other_oak, yew = load(out)
    ash[2], other_oak[2], yew[2] = "Mine.", "My oak.", "My yew."
    save(
        out, [[*header, "by"], *([*r, "Ida" * (r is elm)] for r in (yew, other_oak, oak, elm, ash))]
    )
    save(source, [rows[0], ["Oak", "9"], ["Ash", "6"], ["Elm", "7"], *rows[3:5]])
    changed = "edited by hand, and its facts have changed since"
    for _ in range(2):
        describe(source, out)
        assert load(out)[1:] == [
            ["Oak", "9", "Oak has 9 rooms.", "", ""],
            ["Ash", "6", "Mine.", changed, ""],
            ["Elm", "7", "Elm has 7 rooms.", "", "Ida"],
            ["Oak", "3", "Oak has 3 rooms.", "", ""],
            ["Oak", "4", "My oak.", "", ""],
            ["Yew", "5", "My yew.", "edited by hand, but the input no longer has this row", ""],
        ]
    found = load(out)
    found[2][3] = found[5][2] = ""
    describe(source, save(out, found[:-1]))
    assert [row[2:4] for row in load(out)[2::3]] == [["Mine.", ""], ["Oak has 4 rooms.", ""]]


def test_without_its_ledger_no_other_text_is_overwritten(tmp_path):
    rows = [["name", "rooms"], ["Ash", "1"], ["Elm", "2"]]
    describe(source := save(tmp_path / "a.csv", rows), out := tmp_path / "b.csv")
    out.write_text(out.read_text().replace("Ash has 1 room.", "Mine."))
    (tmp_path / "b.csv.g2t").unlink()
    describe(source, out)
    ash, elm = load(out)[1:]
    assert ash[2] == "Mine." and "may have been edited" in ash[3] and elm[3] == ""


def test_a_model_writes_only_what_has_changed(tmp_path, monkeypatch):
    rows = [["name", "city", "owner"], ["Ash Inn", "Quenby", "Ida"], ["Elm Inn", "Tarn", ""]]
    describe(source := save(tmp_path / "a.csv", rows), out := tmp_path / "b.csv", model="compact")
    asked, real = [], Describer._by_model

    def noted(self, graphs, *rest):
        return real(self, (asked.append(g.graph.facts[0][0]) or g for g in graphs), *rest)

    monkeypatch.setattr(Describer, "_by_model", noted)
    save(source, [*rows[:2], ["Elm Inn", "Oslo", ""]])
    assert "1 written, 1 unchanged" in describe(source, out, model="compact")
    assert asked == ["Elm Inn"] and "Oslo" in load(out)[2][3]


def test_a_wording_that_lacks_a_column_and_a_description_of_the_users_own(tmp_path):
    source = save(tmp_path / "a.csv", [["name", "Description", "rooms"], ["Ash", "Cosy", "2"]])
    (tmp_path / "w.txt").write_text("rooms | {subject} sleeps {object}")
    describe(source, out := tmp_path / "b.csv", "--wording", tmp_path / "w.txt", "-n", 2)
    header, row = load(out)
    assert header[3:] == ["g2t_description", "g2t_description_2", "needs_review"]
    assert row[1] == "Cosy" and row[5] == "the wording has no sentence for description"


def test_other_input_gets_a_row_for_each_graph(tmp_path):
    (tmp_path / "a.txt").write_text("Ash | type | inn\n")
    describe(tmp_path / "a.txt", tmp_path / "b.csv")
    assert load(tmp_path / "b.csv")[1] == ["", "Ash", "Ash | type | inn", "Ash is an inn.", ""]


def test_a_fault_leaves_the_old_sheet(tmp_path):
    describe(source := save(tmp_path / "a.csv", [HEADER, *ROWS]), out := tmp_path / "b.csv")
    before, files = out.read_bytes(), sorted(tmp_path.iterdir())
    for rows, cause in (
        ([HEADER, *ROWS, [*"abcde"]], "5 values"),
        ([["title", "x"], "A1"], "another table"),
    ):
        done = g2t("describe", save(source, rows), "--model", "patterns", "--out", out)
        assert_refused(done, cause)
        assert out.read_bytes() == before and sorted(tmp_path.iterdir()) == files


def test_a_dataframe():
    frame = pandas.DataFrame({"name": ["Ash", "Elm", None], "rooms": [1, 2, 3]}, index=[5, 3, 9])
    describer = Describer("patterns")
    first = describe_table(frame, describer)
    pandas.testing.assert_frame_equal(first[["name", "rooms"]], frame)
    assert list(first.description) == ["Ash has 1 room.", "Elm has 2 rooms.", ""]
    first.loc[5, "description"], first["rooms"] = "Mine.", [7, 8, 9]
    second = describe_table(first, describer)
    assert list(second.columns) == ["name", "rooms", "description", "needs_review"]
    assert list(second.description) == ["Mine.", "Elm has 8 rooms.", ""]
    assert ["changed" in note for note in second.needs_review] == [True, False, False]


def test_a_stored_sheet_and_wording_open(tmp_path):
    shutil.copytree(ROOT / "tests" / "sheets" / "stored", tmp_path, dirs_exist_ok=True)
    source, flags = (
        ROOT / "examples" / "inputs" / "mills.csv",
        ["--wording", tmp_path / "mills.txt"],
    )
    assert "0 written, 2 unchanged, 1 edited, 0 to" in describe(
        source, tmp_path / "mills.csv", *flags
    )


@pytest.mark.parametrize(("name", "span"), [("b.csv", "7 minutes"), ("b.txt", "13 minutes")])
def test_a_long_job_says_how_long_before_it_starts(name, span, tmp_path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(Describer, "of_graphs", interrupt)
    rows = [["name", "size", "tint"], *([f"Item {n}", "5", "red"] for n in range(10_000))]
    source = save(tmp_path / "a.csv", rows)
    done = g2t("describe", source, "--model", "compact", "--out", tmp_path / name)
    assert f"20,000 facts take this model about {span}" in done.stderr
    assert "--model patterns" in done.stderr and list(tmp_path.iterdir()) == [source]
