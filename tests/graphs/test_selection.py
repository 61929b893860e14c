"""Choosing entities and facts."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

from g2t_fairseq import InputError, read_graphs
from g2t_fairseq.core.graph import named
from g2t_fairseq.graphs.entities.ranking import most_telling

INPUTS = ROOT / "examples" / "inputs"
TRIPLES = [(f"Town_{n % 30}", f"road{n // 30}", f"Town_{n}") for n in range(90)]
LARGE = {
    "a.txt": "\n".join(map(" | ".join, TRIPLES)),
    "a.tsv": "\n".join(map("\t".join, TRIPLES)),
    "a.jsonl": json.dumps({"triples": TRIPLES}),
    "a.nt": "\n".join("".join(f"<http://x.org/{term}> " for term in t) + "." for t in TRIPLES),
}


@pytest.mark.parametrize("name", LARGE)
def test_entities_and_predicates_in_every_kind_of_input(facts, name, caplog):
    assert facts(name, LARGE[name], entity=["town 12", "Town_1"], exclude="road_1") == [
        ["Town 12 | road 0 | Town 12", "Town 12 | road 2 | Town 72"],
        ["Town 1 | road 0 | Town 1", "Town 1 | road 2 | Town 61"],
    ]
    chosen = facts(name, LARGE[name], entity="Town_1", include=["x:road1", "raod2"])
    assert chosen == [["Town 1 | road 1 | Town 31"]]
    assert caplog.messages[0].endswith("no fact has the predicate raod2")
    with pytest.raises(InputError, match=r"no fact has the subject Town 40$"):
        facts(name, LARGE[name], entity=["Town 1", "Town 40"])


@pytest.mark.parametrize(
    "name",
    ["ines varga", "Q900000001", "wd:Q900000001", "http://www.wikidata.org/entity/Q900000001"],
)
def test_eight_facts_of_a_person(name, caplog):
    (record,) = read_graphs(INPUTS / "wikidata.ttl", entity=name, max_facts=8)
    assert [value for _, _, value in record.fields["triples"]] == [
        *("novelist", "translator"),  # of four occupations, those that the description has
        *("Hungary", "1951-03-11", "Sopron", "The Salt Ledger", "2019", "Trieste"),
    ]
    assert not caplog.messages  # the Wikipedia page has that name too


@pytest.mark.parametrize("name", ["Große Straße", "Zoë", "北京"])
def test_an_entity_is_found_in_any_script(facts, name):
    text = f"<http://x.org/{name.replace(' ', '_')}> <http://x.org/size> 1 ."
    assert facts("a.ttl", text, entity=name.upper()) == [[f"{name} | size | 1"]]


def test_five_facts_of_a_town():
    (record,) = read_graphs(
        ROOT / "tests/graphs/cases/dbpedia.ttl", entity="dbr:Dunmere", max_facts=5
    )
    values = [value for _, _, value in named(record.triples)]
    assert values == ["Town", "Vessen District", "Velmora", "1204-06-02", "18400"]


def test_a_name_means_all_who_have_it_and_an_iri_one():
    file = ROOT / "tests/graphs/cases/same-label.ttl"
    film, novel = "http://example.org/film", "http://example.org/novel"
    assert [record.id for record in read_graphs(file, entity="Paper Kites")] == [film, novel]
    assert [record.id for record in read_graphs(file, entity=novel)] == [novel]


def test_a_property_graphs_entity_has_the_relationships_that_point_to_it():
    (record,) = read_graphs(INPUTS / "neo4j.csv", entity="Paper Kites", exclude="acted in")
    assert record.triples[1:] == [
        ("Paper Kites", "released", "2009"),
        ("Mara Quill", "DIRECTED", "Paper Kites"),
    ]


def test_a_graph_above_the_limit_can_be_cut_down(facts):
    text = "".join(f"Zed | cites | Work {n}\n" for n in range(10_001)) + "Zed | birthDate | 1950"
    assert facts("a.txt", text, max_facts=2) == [
        ["Zed | birth date | 1950", "Zed | cites | Work 0"]
    ]
    with pytest.raises(InputError, match=r"limit is 10,000.*--max-facts"):
        facts("a.txt", text, entity="Zed")
    with pytest.raises(InputError, match="--max-facts must be from 1"):
        facts("a.txt", text, max_facts=0)


WORDS = st.sampled_from(["a", "b", "type", "born", "image", "country", "human", "("])


@given(st.lists(st.tuples(WORDS, WORDS, WORDS), min_size=1, unique=True), st.integers(1, 9))
def test_asking_for_more_facts_only_adds(facts, count):
    fewer, more = most_telling(facts, count, "a b"), most_telling(facts, count + 1, "a b")
    assert len(set(fewer)) == min(count, len(facts))
    assert set(fewer) <= set(more) <= set(facts)
