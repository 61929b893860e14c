"""PARENT (Dhingra et al., 2019): n-gram precision and recall that also trust the graph.

This is the paper's word-overlap variant, with the constants of its authors' scorer.
"""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, geometric_mean

import numpy as np

from g2t_fairseq.metrics.diversity import ngram_counts

Words = list[str]
GRAPH_WEIGHT = 0.5  # the paper's λ: the share of recall that is measured against the graph
_ORDERS = (1, 2, 3, 4)
_FLOOR = 1e-5  # stands for a zero in a geometric mean


def parent(
    output: Words,
    references: Sequence[Words],
    facts: Sequence[Words],
    graph_weight: float = GRAPH_WEIGHT,
) -> list[float]:
    """The F-score, from 0 to 1, for each reference. A fact is its two entities' words."""
    known = {word for fact in facts for word in fact}
    covered = fmean(_common_subsequence(fact, output) / max(len(fact), 1) for fact in facts)
    produced = [ngram_counts(output, order) for order in _ORDERS]
    scores = []
    for reference in references:
        by_order = [
            _precision_and_recall(counts, ngram_counts(reference, order), known)
            for order, counts in zip(_ORDERS, produced, strict=True)
        ]
        precision, recall = (
            geometric_mean(v or _FLOOR for v in side) for side in zip(*by_order, strict=True)
        )
        unigram_precision, unigram_recall = by_order[0]
        recall = recall if unigram_recall else _FLOOR
        recall = recall ** (1 - graph_weight) * (covered or _FLOOR) ** graph_weight
        scores.append(2 * precision * recall / (precision + recall) if unigram_precision else 0.0)
    return scores


def _precision_and_recall(
    output: Counter[tuple[str, ...]], reference: Counter[tuple[str, ...]], known: set[str]
) -> tuple[float, float]:
    """An n-gram that only the output has is right as far as the graph has its words, and one of
    the reference is wanted only that far."""

    def supported(ngrams: Counter[tuple[str, ...]]) -> float:
        return sum(n * sum(w in known for w in ngram) / len(ngram) for ngram, n in ngrams.items())

    shared, wanted = output & reference, supported(reference)
    precision = (shared.total() + supported(output - reference)) / max(output.total(), 1)
    return precision, supported(shared) / wanted if wanted else 1.0


def _common_subsequence(fact: Words, text: Words) -> int:
    """The length of the longest common subsequence, a row of the usual table at a time."""
    words, row = np.array(text, dtype=object), np.zeros(len(text) + 1, dtype=int)
    for word in fact:
        row[1:] = np.maximum.accumulate(np.maximum(row[1:], row[:-1] + (words == word)))
    return int(row[-1])
