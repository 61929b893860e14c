"""Splitting CSV, TSV and Markdown tables into cells, and telling what their columns hold."""

import csv
import html
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import PARTS
from g2t_fairseq.graphs.reading import Reading

Row = tuple[str, list[str]]  # the place where it starts, and its cells
SEPARATORS = "\t;,"
HEADER_LINES = 20  # titles and notes may stand above the header
RULE = re.compile(r"(?=.*\|)(?=.*-)[-|: ]+")  # the line under a Markdown table's header
_TAG = re.compile(
    r"</?(?:p|br|b|i|u|em|strong|div|span|ul|ol|li|a|h\d|table|t[rdh])\b[^<>]*>", re.I
)
_ROLES = (
    {"subject", "head", "entity", "source", "from", "node1", "subj", "s"},
    {"predicate", "relation", "relationship", "property", "attribute", "edge", "pred", "rel", "p"},
    {"object", "tail", "value", "target", "to", "node2", "obj", "o"},
)
_EDGE_LISTS = [
    (start, kind, end)
    for start, end in (("source", "target"), ("from", "to"), ("node1", "node2"))
    for kind in ("type", "label")
]
_MARKUP = re.compile(r"\*\*(.+?)\*\*|`([^`]+)`|\[([^][]+)\]\([^()\s]+\)")


def triple_columns(header: Iterable[object]) -> list[int] | None:
    """Which columns hold the subject, the predicate and the object, if the header says."""
    names = [str(name).strip(' "#?').lower() for name in header]
    if "name" in names and not set(PARTS) <= set(names):  # its type, from and to are its own
        return None
    for usual in (PARTS, *_EDGE_LISTS):
        if all(name in names for name in usual) and (usual is PARTS or _ROLES[1].isdisjoint(names)):
            return [names.index(name) for name in usual]
    found = [[n for n, name in enumerate(names) if name in role] for role in _ROLES]
    return [columns[0] for columns in found] if all(len(c) == 1 for c in found) else None


def names_a_predicate(column: str) -> bool:
    """Whether a column of this name holds predicates."""
    return column.lower() in _ROLES[1]


def loose_cells(line: str) -> Iterator[list[str]]:
    """The line split at each separator in turn: enough to recognise a header."""
    return ([cell.strip(' "') for cell in line.split(mark)] for mark in SEPARATORS)


def markdown_cells(line: str) -> list[str]:
    """The cells of a Markdown table's line, without bold, code and link marks."""
    cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line.strip()))
    plain = (_MARKUP.sub(lambda mark: mark[1] or mark[2] or mark[3], cell) for cell in cells)
    return [cell.replace("\\|", "|").strip() for cell in plain]


def without_markup(cell: str) -> str:
    """The text of a cell that holds HTML."""
    if not _TAG.search(cell):
        return cell
    spaced = _TAG.sub(
        lambda tag: "" if re.match(r"</?(?:[biua]|em|strong|span)\b", tag[0]) else " ", cell
    )
    return " ".join(html.unescape(spaced).split())


def short_lines(lines: Iterable[str], reading: Reading) -> Iterator[str]:
    """The lines of a format that has a row on each, refused if one is far too long for that."""
    for number, line in enumerate(lines, 1):
        if len(line) > limits.ROW_CHARACTERS:
            what = "characters in a line"
            limits.require_at_most(limits.ROW_CHARACTERS, len(line), what, reading.at(number))
        yield line


def read_rows(lines: Iterable[str], reading: Reading) -> tuple[list[Row], Iterator[Row]]:
    """The first rows, among which to look for the header, and the rest. None is empty."""
    rest = short_lines(lines, reading)
    head = list(islice(rest, 3 * HEADER_LINES))
    if any(RULE.fullmatch(line) for line in head):
        rows = _markdown_rows(chain(head, rest), reading)
    else:
        rows = _csv_rows(chain(head, rest), separator_of(head), reading)
    return list(islice(rows, 2 * HEADER_LINES)), rows


def separator_of(head: Sequence[str]) -> str:
    """The one that the header of triples has, or else the one that parts the lines most evenly."""
    for line in head[:HEADER_LINES]:
        for mark, cells in zip(SEPARATORS, loose_cells(line), strict=True):
            if line.lower() == f"sep={mark}" or triple_columns(cells):
                return mark
    unquoted = re.sub(r'"[^"]*"', "x", "\n".join(head)).split("\n")

    def evenness(mark: str) -> tuple[int, int]:
        counts = [count for line in unquoted if (count := line.count(mark))]
        return len(counts), max(map(counts.count, counts), default=0)

    return max(SEPARATORS + "|", key=evenness)


def _markdown_rows(lines: Iterable[str], reading: Reading) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if "|" in line and not RULE.fullmatch(line) and any(cells := markdown_cells(line)):
            if reading.originals:
                reading.originals.add(reading.at(number), cells)
            yield reading.at(number), cells


@cache
def _cell_pattern(mark: str) -> re.Pattern[str]:
    """A quoted start with what follows it, a quote that stays open, or a plain cell."""
    return re.compile(rf' *("[^"]*(?:""[^"]*)*"(?!"))([^{mark}]*)| *".*|[^{mark}]+')


def _with_own_quotes(cell: re.Match[str]) -> str:
    """In `"Rest" and be thankful` and `"1987"^^xsd:gYear`, the quotes belong to the value."""
    if not (cell[2] or "").strip():
        return cell[0]
    return '"' + (cell[1] + cell[2]).replace('"', '""') + '"'


def _csv_rows(lines: Iterable[str], separator: str, reading: Reading) -> Iterator[Row]:
    taken: list[str] = []  # the lines of the row that is being read

    def feed() -> Iterator[str]:
        for line in lines:
            if '"' in line and not taken:
                line = _cell_pattern(separator).sub(_with_own_quotes, line)
            taken.append(line)
            yield line + "\n"
        if taken:
            raise csv.Error("a quote is never closed")

    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True)
    where, originals = reading.at(1), reading.originals
    try:
        for raw in reader:
            # Two stray quotes would swallow the rows between them.
            if len(taken) > 1 and any(_holds_rows(c, separator, len(raw)) for c in raw):
                raise csv.Error("a quoted value spans several lines that look like rows")
            cells = list(map(str.strip, raw))
            if any(cells) and cells[0].lower() not in ("sep=", f"sep={separator}"):
                if originals and not originals.is_typed:
                    originals.add(where, raw)
                yield where, cells
            taken.clear()
            where = reading.at(reader.line_num + 1)
    except csv.Error as error:
        raise InputError(f"broken table: {error}", where) from None


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """A comma that is followed by a space is taken for prose."""
    marks = cell.count(separator) - cell.count(", ") * (separator == ",")
    return "\n" in cell and marks >= max(width - 1, 2)


def under_header(header: list[str], rows: Iterable[Row]) -> Iterator[Row]:
    """The rows, none wider than the header, less its repeats in tables joined end to end."""
    names = [name.lower() for name in header]
    for where, cells in rows:
        if any(cells[len(names) :]):
            cause = f"{len(cells)} values under {len(names)} columns"
            raise InputError(f"{cause}; quote a value that holds the separator", where)
        if cells[0].lower() != names[0] or [cell.lower() for cell in cells] != names:
            yield where, cells[: len(names)]
