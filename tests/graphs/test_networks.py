"""RDF's conventions, Wikidata, DBpedia, query results and nested objects."""

import json
import random
import socket
from pathlib import Path

import pytest
import rdflib
from support import ROOT

from g2t_fairseq import InputError, read_graphs
from g2t_fairseq.core.graph import named

WIKIDATA = (ROOT / "examples" / "inputs" / "wikidata.ttl").read_text("utf-8")
PREFIXES = "@prefix : <http://x.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .\n"


def test_wikidata_gives_the_entitys_facts_with_precision_and_unit(facts, caplog):
    (graph,) = facts("a.ttl", WIKIDATA)
    assert all(fact.startswith("Ines Varga | ") for fact in graph)
    said = [fact.removeprefix("Ines Varga | ") for fact in graph]
    assert {"date of birth | 1951-03-11", "date of death | 2019", "height | 1.68 metres"} < {*said}
    assert len(said) == 19  # its 22 direct facts, less an identifier, an image and a category
    assert not caplog.messages


@pytest.mark.parametrize(
    ("time", "precision", "date"),
    [("2019-01-01", 11, "2019-01-01"), ("2019-06-01", 10, "2019-06"), ("-0043-01-01", 9, "44 BC")],
)
def test_a_wikidata_date_says_no_more_than_is_known(facts, time, precision, date):
    text = WIKIDATA.replace("2019-01-01", time).replace('"9"^^', f'"{precision}"^^')
    assert facts("a.ttl", text, include="P570") == [[f"Ines Varga | date of death | {date}"]]


def test_a_wikidata_id_without_a_label_is_not_said(facts, caplog):
    (graph,) = facts("a.ttl", WIKIDATA.replace('; rdfs:label "Sopron"@en', ""))
    assert len(graph) == 18
    assert "left out 1 fact (1 with a Wikidata id that has no label)" in caplog.text


@pytest.mark.parametrize("syntax", ["nt", "xml", "json-ld", "trig"])
def test_every_syntax_gives_the_same_records(facts, syntax):
    text = rdflib.Graph().parse(data=WIKIDATA).serialize(format=syntax)
    assert facts("no_suffix", text) == facts("a.ttl", WIKIDATA)


def test_dbpedia_gives_each_fact_once_and_nothing_of_the_page():
    (record,) = read_graphs(Path(__file__).parent / "cases" / "dbpedia.ttl", entity="Dunmere")
    assert [f"{p}: {o}" for _, p, o in named(record.triples)] == [
        *("area code: 0412", "area total: 12.5 square kilometres", "country: Velmora"),
        *("founding date: 1204-06-02", "lat: 47.5", "leader name: Tom Idris"),
        *("population total: 18400", "postal code: DM1", "region: Vessen District"),
        *("time zone: Central European Time", "type: Settlement", "type: Town", "utc offset: +1"),
    ]


def test_namesakes_stay_apart_in_any_order(facts):
    lines = [
        ':a rdfs:label "Kites" ; a :Film ; :basedOn :b . :b rdfs:label "Kites" ; a :Novel .',
        ":a :by _:x, _:y .",
        '_:x rdfs:label "Li" ; :born 1950 .',
        '_:y rdfs:label "Li" ; :born 1980 .',
    ]
    for seed in range(4):
        random.Random(seed).shuffle(lines)
        text = "\n".join(lines).replace("_:x", f"_:{'az'[seed % 2]}")
        assert facts("a.ttl", PREFIXES + text, exclude="type") == [
            [
                "Kites (film) | based on | Kites (novel)",
                *("Kites (film) | by | Li (no. 1)", "Kites (film) | by | Li (no. 2)"),
                *("Li (no. 1) | born | 1950", "Li (no. 2) | born | 1980"),
            ]
        ]


def test_an_iri_is_an_entity_unless_its_predicate_makes_it_an_address(facts):
    text = """:q1 rdfs:label "Inn" ; :p1 :Sopron ; :p2 <http://a.org/Inn>, <http://b.org/Inn> .
      :p1 rdfs:label "city" . :p2 rdfs:label "website" ."""
    addresses = [f"Inn | website | http://{host}.org/Inn" for host in "ab"]
    assert facts("a.ttl", PREFIXES + text) == [["Inn | city | Sopron", *addresses]]


def test_no_context_is_fetched(facts, caplog):
    with socket.create_server(("127.0.0.1", 0)) as mock:
        address = f"http://127.0.0.1:{mock.getsockname()[1]}/context"
        inn = {"name": "Inn", "stars": 4.5, "state": "https://schema.org/InStock"}
        assert facts("a.jsonld", json.dumps({"@context": address} | inn)) == [
            ["Inn | stars | 4.5", "Inn | state | in stock"]
        ]
        assert f"{address} is not fetched" in caplog.text
        with pytest.raises(InputError, match="broken JSON-LD"):
            facts("a.jsonld", json.dumps({"@context": {"@import": address}} | inn))
        mock.setblocking(False)
        with pytest.raises(BlockingIOError):
            mock.accept()


@pytest.mark.parametrize(
    "header", ["x,xLabel,xDescription,genre", "Works\nx,XLABEL,xDescription,genre,"]
)
def test_query_rows_of_one_entity_are_one_graph(facts, header):
    rows = [header, "http://x.org/1,Kites,a film,drama"]
    rows += ["http://x.org/2,Kites,a novel,satire", "http://x.org/1,Kites,a film,comedy"]
    assert facts("a.csv", "\n".join(rows)) == [
        ["Kites | genre | comedy", "Kites | genre | drama"],
        ["Kites | genre | satire"],
    ]


def test_nested_objects_and_lists(facts, read):
    text = """{"id": 7, "title": "Kites", "price": 4.50, "code": "a_b", "tags": ["sad", "long"],
      "size": {"cm": {"height": 20}}, "author": {"name": "Li", "alive": true}, "notes": {}}"""
    assert facts("a.json", text) == [
        [
            *("Kites | price | 4.50", "Kites | code | a_b", "Kites | tags | sad"),
            *("Kites | tags | long", "Kites | size cm height | 20", "Kites | author | Li"),
            "Li | alive | true",
        ]
    ]
    assert read("a.json", text)[0].id == "7"


def test_darts_table_is_named_by_its_title(read):
    triples = [["[TABLECONTEXT]", "[TITLE]", "Cup"], ["[TABLECONTEXT]", "year", "1999"]]
    entry = {"tripleset": triples, "annotations": [{"text": "The Cup was in 1999."}]}
    (record,) = read("a.json", json.dumps([entry]))
    assert record.triples == [("Cup", "year", "1999")]
    assert record.references == ["The Cup was in 1999."]
