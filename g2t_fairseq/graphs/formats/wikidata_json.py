"""Wikidata's own JSON, as the triples that its RDF would have."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record
from g2t_fairseq.graphs.entities.network import BLANK, Literal, Term
from g2t_fairseq.graphs.entities.rdf_network import LABEL, RdfNetwork
from g2t_fairseq.graphs.entities.wikidata import AS_ENTERED, ENTITY, ONTOLOGY, PROPERTY
from g2t_fairseq.graphs.reading import Reading

_NO_NAMES = (
    "Wikidata's JSON names only the entities that it holds, and these facts use others; save the"
    " entity's .ttl, which has every name, or fetch its properties and values into the same file"
)
_SAID = ("wikibase-item", "time", "quantity", "string", "monolingualtext", "url")


def is_wikidata_json(item: dict[str, Any]) -> bool:
    """Whether a JSON object is an entity, or the answer that holds some."""
    entities = item.get("entities")
    keys = list(entities) if isinstance(entities, dict) else [item.get("id")]
    is_named = bool(keys) and all(re.fullmatch(r"[QPL]\d+", str(key)) for key in keys)
    return is_named and not item.keys().isdisjoint(("entities", "claims", "labels", "statements"))


def wikidata_records(items: Iterable[tuple[str, Any]], reading: Reading) -> Iterator[Record]:
    """The labels of properties and values must be among the items too."""
    network, where = RdfNetwork(reading), ""
    for where, item in items:
        try:
            for key, entity in (item.get("entities") or {item["id"]: item}).items():
                _add(network, entity | {"id": key})
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"not an entity as Wikidata's wbgetentities gives it ({error!r})", where
            ) from None
    if not any(node.startswith(ENTITY + "P") for node in network.labels):
        raise InputError(_NO_NAMES, where)
    return network.records()


def _add(network: RdfNetwork, entity: dict[str, Any]) -> None:
    node = ENTITY + entity["id"]
    for language, label in (entity.get("labels") or {}).items():
        network.add(node, LABEL, Literal(label["value"], language))
    for number, claims in (entity.get("claims") or {}).items():
        ranks = {claim.get("rank", "normal") for claim in claims}
        best = "preferred" if "preferred" in ranks else "normal"
        for at, claim in enumerate(claims):
            snak, statement = claim["mainsnak"], f"{ENTITY}statement/{entity['id']}-{number}-{at}"
            is_said = snak.get("datatype", "string") in _SAID and snak["snaktype"] == "value"
            if is_said and claim.get("rank", "normal") == best:
                network.add(node, PROPERTY + number, statement)
                network.add(
                    node, f"{PROPERTY}direct/{number}", _snak(network, statement, "statement", snak)
                )
                for qualifiers in (claim.get("qualifiers") or {}).values():
                    for qualifier in qualifiers:
                        _snak(network, statement, "qualifier", qualifier)


def _snak(network: RdfNetwork, statement: str, kind: str, snak: dict[str, Any]) -> Term:
    """Adds the value to its statement, with a node for its precision or unit."""
    value, details = snak.get("datavalue", {}).get("value"), {}
    term: Term = BLANK + "unknown"
    if isinstance(value, str):
        term = Literal(value)
    elif value and "time" in value:
        term = Literal(value["time"])
        details = {"timePrecision": Literal(str(value["precision"])), AS_ENTERED: Literal("true")}
        details["timeCalendarModel"] = value.get("calendarmodel", "")
    elif value and "amount" in value:
        term = Literal(value["amount"], datatype="#decimal")
        details = {"quantityUnit": value["unit"]} if value.get("unit", "1") != "1" else {}
    elif value and "text" in value:
        term = Literal(value["text"], value["language"])
    elif value:
        term = ENTITY + value["id"] if "id" in value else Literal("")
    if snak["snaktype"] != "novalue":
        node = f"{statement}-{kind}-{snak['property']}"
        network.add(statement, f"{PROPERTY}{kind}/{snak['property']}", term)
        network.add(statement, f"{PROPERTY}{kind}/value/{snak['property']}", node)
        for name, detail in details.items():
            network.add(node, ONTOLOGY + name, detail)
    return term
