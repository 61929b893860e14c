"""The facts and predicates that a model met in training, so that new ones can be marked."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from g2t_fairseq.core.record import Triple


@dataclass(frozen=True)
class Known:
    """Each set is None if training never showed the model that kind of mark (see `marks`)."""

    facts: frozenset[Triple] | None = None
    predicates: frozenset[str] | None = None

    @classmethod
    def after_training(
        cls, facts: Sequence[Triple], augmented: bool, english: bool, earlier: "Known | None" = None
    ) -> "Known":
        """Of a model that knew `earlier`, and was then trained on `facts`, with their repeats."""
        earlier, uses = earlier or cls(), Counter(facts)
        known_facts, predicates = earlier.facts, earlier.predicates
        if augmented:
            # Where most facts occur once, users' facts will be new too, and should be described as
            # the corpus describes its own. So those count as new as well.
            recur = 2 * sum(count > 1 for count in uses.values()) > len(uses)
            known_facts = frozenset(uses if recur else ()).union(known_facts or ())
        if augmented or predicates is not None:
            predicates = frozenset(predicate for _, predicate, _ in uses).union(predicates or ())
        # A new predicate is put into words by English rules.
        return cls(known_facts, predicates if english else None)

    def state(self) -> dict[str, Any]:
        """As plain values, for the checkpoint."""
        return {
            "facts": None if self.facts is None else sorted(map(list, self.facts)),
            "predicates": None if self.predicates is None else sorted(self.predicates),
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Known":
        """The reverse of `state`."""
        facts, predicates = state["facts"], state["predicates"]
        return cls(
            None if facts is None else frozenset((s, p, o) for s, p, o in facts),
            None if predicates is None else frozenset(predicates),
        )

    @cached_property
    def subjects(self) -> frozenset[str]:
        """The subjects of the known facts."""
        return frozenset(subject for subject, _, _ in self.facts or ())

    def has_new_predicate(self, fact: Triple) -> bool:
        """Whether the model needs rules to word this fact's predicate."""
        if self.facts is None or self.predicates is None or fact in self.facts:
            return False
        # One fact is too few to learn how to say others.
        return fact[1] not in self.predicates or self.facts_of[fact[1]] == 1

    @cached_property
    def facts_of(self) -> Counter[str]:
        """How many of the known facts have each predicate."""
        return Counter(predicate for _, predicate, _ in self.facts or ())
