import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import levi_of

from g2t_fairseq.core.names import entity_name
from g2t_fairseq.core.text import tidy
from g2t_fairseq.english.forms import forms_of
from g2t_fairseq.models.cge.encoding import levi
from g2t_fairseq.models.cge.encoding.slots import decode_text, encode_texts
from g2t_fairseq.models.cge.encoding.vocabulary import EOS, Vocabulary

VOCABULARY = Vocabulary.learn(["The lighthouse was built in the north, near the town."] * 2, 30)
NAMES = st.text(min_size=1).map(tidy).filter(lambda n: n and entity_name(n) == n)


@given(st.text(st.characters(codec="utf-8")) | st.text("▁@ <>/w.,th"))
def test_tokenising_loses_only_spacing(text):
    assert VOCABULARY.decode(VOCABULARY.encode(text)) == tidy(text)


def test_vocabulary_can_go_to_a_worker_process():
    assert pickle.loads(pickle.dumps(VOCABULARY)).encode("the town") == VOCABULARY.encode(
        "the town"
    )


@given(st.lists(st.tuples(NAMES, st.sampled_from(["p", "likes"]), NAMES), min_size=1, max_size=5))
def test_graph_is_recoverable_from_its_tokens_in_any_order(triples):
    graph = levi_of(triples, VOCABULARY)
    assert set(graph.facts) == set(triples)
    assert levi.from_linearised(graph.linearised(), VOCABULARY) == graph
    assert levi_of(triples[::-1], VOCABULARY) == graph


def test_levi_graph_of_awkward_shapes():
    triples = [("a", "a", "a"), ("a", "r", "b"), ("b", "r", "a"), ("a", "r", "b"), ("c", "r", "d")]
    graph = levi_of(triples, VOCABULARY)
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
    graph = levi_of([("Zed", "birthPlace", obj)], bare := Vocabulary([], []))
    (ids,) = encode_texts([text], graph, bare)
    parts = [
        f" [{i - len(bare)}]" if i >= len(bare) else bare.spell([i]).decode() or bare.symbols[i]
        for i in ids[:-1]
    ]
    assert ("".join(parts).strip(), ids[-1]) == (shown, EOS)
    assert decode_text(ids, graph, bare, english=True) == (back or text)


@given(NAMES)
def test_a_slot_writes_any_name_exactly(name):
    graph = levi_of([(name, "is", name)], VOCABULARY)
    assert (
        decode_text([len(VOCABULARY), EOS], graph, VOCABULARY, english=True) == forms_of(name)[""]
    )


@pytest.mark.parametrize(
    "text", ["Zed vai a escola.", "Zed denkt an morgen.", "Zed sah the The Odes."]
)
def test_english_articles_are_mended_in_english_only(text):
    graph = levi_of([("Zed", "x", name) for name in ("escola", "morgen", "The Odes")], VOCABULARY)
    (ids,) = encode_texts([text], graph, VOCABULARY)
    assert decode_text(ids, graph, VOCABULARY, english=False) == text
    assert decode_text(ids, graph, VOCABULARY, english=True) != text


def test_a_stored_layout_wins_over_the_default():
    """As if the model had been trained before the forms of dates and numbers existed."""
    state = VOCABULARY.state()
    state["layout"]["forms"] = ["lower", "full"]
    older = Vocabulary.from_state(state)
    graph = levi_of([("Zed", "born", "1932-03-01")], older)
    (ids,) = encode_texts(["zed: 1 March 1932 é"], graph, older)
    assert (len(VOCABULARY) - len(older), ids[:2]) == (15, [len(older), 8])
    assert decode_text(ids, graph, older, english=True) == "zed: 1 March 1932 é"
