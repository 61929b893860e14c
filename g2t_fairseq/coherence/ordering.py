"""Searching for the order of sentences that a model likes best."""

from collections.abc import Callable, Iterator
from itertools import permutations

EXHAUSTIVE = 6  # sentences
Order = tuple[int, ...]


def _moves(order: Order) -> Iterator[Order]:
    """Every order that moves one sentence, or two neighbours, elsewhere."""
    for size in (1, 2):
        for start in range(len(order) - size + 1):
            block, rest = order[start : start + size], order[:start] + order[start + size :]
            yield from (rest[:at] + block + rest[at:] for at in range(len(rest) + 1) if at != start)


def best_order(count: int, score: Callable[[Order], float]) -> Order:
    """All orders of a short text are tried. A longer one climbs from the given order until no move
    helps. The given order wins ties."""
    if count <= EXHAUSTIVE:
        return max(permutations(range(count)), key=score)
    best = tuple(range(count))
    while True:
        better = max((best, *_moves(best)), key=score)
        if better == best:
            return best
        best = better
