"""Telling Wikidata's facts from its bookkeeping.

Wikidata gives each fact twice: directly (`wdt:P569`), and through a statement node (`p:P569`) that
adds a precision, a unit or qualifiers. Only the direct facts are said, with those details.
"""

import re

from g2t_fairseq.core.values.value import Value
from g2t_fairseq.english.qualifiers import UNKNOWN
from g2t_fairseq.graphs.entities.network import BLANK, TYPE, Link, Literal, Network, Node, Term
from g2t_fairseq.graphs.entities.statements import (
    BOUNDS,
    CONDITIONS,
    JULIAN,
    ROLES,
    TIME,
    UNITS,
    amount_of,
    bounded,
    time_of,
)

_SITE, ONTOLOGY = "http://www.wikidata.org/", "http://wikiba.se/ontology#"
ENTITY, PROPERTY, _DIRECT = _SITE + "entity/", _SITE + "prop/", _SITE + "prop/direct/"
AS_ENTERED = "asEntered"  # marks a date of the JSON, which is in its own calendar
_ITEM = re.compile(re.escape(ENTITY) + r"Q\d+")
_ABOUT, _ON_PROPERTY = "http://schema.org/about", "http://www.w3.org/2002/07/owl#onProperty"
_SAME = "http://www.w3.org/2002/07/owl#sameAs"
_BOOKKEEPING = (_SITE + "prop/", ONTOLOGY)
_OWN_VOCABULARIES = ("http://schema.org/", "http://www.w3.org/")
_WORDED_TYPES = ("WikibaseItem", "Time", "Quantity", "String", "Monolingualtext", "Url")
_NOT_PROSE = re.compile(
    r"\b(ID|identifier|Commons|Wiki\w+|category|template|image|audio|coordinates?)\b"
    r"|described (by source|at URL)|different from|said to be the same|exact match"
)
_UNKNOWN = (BLANK, _SITE + ".well-known/")  # how "unknown value" starts


def property_of(predicate: str) -> Node:
    """The node that has the label of a direct predicate: `wd:P19` for `wdt:P19`."""
    return predicate.replace(_DIRECT, ENTITY)


def prose_links(network: Network, node: Node, links: list[Link]) -> list[Link]:
    """The node's links, less Wikidata's bookkeeping. Other data is left as it is."""
    is_item = node.startswith(ENTITY) and _ITEM.fullmatch(node)
    if not is_item and _is_bookkeeping(node, links):
        return []
    statements = _statements(network, links) if is_item else {}
    kept: list[Link] = []
    for predicate, obj in links:
        said = [obj]
        if predicate.startswith(_DIRECT):
            if not _is_prose(network, predicate, obj):
                continue
            own = statements.get((predicate, obj), [{}])
            said = [
                term for links in own if (term := _stated(network, node, predicate, obj, links))
            ]
        elif predicate.startswith(_BOOKKEEPING) or (
            is_item and predicate.startswith(_OWN_VOCABULARIES)
        ):
            continue
        elif is_item and isinstance(obj, Literal) and TIME.match(obj.text):
            said = [Literal(time_of(obj.text))]
        ids = [t for t in (node, predicate, obj) if isinstance(t, str) and t.startswith(_SITE)]
        if predicate == _SAME and ids:
            continue
        if all(map(network.label, ids)):
            kept += [(predicate, term) for term in said]
        elif network.reading.selection.allows(predicate, network.name(predicate)):
            network.reading.leave_out("with a Wikidata id that has no label", network.where(node))
    return kept


def _is_bookkeeping(node: Node, links: list[Link]) -> bool:
    """Statements, values, references and properties, and the pages that are about an item."""
    return node.startswith(_SITE) or any(
        predicate.startswith(ONTOLOGY)
        or (predicate == TYPE and str(obj).startswith(ONTOLOGY))
        or (predicate == _ON_PROPERTY and str(obj).startswith(_SITE))
        or (predicate == _ABOUT and str(obj).startswith(_SITE) and "wiki" in node)
        for predicate, obj in links
    )


