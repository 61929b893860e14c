"""Putting the learned checker's answers together with the findings of the rules."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from g2t_fairseq.faithfulness.learned.reader import Answer, Question, Reader
from g2t_fairseq.faithfulness.passages import Passage, passages
from g2t_fairseq.faithfulness.verdict import Case, Finding, Verdict
from g2t_fairseq.wording.phrasebook import Phrasebook

# These flag about 8% of the true dev texts: see `benchmarks/quality/checker.py --split dev`.
STATED = 0.1  # the probability from which a fact counts as stated
PARAPHRASED = 0.8  # the same, if the rules miss one of its names
SAYS_MORE = 0.8
HARMLESS = 0.1  # under this probability of saying more, a foreign word such as "Wi-Fi" is let pass

Span = tuple[int, int]


def verdicts(reader: Reader, phrasebook: Phrasebook, cases: Sequence[Case]) -> list[Verdict]:
    """A verdict on each case."""
    parts = [list(passages(c.text, [*map(phrasebook.reworded, c.graph.facts)])) for c in cases]
    questions = [
        Question(
            passage.context + case.text[passage.start : passage.end],
            [phrasebook.sentence(case.graph.facts[at]) for at in passage.facts],
            len(passage.context),
        )
        for case, of_case in zip(cases, parts, strict=True)
        for passage in of_case
    ]
    answers = iter(reader.answers(questions))
    return [
        _verdict(case, phrasebook, list(zip(of_case, islice(answers, len(of_case)), strict=True)))
        for case, of_case in zip(cases, parts, strict=True)
    ]


def _verdict(case: Case, phrasebook: Phrasebook, read: list[tuple[Passage, Answer]]) -> Verdict:
    facts, text = case.graph.facts, case.text
    stated, says_more = [0.0] * len(facts), 0.0
    by_words = [found for found in case.findings if "span" in found]
    marked = {at for found in by_words for at in range(*found["span"])}
    for passage, answer in read:
        for at, probability in zip(passage.facts, answer.stated, strict=True):
            stated[at] = max(stated[at], probability)
        start, end = _whole_words(text, answer.span, passage.start - len(passage.context))
        is_doubted = passage.is_complete
        for (first, last), indexes in _verbatim(case, phrasebook, passage):
            is_doubted &= not first <= start < last
            for at in indexes:
                stated[at] = 1.0
        if is_doubted:
            says_more = max(says_more, answer.says_more)
            if answer.says_more >= SAYS_MORE and marked.isdisjoint(range(start, end)):
                words = {"span": [start, end], "text": text[start:end]}
                by_words.append({"kind": "unsupported", **words, **_sure(answer.says_more)})
    if says_more < HARMLESS and all(passage.is_complete for passage, _ in read):
        by_words = [f for f in by_words if f["kind"] != "addition" or re.search(r"\d", f["text"])]
    unnamed = {tuple(f["triple"]): f for f in case.findings if f["kind"] == "omission"}
    by_fact = []
    for at, fact in enumerate(facts):
        if fact in unnamed and stated[at] < PARAPHRASED:
            by_fact.append(unnamed[fact])
            stated[at] = 0
        elif stated[at] < STATED:
            by_fact.append({"kind": "misstatement", "triple": list(fact), **_sure(1 - stated[at])})
    return Verdict.of(by_fact + by_words, stated, says_more)


def _sure(probability: float) -> Finding:
    return {"probability": round(probability, 2)}


def _verbatim(
    case: Case, phrasebook: Phrasebook, passage: Passage
) -> Iterator[tuple[Span, list[int]]]:
    """The passage's plain sentences, which need no judging, each with its facts."""
    indexes = {case.graph.facts[at]: at for at in passage.facts}
    for sentence, facts in phrasebook.sentences(indexes).items():
        start = case.text.find(sentence, passage.start, passage.end)
        end = start + len(sentence)
        is_whole = start == passage.start or case.text[max(start - 2, 0) : start] in (". ", "\n\n")
        if start >= 0 and is_whole and not case.text[end : end + 1].strip():
            yield (start, end), [indexes[fact] for fact in facts]


def _whole_words(text: str, span: Span, shift: int) -> Span:
    """A token's span may hold the space before it, or a part of a word."""
    start, end = max(span[0] + shift, 0), span[1] + shift
    start += text[start : start + 1].isspace()
    before = re.split(r"\W", text[max(start - 30, 0) : start])[-1]
    after = re.split(r"\W", text[end : end + 30])[0]
    return start - len(before), end + len(after)
