"""The rule checker's work grows with its input, and its indexes miss nothing."""

import sys

import pytest

from benchmarks.speed.check_growth import KINDS, example
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.english import lexicon
from g2t_fairseq.english.booleans import places_of, stems_in, stems_of
from g2t_fairseq.english.mentions import Relatives, related
from g2t_fairseq.english.phrases import Phrases
from g2t_fairseq.faithfulness.rules import NameRules
from g2t_fairseq.faithfulness.spelling import Speller


def findings(triples, text):
    return NameRules(Graph.of(triples).facts).findings(text)


def lines(kind, size):
    """Lines run, since a profiler sees neither a comprehension's turns nor a cached call."""
    triples, text = example(kind, size)
    findings(triples, text)  # fills the caches, so that earlier tests make no difference
    count, before = 0, sys.gettrace()

    def trace(*_):
        nonlocal count
        count += 1
        return trace

    sys.settrace(trace)
    try:
        findings(triples, text)
    finally:
        sys.settrace(before)
    return count


@pytest.mark.parametrize("kind", KINDS)
def test_four_times_the_input_takes_four_times_the_work(kind):
    assert lines(kind, 100) < 4.4 * lines(kind, 25)


def test_relatives_are_exactly_the_related_words():
    endings = ("", "a", "y", "ia", "land", "s", "es", "ies", "d", "ed", *lexicon.DEMONYM_ENDINGS)
    words = [stem + ending for stem in ("ox", "cit", "veld") for ending in endings]
    words += ["3", "30", "three", "third", "threes"]
    relatives = Relatives(words)
    for word in words:
        assert relatives.of(word) == [other for other in words if related(word, other)]


@pytest.mark.parametrize(
    ("phrase", "starts"), [("ana", [1, 3]), ("a", [1, 3, 5]), ("bananas", []), ("x", []), ("", [])]
)
def test_phrases_may_overlap_and_end_the_text(phrase, starts):
    assert list(Phrases("banana").starts(phrase)) == starts


@pytest.mark.parametrize(
    ("word", "right"),
    [
        ("qenby", "quenby"),
        ("qeunby", "quenby"),
        ("qeunbi", None),
        ("wexcomb", "wexcombes"),
        ("rthglassopticalworks", "northglassopticalworks"),
        ("northglassopticalwharf", None),
    ],
)
def test_the_speller_allows_two_slips_only_in_long_words(word, right):
    assert Speller(["quenby", "wexcombes", "northglassopticalworks"]).meant(word) == right


@pytest.mark.parametrize("predicate", ["is paid", "has gas", "pets allowed", "united", "has"])
@pytest.mark.parametrize("word", ["unpaid", "gap", "pet", "allows", "unit", "pa"])
def test_stems_agree_with_places(predicate, word):
    assert stems_in([word]).isdisjoint(stems_of(predicate)) == (not places_of(predicate, [word]))


@pytest.mark.parametrize(("value", "said"), [("3", "½"), ("½", "3")])
def test_a_fraction_sign_is_not_read_as_a_decimal(value, said):
    found = findings([("Zed", "share", value)], f"Zed has {said}.")
    assert [finding["kind"] for finding in found] == ["omission", "addition"]
