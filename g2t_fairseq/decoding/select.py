"""The `select` strategy: the best set out of a pool of candidates. It never sees a reference."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.decoding.choice import choose, reference_sets
from g2t_fairseq.metrics.protocols import PAPER
from g2t_fairseq.metrics.statistics import pairwise_bleu
from g2t_fairseq.models.protocol import Pool
from g2t_fairseq.models.texts import Penalty, Sets, Text

# Multi-Score alone would buy variety with quality, so each member's expected BLEU counts too.
# benchmarks/quality/select_weight.py sets this on dev.
MEMBER_BLEU_WEIGHT = 0.4


class _Scored(NamedTuple):
    candidates: list[Text]  # distinct
    bleu: np.ndarray  # (candidates, samples)


def select(
    graphs: Sequence[Graph], pools: Sequence[Pool], penalties: Sequence[Penalty], count: int
) -> Sets:
    """For each graph, the `count` candidates with the highest expected Multi-Score against the
    pool's samples, less their penalties. They repeat if the pool has too few."""
    scored = [_against_samples(pool) for pool in pools]
    charges = [penalty(graphs, [pool.candidates for pool in scored]) for penalty in penalties]
    sets = []
    for index, (pool, (candidates, bleu)) in enumerate(zip(pools, scored, strict=True)):
        costs = sum((np.array(charge[index]) for charge in charges), np.zeros(len(candidates)))
        expected = bleu.mean(1)
        draws = reference_sets(len(pool.samples), pool.random)
        chosen = choose(bleu, draws, costs - MEMBER_BLEU_WEIGHT * expected, count)
        best = [candidates[at]._replace(score=float(expected[at])) for at in chosen]
        sets.append([best[at % len(best)] for at in range(count)])
    return sets


def _against_samples(pool: Pool) -> _Scored:
    """Texts that differ only in case or spacing count as one."""
    place: dict[str, int] = {}
    distinct: list[str] = []  # normalised, the candidates first
    candidates, places = [], []
    for number, text in enumerate(pool.candidates + pool.samples):
        normalised = PAPER.normalise(text.text)
        key = normalised.replace(" ", "")
        if key not in place:
            place[key] = len(distinct)
            distinct.append(normalised)
            if number < len(pool.candidates):
                candidates.append(text)
        places.append(place[key])
    samples = places[len(pool.candidates) :]
    return _Scored(candidates, pairwise_bleu(distinct, PAPER)[: len(candidates), samples])
