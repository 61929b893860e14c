"""The parts of a graph that belong together, from which a model's codec cuts its pieces."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from g2t_fairseq.core.record import Triple


def components(facts: Sequence[Triple]) -> list[list[Triple]]:
    """The facts of each connected part, all in the order of the input."""
    linked, parts = defaultdict(list), defaultdict(list)
    for subject, _, obj in facts:
        linked[subject].append(obj)
        linked[obj].append(subject)
    roots: dict[str, str] = {}
    for fact in facts:  # SciPy has this, but takes longer to import than a graph takes to describe
        waiting = [fact[0]]
        while waiting:
            if (name := waiting.pop()) not in roots:
                roots[name] = fact[0]
                waiting += linked[name]
        parts[roots[fact[0]]].append(fact)
    return list(parts.values())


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
