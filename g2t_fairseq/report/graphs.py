"""The body of the report: each graph with its texts, their findings and their scores."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.faithfulness.verdict import UNREAD, Verdict, explain
from g2t_fairseq.metrics.multi_score import best_matching
from g2t_fairseq.metrics.protocols import Protocol
from g2t_fairseq.metrics.statistics import pairwise_bleus
from g2t_fairseq.report.faults import Verdicts
from g2t_fairseq.testsets.text_sets import AlignedTexts

Card = dict[str, Any]


def graph_cards(
    texts: AlignedTexts, graphs: Sequence[Graph], verdicts: Verdicts, protocol: Protocol
) -> list[Card]:
    """The page's data about each graph."""
    cards: list[Card] = []
    for index, graph in enumerate(graphs):
        cards.append(
            {
                "id": texts.ids[index] or str(index + 1),
                "category": texts.categories[index],
                "facts": graph.facts,
                "written": [" ".join(triple) for triple in texts.triples[index]],  # for the search
                "references": texts.references[index][: protocol.references],
                "sets": [],
            }
        )
    for sets, checked in zip(texts.systems.values(), verdicts, strict=True):
        groups = (
            [*outputs, *card["references"]] for outputs, card in zip(sets, cards, strict=True)
        )
        rows = zip(cards, sets, checked, pairwise_bleus(groups, protocol), strict=True)
        for card, outputs, of_graph, bleu in rows:
            card["sets"].append(_set(outputs, of_graph, bleu[: len(outputs), len(outputs) :]))
    return cards


def _set(outputs: list[str], verdicts: Sequence[Verdict], bleu: np.ndarray) -> list[dict[str, Any]]:
    """One system's texts for one graph. `bleu` has each against each reference."""
    texts: list[dict[str, Any]] = [
        {"text": text, "findings": [found | {"note": explain(found)} for found in verdict.findings]}
        for text, verdict in zip(outputs, verdicts, strict=True)
    ]
    for text, verdict in zip(texts, verdicts, strict=True):
        if verdict == UNREAD:
            text["unread"] = True
    for output, reference in best_matching(bleu)[1] if bleu.size else ():
        texts[output] |= {"match": reference, "bleu": round(bleu[output, reference], 1)}
    return texts


def add_coherence(cards: list[Card], texts: AlignedTexts) -> list[tuple[float | None, int]]:
    """Give each text of several sentences its entity grid, and return each system's summary."""
    from g2t_fairseq.coherence import descriptions  # needs the optional parser

    summaries = []
    for number, outputs in enumerate(texts.systems.values()):
        sets = descriptions.assess_sets(outputs, texts.triples)
        for card, assessed in zip(cards, sets, strict=True):
            for text, (found, view) in zip(card["sets"][number], assessed, strict=True):
                if found.score is not None:
                    text["coherence"] = found.shuffles_beaten
                    text |= {"grid": list(view.grid.items()), "sentences": view.sentences}
        summaries.append(descriptions.summary(sets))
    return summaries
