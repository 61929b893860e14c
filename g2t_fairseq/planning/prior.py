"""A learned p(z|x): how a corpus's writers lay out a graph.

A plan is made a fact at a time. Each step picks the next fact, and with it either the text's
opening or whether a new sentence starts. A log-linear model scores the steps.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import Any, NamedTuple

import numpy as np

from g2t_fairseq.core.record import Triple
from g2t_fairseq.english.predicates import role_of
from g2t_fairseq.planning.orders import plain_plan
from g2t_fairseq.planning.pieces import LARGEST
from g2t_fairseq.planning.plans import Opening, Plan

_WIDTH = 24  # of the search for likely plans
_SHRINKAGE = 3.0  # of the weights; set by the likelihood of WebNLG's dev plans
_RULES = 1.0  # what following `orders` is worth before any text has been seen
_PICKS, _REFERENCES = 9, 3
_SAMENESS = 0.1  # what a plan loses by being the same as an earlier pick; set on WebNLG's dev


class Step(NamedTuple):
    """One choice in the making of a plan."""

    fact: int  # its place in the graph
    choice: int  # the `Opening` for the first fact; later, 1 for a new sentence and else 0


Steps = tuple[Step, ...]


class Prior(NamedTuple):
    """The weight of each feature. It is stored in the checkpoint as it is."""

    weights: dict[str, float]

    @classmethod
    def learn(cls, examples: Sequence[tuple[Sequence[Triple], Plan]]) -> "Prior":
        """The weights under which the references' plans are likeliest."""
        from scipy.sparse import csr_matrix  # slow to load

        ids: dict[str, int] = defaultdict(lambda: len(ids))
        columns: list[int] = []
        row_ends, starts, taken = [0], [], []
        for facts, plan in examples:
            if len(facts) > LARGEST:  # the cost grows with their cube
                continue
            graph, steps = _Graph(facts), steps_of(plan, facts)
            for done, step in enumerate(steps):
                starts.append(len(row_ends) - 1)
                for option, features in graph.options(steps[:done]):
                    taken.append(option == step)
                    columns += [ids[feature] for feature in features]
                    row_ends.append(len(columns))
        if not taken:
            return cls({})
        matrix = csr_matrix((np.ones(len(columns)), columns, row_ends))
        start = np.array([_RULES * name.startswith("rules") for name in ids])
        weights = _fitted(matrix, np.array(starts), np.array(taken), start)
        return cls(
            {f: round(w, 2) for f, w in zip(ids, weights.tolist(), strict=True) if abs(w) > 0.02}
        )

    def plans(self, facts: Sequence[Triple]) -> list[Plan]:
        """Plans of which the first few stand for all that people would use. One may come twice."""
        return [plan_from(steps, facts) for steps in spread(self.likeliest(facts))]

    def likeliest(self, facts: Sequence[Triple]) -> list[tuple[Steps, float]]:
        """Likely plans with their probabilities, the likeliest first."""
        graph = _Graph(facts)
        beam: list[tuple[Steps, float]] = [((), 1.0)]
        for _ in facts:
            longer = []
            for steps, probability in beam:
                odds = {
                    step: math.exp(sum(self.weights.get(feature, 0) for feature in features))
                    for step, features in graph.options(steps)
                }
                share = probability / sum(odds.values())
                longer += [((*steps, step), share * odd) for step, odd in odds.items()]
            beam = nlargest(_WIDTH, longer, key=lambda scored: scored[1])
        return beam


def spread(likely: Sequence[tuple[Steps, float]]) -> list[Steps]:
    """The likeliest plans are often near twins. So each pick claims the third of the probability
    that is most like it, as a text claims one of three references, and leaves the rest."""
    parts = [_parts(steps) for steps, _ in likely]
    alike = np.array([[len(one & other) / len(one) for other in parts] for one in parts])
    nearest = np.argsort(-alike, 1, kind="stable")
    whole = np.array([probability for _, probability in likely])
    picks: list[int] = []
    for turn in range(_PICKS):
        if turn % _REFERENCES == 0:
            left = whole / whole.sum()
        claims = np.diff(left[nearest].cumsum(1).clip(max=1 / _REFERENCES), prepend=0)
        gains = _REFERENCES * (claims * np.take_along_axis(alike, nearest, 1)).sum(1)
        picks.append(int(np.argmax(gains - _SAMENESS * alike[:, picks].sum(1))))
        left[nearest[picks[-1]]] -= claims[picks[-1]]
    return [likely[pick][0] for pick in picks]


def _parts(steps: Steps) -> set[tuple[int, ...]]:
    """Each fact with the one before it, and again with the way in which it follows that."""
    pairs = zip([-1, *(step.fact for step in steps)], steps, strict=False)
    return {part for before, step in pairs for part in ((before, step.fact), (before, *step))}


