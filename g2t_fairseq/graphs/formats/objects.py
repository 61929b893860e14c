"""Graphs that are Python objects: rdflib and networkx graphs, pandas DataFrames, lists of triples.

None of these libraries is imported here. Whoever has such an object has imported it already.
"""

import sys
from collections.abc import Iterator
from typing import Any

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import PARTS, Record, is_missing, text_of
from g2t_fairseq.graphs.entities.network import BLANK, ONE_GRAPH, Literal, Term
from g2t_fairseq.graphs.entities.property_graph import PropertyGraph, relation_of
from g2t_fairseq.graphs.entities.rdf_network import RdfNetwork
from g2t_fairseq.graphs.entities.table import Cell
from g2t_fairseq.graphs.formats.rows import entity_records
from g2t_fairseq.graphs.formats.tables import triple_columns
from g2t_fairseq.graphs.formats.triples import graphs_of, joined_with_unit
from g2t_fairseq.graphs.reading import Reading

UNDIRECTED = "its edges have no direction"
_ARROW = {"i": "int64", "u": "uint64", "f": "float64", "b": "bool"}  # by NumPy's kinds of types


def _is_a(graph: object, library: str, name: str) -> bool:
    return isinstance(graph, getattr(sys.modules.get(library), name, ()))


def is_library_graph(graph: object) -> bool:
    """Whether this is an rdflib graph, a networkx graph or a DataFrame."""
    kinds = (("rdflib", "Graph"), ("networkx", "Graph"), ("pandas", "DataFrame"))
    return any(_is_a(graph, *kind) for kind in kinds)


def object_records(graph: Any, reading: Reading, one_graph: float = ONE_GRAPH) -> Iterator[Record]:
    """The object's records. A network of more than `one_graph` facts gives one for each subject."""
    if _is_a(graph, "rdflib", "Graph"):
        yield from _of_rdflib(graph, reading).records(one_graph)
    elif _is_a(graph, "networkx", "Graph"):
        yield from network_of(graph, reading).records(one_graph)
    elif _is_a(graph, "pandas", "DataFrame"):
        yield from _of_frame(graph, reading)
    else:
        triples = graph.tolist() if _is_a(graph, "numpy", "ndarray") else graph
        if not isinstance(triples, list | tuple):
            raise InputError(
                '"triples" must be a list of [subject, predicate, object]', reading.name
            )
        if not triples:
            raise InputError("no triples", reading.name)
        yield from reading.selected({"triples": triples}, reading.name)


def _of_rdflib(graph: Any, reading: Reading) -> RdfNetwork:
    def term(node: Any) -> Term:
        if _is_a(node, "rdflib", "Literal"):
            return Literal(str(node), node.language or "", str(node.datatype or ""))
        return BLANK * _is_a(node, "rdflib", "BNode") + str(node)

    network = RdfNetwork(reading)
    for subject, predicate, obj, *_ in graph:  # a Dataset gives quads
        network.add(term(subject), str(predicate), term(obj))
    return network


def network_of(graph: Any, reading: Reading, keyed: bool = True) -> PropertyGraph:
    """A networkx graph. If it is `keyed`, an edge's key may be its predicate."""
    if not graph.is_directed() and any(edge[2] for edge in graph.edges(data=True)):
        reading.warn(f"{reading.name}: {UNDIRECTED}, so any may be said backwards; use a DiGraph")
    network = PropertyGraph(reading)
    # Nodes are told apart by their text, so 1 and "1" need more than that.
    keys = {node: str(node) for node in graph}
    if len(set(keys.values())) < len(keys):
        keys = {node: repr(node) for node in graph}
    network.add_nodes((keys[n], about, text_of(n) or str(n)) for n, about in graph.nodes(data=True))
    edges = graph.edges(data=True, keys=True) if graph.is_multigraph() else graph.edges(data=True)
    for start, end, *key, attributes in edges:
        predicate, rest = relation_of(
            {"key": next(iter(key), None)} | attributes if keyed else attributes
        )
        network.add_edge(keys[start], predicate, keys[end], reading.name, rest)
    return network


def _of_frame(frame: Any, reading: Reading) -> Iterator[Record]:
    """Triples if the columns say so, or are three without names, and else an entity a row."""
    if any(frame.index.names) or frame.index.inferred_type == "string":
        frame = frame.reset_index(allow_duplicates=True)
    header = [str(name) for name in frame.columns]
    columns = []
    for _, column in frame.items():
        # A gap turns a column of whole numbers into floats, so this turns it back.
        values = column.convert_dtypes() if column.hasnans else column
        columns.append([v.tolist() if getattr(v, "ndim", 0) else v for v in values.array])
    rows = [
        (f"{reading.name}, row {n}", row) for n, row in enumerate(zip(*columns, strict=True), 1)
    ]
    parts = triple_columns(PARTS if header == ["0", "1", "2"] else header)
    if not header:
        return iter(())
    if not parts or reading.input_format == "rows":
        if originals := reading.originals:
            originals.is_typed, originals.header_place = True, reading.name
            originals.types = [_ARROW.get(kind.kind, "string") for kind in frame.dtypes]
            for row in [(reading.name, header), *rows]:
                originals.add(*row)
        texts = ((where, [_cell(value, reading, where) for value in row]) for where, row in rows)
        return entity_records(header, texts, reading, reading.name)
    key = next((n for n, name in enumerate(header) if name.lower() == "id"), None)
    triples = (
        (
            where,
            None if key is None else text_of(row[key]) or "",
            joined_with_unit([row[n] for n in parts], header, row),
        )
        for where, row in rows
    )
    return graphs_of(triples, reading)


def _cell(value: object, reading: Reading, where: str) -> Cell:
    if isinstance(value, list | tuple):
        return tuple(str(_cell(item, reading, where)) for item in value)
    if (text := text_of(value)) is None and not is_missing(value):
        reading.leave_out("whose value is no text, number or date", where)
    return (text or "").strip()
