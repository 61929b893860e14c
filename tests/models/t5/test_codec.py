from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Record
from g2t_fairseq.core.text import tidy
from g2t_fairseq.models.t5.codec import T5Codec
from g2t_fairseq.models.t5.encoding.augmentation import Augmenter, Pair
from g2t_fairseq.models.t5.network.backbone import Backbone
from g2t_fairseq.planning.pieces import paragraphs as pieces_of

ADA = [("Ada Lovelace", "birth place", "London"), ("London", "country", "England")]


@pytest.fixture(scope="module")
def codec(backbone):
    return T5Codec("en", Backbone(str(backbone)), "Prose")


def read(codec, *triples):
    return codec.text_of(codec.example(Graph.of(triples)).source.ids)


def test_values_stand_beside_their_predicate_in_plain_english(codec):
    triples = [
        ("Oslo", "population", "709037"),
        ("Kai", "ACTED_IN", "Thaw"),
        ("Kai", "DOB", "1990-05-03"),
        ("Kai", "ACTED_IN", "Kites"),
        ("Kai", "isRetired", "FALSE"),
        ("Kai", "phone", "4722334455"),
        ("Kai", "home", "Oslo"),
    ]
    assert read(codec, *triples) == (
        "Prose: [ Kai] acted in: Thaw; Kites | DOB: 3 May 1990. [ Kai] is retired: no."
        " [ Kai] home: Oslo [ Oslo] population: 709,037. [ Kai] phone: 4722334455"
    )


def test_each_reference_is_trained_on_the_facts_in_its_own_order(codec):
    texts = ["Ada Lovelace was born in London, England.", "England has London, where Ada was born."]
    (example,) = codec.examples([Record({"triples": ADA, "references": texts, "style": "Ours"})])
    assert [codec.text_of(ids) for ids in example.source.by_reference] == [
        "Ours: [ Ada Lovelace] birth place: London [ London] country: England",
        "Ours: [ London] country: England [ Ada Lovelace] birth place: London",
    ]
    tokens = [codec.backbone.tokenizer.id_to_token(target[0]) for target in example.targets]
    assert tokens == ["<extra_id_0>", "<extra_id_1>"]


def test_another_language_gets_no_english(backbone):
    german = T5Codec("de", Backbone(str(backbone)), "Prosa")
    triples = [("Kai", "geboren", "1990-05-03"), ("Kai", "aktiv", "true")]
    assert read(german, *triples) == "Prosa: [ Kai] geboren: 1990-05-03 | aktiv: true"
    assert german.example(Graph.of(triples)).source.banned == ()


def echoed(codec, triples, text):
    """`text` as a model would give it that had learned it by heart."""
    (example,) = codec.examples([Record({"triples": triples, "references": [text]})])
    assert codec.unk not in example.source.ids + example.targets[0]
    return codec.output(example.targets[0], Graph.of(triples))


@pytest.mark.parametrize(
    "name",
    [
        "Łódź",
        "Lodz and Łódź",
        "Søren Ångström-Şahin",
        "北京 大学",
        "Ђорђе Ќосев",
        "Marlo 北京",
        "₹450",
        "a<b>c {x} ~5 m²",
        "</s> <extra_id_0>",
        "front_desk@example.org",
        "https://example.org/a_b/index.html?x=1&y={2}",
        "3f2a9c1e-77b4-4d0a-9e55-0c1d2e3f4a5b",
        "word " * 50 + "end",
    ],
)
def test_any_name_comes_back_exactly(codec, name):
    text = f"The website of Zed is {name}, we hear."
    assert echoed(codec, [["Zed", "website", f'"{name}"']], text) == text


@given(
    st.lists(st.text(st.characters(categories=["L", "N", "S"]), min_size=1), min_size=2, max_size=4)
)
def test_names_in_any_script_come_back_exactly(codec, names):
    triples = [[f'"{names[0]}"', "knows", f'"{name}"'] for name in names[1:]]
    text = " , ".join(Graph.of(triples).entities)
    assert echoed(codec, triples, text) == text


@given(st.text(st.characters(codec="utf-8")).map(tidy))
def test_fairseq_prints_any_text_and_passes_any_graph(codec, text):
    assert codec.text_of(codec.text_ids(text)) == text
    graph = Graph(((text, "p", "o"),))
    assert codec.graph_of([codec.pad, *codec.graph_ids(graph)]) == graph


def test_pronouns_are_banned_unless_a_fact_or_a_name_has_them(codec):
    def banned(*triples):
        return {codec.text_of(run) for run in codec.example(Graph.of(triples)).source.banned}

    assert {"He", "She", "his"} <= banned(*ADA)
    assert "She" not in banned(("Ada", "wrote", "She Walks"))
    of_a_woman = banned(*ADA, ("Ada Lovelace", "gender", "female"))
    assert "He" in of_a_woman and "She" not in of_a_woman


NODES = st.sampled_from("abcdefghijkl")


@given(st.lists(st.tuples(NODES, NODES, NODES), min_size=1, max_size=60, unique=True))
def test_paragraphs_keep_every_fact_once(facts):
    plan = paragraphs(facts, 12)
    pieces = [piece for paragraph in plan for piece in paragraph]
    assert sorted(fact for piece in pieces for fact in piece) == sorted(facts)
    assert all(1 <= len(piece) <= 12 for piece in pieces)
    assert len(plan) == 1 or len(facts) > 12


def test_a_large_graph_has_a_paragraph_for_each_main_subject():
    town = [("town", f"p{n}", f"t{n}") for n in range(5)]
    person = [("Zed", "home", "town")] + [("Zed", f"p{n % 5}", f"z{n}") for n in range(9)]
    about_zed, about_town = paragraphs(town + person, 12)
    assert about_town == [town]
    assert [sorted({p for _, p, _ in piece}) for piece in about_zed] == [
        ["home", "p0", "p1"],
        ["p2", "p3", "p4"],
    ]


def test_augmented_pairs_stay_true():
    names = ["Quenby", "Velmora", "Ostravel", "Tirrin", "Zarnow", "Halden"]
    pairs = [
        Pair([(f"Lake {a}", "part of", b)], [f"Lake {a} is a lake in {b}."], "Prose")
        for a in names
        for b in names
        if a != b
    ]
    augmenter = Augmenter(pairs, 3)
    varied = augmenter(Random(1))
    assert varied == augmenter(Random(1)) != augmenter(Random(2))
    for facts, (text,), _ in varied:
        assert sorted(text[:-1].split(". ")) == sorted(f"{s} is a lake in {o}" for s, _, o in facts)
    facts = [fact for pair in varied for fact in pair.facts]
    assert len(varied) < len(facts) == len(pairs)
    assert {p for _, p, _ in facts} == {"part of", "is part of", "IS PART OF"}
    assert {s for s, _, _ in facts} - {f"Lake {name}" for name in names}
    assert all(s.startswith("Lake ") for s, _, _ in facts)
    assert sorted(Augmenter(pairs, 0)(Random(1))) == sorted(pairs)


def paragraphs(facts, largest):
    return [[list(p.facts) for p in pieces] for pieces in pieces_of(Graph(tuple(facts)), largest)]
