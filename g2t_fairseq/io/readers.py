"""The table of input formats, and reading graphs from a file in any of them."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record
from g2t_fairseq.io.files import ENCODING, Source, name_of, read_lines, suffix_of
from g2t_fairseq.io.read_json import JSON_START, read_json
from g2t_fairseq.io.read_table import HEADER_LINES, header_of, read_table
from g2t_fairseq.io.read_typed import is_typed, read_typed
from g2t_fairseq.io.read_xml import XML_START, read_xml

_RDF_START = re.compile(r"(@prefix|@base|prefix \S*:|base <|<\S*>(\s|<|$)|_:)", re.IGNORECASE)


class Format(NamedTuple):
    """How to read one kind of file, and how to know it by its name or by one of its first lines."""

    read: Callable[[Iterable[str], Source], Iterator[Record]]
    suffixes: tuple[str, ...]
    recognises: Callable[[str], object]


def _read_rdf(lines: Iterable[str], source: Source) -> Iterator[Record]:
    from g2t_fairseq.io.read_rdf import read_rdf  # rdflib is slow to load

    return read_rdf(lines, source)


# The keys are the values of --input-format. The first format that recognises a line wins.
FORMATS = {
    "json": Format(read_json, (".json", ".jsonl", ".ndjson"), JSON_START.match),
    "xml": Format(read_xml, (".xml",), XML_START.match),
    "table": Format(read_table, (".csv", ".tsv"), header_of),
    "lines": Format(read_typed, (), is_typed),
    "rdf": Format(_read_rdf, (".ttl", ".nt"), _RDF_START.match),
}


def _detect(source: Source, lines: Iterator[str]) -> tuple[str, Iterable[str]]:
    """The format's name, and the file's lines again from the first."""
    for name, known in FORMATS.items():
        if suffix_of(source) in known.suffixes:
            return name, lines
    head = []
    for line in lines:
        head.append(line)
        for name, known in FORMATS.items():
            if known.recognises(line.strip()):
                return name, chain(head, lines)
        if len(head) > HEADER_LINES and line.strip() and not line.startswith("#"):
            break
    return "lines", chain(head, lines)


def read_graphs(
    source: Source, *, input_format: str | None = None, encoding: str = ENCODING
) -> Iterator[Record]:
    """The records of a file, or of standard input for "-". Each has triples.

    Unless `input_format` is given, it is told from the file's name or else from its first lines.
    """
    if input_format and input_format not in FORMATS:
        raise InputError(f"no input format {input_format}; there are {', '.join(FORMATS)}")
    unread = read_lines(source, encoding)
    name, lines = (input_format, unread) if input_format else _detect(source, unread)
    empty = True
    for record in FORMATS[name].read(lines, source):
        record.require("triples")
        empty = False
        yield record
    if empty:
        raise InputError("holds no triples", name_of(source))
