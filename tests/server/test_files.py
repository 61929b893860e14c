"""The routes behind the page: from an upload to its sheet."""

import csv
import gzip
import io
import json
from functools import partial
from urllib.parse import quote

import openpyxl
import pytest
from support import DATA, ROOT, g2t, needs_data

from g2t_fairseq.server.models import Models
from g2t_fairseq.storage.shipped import SHIPPED

INPUTS = ROOT / "examples" / "inputs"
INNS = """id,name,town,rooms,opened
7,Ash Inn,Quenby,14,03/04/2020
8,,Tarn,3,
9,Élm Inn,Tarn,,05/06/2021
10,Oak Inn,Tarn,2,01/02/2003
"""
WORDING = "town | {subject} is in {object}\nrooms | leave out\n"


class File:
    """One upload."""

    def __init__(self, ask, content=INNS, name="inns.csv", **how):
        content = content.encode() if isinstance(content, str) else content
        self.ask, self.key = ask, ask(f"/files?name={quote(name)}", content)[1]["key"]
        self.about = self("read", **how)

    def __call__(self, route, method=None, **body):
        return self.ask(f"/files/{self.key}/{route}", body, method)[1]

    def edit(self, number, **change):
        return self(f"rows/{number}", "PATCH", **change)

    def describe(self, **options):
        """The last line."""
        return json.loads(self("describe", **options).splitlines()[-1])

    def previews(self, wording, **wanted):
        return [row["preview"] for row in self("preview", wording=wording, **wanted)["rows"]]

    def names(self, **wanted):
        return [row["name"] for row in self("rows", **wanted)["rows"]]

    def sheet(self, kind="csv"):
        return self.ask(f"/files/{self.key}/sheet?kind={kind}")[1]

    def added(self):
        return [row[-2:] for row in csv.reader(io.StringIO(self.sheet().decode()))][1:]


