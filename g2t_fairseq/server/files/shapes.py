"""The shapes of a file's rows. A row's shape is which columns it fills, and which of them with a
zero or a no, since a sentence that suits other values often fails on these."""

from collections import Counter
from collections.abc import Iterable, Iterator

from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.values.value import Value

_Shape = frozenset[tuple[str, bool]]
_NOTHING = ("0", "0.0", "0.00", "false")
_MOST = 2000  # shapes that are told apart
_COVERING = 30  # of the first shapes, which are chosen for the columns that they add


def _is_nothing(obj: str) -> bool:
    return (obj.meaning.value if isinstance(obj, Value) else obj) in _NOTHING


class Shapes:
    """Show it each row with `see`."""

    def __init__(self) -> None:
        self._counts = Counter[_Shape]()
        self._first: dict[_Shape, int] = {}

    def see(self, number: int, facts: Iterable[Triple]) -> None:
        """Count one row."""
        shape = frozenset((predicate, _is_nothing(obj)) for _, predicate, obj in facts)
        if shape and (shape in self._first or len(self._first) < _MOST):
            self._first.setdefault(shape, number)
            self._counts[shape] += 1

    def ranked(self) -> Iterator[tuple[int, int]]:
        """Each shape's first row and its number of rows. The commonest comes first, and then those
        that add most columns, so that a few rows show every sentence of a wording."""
        rest = [shape for shape, _ in self._counts.most_common()]
        chosen, seen = rest[:1], set().union(*rest[:1])
        while rest and len(chosen) < _COVERING:
            best = max(rest, key=lambda shape: len(shape - seen))
            if best <= seen:
                break
            chosen.append(best)
            seen |= best
        for shape in dict.fromkeys(chosen + rest):
            yield self._first[shape], self._counts[shape]
