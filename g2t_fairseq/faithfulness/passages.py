"""Cutting a long text and its facts into passages that the learned checker can read at once."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.text import SENTENCE_GAP
from g2t_fairseq.english.mentions import keys_of
from g2t_fairseq.english.values import plain_value

_WHOLE = 1000  # characters of a text that is read in one piece
_PASSAGE = 500
_FACTS = 24  # in one reading
_USUAL = 12  # facts in a passage, on average
_COMMON = 40  # a word that is in more sentences than this does not tell where a fact is
_TRIES = 2  # passages in which a fact is sought


class Passage(NamedTuple):
    """A stretch of a text, with the indexes of the facts that it may state."""

    context: str  # an earlier sentence, which tells what "it" is
    start: int
    end: int
    facts: list[int]
    is_complete: bool  # it has all the facts that could support it


def passages(text: str, facts: Sequence[Triple]) -> Iterator[Passage]:
    """A fact goes to the passages that have most of its words, or to none if it has no word in the
    text. A text that is short is one passage."""
    if len(text) <= _WHOLE and len(facts) <= _FACTS:
        yield Passage("", 0, len(text), list(range(len(facts))), True)
        return
    sentences = list(_sentences(text))
    words = [set(keys_of(text[start:end])) for start, end in sentences]
    places: dict[str, list[int]] = defaultdict(list)
    size = min(_PASSAGE, len(text) * _USUAL // max(len(facts), 1))
    firsts: list[int] = []  # for each sentence, the first of its passage
    for at, (start, end) in enumerate(sentences):
        for word in words[at]:
            places[word].append(at)
        is_new = not at or end - sentences[firsts[-1]][0] > size or "\n" in text[start - 1]
        firsts.append(at if is_new else firsts[-1])
    subjects = {word for subject, _, _ in facts for word in keys_of(subject)[-1:]}
    contexts, latest = [], 0
    for start, end in sentences:
        opens_with_subject = not subjects.isdisjoint(keys_of(text[start:end])[:4])
        contexts.append("" if opens_with_subject or not start else text[slice(*sentences[latest])])
        latest = len(contexts) - 1 if opens_with_subject else latest
    held: dict[int, list[int]] = {first: [] for first in firsts}
    for index, fact in enumerate(facts):
        for first in _likeliest(fact, places, words, firsts):
            held[first].append(index)
    ends = {first: end for first, (_, end) in zip(firsts, sentences, strict=True)}
    for first, indexes in held.items():
        context = contexts[first] and f"{contexts[first]} "
        for at in range(0, max(len(indexes), 1), _FACTS):
            chosen, is_complete = indexes[at : at + _FACTS], len(indexes) <= _FACTS
            yield Passage(context, sentences[first][0], ends[first], chosen, is_complete)


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    """One that is longer than a passage is cut at spaces."""
    start = 0
    for end, following in [
        *(found.span() for found in SENTENCE_GAP.finditer(text)),
        (len(text), 0),
    ]:
        while end - start > _PASSAGE:
            cut = max(text.rfind(" ", start, start + _PASSAGE), start + _PASSAGE // 2)
            yield start, cut
            start = cut
        if end > start:
            yield start, end
        start = following


def _likeliest(
    fact: Triple, places: dict[str, list[int]], words: list[set[str]], firsts: list[int]
) -> list[int]:
    """Passages by their first sentence. Rare words count most, and the object's twice."""
    subject, predicate, obj = fact
    weights = dict.fromkeys(keys_of(f"{subject} {predicate}"), 1.0)
    weights |= dict.fromkeys(keys_of(f"{obj} {plain_value(predicate, obj)}"), 2.0)
    weights = {w: weight / len(places[w]) ** 0.5 for w, weight in weights.items() if w in places}
    rarest = sorted(weights, key=lambda word: len(places[word]))
    telling = [word for word in rarest if len(places[word]) <= _COMMON] or rarest[:1]
    own = set(keys_of(subject))
    near = {
        at
        for word in telling
        for named in places[word][:_COMMON]
        # The sentences after a subject's name may call it "it".
        for at in range(named, min(named + (6 if word in own else 1), len(words)))
    }
    scores: Counter[int] = Counter()
    for at in sorted(near):
        earlier = words[max(at - 5, 0) : at]
        score = sum(
            weight if word in words[at] else weight / 2 * any(word in seen for seen in earlier)
            for word, weight in weights.items()
            if word in words[at] or word in own
        )
        scores[firsts[at]] = max(scores[firsts[at]], round(1000 * score))
    best = scores.most_common(_TRIES)
    return [first for first, score in best if score >= 0.8 * best[0][1]]
