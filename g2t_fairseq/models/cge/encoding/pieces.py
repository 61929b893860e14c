"""Splitting a graph into connected pieces that a small model can describe."""

from collections.abc import Collection, Sequence

from g2t_fairseq.core.record import Triple
from g2t_fairseq.planning.parts import by_subject, components, evenly

PIECE = 4  # triples; once a graph must be split, small pieces are described more faithfully


def split(
    facts: Sequence[Triple], largest: int, known: Collection[Triple] | None = None
) -> list[list[Triple]]:
    """Every fact once, in the order of the input, with an entity before those that it leads to.

    Unconnected parts are always parted. A part stays whole if it has at most `largest` facts. One
    that is mostly outside the `known` facts goes by subject, or a model mixes up whose is whose.
    """
    size = min(PIECE, largest)
    pieces: list[list[Triple]] = []
    for component in components(facts):
        is_new = known is not None and 2 * sum(f in known for f in component) < len(component)
        if len(component) <= largest and not (is_new and len({s for s, _, _ in component}) > 1):
            pieces.append(component)
            continue
        for chunk in (chunk for group in by_subject(component) for chunk in evenly(group, size)):
            last = pieces[-1] if pieces and not is_new else []
            if last and len(last) + len(chunk) <= size and len(components(last + chunk)) == 1:
                last += chunk
            else:
                pieces.append(chunk)
    return pieces
