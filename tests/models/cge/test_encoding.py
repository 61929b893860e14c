import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from g2t_fairseq.core.names import entity_name, predicate_name
from g2t_fairseq.core.text import tidy
from g2t_fairseq.english.forms import forms_of
from g2t_fairseq.models.cge import levi
from g2t_fairseq.models.cge.slots import decode_text, encode_texts
from g2t_fairseq.models.cge.vocabulary import EOS, Vocabulary

VOCABULARY = Vocabulary.learn(["The lighthouse was built in the north, near the town."] * 2, 30)
NAMES = st.text(min_size=1).map(tidy).filter(lambda n: n and entity_name(n) == n)


@pytest.mark.parametrize(
    ("term", "name"),
    [
        ("Abilene,_Texas", "Abilene, Texas"),
        ('"1987"^^xsd:gYear', "1987"),
        ('"5.5"^^<http://dbpedia.org/datatype/minute>', "5.5"),
        ('"Roma"@it', "Roma"),
        ('"snake_case"', "snake_case"),
        ('"100305.0"(minutes)', "100305.0 (minutes)"),
        ('"Weird"_Al_"Y"', '"Weird" Al "Y"'),
        ("<http://dbpedia.org/resource/S%C3%A3o_Paulo>", "São Paulo"),
        ("http://dbpedia.org/resource/AC/DC", "AC/DC"),
        ("http://example.org/people#Ada", "Ada"),
        ("https://example.org", "https://example.org"),
        ("-44", "-44"),
        ("a\u2028b\u00a0c\td", "a b c d"),
    ],
)
def test_entity_names(term, name):
    assert entity_name(term) == name


@pytest.mark.parametrize(
    ("term", "name"),
    [
        ("birthPlace", "birth place"),
        ("dbo:birthPlace", "birth place"),
        ("<http://xmlns.com/foaf/0.1/givenName>", "given name"),
        ("ICAO_Location_Identifier", "ICAO location identifier"),
        ("was selected by NASA", "was selected by NASA"),
    ],
)
def test_predicate_names(term, name):
    assert predicate_name(term) == name


@given(st.text(st.characters(codec="utf-8")) | st.text("▁@ <>/w.,th"))
def test_tokenising_loses_only_spacing(text):
    assert VOCABULARY.decode(VOCABULARY.encode(text)) == tidy(text)


def test_vocabulary_can_go_to_a_worker_process():
    assert pickle.loads(pickle.dumps(VOCABULARY)).encode("the town") == VOCABULARY.encode(
        "the town"
    )


@given(st.lists(st.tuples(NAMES, st.sampled_from(["p", "likes"]), NAMES), min_size=1, max_size=5))
def test_graph_is_recoverable_from_its_tokens_in_any_order(triples):
    graph = levi.from_triples(triples, VOCABULARY)
    assert set(graph.facts) == set(triples)
    assert levi.from_linearised(graph.linearised(), VOCABULARY) == graph
    assert levi.from_triples(triples[::-1], VOCABULARY) == graph


def test_levi_graph_of_awkward_shapes():
    triples = [("a", "a", "a"), ("a", "r", "b"), ("b", "r", "a"), ("a", "r", "b"), ("c", "r", "d")]
    graph = levi.from_triples(triples, VOCABULARY)
    assert graph.names == ["a", "b", "c", "d", "a", "r", "r", "r"]
    assert graph.triples == [[0, 4, 0], [0, 5, 1], [1, 6, 0], [2, 7, 3]]
    assert graph.node_slots == [0, 1, 2, 3, 4, 5, 5, 5]


@pytest.mark.parametrize(
    ("obj", "text", "shown", "back"),
    [
        ("Bora_Bora", "Zed saw Bora Bora.", "[0] saw [1].", None),
        ("北京", "Zed (北京)", "[0] (<glue> [1])", None),
        ("a@@b", 'Zed: "a@@b"', '[0]: "<glue> [1]"', None),
        ("São_Paulo", "zed saw sao Paulo", "[0]<lower> saw [1]", "zed saw São Paulo"),
        ("1932-03-01", "March 1st, 1932", "[1]<month_nth>", None),
        ("1200.0 (metres)", "1,200 metres", "[1]<grouped_unit>", None),
        ("3", "3.5 or 3", "3.5 or [1]", None),
        ("Abilene,_Texas", "Abilene in Texas", "[1]<head> in [1]<tail>", None),
        ("Zed_(film)", "Zed (film) has Zed", "[1] has [0]", None),
        ("Acme_Inc.", "Acme Inc..", "[1].", "Acme Inc."),
        ("The_Odes", "the The Odes", "the [1]", "The Odes"),
        ("apple", "a apple, an birth place", "a [1], an [2]", "an apple, a birth place"),
        ("x", "The birth place", "The [2]", None),
    ],
)
def test_slots(obj, text, shown, back):
    graph = levi.from_triples([("Zed", "birthPlace", obj)], bare := Vocabulary([], []))
    (ids,) = encode_texts([text], graph, bare)
    parts = [
        f" [{i - len(bare)}]" if i >= len(bare) else bare.spell([i]).decode() or bare.symbols[i]
        for i in ids[:-1]
    ]
    assert ("".join(parts).strip(), ids[-1]) == (shown, EOS)
    assert decode_text(ids, graph, bare) == (back or text)


@given(NAMES)
def test_a_slot_writes_any_name_exactly(name):
    graph = levi.from_triples([(name, "is", name)], VOCABULARY)
    assert decode_text([len(VOCABULARY), EOS], graph, VOCABULARY) == forms_of(name)[""]


def test_a_name_is_the_same_however_its_accents_are_encoded():
    assert entity_name("Ko\u0308ln") == "K\u00f6ln"
