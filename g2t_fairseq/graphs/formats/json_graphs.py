"""Graphs in JSON: records, triples, JSON-LD, query results, property graphs and plain objects."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record, field_of, text_of, updated
from g2t_fairseq.graphs.entities.property_graph import PropertyGraph, name_in, relation_of
from g2t_fairseq.graphs.entities.subjects import NAME_KEYS
from g2t_fairseq.graphs.formats.dart import dart_fields
from g2t_fairseq.graphs.formats.neo4j import is_neo4j_item, neo4j_json_records
from g2t_fairseq.graphs.formats.rdf import is_json_ld, json_ld_records
from g2t_fairseq.graphs.formats.records import EXPECTED, JSON_START, json_items
from g2t_fairseq.graphs.formats.sparql import is_sparql_json, sparql_json_records
from g2t_fairseq.graphs.formats.tables import triple_columns
from g2t_fairseq.graphs.formats.triples import graphs_of, joined_with_unit
from g2t_fairseq.graphs.formats.wikidata_json import is_wikidata_json, wikidata_records
from g2t_fairseq.graphs.reading import Reading

Items = Iterable[tuple[str, Any]]  # each with its place
_DEEPEST = 3  # unnamed objects within each other; more are a program's structure, and no facts
_NOT_UNDERSTOOD = (
    "the structure of this JSON is not understood; docs/inputs.md lists those that are"
)
_RECORD_KEYS = {"triples", "references", "descriptions"}


def is_json(head: Sequence[str]) -> bool:
    """Whether a file that starts with these lines is JSON."""
    return bool(JSON_START.match(head[0])) or head[0].startswith('["')


def read_json_graphs(lines: Iterable[str], reading: Reading) -> Iterator[Record]:
    """Each run of items of one shape goes to the reader of that shape."""
    for read, items in groupby(json_items(lines, reading.source), lambda item: _reader(item[1])):
        yield from read(items, reading)


def _reader(item: Any) -> Callable[[Items, Reading], Iterator[Record]]:
    if not isinstance(item, dict):
        return _triples
    if "tripleset" in item or field_of(item, "triples") is not None:
        return _records
    if is_sparql_json(item):
        return _query_results
    if is_json_ld(item):
        return _json_ld
    if is_wikidata_json(item):
        return wikidata_records
    if _are_objects(item.get("nodes")) and not item.keys().isdisjoint(("rels", "relationships")):
        return _nodes_and_relationships
    if is_neo4j_item(item):
        return neo4j_json_records
    if _are_objects(item.get("nodes")) and _are_objects(item.get("links", item.get("edges"))):
        return _node_link
    return _triples if triple_columns(item) else _objects


def _are_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _parts(triple: Any) -> Any:
    """A triple that is written as an object, as a list."""
    if isinstance(triple, dict) and (columns := triple_columns(triple)):
        cells = list(triple.values())
        return joined_with_unit([cells[column] for column in columns], triple, cells)
    return triple


def _records(items: Items, reading: Reading) -> Iterator[Record]:
    for where, fields in items:
        triples = field_of(fields, "triples")
        if triples is None:
            fields = dart_fields(fields, where)
        elif _are_objects(triples):
            fields = updated(fields, triples=list(map(_parts, triples)))
        yield from reading.selected(fields, where)


def _triples(items: Items, reading: Reading) -> Iterator[Record]:
    def rows() -> Iterator[tuple[str, object, object]]:
        for where, item in items:
            if not isinstance(item, list | dict):
                raise InputError(EXPECTED, where)
            key = text_of(field_of(item, "id")) if isinstance(item, dict) else None
            yield where, key, _parts(item)

    return graphs_of(rows(), reading)


def _query_results(items: Items, reading: Reading) -> Iterator[Record]:
    for where, item in items:
        yield from sparql_json_records(item, reading, where)


def _json_ld(items: Items, reading: Reading) -> Iterator[Record]:
    """An item with a context of its own is a document. The others are the nodes of one."""
    for is_whole, alike in groupby(items, lambda item: "@context" in item[1]):
        for some in ([item] for item in alike) if is_whole else [list(alike)]:
            yield from json_ld_records([document for _, document in some], reading, some[0][0])


def _nodes_and_relationships(items: Items, reading: Reading) -> Iterator[Record]:
    """APOC's export as one object."""
    for where, item in items:
        edges = item.get("rels") or item.get("relationships") or []
        parts = [part | {"type": "node"} for part in item["nodes"]]
        parts += (
            [part | {"type": "relationship"} for part in edges]
            if _are_objects(edges)
            else edges and [{}]
        )
        if not all(map(is_neo4j_item, parts)):
            raise InputError(_NOT_UNDERSTOOD, where)
        yield from neo4j_json_records(((where, part) for part in parts), reading)


