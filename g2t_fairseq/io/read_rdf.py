"""Turtle and N-Triples, with labels in place of IRIs where the file has them."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import rdflib
from rdflib import FOAF, RDF, RDFS, SKOS, BNode, Literal, URIRef
from rdflib.plugins.parsers.notation3 import BadSyntax

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import entity_name, predicate_name
from g2t_fairseq.core.record import Record
from g2t_fairseq.io.files import Source, name_of, place

ONE_GRAPH = 20  # a file of more facts than this is taken subject by subject
_LABELS = [RDFS.label, SKOS.prefLabel, FOAF.name]
_LABELS += [URIRef(f"{scheme}://schema.org/name") for scheme in ("http", "https")]


@contextmanager
def _as_written() -> Iterator[None]:
    """rdflib would rewrite a year as a date, and log a traceback for one that it cannot parse."""
    before, logger = rdflib.NORMALIZE_LITERALS, logging.getLogger("rdflib.term")
    rdflib.NORMALIZE_LITERALS, logger.disabled = False, True
    try:
        yield
    finally:
        rdflib.NORMALIZE_LITERALS, logger.disabled = before, False


def _parse(lines: Iterable[str], source: Source) -> rdflib.Graph:
    text = "\n".join(lines) + "\n"
    try:
        with _as_written():  # N-Triples is a subset of Turtle
            return rdflib.Graph().parse(data=text, format="turtle", publicID="http://base/")
    except BadSyntax as error:
        line = text.rstrip().count("\n", 0, error._i if error._i >= 0 else None) + 1
        raise InputError(f"broken Turtle: {error._why}", place(source, line)) from None
    except RecursionError:
        raise InputError("Turtle that is nested too deeply", name_of(source)) from None
    except Exception:  # for a file that stops short, the parser raises whatever it runs into
        last = place(source, text.rstrip().count("\n") + 1)
        raise InputError("broken Turtle: a statement, string or IRI is unfinished", last) from None


def _in_one_language(values: Iterable[Any]) -> list[Any]:
    """Of literals in several languages, the English ones, or else those of the first by name."""
    tagged = [(str(getattr(v, "language", None) or "").lower().split("-")[0], v) for v in values]
    languages = sorted({lang for lang, _ in tagged if lang}, key=lambda lang: (lang != "en", lang))
    return [value for lang, value in tagged if lang in ("", *languages[:1])]


class _Facts:
    def __init__(self, graph: rdflib.Graph, where: str) -> None:
        self.graph, self.where = graph, where
        self.labels: dict[Any, str] = {}
        for predicate in reversed(_LABELS):
            for subject in graph.subjects(predicate, unique=True):
                given = [v for v in graph.objects(subject, predicate) if isinstance(v, Literal)]
                ranked = sorted(_in_one_language(given), key=_label_rank)
                if ranked and ranked[0].strip():
                    self.labels[subject] = str(ranked[0])

    def is_nameless(self, node: Any) -> bool:
        return isinstance(node, BNode) and node not in self.labels

    def term(self, node: Any) -> str:
        if node in self.labels or isinstance(node, Literal):
            text = self.labels.get(node, str(node))
            return text if entity_name(text) == text else '"' + text.replace('"', '\\"') + '"'
        if isinstance(node, BNode):
            kinds = [
                kind for kind in self.graph.objects(node, RDF.type) if isinstance(kind, URIRef)
            ]
            return min((predicate_name(self.term(kind)) for kind in kinds), default="something")
        return str(node)

    def about(self, node: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[str, str]]:
        """Predicates and objects. A nameless node's facts become its owner's (`address city`), and
        a list's members become objects."""
        limits.require_at_most(limits.NESTING, len(path), "nested blank nodes", self.where)
        for predicate in set(self.graph.predicates(node)):
            if predicate in _LABELS or (predicate == RDF.type and self.is_nameless(node)):
                continue
            name = self.term(predicate)
            for value in self._members(_in_one_language(self.graph.objects(node, predicate))):
                found = False
                if self.is_nameless(value) and value not in (*path, node):
                    for inner, obj in self.about(value, (*path, node)):
                        found = True
                        yield f"{predicate_name(name)} {predicate_name(inner)}", obj
                if not found:
                    yield name, self.term(value)

    def _members(self, values: list[Any]) -> Iterator[Any]:
        for value in values:
            if value == RDF.nil or (value, RDF.first, None) in self.graph:
                try:
                    yield from self.graph.items(value)
                except ValueError:
                    raise InputError("an RDF list that never ends", self.where) from None
            else:
                yield value


def _label_rank(label: Literal) -> tuple[int, str]:
    language = (label.language or "").lower()
    return 0 if language.startswith("en") else 2 if language else 1, str(label)


def read_rdf(lines: Iterable[str], source: Source) -> Iterator[Record]:
    """Sorted, since a parser returns triples in another order on each run."""
    graph = _parse(lines, source)
    facts = _Facts(graph, name_of(source))
    groups = []
    for node in graph.subjects(unique=True):
        if facts.is_nameless(node) and any(s != node for s in graph.subjects(None, node)):
            continue
        subject, triples = facts.term(node), []
        for predicate, obj in facts.about(node):
            triples.append([subject, predicate, obj])
            limits.require_at_most(limits.TRIPLES, len(triples), f"facts of {subject}", facts.where)
        if triples:
            groups.append((sorted(triples), subject if isinstance(node, BNode) else str(node)))
    groups.sort()
    if sum(len(triples) for triples, _ in groups) > ONE_GRAPH:
        for triples, subject in groups:
            yield Record({"id": subject, "triples": triples}, f"{facts.where}, subject {subject}")
    elif groups:
        yield Record({"triples": [t for triples, _ in groups for t in triples]}, facts.where)
