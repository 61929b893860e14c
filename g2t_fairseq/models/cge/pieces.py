"""Splitting a graph into connected pieces that a model can describe."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from g2t_fairseq.core.record import Triple

PIECE = 4  # triples; once a graph must be split, small pieces are described more faithfully


def _components(facts: Sequence[Triple]) -> list[list[Triple]]:
    parent = {name: name for subject, _, obj in facts for name in (subject, obj)}

    def root(name: str) -> str:
        while parent[name] != name:
            parent[name] = parent[parent[name]]
            name = parent[name]
        return name

    for subject, _, obj in facts:
        parent[root(obj)] = root(subject)
    components = defaultdict(list)
    for fact in facts:
        components[root(fact[0])].append(fact)
    return list(components.values())


def _by_subject(facts: Sequence[Triple]) -> Iterator[list[Triple]]:
    """Each subject's facts, depth first from the subjects that are no one's object."""
    own = defaultdict(list)
    for fact in facts:
        own[fact[0]].append(fact)
    objects = {obj for _, _, obj in facts}
    waiting = sorted(own, key=objects.__contains__)[::-1]
    while waiting:
        if group := own.pop(waiting.pop(), None):
            yield group
            waiting += [obj for _, _, obj in reversed(group)]


def split(
    facts: Sequence[Triple], largest: int, known: Collection[Triple] | None = None
) -> list[list[Triple]]:
    """Every fact once, in the order of the input, with an entity before those that it leads to.

    Unconnected parts are always parted. A part stays whole if it has at most `largest` facts. One
    that is mostly outside the `known` facts goes by subject, or a model mixes up whose is whose.
    """
    size = min(PIECE, largest)
    pieces: list[list[Triple]] = []
    for component in _components(facts):
        is_new = known is not None and 2 * sum(f in known for f in component) < len(component)
        if len(component) <= largest and not (is_new and len({s for s, _, _ in component}) > 1):
            pieces.append(component)
            continue
        for group in _by_subject(component):
            count = -(-len(group) // size)
            for n in range(count):
                chunk = group[n * len(group) // count : (n + 1) * len(group) // count]
                last = pieces[-1] if pieces and not is_new else []
                if last and len(last) + len(chunk) <= size and len(_components(last + chunk)) == 1:
                    last += chunk
                else:
                    pieces.append(chunk)
    return pieces
