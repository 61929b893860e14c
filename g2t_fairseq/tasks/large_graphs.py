"""Describing in pieces a graph that is larger than any that its model can write about at once."""

from collections.abc import Callable, Sequence
from itertools import islice
from statistics import fmean

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.decoding.joining import join_pieces
from g2t_fairseq.models.protocol import Model
from g2t_fairseq.models.texts import Sets, Text


def pieces_of(graph: Graph, models: Sequence[Model]) -> list[Graph]:
    """Unlike `Describer`, this leaves whole any graph that fits, as a benchmark expects."""
    largest = min(model.codec.largest_graph for model in models)
    if len(graph.facts) <= largest:
        return [graph]
    return [piece for paragraph in models[0].codec.split(graph, largest) for piece in paragraph]


def in_pieces(
    graphs: Sequence[Graph], models: Sequence[Model], search: Callable[[list[Graph]], Sets]
) -> Sets:
    """Each graph's texts, each on one line, from one search over all the pieces."""
    by_graph = [pieces_of(graph, models) for graph in graphs]
    found = iter(search([piece for pieces in by_graph for piece in pieces]))
    return [_joined(list(islice(found, len(pieces)))) for pieces in by_graph]


def _joined(sets: Sets) -> list[Text]:
    """A whole text has its pieces' steps, and the mean of their scores."""
    if len(sets) == 1:
        return sets[0]
    count = min(map(len, sets))
    joined = []
    for whole, (used,) in join_pieces([[texts[:count] for texts in sets]]):
        steps = [step for text in used for step in text.log_probs]
        joined.append(Text(whole, fmean(text.score for text in used), steps))
    return joined
