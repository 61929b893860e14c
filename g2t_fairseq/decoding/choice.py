"""Choosing the set of candidates with the highest expected Multi-Score."""

from itertools import combinations
from math import comb

import numpy as np

REFERENCES = 3  # in an imagined set of references, as most of WebNLG's graphs have
_DRAWS = 256
_EXHAUSTIVE = 60  # with no more possible sets than this, all are tried
_ALL = (1 << REFERENCES) - 1


def reference_sets(samples: int, random: np.random.Generator) -> np.ndarray:
    """(draws, REFERENCES) indexes of samples, each of which is used about equally often."""
    column = np.arange(_DRAWS) % samples
    return np.stack([random.permutation(column) for _ in range(REFERENCES)], 1)


def _matchings(weights: np.ndarray) -> np.ndarray:
    """weights (members, draws, REFERENCES) to (subsets of the references as bits, draws): the
    weight of the best matching that uses no reference outside the subset."""
    best = np.zeros((_ALL + 1, weights.shape[1]))
    for member in weights:
        before = best.copy()
        for reference in range(REFERENCES):
            having = np.flatnonzero(np.arange(_ALL + 1) >> reference & 1)
            taken = before[having ^ 1 << reference] + member[:, reference]
            best[having] = np.maximum(best[having], taken)
    return best


def _values_with_each(weights: np.ndarray, members: list[int]) -> np.ndarray:
    """The mean matching weight of `members` together with each candidate in turn."""
    best = _matchings(weights[members])
    without = best[[_ALL ^ 1 << reference for reference in range(REFERENCES)]].T
    return np.maximum((weights + without).max(2), best[_ALL]).mean(1)


def choose(scores: np.ndarray, draws: np.ndarray, costs: np.ndarray, count: int) -> list[int]:
    """`count` distinct candidates, the best first, or all if there are no more.

    scores (candidates, samples) are not negative; draws are `reference_sets`. The set maximises
    the mean weight of its best matching with a drawn set, less its members' `costs`. Larger pools
    get a greedy start, and then one member is swapped at a time while that helps.
    """
    weights = scores[:, draws]
    count = min(count, len(scores))
    if comb(len(scores), count) <= _EXHAUSTIVE:
        members = max(
            map(list, combinations(range(len(scores)), count)),
            key=lambda group: _matchings(weights[group])[_ALL].mean() - costs[group].sum(),
        )
    else:
        members, settled = [], 0
        while settled < count:
            leaving = members.pop(0) if len(members) == count else None
            values = _values_with_each(weights, members) - costs
            values[members] = -np.inf
            joining = int(values.argmax())
            if leaving is not None and values[joining] <= values[leaving] + 1e-9:
                joining = leaving
            settled = settled + 1 if joining == leaving else 0
            members.append(joining)
    return sorted(members, key=lambda member: costs[member] - scores[member].mean())
