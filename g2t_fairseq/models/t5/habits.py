"""The way in which a user's own texts are laid out, so that a fine-tuned model can follow it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import Any, NamedTuple

from g2t_fairseq.core.record import Triple
from g2t_fairseq.models.t5.plans import Opening, Plan

_MIDDLE = 0.5  # the place of a predicate that the texts never had


class Habits(NamedTuple):
    """All are plain values, and are stored in the checkpoint as they are."""

    places: dict[str, float]  # where a predicate usually stands, from 0 to 1
    together: list[list[str]]  # sorted pairs of predicates that usually share a sentence
    opening: int

    @classmethod
    def of(cls, plans: Sequence[Plan]) -> "Habits":
        """From the plans of the references."""
        places: dict[str, list[float]] = defaultdict(list)
        votes: Counter[Any] = Counter()
        for plan in plans:
            said = [(p, at) for at, facts in enumerate(plan.sentences) for _, p, _ in facts]
            for place, (predicate, _) in enumerate(said):
                places[predicate].append((place + 0.5) / len(said))
            for (one, here), (other, there) in combinations(sorted(said), 2):
                votes[one, other] += 1 if here == there else -1
        ((opening, _),) = Counter(plan.opening for plan in plans).most_common(1)
        together = sorted(list(pair) for pair, vote in votes.items() if vote > 0)
        return cls({p: fmean(seen) for p, seen in places.items()}, together, int(opening))

    def plan(self, facts: Sequence[Triple]) -> Plan | None:
        """The facts as the user would lay them out, or None if most predicates are new."""
        if 2 * sum(predicate in self.places for _, predicate, _ in facts) <= len(facts):
            return None
        sentences: list[list[Triple]] = []
        for fact in sorted(facts, key=lambda fact: self.places.get(fact[1], _MIDDLE)):
            if not sentences or sorted((sentences[-1][-1][1], fact[1])) not in self.together:
                sentences.append([])
            sentences[-1].append(fact)
        return Plan(tuple(map(tuple, sentences)), Opening(self.opening))
