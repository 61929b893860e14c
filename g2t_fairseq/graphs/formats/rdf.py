"""RDF in Turtle, TriG, N-Triples, N-Quads, RDF/XML and JSON-LD. Named graphs are merged."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler

import pyoxigraph
from defusedxml import DefusedXmlException
from defusedxml.expatreader import create_parser
from pyoxigraph import RdfFormat

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record, to_json
from g2t_fairseq.graphs.entities.network import BLANK, Literal, Term
from g2t_fairseq.graphs.entities.rdf_network import RdfNetwork
from g2t_fairseq.graphs.reading import Reading
from g2t_fairseq.storage.files import suffix_of

_START = re.compile(r"(@prefix|@base|prefix \S*:|base <|graph <|<\S*>(\s|<|$)|_:)", re.IGNORECASE)
_XML_MARK = re.compile(r"<(\w+:)?RDF[\s>]|xmlns:\w+=.http://www.w3.org/1999/02/22-rdf-syntax-ns#")
_NODE = r"(?:<[^<>]*>|_:\S+)"
_QUAD = re.compile(rf'\s*{_NODE}\s*{_NODE}\s*(?:{_NODE}|".*"\S*)\s+{_NODE}\s*\.\s*')
_SCHEMA = re.compile(r"https?://(www\.)?schema\.org(/|$)")
_VOCABULARY = {"@vocab": "http://schema.org/"}
# What schema.org's own context says, as far as it changes a description.
_SCHEMA_CONTEXT = _VOCABULARY | {"id": "@id", "type": "@type", "schema": "http://schema.org/"}


def is_rdf(head: Sequence[str]) -> bool:
    """Whether a file that starts with these lines is Turtle or one of its kin."""
    return bool(_START.match(head[0])) and not re.match(r'[^"#]*\s\|\s|\S+\|\S+\|', head[0])


def is_rdf_xml(head: Sequence[str]) -> bool:
    """Whether a file that starts with these lines is RDF/XML."""
    return bool(re.match(r"<(\?|!|[\w:]+(\s|$))", head[0]) and _XML_MARK.search(" ".join(head)))


def is_json_ld(value: dict[str, Any]) -> bool:
    """Whether a JSON object has JSON-LD's keywords."""
    return not value.keys().isdisjoint(("@context", "@graph", "@id", "@type"))


class _Stream:
    """Lines as the binary file that the parser reads."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.lines, self.held = iter(lines), memoryview(b"")

    def read(self, size: int) -> bytes:
        if not self.held and (some := list(islice(self.lines, 100))):
            self.held = memoryview(("\n".join(some) + "\n").encode())
        data, self.held = self.held[:size], self.held[size:]
        return bytes(data)


def term_of(term: Any) -> Term | None:
    """One of the parser's terms as one of ours. A quoted triple has none."""
    kind = type(term)
    if kind is pyoxigraph.NamedNode:
        return term.value
    if kind is pyoxigraph.Literal:
        return Literal(term.value, term.language or "", term.datatype.value)
    return BLANK + term.value if kind is pyoxigraph.BlankNode else None


def _parse(
    lines: Iterable[str], syntax: RdfFormat, reading: Reading, where: str = ""
) -> RdfNetwork:
    network = RdfNetwork(reading)
    stream: Any = _Stream(lines)
    try:  # leniently, since real dumps have IRIs with spaces and the like
        for quad in pyoxigraph.parse(stream, syntax, base_iri="http://base/", lenient=True):
            network.add(term_of(quad.subject), quad.predicate.value, term_of(quad.object))
    except SyntaxError as error:
        name = "Turtle" if syntax == RdfFormat.TRIG else syntax.name
        cause = re.sub(r"^Parser error [^:]*: ", "", error.msg)
        where = where or (reading.at(error.lineno) if error.lineno else reading.name)
        raise InputError(f"broken {name}: {cause:.200}", where) from None
    except MemoryError as error:  # the parser's own limit on one term
        raise InputError(f"a term is too long: {error}", where or reading.name) from None
    return network


