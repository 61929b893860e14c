from functools import partial

import pytest
from support import DATA, assert_refused, g2t, needs_data, parse_records, write_records

import g2t_fairseq
from benchmarks.quality.rules import measure
from g2t_fairseq.testsets.corpus import read_corpus

check = partial(g2t_fairseq.check, checker="rules")
GRAPH = [["Mirela_Vantrook", "birthPlace", "Quenby"], ["Mirela_Vantrook", "employer", "Oxbow"]]


@pytest.mark.parametrize(
    ("name", "wording"),
    [
        ("1932-03-15", "March 15th, 1932"),
        ("1932-03-15", "the 15th of Mar. 1932"),
        ("1932-03-05", "03/05/1932"),
        ("1533.0", "1,533"),
        ('"1533.0"(metres)', "1533 m"),
        ("12.48", "12.5"),
        ("2500000", "2.5 million"),
        ("3", "three"),
        ("Italy", "Italian"),
        ("Veldoria", "Veldorian"),
        ("Netherlands", "Dutch"),
        ("United_States", "the U.S."),
        ("Northglass_Optical_Works", "NOW"),
        ("São_Paulo", "sao paulo"),
        ("Tomato", "tomatoes"),
        ("English_language", "English"),
        ("Mercury_(planet)", "Mercury"),
        ("Brindle_&_Moss", "Brindle and Moss"),
        ("Bora_Bora", "Bora Bora"),
        ("北京", "北京"),
    ],
)
def test_other_ways_to_write_a_name(name, wording):
    graph = [["Zed", "link", name]]
    said, unsaid = check(graph, [f"Zed goes with {wording}.", "Zed goes with it."])
    assert said == []
    assert [finding["kind"] for finding in unsaid] == ["omission"]


@pytest.mark.parametrize(("name", "wording"), [("1932-03-15", "March 16, 1932"), ("1533", "1,353")])
def test_a_wrong_number_is_both_missing_and_added(name, wording):
    (findings,) = check([["Zed", "link", name]], [f"Zed goes with {wording}."])
    assert [finding["kind"] for finding in findings] == ["omission", "addition"]


def test_each_kind_with_its_triple_or_span(tmp_path):
    texts = [
        "Mirela Vantrook, born in Quenby, works for Oxbow. Mirela Vantrook is happy.",
        "Mirela Vantrook was born in Quenby.",
        "Mirela Vantrook of Quenby works for Oxbow. She was born in Quenby.",
        "Mirela Vantrook of Quenby joined Oxbow in Port Elwyn in 1999.",
        "Mirela Vantrok of Quenby works for Oxbow.",
    ]
    record = {"id": 3, "note": "kept", "triples": GRAPH, "descriptions": texts}
    file = write_records(tmp_path / "a.jsonl", [record])
    (found,) = parse_records(g2t("check", file, "--json", "--checker", "rules").stdout)
    birth, job = (["Mirela Vantrook", *rest] for rest in (["birth place", "Quenby"], GRAPH[1][1:]))
    assert found.pop("findings") == [
        [],
        [{"kind": "omission", "triple": job, "name": "Oxbow"}],
        [
            {
                "kind": "repetition",
                "triple": birth,
                "name": "Quenby",
                "span": [59, 65],
                "text": "Quenby",
            }
        ],
        [
            {"kind": "addition", "span": [42, 52], "text": "Port Elwyn"},
            {"kind": "addition", "span": [56, 60], "text": "1999"},
        ],
        [{"kind": "spelling", "name": "Mirela Vantrook", "span": [7, 14], "text": "Vantrok"}],
    ]
    assert found.pop("faithfulness") == [1, 0.5, 0.667, 0.5, 0.667]
    assert found == record | {"signature": "checker:rules|wording:none|version:0.1.0"}
    summary = "4 of 5 texts have findings (omission 1, repetition 1, addition 1, spelling 1)\n"
    assert g2t("check", file, "--checker", "rules").stdout.endswith(summary)


def test_a_class_noun_may_stand_for_its_subject():
    graph = [["Zed", "type", "novel"], ["Zed", "pages", "90"]]
    texts = [f"Zed is a novel. {again} novel has 90 pages." for again in ("The", "It is a")]
    assert [len(findings) for findings in check(graph, texts)] == [0, 1]


def test_record_without_descriptions(tmp_path):
    file = write_records(tmp_path / "a.jsonl", [{"triples": GRAPH}])
    assert_refused(g2t("check", file), "line 1", "descriptions")


@needs_data
def test_false_alarms_and_recall_on_webnlg():
    rates = {
        name: hits / tries
        for name, (hits, tries) in measure(
            read_corpus(DATA / "webnlg", "en", "utf-8")["dev"]
        ).items()
    }
    assert rates.pop("false alarms") <= 0.1
    assert len(rates) == 4
    assert min(rates.values()) >= 0.9


@pytest.mark.parametrize(
    ("predicate", "value", "said", "unsaid"),
    [
        ("petsAllowed", "false", "Zed does not allow pets.", "Zed is quiet."),
        ("isPaid", "N", "Zed is unpaid.", "Zed is due."),
        ("hired", "2019-06", "Zed was hired in June 2019.", "Zed was hired."),
        ("gender", "female", "Zed says that she is.", "Zed says so."),
        ("availability", "outOfStock", "Zed is out of stock.", "Zed is sold."),
        ("priceUSD", "5", "Zed costs US$5.", "Zed costs little."),
    ],
)
def test_a_value_that_is_put_into_words_is_no_omission(predicate, value, said, unsaid):
    sound, (finding,) = check([["Zed", predicate, value]], [said, unsaid])
    assert (sound, finding["kind"]) == ([], "omission")