def steps_of(plan: Plan, facts: Sequence[Triple]) -> Steps:
    """The choices that make a plan."""
    first, *rest = (
        Step(facts.index(fact), at == 0) for said in plan.sentences for at, fact in enumerate(said)
    )
    return (Step(first.fact, plan.opening), *rest)


def plan_from(steps: Steps, facts: Sequence[Triple]) -> Plan:
    """The reverse of `steps_of`."""
    sentences: list[list[Triple]] = []
    for fact, choice in steps:
        if choice or not sentences:
            sentences.append([])
        sentences[-1].append(facts[fact])
    return Plan(tuple(map(tuple, sentences)), Opening(steps[0].choice))


def _fitted(matrix: Any, starts: np.ndarray, taken: np.ndarray, start: np.ndarray) -> np.ndarray:
    """`matrix` has a row for each option, and the options of each choice begin at `starts`."""
    from scipy.optimize import minimize

    sizes = np.diff([*starts, len(taken)])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights
        totals = np.logaddexp.reduceat(scores, starts)
        errors, moved = np.exp(scores - totals.repeat(sizes)) - taken, weights - start
        value = totals.sum() - scores[taken].sum() + _SHRINKAGE / 2 * moved @ moved
        return value, matrix.T @ errors + _SHRINKAGE * moved

    return minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 150}).x


class _Graph:
    """The features of each step. Those that name no predicate also serve for new ones.

    Their names are part of a trained model, and so hold no subject or object."""

    def __init__(self, facts: Sequence[Triple]) -> None:
        self.facts, self.by_rules = facts, steps_of(plain_plan(facts), facts)
        self.roles = [role_of(predicate, obj).name for _, predicate, obj in facts]
        subjects, objects = {s for s, _, _ in facts}, {o for _, _, o in facts}
        self.shapes = [f"{s in objects:d}{o in subjects:d}" for s, _, o in facts]

    def options(self, done: Steps) -> Iterator[tuple[Step, list[str]]]:
        """Each step that may follow, with its features."""
        said = {step.fact for step in done}
        left = [at for at in range(len(self.facts)) if at not in said]
        ruled = next(step for step in self.by_rules if step.fact not in said)
        for at in left:
            predicate, first = self.facts[at][1], "next" if done else "first"
            of_fact = [f"{predicate} < {self.facts[other][1]}" for other in left if other != at]
            of_fact += [f"{self.roles[at]} < {self.roles[other]}" for other in left if other != at]
            of_fact += [f"rules {first}"] * (at == ruled.fact)
            of_fact += [f"given {first}"] * (at == left[0])
            contexts = self._after(done, at, left) if done else self._at_start(at)
            for choice in range(2 if done else len(Opening)):
                features = [*of_fact, *contexts, *(f"{context} : {choice}" for context in contexts)]
                features += [f"rules {first} choice"] * (ruled == (at, choice))
                yield Step(at, choice), features

    def _at_start(self, at: int) -> list[str]:
        subject, predicate, obj = self.facts[at]
        size = min(len(self.facts), 3)
        about = min(sum(s == subject for s, _, _ in self.facts), 3)
        return [
            f"^ size {size} about {about} shape {self.shapes[at]}",
            f"^ {self.roles[at]} {size == 1} {obj[:1].isdigit()}",
            f"^ {predicate}",
            f"^ {predicate} {size}",
        ]

    def _after(self, done: Steps, at: int, left: list[int]) -> list[str]:
        (subject, predicate, obj), last = self.facts[at], done[-1].fact
        before = self.facts[last]
        link = "".join(
            name
            for name, is_so in (
                ("s", subject == before[0]),
                ("p", predicate == before[1]),
                ("o", obj == before[2]),
                ("c", subject == before[2]),
                ("r", obj == before[0]),
            )
            if is_so
        )
        named = {name for step in done for name in self.facts[step.fact][::2]}
        breaks = [place for place, step in enumerate(done) if step.choice or not place]
        length, sentences = min(len(done) - breaks[-1], 4), min(len(breaks), 3)
        owed = [any(self.facts[other][0] == end for other in left) for end in before[::2]]
        return [
            f"link {link} owed {owed[0]:d}{owed[1]:d}",
            f"link {link} length {length}",
            f"length {length} left {min(len(left), 4)} sentences {sentences}",
            f"opened {done[0].choice} length {length} sentences {sentences}",
            f"named {subject in named:d}{obj in named:d} shape {self.shapes[at]}",
            f"moved {max(min(at - last, 2), -2)}",
            f"{self.roles[last]} > {self.roles[at]}",
            f"{before[1]} > {predicate}",
            f"{before[1]} > link {link}",
            f"link {link} > {predicate}",
        ]
