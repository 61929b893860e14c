"""What a model met in training, and marking the facts of a graph that it did not.

Left to itself, a model assumes that a new subject is like the old ones, and that a new predicate
means what a similar name did. The marks tell it to assume nothing (see `augmentation`).
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from g2t_fairseq.core.record import Triple
from g2t_fairseq.english.forms import DEFAULT
from g2t_fairseq.english.lexicon import GENDERED
from g2t_fairseq.english.wording import Wording, wording
from g2t_fairseq.io.prepared import Example
from g2t_fairseq.models.cge.levi import Levi
from g2t_fairseq.models.cge.vocabulary import FIRST_BYTE, UNK

_FIRST_NUMBER = FIRST_BYTE + 128  # bytes that are no text on their own


@dataclass(frozen=True)
class Familiar:
    largest_graph: int
    facts: frozenset[Triple] | None = None  # None if the model was never shown a marked fact
    predicates: frozenset[str] | None = None  # None if it was never shown a marked predicate

    @classmethod
    def of(cls, training: Sequence[Example], augmented: bool) -> "Familiar":
        largest = max(len(example.graph.triples) for example in training)
        if not augmented:
            return cls(largest)
        uses = Counter(fact for example in training for fact in example.graph.facts)
        # Where most facts occur once, users' facts will be new too, and should be described as
        # the corpus describes its own. So those count as new as well.
        recur = 2 * sum(count > 1 for count in uses.values()) > len(uses)
        texts = [text for example in training for text in example.references]
        english = 5 * sum(" the " in f" {text.lower()}" for text in texts) > len(texts)
        predicates = frozenset(predicate for _, predicate, _ in uses)
        return cls(largest, frozenset(uses if recur else ()), predicates if english else None)

    def after(self, earlier: "Familiar", training: Sequence[Example]) -> "Familiar":
        """Of a model that knew `earlier`, and was then trained on `training`."""
        facts = self.facts if earlier.facts is None else earlier.facts | (self.facts or set())
        predicates = self.predicates
        if earlier.predicates is not None:
            predicates = earlier.predicates | {p for e in training for _, p, _ in e.graph.facts}
        return Familiar(max(self.largest_graph, earlier.largest_graph), facts, predicates)

    def state(self) -> dict[str, Any]:
        return {
            "largest_graph": self.largest_graph,
            "facts": None if self.facts is None else sorted(map(list, self.facts)),
            "predicates": None if self.predicates is None else sorted(self.predicates),
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Familiar":
        facts, predicates = state["facts"], state["predicates"]
        return cls(
            int(state["largest_graph"]),
            None if facts is None else frozenset((s, p, o) for s, p, o in facts),
            None if predicates is None else frozenset(predicates),
        )

    @cached_property
    def _facts_of(self) -> Counter[str]:
        return Counter(predicate for _, predicate, _ in self.facts or ())

    @cached_property
    def _subjects(self) -> frozenset[str]:
        return frozenset(subject for subject, _, _ in self.facts or ())

    def guesses(self, graph: Levi) -> frozenset[str]:
        """The pronouns that could only be guesses, since a subject is new and has no gender."""
        if self.facts is None or all(subject in self._subjects for subject, _, _ in graph.facts):
            return frozenset()
        words = set(re.findall(r"\w+", " ".join(graph.names).lower()))
        return GENDERED - words if words.isdisjoint(("gender", "sex")) else frozenset()

    def marked(self, graph: Levi) -> Levi:
        """The graph as the model is to read it."""
        if self.facts is None:
            return graph
        wordings: dict[str, Wording] = {}
        for subject, predicate, obj in graph.facts:
            if self.predicates is None or (subject, predicate, obj) in self.facts:
                continue
            # One fact is too few to learn how to say others.
            if predicate not in self.predicates or self._facts_of[predicate] == 1:
                wordings.setdefault(predicate, wording(predicate, obj))
        return marked(graph, [fact not in self.facts for fact in graph.facts], wordings)


def marked(graph: Levi, new: Sequence[bool], wordings: Mapping[str, Wording]) -> Levi:
    """A `new` fact's predicate starts with <unk>. Of a predicate in `wordings`, the model reads
    only its use and a number, and copies the wording."""
    numbers = {predicate: number for number, predicate in enumerate(wordings)}
    subwords = list(graph.subwords)
    for (_, node, _), is_new in zip(graph.triples, new, strict=True):
        name = graph.names[node]
        if name in wordings:
            subwords[node] = [UNK, FIRST_BYTE + wordings[name].use, _FIRST_NUMBER + numbers[name]]
        elif is_new:
            subwords[node] = [UNK, *subwords[node]]
    forms = {
        name: {DEFAULT: each.text, "capital": each.text[:1].upper() + each.text[1:]}
        | ({"stem": each.active} if each.active else {})
        for name, each in wordings.items()
    }
    return Levi(graph.names, subwords, graph.triples, forms)
