"""`g2t check` with the shipped checker, whose backbone the first of these tests downloads."""

import logging
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_refused, g2t, parse_records, write_records

from g2t_fairseq import check, score, write_report
from g2t_fairseq.faithfulness.passages import passages
from g2t_fairseq.storage.shipped import CHECKER

WRONG = Path(__file__).with_name("wrong-texts.jsonl")
BORN = [["Ines_Varga", "birthPlace", "Sopron"]]


def kinds(findings):
    return {finding["kind"] for finding in findings}


def test_false_texts_with_all_the_right_names():
    done = g2t("check", WRONG, "--json", "--strict")
    found = {record["id"]: record for record in parse_records(done.stdout)}
    assert done.returncode == 1
    for name in ("swap", "direction", "negation", "relation", "boolean"):
        assert "misstatement" in kinds(found[name]["findings"][0]), name
        assert found[name]["faithfulness"][0] < 0.3
    assert found["boolean"]["findings"][1] == []
    assert found["boolean"]["faithfulness"][1] > 0.9
    (added,) = found["addition"]["findings"][0]
    assert added["kind"] == "unsupported"
    assert added["text"] in "The prize-winning novelist"
    assert found["addition"]["descriptions"][0][slice(*added["span"])] == added["text"]


@pytest.mark.parametrize(
    ("fact", "text"),
    [
        ("Ines_Varga | birthPlace | Sopron", "Sopron is where Ines Varga was born."),
        ("Orlo_Farm | grows | Strawberry", "Orlo Farm grows strawberries."),
        ("Fennel_Lodge | wifi | false", "Fennel Lodge has no Wi-Fi."),
        ("Tarn_Mug | inStock | false", "The Tarn Mug is sold out."),
        ("Tarn_Weekly | frequency | annual", "Tarn Weekly comes out once a year."),
    ],
)
def test_a_paraphrase_is_no_fault(fact, text):
    assert check([fact.split(" | ")], [text]) == [[]]


def test_a_missing_name_is_an_omission():
    (findings,) = check(
        [*BORN, ["Ines_Varga", "employer", "Oxbow"]], ["Ines Varga was born in Sopron."]
    )
    triple = ["Ines Varga", "employer", "Oxbow"]
    assert findings == [{"kind": "omission", "triple": triple, "name": "Oxbow"}]


def test_graphs_from_another_file_and_the_exit_status(tmp_path):
    graphs, texts = tmp_path / "graphs.txt", tmp_path / "texts.txt"
    graphs.write_text("Ines_Varga | birthPlace | Sopron\n\nOrlo | owner | Tarn_Trust\n")
    texts.write_text("Ines Varga was born in Sopron.\nTarn Trust owns Orlo.\n")
    assert g2t("check", texts, "--ref", graphs, "--strict").returncode == 0
    texts.write_text("Ines Varga was born in Sopron.\nOrlo owns Tarn Trust.\n")
    done = g2t("check", texts, "--ref", graphs, "--strict")
    assert done.returncode == 1
    assert "line 2" in done.stdout and "misstatement: Orlo | owner | Tarn Trust" in done.stdout
    assert g2t("check", texts, "--ref", graphs).returncode == 0
    assert g2t("check", texts, "--ref", graphs, "--strict", "--checker", "rules").returncode == 0
    assert_refused(g2t("check", texts, "--ref", texts), "texts.txt, line 1", "triples")


def test_a_wording_tells_what_a_predicate_means(tmp_path):
    wording, graph = tmp_path / "wording.txt", [["Ada", "mgr", "Ben"], ["Ada", "st", "3"]]
    texts = ["Ada reports to Ben and is on leave.", "Ben reports to Ada, who is on leave."]
    wording.write_text("mgr | {subject} reports to {object}\nst = 3 | {subject} is on leave\n")
    right, wrong = check(graph, texts, wording=wording)
    assert right == []
    assert [found["triple"] for found in wrong if "triple" in found] == [graph[0]]
    assert check(graph, texts[:1], wording=wording, checker="rules") == [[]]


def test_a_fault_deep_in_a_long_text():
    towns = [
        f"{a}{b}"
        for a in ("Orl", "Tarn", "Quen", "Vess", "Brisk")
        for b in ("by", "ow", "ick", "eth", "am", "ford")
    ]
    graph = [[town, "population", str(1000 + 37 * at)] for at, town in enumerate(towns)]
    graph += [[town, "foundingYear", str(1700 + at)] for at, town in enumerate(towns)]
    text = " ".join(
        f"{town} has {1000 + 37 * at} inhabitants. It was founded in {1700 + at}."
        for at, town in enumerate(towns)
    )
    right, wrong = check(graph, [text, text.replace("founded in 1717", "destroyed in 1717")])
    assert right == []
    assert [f["triple"] for f in wrong if "triple" in f] == [["Quenford", "founding year", "1717"]]


@given(
    st.lists(
        st.sampled_from(["Orlo is here. ", "It has 3", " x" * 400, "\n\n", "Tarn. "]), max_size=40
    )
)
def test_passages_are_short_and_cover_the_text(parts):
    text, facts = "".join(parts), [("Orlo", "has", str(number)) for number in range(25)]
    found = list(passages(text, facts))
    assert all(p.end - p.start <= 500 and len(p.facts) <= 24 for p in found)
    covered = {at for p in found for at in range(p.start, p.end)}
    assert all(at in covered for at, letter in enumerate(text) if not letter.isspace())


@pytest.mark.parametrize(
    "text",
    [
        "Инес Варга родилась в Шопроне.",
        "Ines Varga wurde in Sopron geboren.",
        "Ines Varga est née à Sopron.",
    ],
)
def test_another_language_gets_a_warning_and_no_verdict(text, tmp_path, caplog):
    file = write_records(tmp_path / "a.jsonl", [{"triples": BORN, "descriptions": [text]}])
    done = g2t("check", file, "--json", "--strict")
    (record,) = parse_records(done.stdout)
    assert (done.returncode, record["findings"], record["faithfulness"]) == (1, [[]], [None])
    assert check(BORN, [text]) == [[{"kind": "unchecked"}]]
    assert "English only" in done.stderr
    with caplog.at_level(logging.WARNING):
        write_report([file], tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "English only" in caplog.text and "English only" in page
    assert 'id="faults"' not in page and '"omission","triple"' not in page
    with pytest.raises(ValueError, match="English only"):
        score([[text]], None, metrics=["faithfulness"], triples=[BORN])


def test_the_shipped_file_is_small():
    assert CHECKER.stat().st_size <= 13_000_000
