"""Accuracy on ranked pairs, with intervals and paired tests by document."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from g2t_fairseq.coherence.grid import GridSettings
from g2t_fairseq.coherence.rankings import Ranking
from g2t_fairseq.coherence.sentences import Sentence
from g2t_fairseq.coherence.training import TIE, Trainer, differences

Scorer = Callable[[list[Sentence]], Any]
RESAMPLES = 2000
CONTENT, LSA, COMBINED = "HMM content model", "LSA", "Grid, LSA and content model"
SWITCHES = [GridSettings(*switches) for switches in product((True, False), repeat=3)]
# Barzilay and Lapata (2008), in the order of SWITCHES and then for CONTENT and LSA.
PUBLISHED = {
    "earthquakes": (87.2, 88.3, 86.6, 86.1, 83.0, 82.3, 83.0, 81.4, 88.0, 81.0),
    "accidents": (90.4, 90.1, 88.4, 89.2, 89.9, 88.6, 86.5, 86.0, 75.8, 87.3),
    "duc2003": (80.0, 75.0, 78.8, 71.3, 83.8, 78.8, 77.5, 73.8, None, 52.5),
}


@dataclass
class Row:
    model: str
    accuracy: float  # per cent of the pairs; a tie counts as wrong
    low: float  # of the 95% interval
    high: float
    p: float | None  # two-sided, against the first row
    published: float | None = None


def accuracies(test: Sequence[Ranking], scorers: dict[str, Scorer]) -> list[Row]:
    """A document's pairs stand or fall together, so whole documents are resampled."""
    numbers: dict[str, int] = {}
    groups = np.array([numbers.setdefault(r.group, len(numbers)) for r in test for _ in r.worse])
    right = np.array(
        [np.bincount(groups, differences(test, each)[:, 0] > TIE) for each in scorers.values()]
    )
    sizes, random = np.bincount(groups), np.random.default_rng(0)
    draws = (random.integers(len(sizes), size=len(sizes)) for _ in range(RESAMPLES))
    resampled = np.array([100 * right[:, draw].sum(1) / sizes[draw].sum() for draw in draws]).T
    whole = 100 * right.sum(1) / sizes.sum()
    rows = []
    for index, name in enumerate(scorers):
        difference = whole[index] - whole[0]
        chance = resampled[index] - resampled[0] - difference
        p = (1 + int((np.abs(chance) >= abs(difference)).sum())) / (1 + RESAMPLES)
        low, high = np.percentile(resampled[index], [2.5, 97.5]).tolist()
        rows.append(Row(name, float(whole[index]), low, high, p if index else None))
    return rows


def _starts_with_headline(text: list[Sentence]) -> bool:
    """A wire story's headline is the sentence that opens with its news cycle's code."""
    return bool(text) and text[0].text[:3] in ("BC-", "BC ", "AM-", "PM-")


def table(train: Sequence[Ranking], test: Sequence[Ranking], corpus: str | None) -> list[Row]:
    """The eight grid models, both baselines, the combined ranker, and two shortcuts."""
    trainer = Trainer(train)
    grids = [trainer.grid(switches) for switches in SWITCHES]
    scorers: dict[str, Scorer] = {model.settings.name: model.score for model in grids}
    scorers |= {
        CONTENT: trainer.content.features,
        LSA: trainer.lsa.features,
        COMBINED: trainer.combined(grids[0].settings).score,
        "Shortcut: the headline comes first": _starts_with_headline,
        "Shortcut: more sentences wins": len,
    }
    rows = accuracies(test, scorers)
    for row, figure in zip(rows, PUBLISHED.get(corpus or "", ()), strict=False):
        row.published = figure
    return rows


def without_headlines(rankings: Sequence[Ranking]) -> list[Ranking]:
    cut = [
        r.without_first_sentence() if r.is_ordering and _starts_with_headline(r.better) else r
        for r in rankings
    ]
    return [ranking for ranking in cut if ranking.worse]
