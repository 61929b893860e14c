"""Confidence intervals and paired significance tests, by the bootstrap."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

RESAMPLES = 1000
# From sums of statistics, (..., columns), to each metric's values, (...,).
Scorer = Callable[[np.ndarray], Mapping[str, np.ndarray]]


@dataclass
class Estimate:
    """A score with its 95% interval, and the two-sided `p` of its difference from a baseline."""

    value: float
    low: float
    high: float
    p: float | None


@dataclass
class Resampled:
    """One system's score under one metric: on the whole test set, and on each resample of it."""

    value: float
    samples: np.ndarray

    def p_against(self, other: "Resampled") -> float:
        """The two-sided p-value of the difference from a score on the same resamples."""
        difference = self.value - other.value
        # Centred on zero, the resampled differences show what equal systems would give.
        noise = self.samples - other.samples - difference
        return (1 + int((np.abs(noise) >= abs(difference)).sum())) / (1 + len(noise))

    def estimate(self, baseline: "Resampled | None" = None) -> Estimate:
        """The score with its percentile interval, tested against `baseline` if one is given."""
        low, high = np.percentile(self.samples, [2.5, 97.5]).tolist()
        return Estimate(self.value, low, high, self.p_against(baseline) if baseline else None)


def resample(
    systems: Sequence[np.ndarray], scorer: Scorer, resamples: int = RESAMPLES
) -> list[dict[str, Resampled]]:
    """Score every system on the same seeded resamples of the test items.

    A system is an array of (items, columns): statistics that add up over the items.
    """
    items = len(systems[0])
    random = np.random.default_rng(0)
    totals = [np.empty((resamples, rows.shape[1])) for rows in systems]
    for turn in range(resamples):
        weights = np.bincount(random.integers(items, size=items), minlength=items).astype(float)
        for total, rows in zip(totals, systems, strict=True):
            total[turn] = weights @ rows
    found = []
    for total, rows in zip(totals, systems, strict=True):
        whole, samples = scorer(rows.sum(0)), scorer(total)
        found.append({name: Resampled(float(whole[name]), samples[name]) for name in whole})
    return found


def estimates(
    systems: Sequence[np.ndarray], scorer: Scorer, resamples: int = RESAMPLES
) -> list[dict[str, Estimate]]:
    """Each system's scores with their intervals, tested against the first system."""
    found = resample(systems, scorer, resamples)
    return [
        {name: score.estimate(found[0][name] if index else None) for name, score in scores.items()}
        for index, scores in enumerate(found)
    ]