def _node_link(items: Items, reading: Reading) -> Iterator[Record]:
    """The form of D3 and of networkx's `node_link_data`."""
    for where, item in items:
        graph = PropertyGraph(reading, where)
        keys = [node.get("id", number) for number, node in enumerate(item["nodes"])]
        graph.add_nodes(zip(keys, item["nodes"], map(str, keys), strict=True))
        for edge in item.get("links", item.get("edges")):
            predicate, rest = relation_of(edge)
            graph.add_edge(edge.get("source"), predicate, edge.get("target"), where, rest)
        yield from graph.records()


def _objects(items: Items, reading: Reading) -> Iterator[Record]:
    """A graph for each object that has a name, with the objects nested in it."""
    for where, item in items:
        for name, entity in _entities(item, "", reading, where):
            if _unnamed_depth(entity, reading) > _DEEPEST:
                raise InputError(_NOT_UNDERSTOOD, where)
            graph = PropertyGraph(reading, where)
            graph.add_node("", entity, name)
            if not graph.links["_:"]:
                reading.pass_over(where, "has no fact to describe")
            key = text_of(field_of(entity, "id"))
            for record in graph.records(one_graph=math.inf):
                is_whole = key is not None and record.id is None
                yield Record({"id": key} | record.fields, where) if is_whole else record


def _unnamed_depth(value: Any, reading: Reading) -> int:
    """How many objects without a name stand within each other, at most."""
    if isinstance(value, list):
        return max((_unnamed_depth(item, reading) for item in value), default=0)
    if not isinstance(value, dict):
        return 0
    return _unnamed_depth(list(value.values()), reading) + (not name_in(value, reading))


def _entities(
    item: dict[str, Any], key: str, reading: Reading, where: str
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The object itself, or those that it wraps, as in {"hotels": [...]} or {"Inn": {...}}."""
    if item.get("type") == "Feature" and isinstance(item.get("properties"), dict):  # of GeoJSON
        item = item["properties"]
    is_record = not _RECORD_KEYS.isdisjoint(name.lower() for name in item)
    has_rows = any(isinstance(v, list) and v and isinstance(v[0], list) for v in item.values())
    named = name_in(item, reading)
    lists = [value for value in item.values() if _are_objects(value)]
    own_name = key or text_of(field_of(item, "id"))
    is_network = {"source", "target"} <= item.keys() or ("nodes" in item and len(lists) > 1)
    if is_network and not named:  # in a form that is not known
        raise InputError(_NOT_UNDERSTOOD, where)
    if item.get("type") == "FeatureCollection" and lists:
        named = None
    if named and not is_record:
        yield "", item
    elif (
        not is_record
        and not key
        and any(name.lower() in NAME_KEYS for name in item if not item[name])
    ):
        reading.pass_over(where)
    elif item and all(isinstance(value, dict) for value in item.values()):
        for name, inner in item.items():
            yield from _entities(inner, name, reading, where)
    elif own_name and not (is_record or has_rows or (lists and not key)) and len(item) > (not key):
        yield own_name, item
    elif lists and not is_record:
        for inner in (inner for some in lists for inner in some):
            yield from _entities(inner, "", reading, where)
    else:
        cause = 'the record has no "triples", and no "name" or "title" that makes it an entity'
        raise InputError(f"{cause}; --subject-column names another key", where)
