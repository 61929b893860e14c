"""`g2t check` as someone uses it on another system's texts."""

import csv
import io
import sys

import pytest
from support import assert_refused, g2t, parse_records, write_records

from g2t_fairseq import check
from g2t_fairseq.cli.main import main

TABLE = """name;town;Blurb;beds
Ash Inn;Avonby;Ash Inn is in Avonby and has 12 beds.;12
Elm Inn;Derwick;Elm Inn is in Derwick, near Paris.;30
;;=1+1;
"""
RULES = ("--checker", "rules")


@pytest.fixture
def table(tmp_path):
    (path := tmp_path / "inns.csv").write_text(TABLE)
    return path


def rows(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))


def test_a_sheet_gets_its_findings_and_can_be_checked_again(table):
    once, twice = table.with_name("once.csv"), table.with_name("twice.csv")
    done = g2t("check", table, "--text-column", "blurb", "--out", once, "--strict", *RULES)
    assert (done.returncode, done.stdout[:26]) == (1, "1 of 2 texts have findings")
    header, ash, elm, nameless = rows(once)
    assert header == ["name", "town", "Blurb", "beds", "findings", "faithfulness"]
    assert (ash[4:], nameless[4:]) == (["", "1.0"], ["not checked", ""])
    assert elm[4].splitlines() == [
        "omission: Elm Inn | beds | 30 (no mention of 30)",
        "addition: “Paris” is not in the graph",
    ]
    g2t("check", once, "--text-column", "blurb", "--out", twice, *RULES)
    assert rows(twice) == rows(once)


def test_a_sheet_that_describe_wrote_needs_no_flag(table):
    out = table.with_name("out.xlsx")
    g2t("describe", table, "--model", "patterns", "--out", out)
    assert g2t("check", out, *RULES).stdout.startswith("0 of 2 texts")
    assert_refused(g2t("check", table, *RULES), "--text-column")
    assert_refused(g2t("check", table, "--text-column", "copy", *RULES), "no column copy")


def test_a_summary_may_omit_facts(table):
    flags = ["--text-column", "Blurb", "--ignore", "omission", "--json", *RULES]
    elm = parse_records(g2t("check", table, *flags).stdout)[1]
    assert [found["text"] for found in elm["findings"][0]] == ["Paris"]
    assert (elm["faithfulness"], "ignore:omission" in elm["signature"]) == ([0.5], True)
    assert check(elm["triples"], ["Elm Inn has 30 beds."], ignore="omission", lang="en") == [[]]


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_shows_the_spans(table, capsys, monkeypatch, no_colour):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("NO_COLOR", no_colour)
    main(["check", str(table), "--text-column", "Blurb", *RULES])
    marked = "near Paris." if no_colour else "near \x1b[4;31mParis\x1b[0m."
    assert marked in capsys.readouterr().out


def test_each_unsupported_span_of_a_long_text_is_found(tmp_path):
    nouns = "height width depth weight price rating range".split()  # noqa: SIM905
    names = ["Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Oak", "Pine", "Yew"]
    triples, sentences = [], []
    for at, name in enumerate(names):
        triples += [[name, noun, str(101 + 10 * at + n)] for n, noun in enumerate(nouns)]
        items = [f"a {noun} of {value}" for _, noun, value in triples[-7:]]
        sentences += [f"{name} comes with {', '.join(items[:-1])} and {items[-1]}."]
    sentences[2] += " It is loved by collectors everywhere."
    sentences[7] += " It won many prizes for its beauty."
    record = {"triples": triples, "descriptions": [" ".join(sentences)]}
    done = g2t("check", write_records(tmp_path / "a.jsonl", [record]), "--json")
    (findings,) = parse_records(done.stdout)[0]["findings"]
    assert [found["kind"] for found in findings] == ["unsupported"] * 2
    assert findings[0]["text"] in "It is loved by collectors everywhere."
    assert findings[1]["text"] in "It won many prizes for its beauty."
