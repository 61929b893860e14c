"""How varied a system's outputs are. These metrics need no references."""

from collections import Counter

import numpy as np

from g2t_fairseq.metrics.setting import Setting, Statistics, ratios
from g2t_fairseq.metrics.statistics import Sets, pairwise_bleus

DISTINCT_ORDERS = (1, 2, 3, 4)


def ngram_counts(words: list[str], order: int) -> Counter[tuple[str, ...]]:
    """How often each run of `order` words occurs."""
    return Counter(zip(*(words[start:] for start in range(order)), strict=False))


def self_bleu(outputs: Sets, setting: Setting) -> Statistics:
    """The mean BLEU between a graph's outputs, with and without each text against itself."""
    pairs = np.array(list(pairwise_bleus(outputs, setting.protocol)))
    total, count = pairs.sum((1, 2)), len(outputs[0])
    others = total - pairs.trace(axis1=1, axis2=2)
    return ratios({"self_bleu": (total, count**2), "self_bleu_others": (others, count**2 - count)})


def distinct(outputs: Sets, setting: Setting) -> Statistics:
    """Distinct-n (Li et al., 2016): different n-grams per hundred, over all outputs together.

    As in GEM-metrics, letter case is ignored.

    The number of different n-grams is not a sum over graphs, and a resample that repeats graphs
    would have too few. So a graph's row holds the n-grams that would be lost without it, plus an
    even share of the rest. The rows then add up to the true number, and resampling them gives the
    jackknife's variance. They are valid only for this whole set of graphs.
    """
    words = [[setting.protocol.words(text.lower()) for text in texts] for texts in outputs]
    parts = {}
    for order in DISTINCT_ORDERS:
        counts = [[ngram_counts(text, order) for text in texts] for texts in words]
        kinds = [set().union(*of_graph) for of_graph in counts]
        graphs_with = Counter(ngram for of_graph in kinds for ngram in of_graph)
        lost = np.array([sum(graphs_with[ngram] == 1 for ngram in found) for found in kinds])
        share = (len(graphs_with) - lost.sum()) / len(outputs)
        totals = [sum(text.total() for text in of_graph) for of_graph in counts]
        parts[f"distinct_{order}"] = (100 * (lost + share), totals)
    return ratios(parts)
