"""The penalties that a user asks for, which `select` gets on top of the model family's."""

from collections.abc import Sequence

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.models.protocol import Penalty, Sets


def requested_penalties(settings: Settings) -> list[Penalty]:
    """With a coherence weight, a text pays that share of it in which its own shuffles beat it."""

    def incoherent(graphs: Sequence[Graph], sets: Sets) -> list[list[float]]:
        from g2t_fairseq.coherence.descriptions import assess_sets  # needs the optional parser

        written = [[text.text for text in texts] for texts in sets]
        shares = [
            [100 if found.shuffles_beaten is None else found.shuffles_beaten for found, _ in texts]
            for texts in assess_sets(written, [graph.facts for graph in graphs])
        ]
        return [[settings.coherence_weight * (1 - share / 100) for share in row] for row in shares]

    return [incoherent] if settings.coherence_weight else []
