import json
import shutil
import zipfile

import pytest
from support import DATA, SAMPLE, assert_refused, g2t, needs_data, read_records

from g2t_fairseq.storage.prepared import Prepared

GOOD = '{"id": "1", "triples": [["Zed", "likes", "Ümit | Co"]], "references": ["Zed likes it."]}'
ENTRY = """<entry category="{category}" eid="Id1">
<originaltripleset><otriple>not | this | one</otriple></originaltripleset>
<modifiedtripleset><mtriple>Zed | likes | "A &amp; B | C"</mtriple></modifiedtripleset>
{lex}</entry>"""


def xml(category="Food", lex="<lex>Zed likes it.</lex>", head=""):
    entry = ENTRY.format(category=category, lex=lex)
    return f'<?xml version="1.0"?>{head}\n<benchmark><entries>\n{entry}\n</entries></benchmark>'


def corpus(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def counts(done):
    assert done.returncode == 0, done.stderr
    rows = [line.split() for line in done.stdout.splitlines()[1:]]
    return {split: (int(graphs), int(texts)) for split, graphs, texts in rows}


@needs_data
def test_english_counts(tmp_path):
    found = counts(g2t("prepare", DATA / "webnlg", "--out", tmp_path))
    assert [found[split] for split in ("train", "dev", "test")] == [
        (6940, 18102),
        (872, 2268),
        (1862, 4928),
    ]
    assert (found["test_seen"][0], found["test_unseen"][0]) == (971, 891)
    assert len(Prepared(tmp_path).vocabulary["codes"]) == 2000
    published = DATA / "published-outputs"
    done = g2t("score", "--hyp", published / "cge-lw.hyp", "--ref", tmp_path / "test_seen.jsonl")
    assert "MS-BLEU    55.9" in done.stdout


@needs_data
def test_russian_counts_from_a_zip(tmp_path):
    archive = shutil.make_archive(tmp_path / "corpus", "zip", DATA, "webnlg")
    found = counts(g2t("prepare", archive, "--lang", "ru", "--out", tmp_path / "out"))
    assert found == {"train": (5573, 14630), "dev": (790, 2065), "test": (1102, 2780)}
    prepared = Prepared(tmp_path / "out")
    assert (len(prepared.vocabulary["codes"]), prepared.language) == (8000, "ru")


def test_release_3_english(tmp_path):
    files = {
        "train/1triples/a.xml": xml(lex='<lex lang="">One.</lex><lex>Two.</lex><lex/>'),
        "train/1triples/b.xml": xml("Film"),
        "dev/1triples/a.xml": xml(),
        "dev/1triples/b.xml": xml("Film"),
        "test/rdf-to-text-generation-test-data-with-refs-en.xml": xml(),
        "test/rdf-to-text-generation-test-data-without-refs-en.xml": xml(lex=""),
        "test/semantic-parsing-test-data-with-refs-en.xml": xml(),
    }
    with zipfile.ZipFile(tmp_path / "c.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(f"repo/release_v3.0/en/{name}", content)
            archive.writestr(f"repo/release_v3.0/ru/{name}", "not this")
    done = g2t("prepare", tmp_path / "c.zip", "--out", tmp_path / "out")
    assert f"corpus: {tmp_path}/c.zip/repo/release_v3.0/en" in done.stderr
    found = counts(done)
    assert found == {"train": (2, 3), "dev": (2, 2), "test": (1, 1)}
    (record,) = read_records(tmp_path / "out" / "test.jsonl")
    assert record["levi"]["names"] == ["Zed", "A & B | C", "likes"]

    found = counts(
        g2t("prepare", tmp_path / "c.zip", "--out", tmp_path / "h", "--hold-out", "Film")
    )
    assert (found["train"], found["dev_unseen"]) == ((1, 2), (1, 1))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.rstrip("\n"),
        lambda text: "\n" + text.replace("\n", "\n \n"),
        lambda text: json.dumps([json.loads(line) for line in text.splitlines()], indent=2),
        lambda text: "\n".join(json.dumps(json.loads(x), indent=1) for x in text.splitlines()),
    ],
)
def test_ways_of_saving_give_the_same_data(saved, data, tmp_path):
    files = {file.name: saved(file.read_text("utf-8")) for file in SAMPLE.glob("*.jsonl")}
    counts(g2t("prepare", corpus(tmp_path, files), "--out", tmp_path / "out", "--merges", 300))
    for file in data.folder.iterdir():
        assert (tmp_path / "out" / file.name).read_bytes() == file.read_bytes()


