"""Intervals and paired tests, by resampling graphs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from g2t_fairseq.metrics.protocols import Protocol
from g2t_fairseq.metrics.statistics import scores_of

RESAMPLES = 1000


@dataclass
class Estimate:
    value: float
    low: float  # of the 95% interval
    high: float
    p: float | None  # two-sided, against the first system


def estimates(systems: Sequence[np.ndarray], protocol: Protocol) -> list[dict[str, Estimate]]:
    """`systems` holds each one's `statistics` for the same graphs. All get the same resamples."""
    graphs = len(systems[0])
    random = np.random.default_rng(0)
    totals = [np.empty((RESAMPLES, rows.shape[1])) for rows in systems]
    for turn in range(RESAMPLES):
        weights = np.bincount(random.integers(graphs, size=graphs), minlength=graphs).astype(float)
        for total, rows in zip(totals, systems, strict=True):
            total[turn] = weights @ rows
    whole = [scores_of(rows.sum(0), protocol) for rows in systems]
    resampled = [scores_of(total, protocol) for total in totals]

    def estimate(system: int, name: str) -> Estimate:
        difference = whole[system][name] - whole[0][name]
        # Centred, these differences are what chance alone would give.
        chance = resampled[system][name] - resampled[0][name] - difference
        p = (1 + int((np.abs(chance) >= abs(difference)).sum())) / (1 + RESAMPLES)
        low, high = np.percentile(resampled[system][name], [2.5, 97.5]).tolist()
        return Estimate(float(whole[system][name]), low, high, p if system else None)

    return [{name: estimate(system, name) for name in own} for system, own in enumerate(whole)]
