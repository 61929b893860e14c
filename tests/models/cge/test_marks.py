import pytest
from support import cge_codec

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.models.cge.encoding.known import Known
from g2t_fairseq.models.cge.encoding.slots import encode_texts
from g2t_fairseq.models.cge.encoding.vocabulary import UNK, Vocabulary
from g2t_fairseq.models.cge.search.penalties import penalties
from g2t_fairseq.models.texts import Text

BYTES = Vocabulary([], [])
ADA, BOB = ("Ada", "birth place", "London"), ("Bob", "birth place", "Paris")
CY = ("Cy", "birth place", "Rome")


def after(*facts, augmented=True, english=True, earlier=None):
    return Known.after_training(facts, augmented, english, earlier)


def marked(known, *facts):
    codec = cge_codec(BYTES, known=known)
    return codec.marked(codec.levi(Graph(facts)))


def marks(known, *facts):
    graph = marked(known, *facts)
    return [graph.subwords[node][0] == UNK for _, node, _ in graph.triples]


def test_only_new_facts_are_marked():
    assert marks(after(ADA, CY, ADA, CY), ADA, BOB) == [False, True]
    assert marks(after(ADA, CY, ADA, CY, augmented=False), ADA, BOB) == [False, False]


def test_in_a_corpus_whose_facts_do_not_recur_all_are_new():
    assert marks(after(ADA, BOB), ADA, BOB) == [True, True]


def test_a_new_predicate_is_copied_in_its_wording_but_only_in_english():
    fact = ("Zed", "discovered by", "Ada")
    texts = ["Zed was discovered by Ada.", "Ada discovered Zed."]
    for text, ids in zip(texts, encode_texts(texts, marked(after(ADA), fact), BYTES), strict=True):
        assert sum(index >= len(BYTES) for index in ids) == 3
        assert cge_codec(BYTES, known=after(ADA)).output(ids, Graph((fact,))) == text
    assert not marked(after(ADA, english=False), fact).wordings
    assert not marked(after(BOB, english=False, earlier=after(ADA)), fact).wordings


@pytest.mark.parametrize("augmented", [True, False])
def test_fine_tuning_adds_to_what_was_known(augmented):
    both = after(("Zed", "mouth", "Bay"), augmented=augmented, earlier=after(ADA, BOB, ADA, BOB))
    assert both == Known({ADA, BOB}, {"birth place", "mouth"})
    assert Known.from_state(both.state()) == both


def test_a_predicate_of_one_training_fact_is_new_in_any_other():
    worded = [list(marked(after(ADA, ADA), fact).wordings) for fact in (ADA, BOB)]
    assert worded == [[], ["birth place"]]


@pytest.mark.parametrize(
    "facts, guesses",
    [
        ([ADA], set()),
        ([("Ada", "spouse", "Cy")], set()),
        ([ADA, CY], {"he", "his", "him", "she", "her"}),
        ([("Cy", "starring", "Her")], {"he", "his", "him", "she"}),
        ([CY, ("Cy", "sex or gender", "female")], {"he", "him", "his"}),
    ],
)
def test_a_pronoun_is_a_guess_for_a_new_subject(facts, guesses):
    words = ["he", "his", "him", "she", "her", "it"]

    def charged(known):
        assuming = penalties(cge_codec(BYTES, known=known))[-1]
        (costs,) = assuming([Graph(tuple(facts))], [[Text(word, 0, []) for word in words]])
        return {word for word, cost in zip(words, costs, strict=True) if cost}

    assert charged(Known(frozenset([ADA, BOB]))) == guesses
    assert not charged(Known())
