"""A discrete latent: a few codes, among which a graph's references are shared out.

Each reference trains the code that the best matching gives it, just as Multi-Score matches outputs
with references. So the codes learn how people's texts differ (Shen et al., 2019).
"""

from functools import cache
from itertools import permutations

import torch
from torch import Tensor

MOST_CODES = 6  # every matching is tried, and there are 720 of these
UNCODED = 0.15  # of the texts train z = 0, which the strategies that draw no z use


def code_points(count: int, dim: int, device: torch.device) -> Tensor:
    """(count, dim) values of z: equally far from each other, and as long as a Gaussian draw."""
    points = torch.eye(count, dim, device=device)
    points = points - points.mean(0)
    return points * (dim * count / (count - 1)) ** 0.5


def matched_codes(log_likelihoods: Tensor, text_graphs: Tensor) -> Tensor:
    """(texts, codes) to each text's code, such that the sum of their log-likelihoods is highest.

    `text_graphs` is sorted. A graph's texts are taken as many at a time as there are codes, and
    those get different ones.
    """
    texts, count = log_likelihoods.shape
    places = torch.arange(texts, device=text_graphs.device)
    ranks = (places - torch.searchsorted(text_graphs, text_graphs)) % count
    groups = places - ranks  # named by their first texts
    offers = _matchings(count, text_graphs.device)[ranks]  # (texts, matchings)
    gains = log_likelihoods.gather(1, offers)
    best = torch.zeros_like(gains).index_add_(0, groups, gains).argmax(1)
    return offers.gather(1, best[groups, None])[:, 0]


@cache
def _matchings(count: int, device: torch.device) -> Tensor:
    with torch.inference_mode(False):
        return torch.tensor(list(permutations(range(count))), device=device).T
