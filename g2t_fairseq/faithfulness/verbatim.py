"""Finding the pattern writer's sentences in a text. They are true, and need no judging."""

import re
from collections.abc import Iterator, Sequence

from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.text import SENTENCE_GAP
from g2t_fairseq.wording.patterns import clauses, said, values_in
from g2t_fairseq.wording.phrasebook import Phrasebook
from g2t_fairseq.wording.slots import SLOT

Span = tuple[int, int]


def pattern_sentences(
    book: Phrasebook, text: str, span: Span, facts: Sequence[Triple], whole: Sequence[Triple]
) -> Iterator[tuple[Span, list[Triple]]]:
    """Those that say some of `facts` in a stretch of a text about the `whole` graph. It guesses a
    sentence's facts from its words, and then sees whether the writer would say them so."""
    signs = []
    for clause, own in clauses(book, facts, whole):
        words = re.findall(r"\w{4,}", SLOT.sub("", clause.text)[1:])
        longest = [max(words, key=len)[1:-2]] if words else []  # in any case, tense or number
        signs.append(([*values_in(book, clause, own), *longest], [own[at] for at in clause.facts]))
    gaps = [found.span() for found in SENTENCE_GAP.finditer(text, *span)]
    starts, ends = [span[0], *(gap[1] for gap in gaps)], [*(gap[0] for gap in gaps), span[1]]
    subjects = {fact[0] for fact in whole}
    named, done = subjects if len(subjects) == 1 else set(), 0  # whom a pronoun may mean
    for at, start in enumerate(starts):
        if start < done:
            continue
        sentence = text[start : ends[at]]
        guesses = [[f for words, of in signs if all(w in sentence for w in words) for f in of]]
        near = text[start : ends[min(at + 5, len(ends) - 1)]]  # a value may hold full stops
        guesses += [of for words, of in signs if all(word in near for word in words)]
        found = (
            option
            for guess in filter(None, guesses)
            for is_named in (False, True)[: 1 + (guess[0][0] in named)]
            for option in said(book, guess, whole, is_named)[:1]
            if text.startswith(option.text, start)
            and not text[start + len(option.text) :][:1].strip()
        )
        match = next(found, None)
        if match:
            yield (start, done := start + len(match.text)), match.facts
        if len(subjects) > 1:
            named = {match.facts[0][0]} if match else set()
