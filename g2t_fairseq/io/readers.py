"""Graphs from a file in any of the formats."""

import re
from collections.abc import Iterator
from itertools import chain

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import PARTS, Record
from g2t_fairseq.io.files import ENCODING, Source, name_of, read_lines, suffix_of
from g2t_fairseq.io.read_json import JSON_START, read_json
from g2t_fairseq.io.read_table import HEADER_LINES, header_of, read_table
from g2t_fairseq.io.read_typed import read_typed, split_unquoted
from g2t_fairseq.io.read_xml import XML_START, read_xml

FORMATS = ("lines", "json", "table", "xml", "rdf")
_BY_SUFFIX = {
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".csv", ".tsv"), "table"),
    **dict.fromkeys((".ttl", ".nt"), "rdf"),
    ".xml": "xml",
}
_RDF_START = re.compile(r"(@prefix|@base|prefix \S*:|base <|<\S*>(\s|<|$)|_:)", re.IGNORECASE)


def _format_of(line: str) -> str | None:
    """What a line shows its file to be. A blank line, a comment or a title shows nothing."""
    if JSON_START.match(line):
        return "json"
    if XML_START.match(line):
        return "xml"
    if header_of(line):
        return "table"
    if len(split_unquoted(line, "|")) >= len(PARTS):
        return "lines"
    return "rdf" if _RDF_START.match(line) else None


def read_graphs(
    source: Source, *, input_format: str | None = None, encoding: str = ENCODING
) -> Iterator[Record]:
    """The records of a file, or of standard input for "-". Each has triples.

    Unless `input_format` is given, it is told from the file's name or else from its first lines.
    """
    lines = read_lines(source, encoding)
    kind = input_format or _BY_SUFFIX.get(suffix_of(source))
    head = []
    while kind is None and (line := next(lines, None)) is not None:
        head.append(line)
        kind = _format_of(line.strip())
        if not line.startswith("#") and len(head) > HEADER_LINES and line.strip():
            break
    if kind == "rdf":
        from g2t_fairseq.io.read_rdf import read_rdf  # rdflib is slow to load

        records = read_rdf(chain(head, lines), source)
    elif kind in (None, *FORMATS):
        readers = {"json": read_json, "table": read_table, "xml": read_xml}
        records = readers.get(kind or "lines", read_typed)(chain(head, lines), source)  # type: ignore[operator]
    else:
        raise InputError(f"no input format {kind}; there are {', '.join(FORMATS)}")
    empty = True
    for record in records:
        record.require("triples")
        empty = False
        yield record
    if empty:
        raise InputError("holds no triples", name_of(source))
