"""Putting the learned checker's answers together with the findings of the rules."""

import re
from collections.abc import Collection, Iterator
from itertools import groupby

from g2t_fairseq.english.lexicon import FUNCTION_WORDS
from g2t_fairseq.english.mentions import words_of
from g2t_fairseq.faithfulness.learned.reader import Question, Reader
from g2t_fairseq.faithfulness.passages import passages
from g2t_fairseq.faithfulness.verbatim import Span, pattern_sentences
from g2t_fairseq.faithfulness.verdict import Case, Finding, Verdict
from g2t_fairseq.wording.patterns import claim
from g2t_fairseq.wording.phrasebook import Phrasebook
from g2t_fairseq.wording.rewording import reworded

# These flag about 7% of the true dev texts: see `benchmarks/quality/checker.py --split dev`.
STATED = 0.25  # the probability from which a fact counts as stated
PARAPHRASED = 0.67  # the same, if the rules miss one of its names
SAYS_MORE = 0.67
SAYS_MORE_AGAIN = 0.5  # the same for further spans, since a text that adds once mostly adds twice
HARMLESS = 0.25  # under this probability of saying more, a foreign word such as "Wi-Fi" may pass
_FOREIGN = 0.5  # but in a model's draft such a word is false about as often as not
_FACTS = 12  # beyond so many, `STATED` falls, or false alarms would grow with the graph
_WORD = re.compile(r"\w+")
_EXACT = re.compile(r"\d|\b[A-Z]{3,}\b")  # a number or an abbreviation is given, or it is not


def verdict_on(case: Case, reader: Reader, phrasebook: Phrasebook, own: Collection[str]) -> Verdict:
    """The words in `own` need no support from the graph."""
    facts, text = case.graph.facts, case.text
    stated, is_complete = [0.0] * len(facts), True
    doubted: list[tuple[Span, float]] = []
    by_words = [found for found in case.findings if "span" in found]
    marked = {at for found in by_words for at in range(*found["span"])}
    sure: set[int] = set()  # the places of plain sentences, which need no judging
    for passage in passages(text, [reworded(phrasebook, fact) for fact in facts]):
        indexes, span = {facts[at]: at for at in passage.facts}, (passage.start, passage.end)
        plain = list(pattern_sentences(phrasebook, text, span, [*indexes], facts))
        stop, asked = passage.end, dict(indexes)
        for (first, last), said in reversed(plain):
            sure.update(range(first, last))
            for fact in said:
                stated[indexes[fact]] = 1.0
            if not text[last:stop].strip():  # nothing refers back to these, so they go unread
                stop, asked = first, {f: at for f, at in asked.items() if f not in said}
        read = passage.context + text[passage.start : stop].rstrip()
        shift = passage.start - len(passage.context)
        unjudged = [(0, len(passage.context))]
        unjudged += [(w.start, w.end + 1) for w in words_of(read if own else "") if w.key in own]
        unjudged += [(first - shift, last - shift) for (first, last), _ in plain if first < stop]
        if plain and stop == passage.start:
            continue
        claims = tuple(claim(phrasebook, fact) for fact in asked)
        answer = reader.answer(Question(read, claims, tuple(unjudged)))
        for at, probability in zip(asked.values(), answer.stated, strict=True):
            stated[at] = max(stated[at], probability)
        is_complete &= passage.is_complete
        if passage.is_complete:
            doubted += [(_whole_words(text, found, shift), p) for found, p in answer.spans]
    suspects = [(start, probability) for (start, _), probability in doubted]
    says_more = max((probability for _, probability in doubted), default=0.0)
    for span, probability in doubted if says_more >= SAYS_MORE else ():
        for first, last in _unmarked(text, span, marked) if probability >= SAYS_MORE_AGAIN else ():
            words = {"span": [first, last], "text": text[first:last]}
            by_words.append({"kind": "unsupported", **words, **_sure(probability)})
    by_words = [found for found in by_words if found["span"][0] not in sure]
    if says_more < HARMLESS and is_complete:
        foreign = [f for f in by_words if f["kind"] == "addition" and not _EXACT.search(f["text"])]
        suspects += [(found["span"][0], _FOREIGN) for found in foreign]
        by_words = [found for found in by_words if found not in foreign]
    unnamed = {tuple(f["triple"]): f for f in case.findings if f["kind"] == "omission"}
    unequal = {tuple(f["triple"]): f for f in case.findings if f["kind"] == "misstatement"}
    by_fact = []
    for at, fact in enumerate(facts):
        if fact in unequal and stated[at] < 1:  # code has decided this, unless it is plain
            by_fact.append(unequal[fact])
            stated[at] = 0
        elif fact in unnamed and stated[at] < PARAPHRASED:
            by_fact.append(unnamed[fact])
            stated[at] = 0
        elif stated[at] < STATED * min(1, _FACTS / len(facts)):
            by_fact.append({"kind": "misstatement", "triple": list(fact), **_sure(1 - stated[at])})
    return Verdict.of(by_fact + by_words, stated, says_more)._replace(suspects=suspects)


def _unmarked(text: str, span: Span, marked: set[int]) -> Iterator[Span]:
    """The span, or its telling parts beside what the rules have found in it."""
    if marked.isdisjoint(range(*span)):
        yield span
        return
    words = _WORD.finditer(text, *span)
    for is_marked, group in groupby(words, lambda found: found.start() in marked):
        run = list(group)
        if not (is_marked or FUNCTION_WORDS.issuperset(found[0].lower() for found in run)):
            yield run[0].start(), run[-1].end()


def _sure(probability: float) -> Finding:
    return {"probability": round(probability, 2)}


def _whole_words(text: str, span: Span, shift: int) -> Span:
    """A token's span may hold the space before it, or a part of a word."""
    start, end = max(span[0] + shift, 0), span[1] + shift
    start += text[start : start + 1].isspace()
    before = re.split(r"\W", text[max(start - 30, 0) : start])[-1]
    after = re.split(r"\W", text[end : end + 30])[0]
    return start - len(before), end + len(after)
