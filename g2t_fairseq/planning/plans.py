"""The plan of a text: which facts each sentence has, in which order, and how the text opens.

It is the latent variable of `t5_vae`, and in training it is read off the reference. `orders` and
`prior` make the plans for new graphs.
"""

import re
from bisect import bisect
from collections.abc import Sequence
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.text import SENTENCE_GAP
from g2t_fairseq.core.values.columns import truth_of
from g2t_fairseq.english.booleans import places_of
from g2t_fairseq.english.mentions import Name, find_mentions, words_of

_ARTICLES = ("the ", "a ", "an ")


class Opening(IntEnum):
    """How a text begins. The decoder writes this code as its first token, so the numbers are part
    of a trained model."""

    SUBJECT = 0  # Ada Lovelace was born in London.
    OBJECT = 1  # London is the birthplace of Ada Lovelace.
    OTHER_WORDS = 2  # Born in London, Ada Lovelace …


class Plan(NamedTuple):
    """One way to lay out a graph's description."""

    sentences: tuple[tuple[Triple, ...], ...]
    opening: Opening
    correction: tuple[str, ...] = ()  # a text that failed, and then each of its faults

    @property
    def facts(self) -> tuple[Triple, ...]:
        """In the order of the text."""
        return tuple(fact for sentence in self.sentences for fact in sentence)


def plan_of(text: str, facts: Sequence[Triple]) -> Plan:
    """q(z|x,y): the plan of a reference."""
    parts, named = _aligned(text, facts, {})
    subject, _, obj = parts[0][1][0]
    start = int(text.lower().startswith(_ARTICLES))
    is_modifier = re.match(r"(?:(?:The|An?) )?[^\s-]+-[a-z]", text)  # The London-born …

    def opens(name: str) -> bool:
        return named[name][:1] in ([0], [start]) and not (is_modifier and "-" not in name)

    kind = (
        Opening.SUBJECT if opens(subject) else Opening.OBJECT if opens(obj) else Opening.OTHER_WORDS
    )
    return Plan(tuple(said for _, said in parts), kind)


def sentences_of(text: str, plan: Plan) -> list[tuple[str, tuple[Triple, ...]]]:
    """A text that was written under a plan, cut into sentences with the facts that they really
    have. One with no fact stays with a neighbour."""
    planned = {fact: at for at, facts in enumerate(plan.sentences) for fact in facts}
    parts, _ = _aligned(text, plan.facts, planned)
    cuts = [0, *(start for start, _ in parts[1:]), len(text)]
    return [(text[cuts[at] : cuts[at + 1]], said) for at, (_, said) in enumerate(parts)]


def _aligned(
    text: str, facts: Sequence[Triple], planned: dict[Triple, int]
) -> tuple[list[tuple[int, tuple[Triple, ...]]], dict[str, list[int]]]:
    """Where each sentence starts, with its facts; and the words at which each entity is named.
    A fact stands where the later of its two ends is named."""
    spans, entities = words_of(text), Graph(tuple(facts)).entities
    words = tuple(word.key for word in spans)
    found = find_mentions([Name(name) for name in entities], words)
    named = {name: sorted(m.first for m in at) for name, at in zip(entities, found, strict=True)}
    names = {at for mentions in found for m in mentions for at in range(m.first + 1, m.last + 1)}
    offsets = [word.start for word in spans]
    gaps = {bisect(offsets, gap.start()): gap.end() for gap in SENTENCE_GAP.finditer(text)}
    firsts = [at for at in gaps if at not in names and at < len(words)]  # words that open one
    starts = [0, *(gaps[at] for at in firsts)]
    is_as_planned = len(starts) == len(set(planned.values()))
    places: list[tuple[float, float]] = []
    for subject, predicate, obj in facts:
        hints = places_of(predicate, words)
        objects = named[obj] if truth_of(predicate, obj) is None else []
        if any(s != subject and (p == predicate or o == obj) for s, p, o in facts):
            # Of words that several subjects have, this one's come after its name.
            since = min(named[subject], default=0)
            hints = [at for at in hints if at > since] or hints
            objects = [at for at in objects if at > since][:1] or objects
        if len(objects) > 1 and hints:
            objects = sorted(objects, key=lambda at: min(abs(at - hint) for hint in hints))
        if said := objects[:1] or hints[:1]:
            ends = said + named[subject][:1]
            places.append((max(ends), min(ends)))
        elif is_as_planned or (planned and not places):
            places.append(([0, *firsts][planned[subject, predicate, obj]], 0))
        else:  # put in other words altogether, so its neighbour in the graph is the best guess
            places.append((places[-1][0] + 0.5, 0) if places else (len(words), 0))
    ordered = sorted(zip(places, facts, strict=True), key=lambda placed: placed[0])
    by_sentence = groupby(ordered, lambda placed: bisect(firsts, placed[0][0]))
    return [(starts[at], tuple(fact for _, fact in said)) for at, said in by_sentence], named
