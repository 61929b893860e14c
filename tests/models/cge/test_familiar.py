import pytest

from g2t_fairseq.core.names import predicate_name
from g2t_fairseq.english.wording import Use, wording
from g2t_fairseq.io.prepared import Example
from g2t_fairseq.models.cge import levi
from g2t_fairseq.models.cge.familiar import Familiar
from g2t_fairseq.models.cge.slots import decode_text, encode_texts
from g2t_fairseq.models.cge.vocabulary import UNK, Vocabulary

BYTES = Vocabulary([], [])
ADA, BOB = ("Ada", "birth place", "London"), ("Bob", "birth place", "Paris")
CY = ("Cy", "birth place", "Rome")


@pytest.mark.parametrize(
    "predicate, obj, use, text",
    [
        ("mouth", "X", Use.NOUN, "mouth"),
        ("headOfState", "X", Use.NOUN, "head of state"),
        ("topSpeed", "210", Use.NOUN, "top speed"),
        ("status", "X", Use.NOUN, "status"),
        ("species", "X", Use.NOUN, "species"),
        ("associatedBand", "X", Use.NOUN, "associated band"),
        ("hasChild", "X", Use.NOUN, "child"),
        ("rdf:type", "X", Use.NOUN, "type"),
        ("products", "X", Use.PLURAL, "products"),
        ("numberOfBeds", "380", Use.COUNT, "beds"),
        ("employees", "1,250", Use.COUNT, "employees"),
        ("numberOfBeds", "1", Use.NOUN, "number of beds"),
        ("crosses", "X", Use.VERB, "crosses"),
        ("worksFor", "X", Use.VERB, "works for"),
        ("wrote", "X", Use.VERB, "wrote"),
        ("directed", "X", Use.VERB, "directed"),
        ("graduatedFrom", "X", Use.VERB, "graduated from"),
        ("signedIn", "X", Use.VERB, "was signed in"),
        ("writtenBy", "X", Use.VERB, "was written by"),
        ("knownFor", "X", Use.VERB, "is known for"),
        ("memberOf", "X", Use.VERB, "is a member of"),
        ("isAuthorOf", "X", Use.VERB, "is the author of"),
        ("partOf", "X", Use.VERB, "is part of"),
        ("adjacentTo", "X", Use.VERB, "is adjacent to"),
        ("founded", "1987", Use.VERB, "was founded in"),
        ("died", "1852-11-27", Use.VERB, "died on"),
        ("discoveredBy", "X", Use.PASSIVE, "was discovered by"),
    ],
)
def test_wording(predicate, obj, use, text):
    assert wording(predicate_name(predicate), obj)[:2] == (use, text)


@pytest.mark.parametrize(
    "name", ["of", "is", "is of", "has", "by", "was by", "s", "number of", "?"]
)
def test_any_name_has_a_wording(name):
    assert wording(name, "12").text


def examples(*graphs, text="In the city."):
    return [Example(levi.from_facts(facts, BYTES), [text], []) for facts in graphs]


def marks(familiar, *facts):
    graph = familiar.marked(levi.from_facts(facts, BYTES))
    return [graph.subwords[node][0] == UNK for _, node, _ in graph.triples]


def test_only_new_facts_are_marked():
    training = examples([ADA, CY], [ADA, CY])
    assert marks(Familiar.of(training, augmented=True), ADA, BOB) == [False, True]
    assert marks(Familiar.of(training, augmented=False), ADA, BOB) == [False, False]


def test_in_a_corpus_whose_facts_do_not_recur_all_are_new():
    assert marks(Familiar.of(examples([ADA], [BOB]), augmented=True), ADA, BOB) == [True, True]


def test_a_new_predicate_is_copied_in_its_wording_but_only_in_english():
    graph = levi.from_facts([("Zed", "discovered by", "Ada")], BYTES)
    marked = Familiar.of(examples([ADA]), augmented=True).marked(graph)
    texts = ["Zed was discovered by Ada.", "Ada discovered Zed."]
    for text, ids in zip(texts, encode_texts(texts, marked, BYTES), strict=True):
        assert sum(index >= len(BYTES) for index in ids) == 3
        assert decode_text(ids, marked, BYTES) == text
    assert not Familiar.of(examples([ADA], text="В городе."), augmented=True).marked(graph).wordings


def test_fine_tuning_adds_to_what_was_familiar():
    earlier = Familiar.of(examples([ADA, BOB], [ADA, BOB]), augmented=True)
    later = examples([("Zed", "mouth", "Bay")])
    for augmented in (True, False):
        both = Familiar.of(later, augmented).after(earlier, later)
        assert both == Familiar(2, {ADA, BOB}, {"birth place", "mouth"})
        assert Familiar.from_state(both.state()) == both


def test_a_predicate_of_one_training_fact_is_new_in_any_other():
    familiar = Familiar.of(examples([ADA], [ADA]), augmented=True)
    worded = [familiar.marked(levi.from_facts([fact], BYTES)).wordings for fact in (ADA, BOB)]
    assert [list(each) for each in worded] == [[], ["birth place"]]


@pytest.mark.parametrize(
    "facts, guesses",
    [
        ([ADA], set()),
        ([("Ada", "spouse", "Cy")], set()),
        ([ADA, CY], {"he", "his", "him", "she", "her"}),
        ([("Cy", "starring", "Her")], {"he", "his", "him", "she"}),
        ([CY, ("Cy", "sex or gender", "female")], set()),
    ],
)
def test_a_pronoun_is_a_guess_for_a_new_subject(facts, guesses):
    graph = levi.from_facts(facts, BYTES)
    assert Familiar(7, frozenset([ADA, BOB])).guesses(graph) == guesses
    assert not Familiar(7).guesses(graph)
