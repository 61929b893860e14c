"""A table with an entity in each row and a predicate in each column."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from statistics import median_low

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record, is_missing
from g2t_fairseq.graphs.formats.tables import (
    HEADER_LINES,
    MISSING,
    NAME_KEYS,
    Row,
    read_rows,
    under_header,
)
from g2t_fairseq.graphs.reading import Reading, literal

_IRI = re.compile(r"<?https?://\S+")


def _width(cells: list[str]) -> int:
    return max(number for number, cell in enumerate(cells, 1) if cell)


def _header_index(first: list[Row], reading: Reading) -> int:
    """The first row that has two cells filled and is as wide as most below it."""
    filled = [n for n, (_, cells) in enumerate(first) if sum(map(bool, cells)) > 1]
    filled = [n for n in filled if not first[n][1][0].startswith("# ")]
    for index in filled[:HEADER_LINES]:
        below = [_width(first[n][1]) for n in filled if n > index]
        if below and _width(first[index][1]) >= median_low(below):
            if index != filled[0]:
                reading.warn(
                    f"{first[index][0]}: taken as the header, and the lines above as titles"
                )
            return index
    if not filled:
        raise InputError("no header with two columns or more", reading.at(1))
    return filled[0]


def read_entity_rows(lines: Iterable[str], reading: Reading) -> Iterator[Record]:
    """A graph for each row, and a fact for each filled cell."""
    first, rest = read_rows(lines, reading)
    index = _header_index(first, reading)
    where, header = first[index]
    rows = under_header(header, chain(first[index + 1 :], rest))
    cells = ((at, [None if cell in MISSING else cell for cell in row]) for at, row in rows)
    return entity_records(header, cells, reading, where)


def _subject_column(names: list[str], reading: Reading, where: str) -> int:
    if reading.subject_column is None:
        column = next(n for n, name in enumerate(names) if name)  # pandas' index has no name
        better = next((name for name in NAME_KEYS if name in names), None)
        if names[column] == "id" and better:
            reading.warn(f"{where}: the subjects are ids; did you mean --subject-column {better}?")
        return column
    if reading.subject_column.strip().lower() not in names:
        cause = f"no column {reading.subject_column}; there are {', '.join(filter(None, names))}"
        raise InputError(cause, where)
    return names.index(reading.subject_column.strip().lower())


def _as_written(value: object) -> object:
    return literal(value) if isinstance(value, str) and not _IRI.fullmatch(value) else value


def entity_records(
    header: list[str],
    rows: Iterable[tuple[str, Sequence[object]]],
    reading: Reading,
    header_place: str,
) -> Iterator[Record]:
    """The records of such rows. A column called id gives the record's id, and no fact."""
    names = [name.lower() for name in header]
    subject_column = _subject_column(names, reading, header_place)
    for name in filter(None, header):  # so that --exclude may name a column that is empty
        reading.selection.allows(name)
    for where, cells in rows:
        filled = {n: cell for n, cell in enumerate(cells) if not is_missing(cell)}
        subject = _as_written(filled.pop(subject_column, ""))
        if str(subject).lower() in ("total", "totals", "sum", "grand total"):
            reading.warn(
                f"{where}: {subject} is taken for an entity; delete the row if it is a sum"
            )
        fields, facts = {}, []
        for column, cell in filled.items():
            if names[column] == "id":
                fields["id"] = str(cell)
            elif header[column]:
                for value in cell if isinstance(cell, list) else [cell]:
                    facts.append(reading.fact((subject, header[column], _as_written(value)), where))
            elif column:
                reading.leave_out("in a column without a name", where)
        if not facts and not reading.selection.entities:
            reading.leave_out("in a row that has only a name", where)
        yield from reading.records(fields, list(filter(None, facts)), where)
