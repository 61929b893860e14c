"""The table of input formats, and reading graphs from a file or a Python object."""

import os
import zipfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record
from g2t_fairseq.graphs.entities.selection import CHOICES, Names, Selection
from g2t_fairseq.graphs.formats.e2e import is_e2e, read_e2e
from g2t_fairseq.graphs.formats.graphml import is_graphml, read_graphml
from g2t_fairseq.graphs.formats.json_graphs import is_json, read_json_graphs
from g2t_fairseq.graphs.formats.lines import MARKDOWN, is_typed, read_typed
from g2t_fairseq.graphs.formats.neo4j import is_neo4j, read_neo4j
from g2t_fairseq.graphs.formats.objects import object_records
from g2t_fairseq.graphs.formats.rdf import is_rdf, is_rdf_xml, read_rdf, read_rdf_xml
from g2t_fairseq.graphs.formats.rows import read_entity_rows
from g2t_fairseq.graphs.formats.sheets import parquet_lines, workbook_lines
from g2t_fairseq.graphs.formats.sparql import is_sparql_table, read_sparql_table
from g2t_fairseq.graphs.formats.tables import HEADER_LINES, read_rows
from g2t_fairseq.graphs.formats.triples import has_separators, is_table, read_table
from g2t_fairseq.graphs.formats.webnlg import XML_START, read_xml
from g2t_fairseq.graphs.originals import REVIEW, Originals
from g2t_fairseq.graphs.reading import Reading
from g2t_fairseq.storage.files import ENCODING, Source, opened, read_lines, suffix_of

READING_OPTIONS = ("input_format", "encoding", "subject_column", "sheet", *CHOICES)
_TABLES = (".csv", ".tsv")
_BINARY = {".xlsx": workbook_lines, ".xlsm": workbook_lines, ".parquet": parquet_lines}
_HEAD_WIDTH = 5_000  # characters of a line that are enough to know it by


class Format(NamedTuple):
    """How to read one kind of file, and how to know it by its name and by its first lines."""

    read: Callable[[Iterable[str], Reading], Iterator[Record]]
    suffixes: tuple[str, ...]
    recognises: Callable[[Sequence[str]], object]


def _read_webnlg(lines: Iterable[str], reading: Reading) -> Iterator[Record]:
    for record in read_xml(lines, reading.source):
        yield from reading.selected(record.fields, record.where)


# The keys are the values of --input-format. Of the formats that have the file's suffix, or else of
# all, the first that recognises the file reads it. Failing that, the last with the suffix does.
FORMATS = {
    "json": Format(read_json_graphs, (".json", ".jsonl", ".ndjson", ".jsonld", ".srj"), is_json),
    "graphml": Format(read_graphml, (".graphml", ".xml"), is_graphml),
    "rdfxml": Format(read_rdf_xml, (".rdf", ".owl", ".xml"), is_rdf_xml),
    "xml": Format(_read_webnlg, (".xml",), lambda head: XML_START.match(head[0])),
    "rdf": Format(read_rdf, (".ttl", ".trig", ".nt", ".nq", ".owl"), is_rdf),
    "neo4j": Format(read_neo4j, _TABLES, is_neo4j),
    "sparql": Format(read_sparql_table, _TABLES, is_sparql_table),
    "e2e": Format(read_e2e, _TABLES, is_e2e),
    "table": Format(read_table, _TABLES, is_table),
    "lines": Format(read_typed, MARKDOWN, is_typed),
    "rows": Format(read_entity_rows, (), lambda head: False),  # `table` hands over to it
}


