"""What RDF's own conventions mean for a description: labels, languages, lists and datatypes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from sys import intern

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import entity_name, predicate_name, unit_of
from g2t_fairseq.core.values import cells
from g2t_fairseq.core.values.value import Value
from g2t_fairseq.english.qualifiers import qualifiers_of
from g2t_fairseq.graphs.entities import dbpedia, schema_org, wikidata
from g2t_fairseq.graphs.entities.measures import with_unit
from g2t_fairseq.graphs.entities.network import BLANK, TYPE, Link, Literal, Network, Node, Term
from g2t_fairseq.graphs.reading import Reading

_RDF, _RDFS = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2000/01/rdf-schema#"
_FIRST, _REST, _NIL = _RDF + "first", _RDF + "rest", _RDF + "nil"
LABEL = _RDFS + "label"
_LABELS = {  # each with its rank
    LABEL: 0,
    "http://www.w3.org/2004/02/skos/core#prefLabel": 1,
    "http://xmlns.com/foaf/0.1/name": 2,
    "http://schema.org/name": 3,
    "https://schema.org/name": 3,
}
_SUMMARIES = ("http://schema.org/description", _RDFS + "comment", dbpedia.ABSTRACT)
_MIDNIGHT = re.compile(r"T00:00:00(\.0+)?(Z|\+00:00)?$")
_TYPES = {
    "boolean": cells.truth,
    "gYear": cells.year,
    "gYearMonth": cells.iso_date,
    "duration": cells.duration,
}


def _language_rank(language: str) -> tuple[int, str]:
    """English first, then Wikidata's "for all languages", then no language, then the others."""
    base = language.lower().partition("-")[0]
    return {"en": 0, "mul": 1, "": 2}.get(base, 3), base


def _in_one_language(terms: list[Term]) -> list[Term]:
    """Of literals in several languages, those in the best one."""
    ranks = [isinstance(t, Literal) and t.language and _language_rank(t.language) for t in terms]
    best = min(filter(None, ranks), default=None)
    return [term for term, rank in zip(terms, ranks, strict=True) if not rank or rank == best]


def typed(term: Term) -> Term:
    """A literal by its datatype, and as a person would write it: with no midnight or exponent."""
    if not isinstance(term, Literal) or isinstance(term.text, Value):
        return term
    text, kind, unit = term.text, term.datatype.rpartition("#")[2], unit_of(term.datatype)
    if kind == "dateTime":
        text = _MIDNIGHT.sub("", text)
    if (unit or kind in ("double", "float")) and re.fullmatch(
        r"-?\d+(\.\d+)?[eE][+-]?0*\d\d?", text
    ):
        text = format(Decimal(text), "f")
    if unit and (number := cells.number(text.removesuffix(".0"))):
        return Literal(with_unit(number, unit))
    return Literal((kind in _TYPES and _TYPES[kind](text)) or f"{text} {unit}".rstrip())


class RdfNetwork(Network):
    """An RDF graph. Triples have no order, so everything is sorted."""

    def __init__(self, reading: Reading) -> None:
        super().__init__(reading)
        self._label_ranks: dict[Node, tuple[int, int, str]] = {}

    def add(self, subject: Term | None, predicate: str, obj: Term | None) -> None:
        """Take in one triple. None stands for a term that cannot be said."""
        if not isinstance(subject, str) or obj is None:
            self.reading.leave_out("about another fact", self.reading.name)
        elif isinstance(obj, str):
            self.links[subject].append((intern(predicate), intern(obj)))
        elif predicate not in _LABELS:
            value = Literal(obj.text, intern(obj.language), intern(obj.datatype))
            self.links[subject].append((intern(predicate), value))
        elif obj.text.strip():
            rank = _language_rank(obj.language)[0], _LABELS[predicate], intern(obj.language)
            known = self._label_ranks.get(subject)
            if known is None or (rank, obj.text) < (known, self.labels[subject]):
                self._label_ranks[subject], self.labels[subject] = rank, obj.text

    def label(self, node: Node) -> str | None:
        return self.labels.get(node) or self.labels.get(wikidata.property_of(node))

    def summary(self, node: Node) -> str:
        prose = [obj for predicate, obj in self.links.get(node, ()) if predicate in _SUMMARIES]
        return " ".join(sorted(t.text for t in _in_one_language(prose) if isinstance(t, Literal)))

    def order(self, nodes: list[Node]) -> list[Node]:
        return sorted(nodes, key=self._sort_key)

    def _sort_key(self, term: Term) -> tuple[str, str]:
        if isinstance(term, Literal) or not term.startswith(BLANK):
            return str(qualifiers_of(self.name(term))), f"{self.name(term)}\0{term}"
        # A blank node's id changes from one parse to the next, so its links stand in for it.
        links = self.links.get(term, ())
        return "()", f"{self.name(term)}\0" + str(sorted((p, self.name(obj)) for p, obj in links))

    def stated(self, node: Node) -> Iterable[Link]:
        links = dbpedia.prose_links(node, self.links.get(node, []))
        links = wikidata.prose_links(self, node, links)
        links = list(schema_org.prose_links(self, node, links))
        objects = defaultdict(list)
        for predicate, obj in dict.fromkeys(links):
            objects[predicate].append(obj)
        for predicate in sorted(objects, key=lambda iri: (predicate_name(self.name(iri)), iri)):
            terms = objects[predicate]
            if len(terms) > 1:
                terms = sorted(_in_one_language(terms), key=self._sort_key)
            if predicate == TYPE:
                terms = list(map(self._class_name, terms))
            for term in terms:
                yield from ((predicate, typed(member)) for member in self._members(term))

    def _class_name(self, term: Term) -> Term:
        """`schema:LocalBusiness` is "local business"."""
        is_iri = isinstance(term, str) and not term.startswith(BLANK) and not self.label(term)
        words = predicate_name(str(term)) if is_iri else ""
        return Literal(words) if " " in words and " " not in entity_name(str(term)) else term

    def _members(self, term: Term) -> Iterator[Term]:
        """The members of an RDF list, or else the term itself."""
        seen: set[Term] = set()
        while term != _NIL:
            cell = dict(self.links.get(term, ())[:3]) if isinstance(term, str) else {}
            if _FIRST not in cell:
                yield term
                return
            if term in seen:
                raise InputError("an RDF list that never ends", self.reading.name)
            seen.add(term)
            yield cell[_FIRST]
            term = cell.get(_REST, _NIL)