def read_rdf(lines: Iterable[str], reading: Reading) -> Iterator[Record]:
    """Turtle and N-Triples, which are both TriG too, or N-Quads."""
    rest = iter(lines)
    head = list(islice(rest, 100))
    has_quads = any(_QUAD.fullmatch(line[:10_000]) for line in head)
    is_quads = has_quads or suffix_of(reading.source) == ".nq"
    syntax = RdfFormat.N_QUADS if is_quads else RdfFormat.TRIG
    yield from _parse(_shallow(chain(head, rest), reading), syntax, reading).records()


def _shallow(lines: Iterable[str], reading: Reading) -> Iterator[str]:
    """The lines, unless they nest triples within triples so deeply that the parser would crash."""
    depth = 0
    for number, line in enumerate(lines, 1):
        if depth or "<<(" in line:
            for mark in re.finditer(r"<<\(|\)>>", line):
                depth = max(depth + (1 if mark[0] == "<<(" else -1), 0)
                limits.require_at_most(limits.NESTING, depth, "nested triples", reading.at(number))
        yield line


class _Depth(ContentHandler):
    depth = deepest = 0

    def startElement(self, name: str, attrs: Any) -> None:
        self.depth += 1
        self.deepest = max(self.deepest, self.depth)

    def endElement(self, name: str) -> None:
        self.depth -= 1


def sound_xml(lines: Iterable[str], reading: Reading) -> Iterator[str]:
    """The lines, checked as they pass: the RDF parser would expand entities, accept a file that
    stops short, and name no line."""
    parser, nesting, number, started = create_parser(), _Depth(), 0, False
    parser.setContentHandler(nesting)
    try:
        for number, line in enumerate(lines, 1):
            if not started and line.strip():  # the declared encoding has been dealt with
                line, started = re.sub(r"^\s*<\?xml\s[^>]*\?>", "", line), True
            parser.feed(line + "\n")
            where = reading.at(number)
            limits.require_at_most(limits.NESTING, nesting.deepest, "levels of nesting", where)
            yield line
        parser.close()
    except SAXParseException as error:
        raise InputError(f"broken XML: {error.getMessage()}", reading.at(number)) from None
    except DefusedXmlException:
        cause = "the XML declares entities, which is not allowed; save the graph as Turtle"
        raise InputError(cause, reading.at(number)) from None


def read_rdf_xml(lines: Iterable[str], reading: Reading) -> Iterator[Record]:
    """RDF/XML."""
    yield from _parse(sound_xml(lines, reading), RdfFormat.RDF_XML, reading).records()


def _local_context(context: Any, remote: set[str]) -> Any:
    if isinstance(context, list):
        return [_local_context(part, remote) for part in context]
    if isinstance(context, str) and not _SCHEMA.match(context):
        remote.add(context)
    return _SCHEMA_CONTEXT if isinstance(context, str) else context


def _self_contained(value: Any, remote: set[str]) -> Any:
    """JSON-LD that needs no context from the web, and whose decimals stay as they were written."""
    if isinstance(value, list):
        return [_self_contained(item, remote) for item in value]
    if isinstance(value, dict):
        return {
            key: (_local_context if key == "@context" else _self_contained)(inner, remote)
            for key, inner in value.items()
        }
    if isinstance(value, float):
        return str(value) if value == value else None
    return value


def json_ld_records(items: list[dict[str, Any]], reading: Reading, where: str) -> Iterator[Record]:
    """JSON-LD. A key that no context defines stands for itself, and is not dropped."""
    remote: set[str] = set()
    document = {"@context": _VOCABULARY, "@graph": _self_contained(items, remote)}
    if remote:
        contexts = ", ".join(sorted(remote))
        reading.warn(f"{where}: keys are read as they stand, since {contexts} is not fetched")
    return _parse([to_json(document)], RdfFormat.JSON_LD, reading, where).records()
