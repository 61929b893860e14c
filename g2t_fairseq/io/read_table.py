"""CSV and TSV with the columns subject, predicate, object and, optionally, id."""

import csv
from collections.abc import Iterable, Iterator

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import PARTS, Record, checked_triple
from g2t_fairseq.io.files import Source, place

SEPARATORS = ",;\t"
HEADER_LINES = 20  # titles and notes may stand above the header


def header_of(line: str) -> tuple[str, list[str]] | None:
    """The separator and the columns' names, if this line is the header."""
    for separator in SEPARATORS:
        names = [name.strip().strip('"').strip().lower() for name in line.split(separator)]
        if set(PARTS) <= set(names):
            return separator, names
    return None


def read_table(lines: Iterable[str], source: Source) -> Iterator[Record]:
    """Rows with the same id are one graph, wherever they stand. Without ids, all rows are."""
    rest = iter(lines)
    for above, line in enumerate(rest, 1):
        if header := header_of(line):
            yield from _graphs(rest, *header, above, source)
            return
        if above == HEADER_LINES:
            break
    raise InputError("no header with the columns subject, predicate, object", place(source, 1))


def _graphs(
    lines: Iterator[str], separator: str, names: list[str], above: int, source: Source
) -> Iterator[Record]:
    for name in ("id", *PARTS):
        if names.count(name) > 1:
            raise InputError(f"two columns are called {name}", place(source, above))
    graphs: dict[str | None, tuple[str, list[list[str]]]] = {}
    for where, cells in _rows(lines, separator, above, source):
        if [cell.lower() for cell in cells] == names:  # tables that were joined end to end
            continue
        if any(cells[len(names) :]):
            cause = f"{len(cells)} values under {len(names)} columns; quote a value that holds"
            raise InputError(f"{cause} {separator!r}", where)
        row = dict(zip(names, cells, strict=False))
        triple = checked_triple([row[part] for part in PARTS if part in row], where)
        if "id" in names and not row.get("id"):
            raise InputError("the id is empty, so this row belongs to no graph", where)
        graphs.setdefault(row.get("id"), (where, []))[1].append(list(triple))
    for key, (where, triples) in graphs.items():
        yield Record(({} if key is None else {"id": key}) | {"triples": triples}, where)


def _rows(
    lines: Iterator[str], separator: str, above: int, source: Source
) -> Iterator[tuple[str, list[str]]]:
    """The rows that are not empty, each with the place where it starts."""
    taken: list[str] = []

    def feed() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line + "\n"

    # Not strict: `"1987"^^xsd:gYear` goes on after its closing quote.
    reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True)
    where = place(source, above + 1)
    try:
        for cells in reader:
            if len(taken) > 1 and "".join(taken).count('"') % 2:
                raise csv.Error("a quote is never closed")
            # Two stray quotes would swallow the rows between them.
            if any("\n" in cell and cell.count(separator) >= len(PARTS) - 1 for cell in cells):
                raise csv.Error("a quoted value spans several lines that look like rows")
            if any(cell.strip() for cell in cells):
                yield where, [_requoted(cell.strip(), taken[0]) for cell in cells]
            taken.clear()
            where = place(source, above + reader.line_num + 1)
    except csv.Error as error:
        raise InputError(f"broken table: {error}", where) from None


def _requoted(cell: str, line: str) -> str:
    """Give an RDF literal back the quotes that were taken for the table's own."""
    for mark in ("^^", "@"):
        value, found, tag = cell.rpartition(mark)
        if found and (literal := f'"{value}"{mark}{tag}') in line:
            return literal
    return cell
