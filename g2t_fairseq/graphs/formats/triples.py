"""CSV and TSV with a triple in each row, and telling them from those with an entity in each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import predicate_name
from g2t_fairseq.core.record import PARTS, Record, Triple, text_of
from g2t_fairseq.core.values.columns import MISSING, value_of
from g2t_fairseq.graphs.entities.measures import is_unit_column, with_unit
from g2t_fairseq.graphs.entities.subjects import NAME_KEYS
from g2t_fairseq.graphs.formats.rows import has_data, header_index, rows_under_header
from g2t_fairseq.graphs.formats.tables import (
    Row,
    loose_cells,
    read_rows,
    triple_columns,
    under_header,
)
from g2t_fairseq.graphs.reading import Reading

USE_ROWS = "if each row is an entity and each column a predicate, add --input-format rows"
_PREDICATE = re.compile(r"[<a-z/].*|[A-Z]+(_[A-Z]+)+|P\d+")


def is_table(head: Sequence[str]) -> bool:
    """Whether one of these first lines is the header of a table of triples."""
    return any(triple_columns(cells) for line in head for cells in loose_cells(line))


def has_separators(head: Sequence[str]) -> bool:
    """Whether these first lines look like a table of some kind."""
    return all(re.search("[\t;,]", line) for line in head[-2:])


def read_table(lines: Iterable[str], reading: Reading) -> Iterator[Record]:
    """Triples under a header that names the columns, or in three columns without one."""
    first, rest = read_rows(lines, reading)
    for index, (where, header) in enumerate(first):
        if columns := triple_columns(header):
            rows = under_header(header, chain(first[index + 1 :], rest))
            return graphs_of(_under(header, columns, rows, where), reading)
    if first and reading.input_format != "table" and _holds_entities(first, reading):
        return rows_under_header(first, rest, reading)
    while first and (sum(map(bool, first[0][1])) < 2 or first[0][1][0].startswith("# ")):
        del first[0]  # a title or a comment
    triples = ((where, None, _trimmed(cells)) for where, cells in chain(first, rest))
    return graphs_of(triples, reading)


def _trimmed(cells: list[str]) -> list[str]:
    return cells if any(cells[len(PARTS) :]) else cells[: len(PARTS)]


def joined_with_unit(
    parts: list[Any], names: Iterable[object], cells: Iterable[object]
) -> list[Any]:
    """A triple whose number has the unit or currency that a further column gives."""
    units = (text_of(c) for n, c in zip(names, cells, strict=False) if is_unit_column(str(n)))
    unit = next((text for text in units if text and text not in MISSING), "")
    if not (unit and len(parts) == len(PARTS) and (text := text_of(parts[2]))):
        return parts
    value = value_of(predicate_name(str(parts[1])), text)
    return [
        *parts[:2],
        with_unit(value, unit) if value.meaning.type == "number" else f"{text} {unit}",
    ]


def _under(
    header: list[str], columns: list[int], rows: Iterable[Row], header_place: str
) -> Iterator[tuple[str, object, object]]:
    names = [name.lower() for name in header]
    for name in ("id", *PARTS):
        if names.count(name) > 1:
            raise InputError(f"two columns are called {name}", header_place)
    has_units = any(map(is_unit_column, header))
    id_column = names.index("id") if "id" in names else None
    for where, cells in rows:
        parts = [cells[column] for column in columns if column < len(cells)]
        parts = joined_with_unit(parts, header, cells) if has_units else parts
        yield where, None if id_column is None else "".join(cells[id_column:][:1]), parts


def _holds_entities(first: list[Row], reading: Reading) -> bool:
    """Three columns without a known header may be triples, or entities under a header of their
    own. They are triples beyond doubt if the first row's subject or predicate comes again."""
    index = header_index(first, reading)
    where, (top, *below) = first[index][0], [_trimmed(cells) for _, cells in first[index:]]
    cause = "no header with the columns subject, predicate, object"
    has_key = any(predicate_name(cell).lower() in ("id", *NAME_KEYS) for cell in top)
    if len(top) != len(PARTS):
        if not below or (has_data(top[:1]) and not has_key):
            raise InputError(f"{cause}, nor a header above rows; {USE_ROWS}", where)
        return True
    below = [row for row in below if len(row) == len(PARTS) and row != top]
    is_keyed = top[0].lower() in ("id", *NAME_KEYS)
    if not is_keyed and any(row[0] == top[0] or row[1] == top[1] for row in below):
        return False
    has_predicates = all(_PREDICATE.fullmatch(row[1]) for row in (top, *below))
    is_lower = top[0].islower() and top[2].islower() and not any(r[0].islower() for r in below)
    if has_predicates and not is_keyed and not (below and is_lower):
        if below:
            reading.warn(f"{where}: {cause}, so each row is read as these three; {USE_ROWS}")
        return False
    if below and (
        has_key or reading.subject_column or (has_data(below[0][1:2]) and not has_data(top))
    ):
        return True
    if (
        len(below) > 1
        and not has_data(top)
        and all(has_data(row[2:]) for row in below)
        and not has_predicates
    ):
        return True
    raise InputError(f"{cause}; {USE_ROWS}; if it is a triple, --input-format table", where)


def graphs_of(rows: Iterable[tuple[str, object, object]], reading: Reading) -> Iterator[Record]:
    """Records from rows of place, id and triple. Rows with the same id are one graph, wherever
    they stand. Without ids all rows are, unless they are too many: then each subject is."""
    graphs: dict[object, tuple[str, list[Triple]]] = {}
    for where, key, parts in rows:
        if key == "":
            raise InputError("the id is empty, so this row belongs to no graph", where)
        if fact := reading.fact(parts, where):
            graphs.setdefault(key, (where, []))[1].append(fact)
    for key, (where, facts) in graphs.items():
        if key is None and len(facts) > limits.TRIPLES and not reading.selection.entities:
            subjects: dict[str, list[Triple]] = {}
            for fact in facts:
                subjects.setdefault(fact[0], []).append(fact)
            for name, about in subjects.items():
                yield from reading.record({"id": name}, about, f"{reading.name}, subject {name}")
        else:
            yield from reading.records({} if key is None else {"id": key}, facts, where)
