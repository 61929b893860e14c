"""Planning a large graph's description: paragraphs of related facts, in pieces of a few facts."""

from collections.abc import Iterator, Sequence

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Triple
from g2t_fairseq.planning.orders import in_reading_order
from g2t_fairseq.planning.parts import components, evenly

LARGEST = 12  # facts in a graph that is written whole
PIECE = 7  # facts; once a graph must be split, small pieces are described more faithfully
_PARAGRAPH = 14  # facts

Piece = list[Triple]


def paragraphs(graph: Graph, largest: int = LARGEST) -> list[list[Graph]]:
    """Every fact once. A graph of at most `largest` facts is one paragraph, with a piece for each
    unconnected part. In a larger one, a paragraph ends where the subject changes or it is full."""
    facts = graph.facts
    if len(facts) <= largest:
        return [[Graph(tuple(part)) for part in components(facts)]]
    plan: list[list[Piece]] = []
    for component in components(facts):
        pieces = (
            [component] if len(component) <= largest else _pieces(component, min(PIECE, largest))
        )
        for piece in pieces:
            last = plan[-1] if plan else []
            held = sum(map(len, last))
            goes_on = bool(last) and (last[0][0][0] == piece[0][0] or min(held, len(piece)) < 3)
            if goes_on and held + len(piece) <= _PARAGRAPH:
                last.append(piece)
            else:
                plan.append([piece])
    return [[Graph(tuple(piece)) for piece in paragraph] for paragraph in plan]


def _pieces(facts: Sequence[Triple], size: int) -> list[Piece]:
    """The main subject's facts come first. Another's join a piece that names it, if they fit."""
    pieces: list[Piece] = []
    naming: dict[str, Piece] = {}  # the first piece that names each entity
    for group in in_reading_order(facts):
        for chunk in _chunks(group, size):
            hosts = (naming.get(name) for subject, _, obj in chunk for name in (subject, obj))
            host = next((h for h in hosts if h and len(h) + len(chunk) <= size), None)
            if host is None:
                pieces.append(host := [])
            host += chunk
            for subject, _, obj in chunk:
                naming.setdefault(subject, host)
                naming.setdefault(obj, host)
    return pieces


def _chunks(facts: Sequence[Triple], size: int) -> Iterator[Piece]:
    """One subject's facts in runs of like length, with a predicate's values together."""
    by_predicate: dict[str, Piece] = {}
    for fact in facts:
        by_predicate.setdefault(fact[1], []).append(fact)
    aim, chunk = len(evenly(facts, size)[-1]), list[Triple]()
    for values in (run for alike in by_predicate.values() for run in evenly(alike, size)):
        if chunk and (len(chunk) >= aim or len(chunk) + len(values) > size):
            yield chunk
            chunk = []
        chunk += values
    yield chunk
