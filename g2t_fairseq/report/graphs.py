"""The body of the report: each graph with its texts, their findings and their scores."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.faithfulness.verdict import KINDS, Verdict, explain
from g2t_fairseq.metrics.multi_score import best_matching
from g2t_fairseq.metrics.protocols import Protocol
from g2t_fairseq.metrics.statistics import pairwise_bleus
from g2t_fairseq.testsets.text_sets import AlignedTexts

Card = dict[str, Any]
Verdicts = Sequence[Sequence[Sequence[Verdict]]]  # by system, graph and text


def graph_cards(
    texts: AlignedTexts, graphs: Sequence[Graph], verdicts: Verdicts, protocol: Protocol
) -> list[Card]:
    """The page's data about each graph."""
    cards: list[Card] = []
    for index, graph in enumerate(graphs):
        terms = dict.fromkeys(term for triple in texts.triples[index] for term in triple)
        cards.append(
            {
                "id": texts.ids[index] or str(index + 1),
                "category": texts.categories[index],
                "facts": graph.facts,
                "terms": " ".join(terms),  # as they were written, for the search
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


def _set(outputs: list[str], verdicts: Sequence[Verdict], bleu: np.ndarray) -> dict[str, Any]:
    """One system's texts for one graph. `bleu` has each against each reference."""
    texts: list[dict[str, Any]] = [
        {"text": text, "findings": [found | {"note": explain(found)} for found in verdict.findings]}
        for text, verdict in zip(outputs, verdicts, strict=True)
    ]
    if not bleu.size:
        return {"texts": texts, "multi": None}
    multi, pairs = best_matching(bleu)
    for output, reference in pairs:
        texts[output] |= {"match": reference, "bleu": round(bleu[output, reference], 1)}
    return {"texts": texts, "multi": round(multi, 2)}


def fault_rates(graphs: Sequence[Graph], verdicts: Verdicts) -> list[dict[str, float]]:
    """For each system, the percentage of its checked texts with any finding and with each kind."""
    rates = []
    for system in verdicts:
        checked = (texts for graph, texts in zip(graphs, system, strict=True) if graph.facts)
        kinds = [{found["kind"] for found in text.findings} for texts in checked for text in texts]
        if kinds:
            by_kind = {kind: 100 * fmean(kind in found for found in kinds) for kind in KINDS}
            rates.append({"any": 100 * fmean(map(bool, kinds)), **by_kind})
    return rates


def add_coherence(cards: list[Card], texts: AlignedTexts) -> list[tuple[float | None, int]]:
    """Give each text of several sentences its entity grid, and return each system's summary."""
    from g2t_fairseq.coherence import descriptions  # needs the optional parser

    summaries = []
    for number, outputs in enumerate(texts.systems.values()):
        sets = descriptions.assess_sets(outputs, texts.triples)
        for card, assessed in zip(cards, sets, strict=True):
            for text, (found, view) in zip(card["sets"][number]["texts"], assessed, strict=True):
                if found.score is not None:
                    text["coherence"] = found.shuffles_beaten
                    text |= {"grid": list(view.grid.items()), "sentences": view.sentences}
        summaries.append(descriptions.summary(sets))
    return summaries
