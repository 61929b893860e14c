"""Accuracy on ranked pairs, with intervals and paired tests by document."""

import re
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from itertools import product
from typing import Any

import numpy as np

from g2t_fairseq.coherence.grid import GridSettings
from g2t_fairseq.coherence.rankings import Ranking
from g2t_fairseq.coherence.sentences import Sentence
from g2t_fairseq.coherence.training import TIE, Trainer, differences
from g2t_fairseq.metrics.bootstrap import estimates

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
# How the corpora's own document names begin.
_IDS = {"earthquakes": r"apwsE\d", "accidents": r"ntsb\d", "duc2003": r"D3\d{4}\.M\.100\."}


@dataclass
class Row:
    """One model's accuracy on ranked pairs."""

    model: str
    accuracy: float  # per cent of the pairs; a tie counts as wrong
    low: float  # of the 95% interval
    high: float
    p: float | None  # two-sided, against the first row
    published: float | None = None


def accuracies(test: Sequence[Ranking], scorers: dict[str, Scorer]) -> list[Row]:
    """Each scorer's accuracy, tested against the first.

    A document's pairs stand or fall together, so whole documents are resampled."""
    numbers: dict[str, int] = {}
    groups = np.array([numbers.setdefault(r.group, len(numbers)) for r in test for _ in r.worse])
    pairs = np.bincount(groups)
    counts = [
        np.column_stack([np.bincount(groups, differences(test, scorer)[:, 0] > TIE), pairs])
        for scorer in scorers.values()
    ]
    found = estimates(counts, lambda sums: {"right": 100 * sums[..., 0] / sums[..., 1]}, RESAMPLES)
    return [Row(name, *astuple(row["right"])) for name, row in zip(scorers, found, strict=True)]


def published_figures(test: Sequence[Ranking]) -> Sequence[float | None]:
    """The published accuracies, if all the test records' ids are those of a published corpus."""
    for corpus, ids in _IDS.items():
        if all(re.match(ids, ranking.id or "") for ranking in test):
            return PUBLISHED[corpus]
    return ()


def _starts_with_headline(text: list[Sentence]) -> bool:
    """A wire story's headline is the sentence that opens with its news cycle's code."""
    return bool(text) and text[0].text[:3] in ("BC-", "BC ", "AM-", "PM-")


def table(
    train: Sequence[Ranking], test: Sequence[Ranking], published: Sequence[float | None]
) -> list[Row]:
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
    for row, figure in zip(rows, published, strict=False):
        row.published = figure
    return rows


def without_headlines(rankings: Sequence[Ranking]) -> list[Ranking]:
    """The same rankings less their wire headlines, which give the true order away."""
    cut = [
        r.without_first_sentence() if r.is_ordering and _starts_with_headline(r.better) else r
        for r in rankings
    ]
    return [ranking for ranking in cut if ranking.worse]
