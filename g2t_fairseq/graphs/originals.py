"""A table's rows as its file has them, kept on disk so that they can be written out again."""

import pickle
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from g2t_fairseq.core.record import is_missing, text_of, to_json

REVIEW = "needs_review"
_CHUNK = 1000


class Formatted(NamedTuple):
    """A workbook's cell."""

    value: Any
    number_format: str
    shown: str


class Originals:
    """The readers fill it. It has a `header` only if the input has an entity in each row."""

    def __init__(self) -> None:
        self.header_place = ""
        self.key: list[int] = [0]  # the columns by which a row is known again
        self.is_typed = False  # its cells are Python's values, and not a CSV file's strings
        self.types: list[Any] = []  # Arrow's, for each column, if the input states them
        self.notes: dict[str, str] = {}  # what is wrong with the row at a place
        self.count = 0
        self._file = TemporaryFile()  # noqa: SIM115
        self._chunks = 0
        self._waiting: list[tuple[str, Sequence[Any]]] = []

    def add(self, where: str, cells: Sequence[Any]) -> None:
        """Keep one more row."""
        self.count += 1
        self._waiting.append((where, cells))
        if len(self._waiting) == _CHUNK:
            pickle.dump(self._waiting, self._file)
            self._chunks, self._waiting = self._chunks + 1, []

    def _all(self) -> Iterator[tuple[str, Sequence[Any]]]:
        position = 0
        for _ in range(self._chunks):
            self._file.seek(position)
            rows, position = pickle.load(self._file), self._file.tell()
            yield from rows
        yield from self._waiting

    def find_header(self) -> bool:
        """Whether g2t has written this table. A person may have put a title above it."""
        for where, cells in islice(self._all(), _CHUNK):
            if written_columns(list(map(cell_text, cells)))[0]:
                self.header_place = where
                return True
        return False

    def table(self) -> tuple[list[str], Iterator[tuple[str, list[Any]]]]:
        """The header, and the rows below it, each as wide as the header."""
        rows = self._all()
        top = next(cells for where, cells in rows if self.header_place in ("", where))
        width = len(top)
        return list(map(cell_text, top)), (
            (where, cells if type(cells) is list and len(cells) == width else _sized(cells, width))
            for where, cells in rows
        )

    def close(self) -> None:
        """Give up its file."""
        self._file.close()


def _sized(cells: Sequence[Any], width: int) -> list[Any]:
    return [*cells[:width], *[""] * (width - len(cells))]


def cell_text(cell: Any) -> str:
    """As a CSV file would have it."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, Formatted):
        return cell.shown
    if isinstance(cell, list | dict):
        return to_json(_plain(cell))
    return "" if is_missing(cell) else text_of(cell) or str(cell)


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value if isinstance(value, int | float | None) else cell_text(value)


def written_columns(header: Sequence[str]) -> tuple[list[int], int | None]:
    """The columns of texts and of review notes, if the table is one that g2t has written."""
    names = [name.strip().lower() for name in header]

    def first(name: str) -> str:
        return f"g2t_{name}" if f"g2t_{name}" in names else name

    text, review = first("description"), first(REVIEW)
    if text not in names or review not in names or names.index(text) > names.index(review):
        return [], None
    return [at for at, n in enumerate(names) if re.fullmatch(rf"{text}(?:_\d+)?", n)], names.index(
        review
    )


def new_columns(header: Sequence[str], texts: int) -> list[str]:
    """The names for so many texts and a review note, beside the user's own columns."""
    names = {name.strip().lower() for name in header}
    is_taken = any(re.fullmatch(r"description(?:_\d+)?", name) for name in names)
    text, review = "g2t_" * is_taken + "description", "g2t_" * (REVIEW in names) + REVIEW
    return [text, *(f"{text}_{number}" for number in range(2, texts + 1)), review]
