"""A table with an entity in each row and a predicate in each column."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from statistics import median_low

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import predicate_name
from g2t_fairseq.core.record import Record
from g2t_fairseq.core.values.columns import MISSING, Column, value_of
from g2t_fairseq.core.values.headers import header_of
from g2t_fairseq.core.values.units import units_of
from g2t_fairseq.graphs.entities.subjects import NAME_KEYS
from g2t_fairseq.graphs.entities.table import Cell, Table, items_in
from g2t_fairseq.graphs.formats import shops
from g2t_fairseq.graphs.formats.tables import (
    HEADER_LINES,
    Row,
    read_rows,
    under_header,
)
from g2t_fairseq.graphs.reading import Reading, literal
from g2t_fairseq.storage.spool import spooled

_CHUNK = 2000  # rows that are in memory at once
_THINNED = 20_000  # rows after which a thinned reading begins to pass over some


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
    if reading.originals:
        reading.originals.header_place = where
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

    shapes, numbers = set[tuple[bool, ...]](), count()

    def is_wanted(cells: Sequence[Cell]) -> bool:
        is_early, shape = next(numbers) < _THINNED, tuple(map(bool, cells))
        is_new = shape not in shapes and len(shapes) < _THINNED
        shapes.update([shape] * is_new)
        return is_early or is_new

    def chunks() -> Iterator[list[tuple[str, Sequence[Cell]]]]:
        while chunk := [
            (at, c if len(c) == len(header) else [*c, *[""] * (len(header) - len(c))])
            for at, c in islice(rest, _CHUNK)
        ]:
            for column, cells in zip(
                columns, zip(*(c for _, c in chunk), strict=True), strict=True
            ):
                column.see(chain.from_iterable(map(items_in, set(cells))))
            yield [row for row in chunk if is_wanted(row[1])] if reading.is_thinned else chunk

    seen = spooled(chunks())
    if first := next(seen, None):
        table = Table(header, columns, [cells for _, cells in first], reading, place)
        for where, cells in chain(first, chain.from_iterable(seen)):
            yield from table.records(cells, where)
