"""The pairwise linear SVM. Every setting is chosen by cross-validation on the training texts."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from g2t_fairseq.coherence.content_model import ContentModel
from g2t_fairseq.coherence.grid import Grid, GridSettings
from g2t_fairseq.coherence.lsa import Lsa
from g2t_fairseq.coherence.model import CoherenceModel
from g2t_fairseq.coherence.rankings import Ranking
from g2t_fairseq.coherence.sentences import Sentence
from g2t_fairseq.core.errors import InputError

FOLDS = 5
COSTS = (0.0003, 0.003, 0.03)
LENGTHS = (2, 3)
SALIENT_FROM = (2, 3, 4)
CLUSTERS = (40, 100, 250)
SMOOTHINGS = (0.0001, 0.001, 0.01)
TIE = 1e-9


def differences(
    rankings: Sequence[Ranking], features: Callable[[list[Sentence]], Any]
) -> np.ndarray:
    """For each pair, the better text's features less the worse one's."""
    rows = []
    for ranking in rankings:
        better = np.array(features(ranking.better), dtype=float, ndmin=1)
        rows += [better - features(text) for text in ranking.worse]
    return np.array(rows, dtype=float)


def _svm(pairs: np.ndarray, cost: float) -> np.ndarray:
    """Weights for the features as they are; the SVM sees them scaled."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    scale = np.sqrt((pairs**2).mean(0))
    scale[scale < TIE] = np.inf
    # The problem is symmetric, so flipping every other pair gives it two classes at no cost.
    rows = np.vstack([pairs / scale, np.zeros(pairs.shape[1])])
    signs = np.resize([1, -1], len(rows))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        svm = LinearSVC(C=cost, fit_intercept=False, dual=False).fit(rows * signs[:, None], signs)
    return svm.coef_[0] / scale


class Trainer:
    """Fits models to one training set, and keeps what they have in common."""

    def __init__(self, rankings: Sequence[Ranking]) -> None:
        groups = list(dict.fromkeys(ranking.group for ranking in rankings))
        if len(groups) < 2:
            raise InputError("training needs at least two texts of several sentences")
        # Folds are runs of the file, in which reports of one event tend to stand together.
        count = min(FOLDS, len(groups))
        fold_of = {group: index * count // len(groups) for index, group in enumerate(groups)}
        self.folds = [[r for r in rankings if fold_of[r.group] == fold] for fold in range(count)]
        self.rankings = [ranking for fold in self.folds for ranking in fold]
        self.pair_folds = np.array([fold_of[r.group] for r in self.rankings for _ in r.worse])
        self._grids: dict[tuple[int, bool], Grid] = {}

    def _grid_pairs(self, settings: GridSettings) -> np.ndarray:
        def features(text: list[Sentence]) -> np.ndarray:
            key = id(text), settings.coreference
            if key not in self._grids:
                self._grids[key] = Grid.of(text, settings.coreference)
            return self._grids[key].features(settings)

        return differences(self.rankings, features)

    def _validated(self, pairs: np.ndarray) -> tuple[float, float]:
        """The best cross-validated accuracy, and its cost."""

        def accuracy(cost: float) -> float:
            held = (self.pair_folds == fold for fold in range(len(self.folds)))
            right = sum((pairs[mask] @ _svm(pairs[~mask], cost) > TIE).sum() for mask in held)
            return float(right / len(pairs))

        return max((accuracy(cost), cost) for cost in COSTS)

    def grid(self, switches: GridSettings, length: int | None = None) -> CoherenceModel:
        """The transitions' length, unless given, and the salience threshold are chosen here."""
        tried = []
        thresholds = SALIENT_FROM if switches.salience else SALIENT_FROM[:1]
        for candidate, threshold in product([length] if length else LENGTHS, thresholds):
            settings = replace(switches, length=candidate, salient_from=threshold)
            pairs = self._grid_pairs(settings)
            tried.append((*self._validated(pairs), settings, pairs))
        _, cost, settings, pairs = max(tried, key=lambda result: result[0])
        return CoherenceModel(settings, _svm(pairs, cost))

    def _held_out(self, fit: Callable[[list[list[Sentence]]], Any]) -> np.ndarray:
        """Pairs under models that never saw them, as test pairs will be."""
        parts = []
        for held in self.folds:
            rest = [r for fold in self.folds if fold is not held for r in fold]
            parts.append(differences(held, fit(_good_texts(rest)).features))
        return np.vstack(parts)

    @cached_property
    def lsa(self) -> Lsa:
        """The LSA baseline, fitted on all the coherent training texts."""
        return Lsa.fit(_good_texts(self.rankings))

    @cached_property
    def _content(self) -> tuple[ContentModel, np.ndarray]:
        tried = []
        for chosen in product(CLUSTERS, SMOOTHINGS):
            pairs = self._held_out(lambda texts: ContentModel.fit(texts, *chosen))  # noqa: B023
            tried.append(((pairs[:, 0] > TIE).mean(), chosen, pairs))
        _, chosen, pairs = max(tried, key=lambda result: result[0])
        return ContentModel.fit(_good_texts(self.rankings), *chosen), pairs

    @property
    def content(self) -> ContentModel:
        """The content model whose size and smoothing did best in cross-validation."""
        return self._content[0]

    def combined(self, settings: GridSettings) -> CoherenceModel:
        """A ranker over the features of the grid, LSA and the content model together."""
        pairs = np.hstack([self._grid_pairs(settings), self._held_out(Lsa.fit), self._content[1]])
        weights = _svm(pairs, self._validated(pairs)[1])
        return CoherenceModel(settings, weights, self.lsa, self.content)


def _good_texts(rankings: Sequence[Ranking]) -> list[list[Sentence]]:
    return list({tuple(s.text for s in r.better): r.better for r in rankings}.values())
