"""Levi graphs as tensors, with their tokens end to end (see `models.packing`)."""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

import numpy as np
import torch
from torch import Tensor

from g2t_fairseq.models.cge.encoding.levi import Levi
from g2t_fairseq.models.packing import Packing, packing_of

# The encoder reads this much of a name, which bounds the edges. A slot copies all of it.
NAME_SUBWORDS = 32


class GraphBatch(TypedDict):
    """Token-level Levi graphs. All entities' subwords come first, then all relations'."""

    tokens: Tensor  # (nodes,)
    positions: Tensor  # (nodes,) within the name
    entity_nodes: int
    rows: Packing  # a row for each graph
    edges: Tensor  # (3, edges) source, target, and role: 0 for a subject link, 1 for an object's
    node_slots: Tensor  # (nodes,) graph * slots + slot
    slot_sizes: Tensor  # (graphs, slots) subwords in each, 0 for padding
    entity_slots: Tensor  # (graphs, slots) true for entities


class GraphArrays(NamedTuple):
    """One graph at token level, ready to be joined with others."""

    tokens: np.ndarray
    positions: np.ndarray
    slots: np.ndarray
    edges: np.ndarray
    entities: int


def graph_arrays(graph: Levi) -> GraphArrays:
    """A node for each subword, with each of a predicate's joined to each of its two ends'."""
    names = [subwords[:NAME_SUBWORDS] for subwords in graph.subwords]
    sizes = [len(name) for name in names]
    starts = np.cumsum([0, *sizes]).tolist()
    links = [
        (a, b, role)
        for subject, relation, obj in graph.triples
        for role, end in enumerate((subject, obj))
        for a in range(starts[end], starts[end + 1])
        for b in range(starts[relation], starts[relation + 1])
    ]
    one_way = np.array(links, dtype=np.int32).T
    return GraphArrays(
        tokens=np.concatenate(names),
        positions=np.arange(starts[-1]) - np.repeat(starts[:-1], sizes),
        slots=np.repeat(graph.node_slots, sizes),
        edges=np.hstack([one_way, one_way[[1, 0, 2]]]),
        entities=graph.entities,
    )


def batch_graphs(graphs: Sequence[GraphArrays]) -> GraphBatch:
    """The graphs as one batch."""
    sizes = np.array([len(graph.tokens) for graph in graphs])
    owner = np.repeat(np.arange(len(graphs)), sizes)
    entities = np.array([graph.entities for graph in graphs])
    slots = np.concatenate([graph.slots for graph in graphs])
    width = int(slots.max()) + 1
    is_relation = slots >= entities[owner]
    order = np.argsort(is_relation, kind="stable")

    edges = np.hstack([graph.edges for graph in graphs]).astype(np.int64)
    offsets = np.repeat(np.cumsum(sizes) - sizes, [graph.edges.shape[1] for graph in graphs])
    edges[:2] = np.argsort(order)[edges[:2] + offsets]

    node_slots = owner * width + slots
    slot_sizes = np.bincount(node_slots, minlength=len(graphs) * width).reshape(-1, width)
    rows = packing_of(sizes)
    rows["index"] = rows["index"][torch.from_numpy(order)]
    return {
        "tokens": torch.from_numpy(np.concatenate([graph.tokens for graph in graphs])[order]),
        "positions": torch.from_numpy(np.concatenate([graph.positions for graph in graphs])[order]),
        "entity_nodes": int((~is_relation).sum()),
        "rows": rows,
        "edges": torch.from_numpy(edges),
        "node_slots": torch.from_numpy(node_slots[order]),
        "slot_sizes": torch.from_numpy(slot_sizes),
        "entity_slots": torch.from_numpy(np.arange(width) < entities[:, None]),
    }
