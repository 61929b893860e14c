"""Property graphs as Neo4j's APOC library exports them, in CSV or in JSON Lines."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record
from g2t_fairseq.core.values.columns import MISSING
from g2t_fairseq.graphs.entities.property_graph import PropertyGraph
from g2t_fairseq.graphs.formats.tables import loose_cells, read_rows, under_header
from g2t_fairseq.graphs.reading import Reading

_OWN_COLUMNS = ("_id", "_labels", "_start", "_end", "_type")


def _is_header(cells: list[str]) -> bool:
    return {"_id", "_labels"} <= {cell.lower() for cell in cells}


def is_neo4j(head: Sequence[str]) -> bool:
    """Whether one of these first lines is the header of an export."""
    return any(_is_header(cells) for line in head for cells in loose_cells(line))


def is_neo4j_item(item: dict[str, Any]) -> bool:
    """Whether a JSON object is an exported node or relationship."""
    if item.get("type") == "relationship":
        return all(isinstance(item.get(end), dict) for end in ("start", "end"))
    return (
        item.get("type") == "node" and "id" in item and ("labels" in item or "properties" in item)
    )


def _value(cell: str) -> object:
    """The export writes a list as JSON."""
    if cell.startswith("[") and cell.count("[") == 1:
        with suppress(ValueError):
            return json.loads(cell, parse_float=str)
    return cell


def _add_node(graph: PropertyGraph, key: object, kinds: list[str], properties: Any) -> None:
    graph.add_node(key, properties, f"{''.join(kinds[:1]) or 'Node'} {key}", kinds)


def read_neo4j(lines: Iterable[str], reading: Reading) -> Iterator[Record]:
    """The one file of `apoc.export.csv.all`, with both nodes and relationships."""
    first, rest = read_rows(lines, reading)
    index = next((n for n, (_, cells) in enumerate(first) if _is_header(cells)), None)
    if index is None:
        raise InputError("no header with the columns _id and _labels", reading.at(1))
    header = [name.lower() if name.lower() in _OWN_COLUMNS else name for name in first[index][1]]
    graph, edges = PropertyGraph(reading), []
    for where, cells in under_header(header, chain(first[index + 1 :], rest)):
        row = {name: cell for name, cell in zip(header, cells, strict=False) if cell not in MISSING}
        key, kinds, start, end, kind = (row.pop(name, "") for name in _OWN_COLUMNS)
        properties = {name: _value(cell) for name, cell in row.items()}
        if start and end and kind:
            edges.append((start, kind, end, where, properties))
        elif key:
            _add_node(graph, key, [kind for kind in kinds.split(":") if kind], properties)
        else:
            raise InputError("a row needs either _id, or _start, _end and _type", where)
    for edge in edges:
        graph.add_edge(*edge)
    return graph.records()


def neo4j_json_records(
    items: Iterable[tuple[str, dict[str, Any]]], reading: Reading
) -> Iterator[Record]:
    """The lines of `apoc.export.json.all`."""
    graph, edges = PropertyGraph(reading), []
    for where, item in items:
        kinds, properties = item.get("labels") or [], item.get("properties") or {}
        if "start" in item and isinstance(properties, dict):
            start, end = item["start"].get("id"), item["end"].get("id")
            edges.append((start, str(item.get("label") or "linked to"), end, where, properties))
        elif isinstance(kinds, list) and isinstance(properties, dict):
            _add_node(graph, item["id"], list(map(str, kinds)), properties)
        else:
            raise InputError('a node has a list of "labels" and an object of "properties"', where)
    for edge in edges:
        graph.add_edge(*edge)
    return graph.records()
