"""Outputs or references in the columns of a CSV or TSV file."""

import csv
import re
from typing import Any, NamedTuple

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record
from g2t_fairseq.graphs.formats.tables import HEADER_LINES, separator_of
from g2t_fairseq.storage.files import Source, place

TABLE_SUFFIXES = (".csv", ".tsv")
_COLUMNS = {
    "descriptions": ("description", "hypothesis", "hyp", "output", "prediction", "generated"),
    "references": ("reference", "ref", "target"),
}
_EITHER = ("text",)  # taken where no column has a more telling name
_NAME = re.compile(r"[\w .:#/()-]{0,40}")
_NUMBERED = re.compile(r"(?:[ _-]text)?(?:[ _-]?\d+)?$")


class Header(NamedTuple):
    """A table's header, with the indexes of the columns that hold the wanted texts."""

    line: int
    separator: str
    names: list[str]
    texts: list[int]


def find_header(lines: list[str], key: str, suffix: str) -> Header | None:
    """The line that names a column of descriptions or references, as `key` says.

    A file that is not named as a table must open with a header of several one-word names.
    """
    is_table = suffix in TABLE_SUFFIXES
    for number, line in enumerate(lines[: HEADER_LINES if is_table else 1], 1):
        separator = separator_of([line]) if re.search("[\t,;]", line) else ""
        names = [name.strip(' "').lower() for name in line.split(separator or "\n")]
        if not all(map(_NAME.fullmatch, names)):
            continue
        if not is_table and (len(names) < 2 or any(" " in name or "." in name for name in names)):
            continue
        stems = [_NUMBERED.sub("", name, count=1) for name in names]
        for wanted in (_COLUMNS[key], _EITHER):
            texts = [
                n for n, stem in enumerate(stems) if {stem, stem.removesuffix("s")} & {*wanted}
            ]
            # In a list of edges, `target` is a node.
            if texts and not {"source", "target", "relation"} <= {*names}:
                return Header(
                    number, separator or ("\t" if suffix == ".tsv" else ","), names, texts
                )
    return None


def missing_header(key: str) -> str:
    """What to tell the user about a table in which `find_header` finds nothing."""
    names = ", ".join((*_EITHER, *_COLUMNS[key]))
    return f"a table needs a header that calls its texts one of: {names} (or save lines as .txt)"


def _quoting(lines: list[str], separator: str) -> Any:
    """Scripts write TSV without quoting. That shows in a text that opens with a quoted name."""
    stray = re.compile(r'(?:^|\t)"[^"\t]*(?:""[^"\t]*)*"[^"\t]')
    unquoted = separator == "\t" and any(map(stray.search, lines))
    return csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL


def table_records(lines: list[str], header: Header, key: str, source: Source) -> list[Record]:
    """A record a row. Rows with the same `id`, or the same `mr` as in E2E, are one graph's."""
    kinds = {_NUMBERED.sub("", header.names[n], count=1).removesuffix("s") for n in header.texts}
    if len(kinds) > 1:
        cause = f"the columns {' and '.join(sorted(kinds))} could each hold the {key}"
        raise InputError(f"{cause}; keep one, or number them as a set", place(source, header.line))
    reader = csv.reader(
        (line + "\n" for line in lines[header.line :]),
        delimiter=header.separator,
        quoting=_quoting(lines, header.separator),
        strict=True,
        skipinitialspace=True,
    )
    graphs: dict[str, tuple[str, dict[str, Any]]] = {}
    where = place(source, header.line + 1)
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header.names) :]):
                raise csv.Error(f"more values than columns; quote a text with {header.separator!r}")
            cells = [cell.strip() for cell in cells] + [""] * len(header.names)
            row = dict(zip(header.names, cells, strict=False))
            if any(cells) and [cell.lower() for cell in cells[: len(row)]] != header.names:
                if row.get("id") == "":
                    raise csv.Error("the id is empty, so this row belongs to no graph")
                fields: dict[str, Any] = {n: row[n] for n in ("id", "category") if n in row}
                fields[key] = []
                graph = row.get("id") or row.get("mr") or where
                graphs.setdefault(graph, (where, fields))[1][key] += [
                    cells[n] for n in header.texts
                ]
            where = place(source, header.line + reader.line_num + 1)
    except csv.Error as error:
        raise InputError(f"broken table: {error}", where) from None
    return [Record(fields, where) for where, fields in graphs.values()]
