"""`g2t describe` on the files that people have, and `Describer` on their objects."""

import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import networkx
import numpy as np
import pandas
import pytest
import rdflib
from support import ROOT, assert_refused, g2t, parse_records

from g2t_fairseq import Describer
from g2t_fairseq.core.graph import named

CASES = ROOT / "tests" / "graphs" / "cases"
CITY, ROOMS = "Fennel Lodge | city | Sopron", "Fennel Lodge | rooms | 14"
NO_PETS = "Fennel Lodge | pets allowed | false"
RIGHT = {
    "wikidata.ttl": [
        "Ines Varga | date of birth | 1951-03-11",
        "Ines Varga | place of birth | Sopron",
    ],
    "same-label.ttl": [
        "Paper Kites (film) | based on | Paper Kites (novel)",
        "Paper Kites (film) | director | Mara Quill",
        "Paper Kites (novel) | author | Ines Varga",
    ],
    "lodge.jsonld": [
        *("Fennel Lodge | address locality | Sopron", "Fennel Lodge | number of rooms | 14"),
        *(NO_PETS, "Fennel Lodge | type | Hotel"),
    ],
    "neo4j.csv": [
        *("Mara Quill | type | Person", "Mara Quill | born | 1971"),
        *("Mara Quill | directed | Paper Kites", "Paper Kites | type | Film"),
    ],
    "dart.json": [
        "Dunmere Rovers | home ground | Holt Park",
        "Dunmere Rovers | listed in | Northern Counties League",
    ],
    "objects.json": [NO_PETS],
    "quote.tsv": ['Fennel Lodge | motto | "Rest" and be thankful', CITY],
    "latin1.xml": ["Fennel Lodge | city | Tromsø"],
    **{name: [CITY, ROOMS] for name in ("sparql-results.json", "no-header.tsv")},
    **{name: [CITY] for name in ("empty-literal.nt", "quads.nq", "head-relation-tail.csv")},
    **{name: [CITY] for name in ("comment.txt", "table.md", "nan.jsonl")},
}


@pytest.fixture(scope="module")
def describer():
    return Describer("compact")


@pytest.fixture
def describe(describer, monkeypatch):
    """The command, with the model that is loaded already."""
    monkeypatch.setattr("g2t_fairseq.describing.describer.Describer", lambda *_, **__: describer)
    return lambda *words: g2t("describe", *words, "--format", "jsonl", "-n", 1, "--pool", 8)


def facts_of(record):
    return [f"{s} | {p.lower()} | {o}" for s, p, o in named(record["triples"])]


@pytest.mark.parametrize("name", RIGHT)
def test_a_file_gives_its_facts_and_no_others(describe, name):
    done = describe(CASES / name)
    (record,) = parse_records(done.stdout)
    assert facts_of(record) == RIGHT[name]
    assert RIGHT[name][0].split()[0] in record["descriptions"][0]
    assert not re.search(r"TABLECONTEXT|\bnan\b|\b[PQ]\d", done.stdout, re.IGNORECASE)
    assert "fact/s" not in done.stderr
    assert done.stderr.count("left out 1 fact") == (name in ("empty-literal.nt", "nan.jsonl"))


def test_a_table_of_entities_needs_no_flag(describe):
    file = CASES / "one-row-an-entity.csv"
    assert list(map(facts_of, parse_records(describe(file).stdout))) == [
        [CITY, ROOMS, "Fennel Lodge | pets allowed | no"],
        ["Holt Inn | city | Dunmere", "Holt Inn | pets allowed | yes"],
    ]


def test_the_record_shows_the_facts_that_were_chosen(describe):
    flags = ["--entity", "Dunmere", "--max-facts", 2, "--exclude", "type", "--exclude", "region"]
    (record,) = parse_records(describe(CASES / "dbpedia.ttl", *flags).stdout)
    assert facts_of(record) == [
        "Dunmere | country | Velmora",
        "Dunmere | founding date | 1204-06-02",
    ]
    done = describe(CASES / "dbpedia.ttl", "--entity", "Dunmere", "--entity", "Dunmore")
    assert_refused(done, "no fact has the subject Dunmore")
    assert done.stdout == ""


def test_every_kind_of_object_gives_the_texts_of_its_triples(describer):
    right = describer.describe([["Zed", "birthYear", "1950"]], pool=4)
    for graph in (
        rdflib.Graph().parse(data="<http://x.org/Zed> <http://x.org/birthYear> 1950 ."),
        networkx.DiGraph([("Zed", 1950, {"relation": "birthYear"})]),
        pandas.DataFrame({"name": ["Zed"], "birthYear": [1950], "spouse": [None]}),
        [("Zed", "birthYear", np.int64(1950)), ("Zed", "height", np.nan)],
        np.array([["Zed", "birthYear", "1950"]]),
    ):
        assert describer.describe(graph, pool=4) == right
    frame = pandas.DataFrame({"birthYear": [1960, 1950], "who": ["Ann", "Zed"]})
    assert list(describer.describe_all(frame, pool=4, subject_column="who"))[1:] == [right]
    assert describer.describe(frame, pool=4, subject_column="who", entity="Zed") == right


@pytest.mark.parametrize("strategy", ["sample", "top-k", "dropout", "select"])
def test_threads_get_the_texts_that_one_thread_would(describer, strategy):
    def texts(seed):
        graph = [["Ada_Lovelace", "birthPlace", "London"], ["London", "country", "England"]]
        return describer.describe(graph, 2, strategy=strategy, seed=seed, pool=4)

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(texts, range(4))) == list(map(texts, range(4)))


def test_a_pickle_is_small_and_opens_in_another_folder(describer, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT / "tests" / "released" / "6ecd449")
    describers = [describer, Describer("exported.pt")]
    saved = pickle.dumps(describers)
    monkeypatch.chdir(tmp_path)
    texts = [one.describe([["Zed", "country", "Peru"]]) for one in describers + pickle.loads(saved)]
    assert len(saved) < 2000 and texts[:2] == texts[2:] and texts[0] != texts[1]
