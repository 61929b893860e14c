"""A graph as the line of text that T5 reads, and the latent code that its description opens with.

    Prose: [Ada Lovelace] birth place: London | field: algebra; computing [London] country: England

Each value stands beside its predicate, which keeps it from moving to another. The first word names
a style, so that one model can learn from corpora that word things differently.
"""

import re
from collections.abc import Sequence
from enum import IntEnum

from g2t_fairseq.core.parts import by_subject
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.text import fold
from g2t_fairseq.english.values import plain_predicate, plain_value


class Opening(IntEnum):
    """The latent z: how a text begins, which decides much of its plan. The decoder writes z as its
    first token, so it learns p(z|x) with the rest. The numbers are part of a trained model."""

    MAIN_SUBJECT = 0  # Ada Lovelace was born in London.
    OTHER_ENTITY = 1  # London is the birthplace of Ada Lovelace.
    OTHER_WORDS = 2  # Born in London, Ada Lovelace …


def in_english(facts: Sequence[Triple]) -> list[Triple]:
    """The facts with predicates and values as a sentence would have them."""
    subjects = {subject for subject, _, _ in facts}
    return [
        (s, plain_predicate(p, o), o if o in subjects else plain_value(p, o)) for s, p, o in facts
    ]


def in_reading_order(facts: Sequence[Triple]) -> list[list[Triple]]:
    """Each subject's facts, first those of the main subject: the one with the most, or in a chain
    the one that is no one's object."""
    objects = {obj for _, _, obj in facts}
    groups = list(by_subject(facts))
    main = max(groups, key=lambda group: len(group) + 1.5 * (group[0][0] not in objects))
    return [main, *(group for group in groups if group is not main)]


def prompt(facts: Sequence[Triple], style: str) -> str:
    """The line that the encoder reads."""
    parts = [f"{style}:"]
    for group in in_reading_order(facts):
        values: dict[str, list[str]] = {}
        for _, predicate, obj in group:
            values.setdefault(predicate, []).append(obj)
        listed = (f"{predicate}: {'; '.join(objects)}" for predicate, objects in values.items())
        parts += [f"[{group[0][0]}]", " | ".join(listed)]
    return " ".join(parts)


def opening_of(text: str, facts: Sequence[Triple]) -> Opening:
    """q(z|x,y): the code of a reference."""
    start, main = _first_words(text), in_reading_order(facts)[0][0][0]

    def overlap(name: str) -> int:
        words = _first_words(name)
        return next((n for n in range(len(words), 0, -1) if words[:n] == start[:n]), 0)

    best = max(overlap(name) for subject, _, obj in facts for name in (subject, obj))
    if not best:
        return Opening.OTHER_WORDS
    return Opening.MAIN_SUBJECT if overlap(main) == best else Opening.OTHER_ENTITY


def _first_words(text: str) -> list[str]:
    words = [fold(word) for word in re.findall(r"[\w-]+", text[:80])]
    return words[1:] if words[1:] and words[0] in ("the", "a", "an") else words
