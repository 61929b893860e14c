"""The parts of a graph that belong together, from which a model's codec cuts its pieces."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from scipy.cluster.hierarchy import DisjointSet

from g2t_fairseq.core.record import Triple


def components(facts: Sequence[Triple]) -> list[list[Triple]]:
    """The facts of each connected part, all in the order of the input."""
    joined = DisjointSet(name for subject, _, obj in facts for name in (subject, obj))
    for subject, _, obj in facts:
        joined.merge(subject, obj)
    by_root = defaultdict(list)
    for fact in facts:
        by_root[joined[fact[0]]].append(fact)
    return list(by_root.values())


def by_subject(facts: Sequence[Triple]) -> Iterator[list[Triple]]:
    """Each subject's facts, depth first from the subjects that are no one's object."""
    facts_of = defaultdict(list)
    for fact in facts:
        facts_of[fact[0]].append(fact)
    objects = {obj for _, _, obj in facts}
    waiting = sorted(facts_of, key=objects.__contains__)[::-1]
    while waiting:
        if group := facts_of.pop(waiting.pop(), None):
            yield group
            waiting += [obj for _, _, obj in reversed(group)]


def evenly(facts: Sequence[Triple], most: int) -> list[list[Triple]]:
    """The fewest runs of at most `most` facts, as alike in length as they can be."""
    count = -(-len(facts) // most)
    ends = [n * len(facts) // count for n in range(count + 1)]
    return [list(facts[ends[n] : ends[n + 1]]) for n in range(count)]


def halves(facts: Sequence[Triple]) -> list[list[Triple]]:
    """Two parts of like size, or none for a single fact. The cut is between two subjects if it can
    be, and else between two predicates."""
    rank = {fact[:2]: at for at, fact in reversed(list(enumerate(facts)))}
    ordered = [f for group in by_subject(facts) for f in sorted(group, key=lambda f: rank[f[:2]])]

    def harm(cut: int) -> tuple[bool, bool, int]:
        before, after = ordered[cut - 1], ordered[cut]
        return before[0] == after[0], before[:2] == after[:2], abs(2 * cut - len(facts))

    cut = min(range(1, len(facts)), key=harm, default=0)
    return [ordered[:cut], ordered[cut:]] if cut else []