@pytest.fixture
def upload(ask):
    return partial(File, ask)


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    ("path", "form"),
    [
        (INPUTS / "mills.csv", "rows"),
        (INPUTS / "wikidata.ttl", "rdf"),
        (INPUTS / "neo4j.csv", "neo4j"),
        pytest.param(DATA / "real/samples/fells.csv", "rows", marks=needs_data),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_the_draft_and_the_sheet_are_the_commands(upload, path, form, tmp_path):
    wording, out = tmp_path / "wording.txt", tmp_path / "out.csv"
    g2t("wording", path, "--model", "patterns", "--out", wording)
    g2t("describe", path, "--model", "patterns", "--wording", wording, "-n", 2, "--out", out)
    file = upload(gzip.compress(path.read_bytes()), f"{path.name}.gz")
    assert file.about["format"] == form
    assert file("draft")["wording"] == (text := wording.read_text("utf-8"))
    assert file.describe(wording=text, n=2)["warnings"] == []
    assert file.sheet() == out.read_bytes()
    assert file.previews(text)[0] == file("rows")["rows"][0]["texts"][0]


def test_how_it_was_read_is_told_and_can_be_changed(upload):
    file, wording = upload(), "{subject} opened on {opened}\nrooms | leave out\ntown | leave out"
    assert "each row is named by name" in file.about["notes"][0]
    assert "inns.csv, line 3: passed over, since it has no name" in file.about["warnings"]
    types = {column["name"]: column["type"] for column in file.about["columns"]}
    assert types == {"town": "name", "rooms": "number", "opened": "name"}
    assert file.previews(wording)[0] == "Ash Inn opened on 03/04/2020."
    for kind, day in ("day first", "3 April"), ("month first", "4 March"):
        file("read", types={"opened": kind})
        assert file.previews(wording)[0] == f"Ash Inn opened on {day} 2020."
    file("read", subject_column="town")
    assert file.names() == ["Quenby", "Tarn", "Tarn", "Tarn"]
    assert "no column street" in file("read", subject_column="street")["detail"]
    assert file.names()[0] == "Quenby"


@pytest.mark.parametrize(
    ("name", "content", "how", "warning"),
    [
        ("", "Inn\tTown\tOwner\nCafé\tQuenby\tIda\nElm\tTarn\tBen", "input_format", "first row"),
        (
            "a.xlsx",
            workbook(a=[["name", "x"], ["Café", 2], ["Elm", 3]], b=[["name", "x"], ["Oak", 1]]),
            "sheet",
            "only “a” is read",
        ),
    ],
    ids=["pasted cells", "two sheets"],
)
def test_a_guess_is_warned_of(upload, name, content, how, warning):
    file = upload(content, name)
    assert file.about["how"][how] and warning in file.about["warnings"][0]
    assert file.names() == ["Café", "Elm"]


def test_an_encoding_is_never_guessed(upload):
    file = upload("name,rooms\nElm,3\nCafé,2\n".encode("cp1252"))
    assert file.about["detail"].startswith("inns.csv, line 3: not utf-8 text")
    file("read", encoding="cp1252")
    assert file.names() == ["Elm", "Café"]


def test_the_other_sheets_are_offered_if_the_first_is_refused(ask, upload):
    file = upload(workbook(a=[["name", "x"]], b=[["name", "x"], ["Oak", 1]]), "a.xlsx")
    assert "detail" in file.about and "b" in ask(f"/files/{file.key}")[1]["sheets"]
    file("read", sheet="b")
    assert file.names() == ["Oak"]


def test_the_limit_holds_for_what_a_file_unpacks_to(upload):
    file = upload(gzip.compress(b"a | b | c\n" * 20_001), "a.txt.gz")
    assert file.about == {"detail": "a.txt.gz: unpacks to over 200,000 bytes, the limit"}


def test_searching_and_shapes(upload):
    file = upload()
    assert file.names(search="elm TARN") == ["Élm Inn"]
    assert file.names(search="%") == []
    shapes = file("rows", show="shapes")["rows"]
    assert [(row["name"], row["alike"]) for row in shapes] == [("Ash Inn", 2), ("Élm Inn", 1)]
    zeros = upload("name,rooms\nAsh,2\nElm,3\nOak,0\n")
    assert zeros.names(show="samples") == ["Ash", "Oak", "Elm"]
    assert file.names(column="rooms", start=1, count=2) == ["Oak Inn", ""]


def test_a_preview_has_ids_for_its_slots_and_names_a_mistakes_line(upload):
    file, rest = upload(), "\nrooms | leave out\nopened | leave out"
    file.edit(1, text="Ours.", signed=True)
    text = file.previews("{subject} is no. {id} in {town}" + rest)[0]
    assert text == "Ash Inn is no. 7 in Quenby."
    assert file.previews("town | {subject} is in {object}" + rest)[0] == "Ash Inn is in Quenby."
    assert file.names(show="signed") == ["Ash Inn"]
    assert file("preview", wording="\n{subject} is in {twon}.") == {
        "detail": "the wording, line 2: no graph has the predicate twon; the nearest is town"
    }


def test_edits_outlast_a_new_run_and_signing_holds_only_for_what_was_read(upload):
    file, unworded = upload(), "the wording has no sentence for opened"
    assert file.added()[:2] == [["", "not described yet"], ["", "the row has no name"]]
    file.describe(wording=WORDING)
    file.edit(1, text="=1+1")
    file.edit(1, signed=True)
    assert file.edit(3, signed=True)["counts"]["review"] == 2
    file.describe(wording=WORDING)
    assert [review for _, review in file.added()] == ["", "the row has no name", "", unworded]
    file.describe(wording=WORDING.replace("is in", "lies in"))
    first, _, third, _ = file.added()
    assert first == ["'=1+1", ""]
    assert third[0].startswith("Élm Inn lies in Tarn") and third[1] == unworded
    cell = openpyxl.load_workbook(io.BytesIO(file.sheet("xlsx"))).active["F2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
    file("read", max_facts=1)
    assert file.added()[0] == ["'=1+1", "edited by hand, and its facts have changed since"]
    file.describe(wording=WORDING)
    assert file.edit(1, text="")["row"]["texts"] == ["Ash Inn is in Quenby."]


def test_a_downloaded_sheet_can_be_opened_again_and_keeps_its_edits(upload):
    first = upload()
    first.describe(wording=WORDING)
    first.edit(1, text="Our own words.")
    second = upload(first.sheet("xlsx"), "inns-described.xlsx")
    second.describe(wording=WORDING)
    assert [text for text, _ in second.added()] == [text for text, _ in first.added()]


def test_hanging_up_stops_a_run_and_the_next_writes_only_the_rest(ask, upload, gate):
    file = upload("name,country\nAsh,Peru\nElm,Peru\nSlow,Peru\nOak,Peru\nFir,Peru\n")
    run = ask.start(f"/files/{file.key}/describe", {"model": "compact"})
    ask.wait(lambda: "Slow" in gate.steps)
    run.close()
    assert ask("/describe", {"triples": [["Ada", "country", "Peru"]], "n": 1})[0] == 200
    gate.allow()
    ask.until(working=0)
    assert "Oak" not in gate.steps
    (text, review), _, *rest = file.added()
    assert "Ash" in text and (review, rest) == ("", [["", "not described yet"]] * 3)
    gate.steps.clear()
    gate.allow()
    assert file.describe(model="compact")["done"] == 5
    assert gate.steps == ["Slow", "Oak", "Fir"]


def test_a_model_follows_the_pages_wording(upload):
    file = upload()
    file.describe(model="compact", wording=WORDING + "opened | leave out")
    assert "Quenby" in (text := file.added()[0][0]) and "14" not in text


def test_a_file_belongs_to_its_sender_and_is_deleted(serve, patterns):
    with serve(patterns, upload=1000, files=2) as ask:
        file = File(ask, name="../../inns.csv")
        assert file.about["name"] == "inns.csv"
        stranger = ask.another()
        assert stranger(f"/files/{file.key}/sheet")[0] == 404
        other = File(stranger)
        assert stranger(f"/files/{file.key}", None, "DELETE")[0] == 404
        assert ask("/files", "x") == (
            503,
            {"detail": "2 files are open, which is this server's limit"},
        )
        assert file.sheet()
        assert ask(f"/files/{file.key}", None, "DELETE")[0] == 204
        assert ask("/files", "x" * 1001)[0] == ask("/files", iter([b"x" * 1001]))[0] == 413
        ask.wait(lambda: [path.name for path in ask.folder.iterdir()] == [other.key])
    with serve(patterns, idle=1) as ask:
        key = ask("/files", INNS)[1]["key"]
        ask.wait(lambda: not any(ask.folder.iterdir()))
        assert ask(f"/files/{key}")[0] == 404


def test_no_path_is_named_or_taken(serve, tmp_path):
    (checkpoint := tmp_path / "ours.pt").symlink_to(SHIPPED["compact"])
    with serve(Models([str(checkpoint)])) as ask:
        assert ask("/health")[1]["models"] == ["patterns", "ours.pt"]
        file = File(ask)
        for model in (str(checkpoint), "compact", "chat:any"):
            assert "this server has patterns, ours.pt" in file("describe", model=model)["detail"]
        refused = File(ask, b"PK", "a.xlsx")
        assert refused.about["detail"].startswith("a.xlsx: not an Excel workbook")
        assert refused("rows") == {"detail": "a.xlsx: has not been read yet"}