def test_separators_inside_a_text_and_extra_keys(tmp_path):
    line = GOOD.replace("likes it", "likes\u2028it\u0085so").replace('"id"', '"note": [1], "id"')
    corpus(tmp_path, {"train.jsonl": line, "dev.jsonl": GOOD})
    assert counts(g2t("prepare", tmp_path, "--out", tmp_path / "out"))["train"] == (1, 1)
    (record,) = read_records(tmp_path / "out" / "train.jsonl")
    assert (record["note"], record["references"]) == ([1], ["Zed likes\u2028it\u0085so."])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (GOOD[:-1] + "\n" + GOOD, "broken JSON"),
        (GOOD.replace('"id"', '"triples": [], "id"'), "twice"),
        (GOOD.replace("Zed likes", "\\ud800"), "broken JSON"),
        ('"text"', "expected a record"),
        (GOOD.replace('"likes", ', ""), "three parts"),
        (GOOD.replace('["Zed"', '[" "'), "subject is empty"),
        (GOOD.replace('"likes"', '"_"'), "predicate is empty"),
        (GOOD.replace('"likes"', "null"), "predicate must be"),
        (GOOD.replace("Zed likes it.", " "), 'no "references"'),
        ('{"references": ["x"]}', 'no "triples"'),
        (GOOD.replace("Zed likes it.", "x" * 10_001), "limit is 10,000"),
        (GOOD.replace("Ümit", "x" * 2001), "limit is 2,000"),
        ("[" * 100_000, "nested deeper"),
        (json.dumps({"triples": [["a", "b", n] for n in range(101)], "references": "x"}), "limit"),
        (GOOD.encode("cp1252"), "--encoding"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_json_lines(line, cause, tmp_path):
    line = line if isinstance(line, bytes) else line.encode()
    corpus(tmp_path, {"train.jsonl": GOOD.encode() + b"\n" + line, "dev.jsonl": GOOD})
    done = g2t("prepare", tmp_path, "--out", tmp_path / "out")
    assert_refused(done, "train.jsonl, line 2", cause)
    assert done.returncode == 2
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (xml().replace("</lex>", "</lax>"), 6, "broken XML"),
        (xml()[:-12], 7, "broken XML"),
        (xml(head='<!DOCTYPE b [<!ENTITY a "aaa">]>'), 1, "declares entities"),
        (xml().replace("Zed | likes", "Zed likes"), 5, "three parts"),
        (xml(lex=""), 3, 'no "references"'),
        (xml(lex="<a>" * 99), 6, "nesting"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_bad_xml(content, line, cause, tmp_path):
    corpus(tmp_path, {"train/a.xml": content, "dev/a.xml": xml()})
    assert_refused(g2t("prepare", tmp_path, "--out", tmp_path / "o"), f"a.xml, line {line}", cause)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_another_encoding(encoding, tmp_path):
    corpus(tmp_path, dict.fromkeys(["train.jsonl", "dev.jsonl"], GOOD.encode(encoding)))
    assert_refused(g2t("prepare", tmp_path, "--out", tmp_path / "out"), "line 1", "--encoding")
    counts(g2t("prepare", tmp_path, "--out", tmp_path / "out", "--encoding", encoding))
    assert read_records(tmp_path / "out" / "dev.jsonl")[0]["triples"][0][2] == "Ümit | Co"


def test_bad_places(tmp_path):
    out = ("--out", tmp_path / "out")
    assert_refused(g2t("prepare", tmp_path / "none", *out), "no such file")
    assert_refused(g2t("prepare", tmp_path, *out), "neither train.jsonl")
    corpus(tmp_path, {"train.jsonl": GOOD})
    assert_refused(g2t("prepare", tmp_path, *out), "dev.jsonl")
    assert_refused(g2t("prepare", tmp_path / "train.jsonl", *out), "zip")
    assert_refused(g2t("prepare", SAMPLE, "--out", tmp_path), "another folder")
    assert (tmp_path / "train.jsonl").read_text("utf-8") == GOOD


@pytest.mark.parametrize(
    ("text", "flags", "language"),
    [
        ("Zed was born in Quenby.", [], "en"),
        ("Зед родился в Quenby.", [], "ru"),
        ("Zed estudou na University of Quenby e vive a norte da cidade.", [], "pt"),
        ("Zed estudou na University of Quenby.", ["--lang", "PT-br"], "pt"),
        ("Zed knows Quenby.", ["--lang", "en"], "en"),
    ],
)
def test_the_language_is_stated_or_guessed_aloud(tmp_path, text, flags, language):
    line = GOOD.replace("Zed likes it.", text)
    corpus(tmp_path, {"train.jsonl": line, "dev.jsonl": line})
    done = g2t("prepare", tmp_path, "--out", tmp_path / "out", *flags)
    assert Prepared(tmp_path / "out").language == language
    assert (f"language: {language}" in done.stderr) == (not flags)
    assert_refused(g2t("prepare", tmp_path, "--out", tmp_path / "o", "--lang", "english"), "code")
