"""Telling Wikidata's facts from its bookkeeping.

Wikidata gives each fact twice: directly (`wdt:P569`), and through a statement node (`p:P569`) that
adds the date's precision or the number's unit. Only the direct facts are said, with those details.
"""

import re
from collections.abc import Iterator

from g2t_fairseq.graphs.entities.network import BLANK, TYPE, Link, Network, Node, Term, Value

_SITE, _ONTOLOGY = "http://www.wikidata.org/", "http://wikiba.se/ontology#"
_ENTITY, _DIRECT = _SITE + "entity/", _SITE + "prop/direct/"
_ITEM = re.compile(re.escape(_ENTITY) + r"Q\d+")
_ABOUT, _ON_PROPERTY = "http://schema.org/about", "http://www.w3.org/2002/07/owl#onProperty"
_SAME = "http://www.w3.org/2002/07/owl#sameAs"
_BOOKKEEPING = (_SITE + "prop/", _ONTOLOGY)
_OWN_VOCABULARIES = ("http://schema.org/", "http://www.w3.org/")
_WORDED_TYPES = ("WikibaseItem", "Time", "Quantity", "String", "Monolingualtext", "Url")
_NOT_PROSE = re.compile(
    r"\b(ID|identifier|Commons|Wiki\w+|category|template|image|audio|coordinates?)\b"
    r"|described (by source|at URL)|different from|said to be the same|exact match"
)
_TIME = re.compile(r"\+?(-?\d+)-(\d\d)-(\d\d)T")
_NO_UNIT = _ENTITY + "Q199"
_YEAR, _MONTH, _DAY = 9, 10, 11  # precisions


def property_of(predicate: str) -> Node:
    """The node that has the label of a direct predicate: `wd:P19` for `wdt:P19`."""
    return predicate.replace(_DIRECT, _ENTITY)


def prose_links(network: Network, node: Node, links: list[Link]) -> list[Link]:
    """The node's links, less Wikidata's bookkeeping. Other data is left as it is."""
    is_item = node.startswith(_ENTITY) and _ITEM.fullmatch(node)
    if not is_item and _is_bookkeeping(node, links):
        return []
    details = dict(_details(network, links)) if is_item else {}
    kept = []
    for predicate, obj in links:
        if predicate.startswith(_DIRECT):
            if not _is_prose(network, predicate, obj):
                continue
            obj = _worded(network, obj, details.get((predicate, obj), {}))
        elif predicate.startswith(_BOOKKEEPING) or (
            is_item and predicate.startswith(_OWN_VOCABULARIES)
        ):
            continue
        elif is_item and isinstance(obj, Value) and _TIME.match(obj.text):
            obj = _worded(network, obj, {})
        ids = [t for t in (node, predicate, obj) if isinstance(t, str) and t.startswith(_SITE)]
        if predicate == _SAME and ids:
            continue
        if all(map(network.label, ids)):
            kept.append((predicate, obj))
        elif network.reading.selection.allows(predicate, network.name(predicate)):
            network.reading.leave_out("with a Wikidata id that has no label", network.where(node))
    return kept


def _is_bookkeeping(node: Node, links: list[Link]) -> bool:
    """Statements, values, references and properties, and the pages that are about an item."""
    return node.startswith(_SITE) or any(
        predicate.startswith(_ONTOLOGY)
        or (predicate == TYPE and str(obj).startswith(_ONTOLOGY))
        or (predicate == _ON_PROPERTY and str(obj).startswith(_SITE))
        or (predicate == _ABOUT and str(obj).startswith(_SITE) and "wiki" in node)
        for predicate, obj in links
    )


def _is_prose(network: Network, predicate: str, obj: Term) -> bool:
    """Identifiers, media files and the "unknown value" are not."""
    if isinstance(obj, str) and obj.startswith((BLANK, _SITE + ".well-known/")):
        return False
    about = dict(network.links.get(property_of(predicate), ()))
    kind = about.get(_ONTOLOGY + "propertyType")
    if kind and str(kind).removeprefix(_ONTOLOGY) not in _WORDED_TYPES:
        return False
    return not _NOT_PROSE.search(network.label(predicate) or "")


def _details(network: Network, links: list[Link]) -> Iterator[tuple[Link, dict[str, Term]]]:
    """Each direct fact that has a value node, with that node's links."""

    def links_of(term: Term | None) -> dict[str, Term]:
        return dict(network.links.get(term, ())) if isinstance(term, str) else {}

    for predicate, obj in sorted(link for link in links if isinstance(link[1], str)):
        number = predicate.removeprefix(_SITE + "prop/")
        statement = links_of(obj) if number.startswith("P") else {}
        value = statement.get(f"{_SITE}prop/statement/{number}")
        rank = str(statement.get(_ONTOLOGY + "rank"))
        if value and not rank.endswith("DeprecatedRank"):
            more = links_of(statement.get(f"{_SITE}prop/statement/value/{number}"))
            yield (_DIRECT + number, value), more


def _worded(network: Network, obj: Term, details: dict[str, Term]) -> Term:
    if not isinstance(obj, Value):
        is_address = not obj.startswith(_SITE) and not network.label(obj)
        return Value(obj) if is_address else obj
    if time := _TIME.match(obj.text):
        stated = details.get(_ONTOLOGY + "timePrecision")
        # Wikidata stores a bare year as its 1 January, so that day alone shows only the year.
        precision = _YEAR if time[2] == time[3] == "01" else _DAY
        if isinstance(stated, Value) and stated.text.isdigit():
            precision = int(stated.text)
        return Value(_date(int(time[1]), time[2], time[3], precision))
    if obj.datatype.endswith("#decimal"):
        unit = details.get(_ONTOLOGY + "quantityUnit", _NO_UNIT)
        name = network.label(unit) if isinstance(unit, str) and unit != _NO_UNIT else None
        return Value(obj.text.removeprefix("+") + (f" ({name})" if name else ""))
    return obj


def _date(year: int, month: str, day: str, precision: int) -> str:
    name = str(year) if year > 0 else f"{1 - year} BC"  # RDF has a year 0
    if precision < _YEAR:
        return f"about {name}"
    if precision == _YEAR or year <= 0:
        return name
    return f"{year:04}-{month}" if precision == _MONTH else f"{year:04}-{month}-{day}"
