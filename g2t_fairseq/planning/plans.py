"""The latent variable of `t5_vae`: the plan of a text.

A plan says which facts each sentence has, in which order, and how the text opens. In training it is
read off the reference. The model gets the facts laid out by the plan, so it learns to go through
its input once, which keeps it from dropping or repeating a fact. `orders` makes the plans for new
graphs.
"""

import re
from bisect import bisect
from collections.abc import Sequence
from enum import IntEnum
from itertools import groupby, pairwise
from typing import NamedTuple

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Triple
from g2t_fairseq.english.booleans import places_of, truth_of
from g2t_fairseq.english.mentions import Name, find_mentions, words_of

_SENTENCE_END = re.compile(r"""[.!?]["'”)]* \W*[^\Wa-z]""")
_ARTICLES = ("the", "a", "an")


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

    @property
    def facts(self) -> tuple[Triple, ...]:
        """In the order of the text."""
        return tuple(fact for sentence in self.sentences for fact in sentence)


def plan_of(text: str, facts: Sequence[Triple]) -> Plan:
    """q(z|x,y): the plan of a reference. A fact stands where the later of its two ends is named."""
    spans, entities = words_of(text), Graph(tuple(facts)).entities
    words = tuple(word.key for word in spans)
    found = find_mentions([Name(name) for name in entities], words)
    named = {name: sorted(m.first for m in at) for name, at in zip(entities, found, strict=True)}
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
        else:  # put in other words altogether, so its neighbour in the graph is the best guess
            places.append((places[-1][0] + 0.5, 0) if places else (len(words), 0))
    ordered = sorted(zip(places, facts, strict=True), key=lambda placed: placed[0])
    names = {at for mentions in found for m in mentions for at in range(m.first + 1, m.last + 1)}
    starts = [
        at
        for at, (before, word) in enumerate(pairwise(spans), 1)
        if at not in names and _SENTENCE_END.search(text[before.end : word.start + 1])
    ]
    by_sentence = groupby(ordered, lambda placed: bisect(starts, placed[0][0]))
    sentences = tuple(tuple(fact for _, fact in sentence) for _, sentence in by_sentence)

    start = int(bool(words) and words[0] in _ARTICLES)
    is_modifier = re.match(r"(?:(?:The|An?) )?[^\s-]+-[a-z]", text)  # The London-born …

    def opens(name: str) -> bool:
        return named[name][:1] in ([0], [start]) and not (is_modifier and "-" not in name)

    subject, _, obj = sentences[0][0]
    kind = (
        Opening.SUBJECT if opens(subject) else Opening.OBJECT if opens(obj) else Opening.OTHER_WORDS
    )
    return Plan(sentences, kind)