def _is_prose(network: Network, predicate: str, obj: Term) -> bool:
    """Identifiers, media files and the "unknown value" are not."""
    if isinstance(obj, str) and obj.startswith(_UNKNOWN):
        return False
    about = dict(network.links.get(property_of(predicate), ()))
    kind = about.get(ONTOLOGY + "propertyType")
    if kind and str(kind).removeprefix(ONTOLOGY) not in _WORDED_TYPES:
        return False
    return not _NOT_PROSE.search(network.label(predicate) or "")


def _links_of(network: Network, term: Term | None) -> dict[str, Term]:
    return dict(sorted(network.links.get(term, ()), key=str)) if isinstance(term, str) else {}


def _statements(network: Network, links: list[Link]) -> dict[Link, list[dict[str, Term]]]:
    """Each direct fact with the links of its statements: one may have held an office twice."""
    found: dict[Link, list[dict[str, Term]]] = {}
    for predicate, obj in sorted(link for link in links if isinstance(link[1], str)):
        number = predicate.removeprefix(PROPERTY)
        statement = _links_of(network, obj) if number.startswith("P") else {}
        value = statement.get(f"{PROPERTY}statement/{number}")
        if value and not str(statement.get(ONTOLOGY + "rank")).endswith("DeprecatedRank"):
            found.setdefault((_DIRECT + number, value), []).append(statement)
    return found


def _stated(
    network: Network, node: Node, predicate: str, obj: Term, statement: dict[str, Term]
) -> Term | None:
    """The value with all that its statement says of it, or None if that cannot be said."""

    def value(kind: str, number: str, term: Term) -> Term | None:
        return _worded(
            network, term, _links_of(network, statement.get(f"{PROPERTY}{kind}/value/{number}"))
        )

    said, pairs = value("statement", predicate.removeprefix(_DIRECT), obj), []
    for number in (*ROLES, *CONDITIONS):
        if said is None or (term := statement.get(f"{PROPERTY}qualifier/{number}")) is None:
            continue
        bound = BOUNDS.get(str(term).removeprefix(ENTITY))
        name, detail = (
            ROLES.get(number) or network.label(ENTITY + number),
            value("qualifier", number, term),
        )
        if bound and isinstance(said, Literal) and isinstance(said.text, Value):
            said = Literal(bounded(said.text, bound))
        elif isinstance(term, str) and term.startswith(_UNKNOWN):
            pairs += [("until", UNKNOWN)] * (name == "until")
        elif name and detail and (isinstance(detail, Literal) or network.label(detail)):
            pairs.append((name, network.name(detail)))
        elif name != "role":
            said = None
    if said is None:
        network.reading.leave_out("whose unit or qualifier has no label", network.where(node))
    return said and network.qualified(network.name(predicate), said, pairs)


def _worded(network: Network, obj: Term, details: dict[str, Term]) -> Term | None:
    if not isinstance(obj, Literal):
        is_address = not obj.startswith(_SITE) and not network.label(obj)
        return Literal(obj) if is_address else obj
    if TIME.match(obj.text):
        stated = network.name(details.get(ONTOLOGY + "timePrecision", Literal("")))
        is_julian = details.get(ONTOLOGY + "timeCalendarModel") == ENTITY + JULIAN
        return Literal(time_of(obj.text, stated, is_julian, ONTOLOGY + AS_ENTERED in details))
    if not obj.datatype.endswith("#decimal"):
        return obj
    unit = str(details.get(ONTOLOGY + "quantityUnit", ENTITY + "Q199"))  # which is the number 1
    name = (
        ""
        if unit.endswith("/Q199")
        else network.label(unit) or UNITS.get(unit.removeprefix(ENTITY))
    )
    return None if name is None else Literal(amount_of(obj.text, name))
