"""Multi-Score (Han, Beck and Cohn, 2021): quality and diversity of a set, in one number."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from g2t_fairseq.core.errors import InputError


def best_matching(
    weights: np.ndarray, maximize: bool = True
) -> tuple[float, list[tuple[int, int]]]:
    """The mean weight of the best matching of rows with columns, and its pairs."""
    rows, columns = linear_sum_assignment(weights, maximize=maximize)
    pairs = list(zip(rows.tolist(), columns.tolist(), strict=True))
    return float(weights[rows, columns].mean()), pairs


def multi_score(
    outputs: Sequence[str], references: Sequence[str], metric: Callable[[str, str], float]
) -> float:
    """One graph's Multi-Score under `metric(output, reference)`, where higher is better."""
    if isinstance(outputs, str) or isinstance(references, str) or not (outputs and references):
        raise InputError("Multi-Score needs a list of outputs and a list of references")
    weights = [[metric(output, reference) for reference in references] for output in outputs]
    return best_matching(np.array(weights, dtype=float))[0]
