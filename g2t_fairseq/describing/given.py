"""The graphs in what a Python program passes to a `Describer`."""

import math
from collections.abc import Iterator
from typing import Any

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Record
from g2t_fairseq.graphs.entities.selection import Selection
from g2t_fairseq.graphs.formats.objects import is_library_graph, object_records
from g2t_fairseq.graphs.readers import opened_input
from g2t_fairseq.graphs.reading import Reading


def graphs_in(
    given: Any, done: int, slots: frozenset[str], subject_column: str | None = None, **choice: Any
) -> Iterator[Graph]:
    """All that is wanted of each Python object, as one graph."""
    selection = Selection(**choice)
    if is_library_graph(given):
        whole, records = opened_input(given, subject_column=subject_column, **choice)
        whole.slots = slots
        return map(Graph.of_record, records)

    def graph_of(graph: object, where: str) -> Graph:
        if isinstance(graph, Record):
            graph = graph.triples
        reading = Reading(where, subject_column=subject_column, selection=selection, slots=slots)
        records = reading.complete(object_records(graph, reading, one_graph=math.inf))
        triples = [triple for record in records for triple in record.triples]
        reading.require_room(len(triples), where)
        return Graph.of(triples)

    return selection.vetted(graph_of(g, f"graph {n}") for n, g in enumerate(given, done + 1))
