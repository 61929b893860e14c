"""A table with an entity in each row and a predicate in each column."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from statistics import median_low

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import predicate_name
from g2t_fairseq.core.record import Record
from g2t_fairseq.core.text import tidy
from g2t_fairseq.core.values.columns import MISSING, Column, value_of
from g2t_fairseq.core.values.headers import header_of
from g2t_fairseq.core.values.units import units_of
from g2t_fairseq.core.values.value import Value
from g2t_fairseq.graphs.entities.measures import unit_columns, with_unit
from g2t_fairseq.graphs.entities.subjects import NAME_KEYS, is_index, subject_columns
from g2t_fairseq.graphs.formats import shops
from g2t_fairseq.graphs.formats.tables import (
    HEADER_LINES,
    Row,
    read_rows,
    under_header,
    without_markup,
)
from g2t_fairseq.graphs.reading import Reading, literal
from g2t_fairseq.storage.spool import spooled

Cell = str | tuple[str, ...]  # a DataFrame's may hold a list
_CHUNK = 2000  # rows that are in memory at once
_IRI = re.compile(r"<?https?://\S+")


def has_data(cells: Iterable[str]) -> bool:
    """Whether a row has a number, a date or an address, as a header seldom does."""
    return any(value_of("date", cell).meaning.type not in ("name", "truth") for cell in cells)


def _width(cells: list[str]) -> int:
    return max(number for number, cell in enumerate(cells, 1) if cell)


def header_index(first: list[Row], reading: Reading) -> int:
    """The first row that has two cells filled, is as wide as most below it, and is not followed
    by one that looks more like a header."""
    filled = [n for n, (_, cells) in enumerate(first) if sum(map(bool, cells)) > 1]
    filled = [n for n in filled if not first[n][1][0].startswith("# ")]
    if not filled:
        raise InputError("no header with two columns or more", reading.at(1))

    def has_key(cells: list[str]) -> bool:
        return any(cell.lower() in (*NAME_KEYS, "id") for cell in cells)

    for index in filled[:HEADER_LINES]:
        cells, below = first[index][1], [first[n][1] for n in filled if n > index]
        if not below or _width(cells) < median_low(map(_width, below)):
            continue
        is_outdone = has_key(below[0]) or (has_data(cells) and any(map(has_data, below[1:])))
        if has_key(cells) or len(below) < 2 or has_data(below[0]) or not is_outdone:
            return index
    return filled[0]


def read_entity_rows(lines: Iterable[str], reading: Reading) -> Iterator[Record]:
    """A graph for each row, and a fact for each filled cell."""
    return rows_under_header(*read_rows(lines, reading), reading)


def rows_under_header(first: list[Row], rest: Iterable[Row], reading: Reading) -> Iterator[Record]:
    """The same, for rows that have been split into cells."""
    where, header = first[index := header_index(first, reading)]
    if any(
        sum(map(bool, cells)) > 1 and not cells[0].startswith("# ") for _, cells in first[:index]
    ):
        reading.warn(f"{where}: taken as the header, and the lines above as titles")
    rows = under_header(header, chain(first[index + 1 :], rest))
    below = first[index + 1][1] if first[index + 1 :] else []
    if any(below) and all(units_of(cell.strip("[]")) or cell in MISSING for cell in below):
        units = (cell.strip("[]()") for cell in [*next(rows)[1], *[""] * len(header)])
        header = [
            name if unit in MISSING or header_of(predicate_name(name)).unit else f"{name} ({unit})"
            for name, unit in zip(header, units, strict=False)
        ]
    if shops.is_shop(header):
        return _products(header, rows, reading, where)
    return entity_records(header, rows, reading, where)


def _products(
    header: list[str], rows: Iterable[Row], reading: Reading, where: str
) -> Iterator[Record]:
    reading.warn(f"{where}: read as a shop's products, less the columns that only run the shop")
    for at, name, pairs in shops.products(header, rows):
        if not name:
            reading.pass_over(at)
            continue
        facts = (reading.fact((literal(name), p, literal(value)), at) for p, value in pairs)
        yield from reading.records({}, list(filter(None, facts)), at)


def entity_records(
    header: list[str], rows: Iterable[tuple[str, Sequence[Cell]]], reading: Reading, place: str
) -> Iterator[Record]:
    """The records of such rows. They are read twice, since a type is that of a whole column."""
    columns, rest = [Column(predicate_name(name)) for name in header], iter(rows)

    def chunks() -> Iterator[list[tuple[str, list[Cell]]]]:
        while chunk := [
            (at, [*c, *[""] * (len(header) - len(c))]) for at, c in islice(rest, _CHUNK)
        ]:
            for column, cells in zip(
                columns, zip(*(c for _, c in chunk), strict=True), strict=True
            ):
                column.see(chain.from_iterable(map(_items, set(cells))))
            yield chunk

    seen = spooled(chunks())
    if first := next(seen, None):
        table = _Table(header, columns, [cells for _, cells in first], reading, place)
        for where, cells in chain(first, chain.from_iterable(seen)):
            yield from table.records(cells, where)


def _items(cell: Cell) -> tuple[str, ...]:
    return (cell,) if isinstance(cell, str) else cell


class _Table:
    """What each column is for. One called id gives the record's id, and no fact."""

    def __init__(
        self,
        header: list[str],
        columns: list[Column],
        rows: list[list[Cell]],
        reading: Reading,
        place: str,
    ) -> None:
        self.header, self.columns, self.reading = header, columns, reading
        self.subjects = self._subjects(rows, place)
        names = [predicate_name(name).lower() for name in header]
        others = [at for at in range(len(header)) if at not in self.subjects]
        others = [
            at
            for at in others
            if at > self.subjects[0] or not is_index(header[at], [r[at] for r in rows])
        ]
        ids = [at for at in others if names[at] == "id"]
        ids += [at for at in others[:1] if at < self.subjects[0] and names[at].endswith(" id")]
        ids = [at for at in ids if names[at] == "id" or len({r[at] for r in rows}) == len(rows)]
        self.id, self.units = next(iter(ids), None), unit_columns(header, columns)
        self.facts = [at for at in others if at != self.id and at not in self.units.values()]
        if self.id is not None and not reading.selection.kept([(header[self.id], "")]):
            self.id = None
        self.value = lru_cache(1 << 14)(self._value)
        for name, column in zip(header, columns, strict=True):
            if name:  # so that --exclude may name a column that is empty
                reading.selection.allows(name)
            if cause := column.doubt:
                reading.warn(f"{place}: the values under {name} stay as they are, since {cause}")

    def _subjects(self, rows: list[list[Cell]], place: str) -> list[int]:
        names, asked = [name.lower() for name in self.header], self.reading.subject_column
        if asked is None:
            found = subject_columns(self.header, self.columns, rows)
            taken = " and ".join(self.header[at] or f"column {at + 1}" for at in found)
            self.reading.note(
                f"{place}: each row is named by {taken}; --subject-column chooses another"
            )
            return found
        if asked.strip().lower() not in names:
            raise InputError(
                f"no column {asked}; there are {', '.join(filter(None, names))}", place
            )
        return [names.index(asked.strip().lower())]

    def _value(self, at: int, cell: str, unit: str) -> str:
        if _IRI.fullmatch(cell):
            return cell
        value: Value = self.columns[at].read(tidy(without_markup(cell)))
        return literal(with_unit(value, unit))

    def records(self, cells: list[Cell], where: str) -> Iterator[Record]:
        reading, header = self.reading, self.header
        parts = (part for at in self.subjects for part in _items(cells[at]) if part not in MISSING)
        if not (name := tidy(" ".join(parts))):
            reading.pass_over(where)
            return
        is_sum = name.lower() in ("total", "totals", "sum", "grand total")
        if is_sum and all(cells[at] in MISSING or self.columns[at].is_number for at in self.facts):
            reading.pass_over(where, "is a sum")
            return
        subject, facts = name if _IRI.fullmatch(name) else literal(name), []
        for at in self.facts:
            unit = "".join(_items(cells[self.units[at]])) if at in self.units else ""
            unit = "" if unit in MISSING or unit == "NA" else unit
            for cell in _items(cells[at]):
                if self.columns[at].is_missing(cell):
                    continue
                if header[at]:
                    facts.append(
                        reading.fact((subject, header[at], self.value(at, cell, unit)), where)
                    )
                else:
                    reading.leave_out("in a column without a name", where)
        wanted = list(filter(None, facts))
        if not wanted and not reading.selection.entities:
            reading.pass_over(where, "has no fact to describe")
        fields = (
            {"id": str(self.columns[self.id].read(str(cells[self.id])))}
            if self.id is not None and cells[self.id]
            else {}
        )
        yield from reading.records(fields, wanted, where)