def detected_format(source: Source, lines: Iterator[str]) -> tuple[str, Iterable[str]]:
    """The format's name, and the file's lines again from the first."""
    by_suffix = [name for name, known in FORMATS.items() if suffix_of(source) in known.suffixes]
    if suffix_of(source) in _BINARY:
        by_suffix = [
            "json",
            *(name for name, known in FORMATS.items() if known.suffixes == _TABLES),
        ]
    if len(by_suffix) == 1:
        return by_suffix[0], lines
    taken, head, size = [], [], 0
    for line in lines:
        taken.append(line)
        size += len(line) + 10
        if line.strip() and not line.lstrip().startswith("#"):
            head.append(line[:_HEAD_WIDTH].strip())
        if len(head) > HEADER_LINES or size > limits.ROW_CHARACTERS:
            break
    fallback = "table" if has_separators(head) else "lines"
    known = (name for name in by_suffix or FORMATS if head and FORMATS[name].recognises(head))
    return next(known, by_suffix[-1] if by_suffix else fallback), chain(taken, lines)


def records_in(lines: Iterable[str], reading: Reading) -> Iterator[Record]:
    """The records in the lines of a file, or of a text that is read as if it were that file."""
    name = reading.input_format
    if not name:
        name, lines = detected_format(reading.source, iter(lines))
    elif name not in FORMATS:
        raise InputError(f"no input format {name}; there are {', '.join(FORMATS)}")
    elif name == "rdf":  # which means any of its syntaxes
        syntax, lines = detected_format("", iter(lines))
        name = syntax if syntax in ("json", "rdfxml") else name
    yield from reading.finished(FORMATS[name].read(lines, reading))


def records_of(reading: Reading, encoding: str = ENCODING) -> Iterator[Record]:
    """The records of the file that `reading` names."""
    suffix = suffix_of(reading.source)
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError("is in a format that is not read; save it as .xlsx or CSV", reading.name)
    if reading.sheet is not None and _BINARY.get(suffix) is not workbook_lines:
        raise InputError("--sheet needs an Excel workbook", reading.name)
    yield from records_in(_lines_of(reading, encoding), reading)


def _lines_of(reading: Reading, encoding: str) -> Iterator[str]:
    if not (lines_in := _BINARY.get(suffix_of(reading.source))):
        yield from read_lines(reading.source, encoding)
        return
    try:
        with opened(reading.source) as stream:
            yield from lines_in(stream, reading)
    except OSError as error:
        raise InputError(error.strerror or str(error), reading.name) from None


def stored_rows(source: Source) -> Originals:
    """The rows of a sheet as they stand, with no thought of what they mean."""
    reading = Reading(source, originals=(originals := Originals()))
    lines = _lines_of(reading, ENCODING)
    if suffix_of(source) in _BINARY:
        deque(lines, maxlen=0)
        return originals
    head = list(islice(lines, HEADER_LINES))
    if REVIEW in "".join(head).lower():  # or else it is no sheet of ours, and may be anything
        deque(read_rows(chain(head, lines), reading)[1], maxlen=0)
    return originals


def read_graphs(
    source: Source | Any,
    *,
    input_format: str | None = None,
    encoding: str = ENCODING,
    subject_column: str | None = None,
    entity: Names = (),
    max_facts: int | None = None,
    include: Names = (),
    exclude: Names = (),
    sheet: str | None = None,
) -> Iterator[Record]:
    """The records of a file, of standard input for "-", or of an rdflib graph, a networkx graph or
    a pandas DataFrame. Each has triples. The options are those of docs/inputs.md.

    Unless `input_format` is given, it is told from the file's name and its first lines.
    """
    choice = {"entity": entity, "max_facts": max_facts, "include": include, "exclude": exclude}
    return opened_input(source, input_format, encoding, subject_column, sheet, **choice)[1]


def opened_input(
    source: Source | Any,
    input_format: str | None = None,
    encoding: str = ENCODING,
    subject_column: str | None = None,
    sheet: str | None = None,
    **choice: Any,
) -> tuple[Reading, Iterator[Record]]:
    """The same with their `Reading`, which may be changed until the first record is taken."""
    selection = Selection(**choice)
    if isinstance(source, str | os.PathLike | zipfile.Path):
        reading = Reading(source, input_format, subject_column, selection, sheet=sheet)
        return reading, records_of(reading, encoding)
    reading = Reading(f"the {type(source).__name__}", input_format, subject_column, selection)
    return reading, reading.finished(object_records(source, reading))
