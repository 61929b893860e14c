from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from g2t_fairseq.decoding.choice import choose, reference_sets


def pool(seed, candidates):
    random = np.random.default_rng(seed)
    scores = random.uniform(0, 100, (candidates, 7))
    return scores, reference_sets(7, random)[:12], random.choice([0.0, 0.0, 10.0], candidates)


def value(members, scores, draws, costs):
    matrices = [scores[np.ix_(members, draw)] for draw in draws]
    weights = [each[linear_sum_assignment(each, maximize=True)].sum() for each in matrices]
    return np.mean(weights) - costs[list(members)].sum()


@pytest.mark.parametrize("count", [1, 2, 3, 5])
@pytest.mark.parametrize("seed", range(5))
def test_small_pools_equal_brute_force(seed, count):
    problem = pool(seed, 7)
    best = max(value(members, *problem) for members in combinations(range(7), count))
    assert value(choose(*problem, count), *problem) == pytest.approx(best)


@pytest.mark.parametrize("seed", range(5))
def test_no_swap_improves_the_choice_from_a_large_pool(seed):
    problem = pool(seed, 14)
    chosen = choose(*problem, 3)
    assert len(set(chosen)) == 3
    swaps = [
        [*kept, new] for kept in combinations(chosen, 2) for new in range(14) if new not in kept
    ]
    assert max(value(each, *problem) for each in swaps) == pytest.approx(value(chosen, *problem))
    merit = (problem[0].mean(1) - problem[2])[chosen]
    assert merit.tolist() == sorted(merit, reverse=True)
