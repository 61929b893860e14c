"""BLEU and chrF++ from n-gram counts, for whole arrays. The last axis is the n-gram's order."""

import numpy as np

BLEU_ORDERS, CHARACTER_ORDERS, WORD_ORDERS = 4, 6, 2
_BETA_SQUARED = 4
_TINY = 1e-16


def bleu(
    matches: np.ndarray, totals: np.ndarray, reference_length: np.ndarray, short: str
) -> np.ndarray:
    """The k-th order without a match counts 1/2^k matches; no unigram match scores 0.

    An order that the text is too `short` for is taken as one n-gram ("one"), is left out
    ("skip", sacreBLEU's sentence score) or makes the score 0 ("zero", its corpus score).
    """
    matches, totals = np.broadcast_arrays(matches, totals)
    missed = matches == 0
    logs = np.log(np.where(missed, 0.5 ** missed.cumsum(-1), matches) / np.maximum(totals, 1))
    counted = totals > 0 if short == "skip" else np.ones_like(missed)
    mean = (logs * counted).sum(-1) / np.maximum(counted.sum(-1), 1)
    brevity = np.minimum(1 - reference_length / np.maximum(totals[..., 0], 1), 0)
    zero = missed[..., 0] | ((totals[..., -1] == 0) & (short == "zero"))
    return np.where(zero, 0.0, 100 * np.exp(brevity + mean))


def chrf(
    matches: np.ndarray, totals: np.ndarray, reference_totals: np.ndarray, strict_orders: bool
) -> np.ndarray:
    """sacreBLEU's chrF; `strict_orders` is its `eps_smoothing`. The tiny values are its own: they
    decide which reference is the best for a text that matches none."""
    nothing = _TINY if strict_orders else 0.0
    precision = np.where(totals > 0, matches / np.maximum(totals, 1), nothing)
    recall = np.where(reference_totals > 0, matches / np.maximum(reference_totals, 1), nothing)
    if not strict_orders:
        orders = np.maximum(((totals > 0) & (reference_totals > 0)).sum(-1, keepdims=True), 1)
        precision, recall = (
            values.sum(-1, keepdims=True) / orders for values in (precision, recall)
        )
    spread = _BETA_SQUARED * precision + recall
    scores = (1 + _BETA_SQUARED) * precision * recall / np.maximum(spread, _TINY)
    return 100 * np.where(spread > 0, scores, nothing).mean(-1)
