"""The penalties that a user asks for, on top of the model family's."""

from collections.abc import Sequence

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.models.texts import Penalty


def incoherence(graph: Graph, texts: Sequence[str], weight: float) -> list[float]:
    """Each text pays that share of the weight in which its own shuffles beat it."""
    if not weight:
        return [0.0] * len(texts)
    from g2t_fairseq.coherence.descriptions import assess_sets  # needs the optional parser

    shares = (found.shuffles_beaten for found, _ in assess_sets([texts], [graph.facts])[0])
    return [0.0 if share is None else weight * (1 - share / 100) for share in shares]


def requested_penalty(settings: Settings) -> Penalty:
    """The same, for `select`."""
    return lambda graphs, sets: [
        incoherence(graph, [text.text for text in texts], settings.coherence_weight)
        for graph, texts in zip(graphs, sets, strict=True)
    ]
