"""The LSA baseline (Foltz, Kintsch and Landauer, 1998)."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from g2t_fairseq.coherence.sentences import Sentence

DIMENSIONS = 100


class Lsa:
    """A sentence is the mean of its words' vectors. A text scores the mean cosine of neighbours."""

    def __init__(self, words: list[str], vectors: Any) -> None:
        self.words, self.vectors = words, np.array(vectors, dtype=float).reshape(len(words), -1)
        self._rows = {word: row for row, word in enumerate(words)}
        self._direction = lru_cache(maxsize=1 << 12)(self._sentence_direction)

    @classmethod
    def fit(cls, documents: Sequence[Sequence[Sentence]]) -> "Lsa":
        """Each pair of neighbouring sentences is a context; counts are weighted by tf-idf."""
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.utils.extmath import randomized_svd

        contexts = [
            [word for sentence in document[start : start + 2] for word in sentence.content] or [""]
            for document in documents
            for start in range(max(len(document) - 1, 1))
        ]
        counter = TfidfVectorizer(analyzer=list, sublinear_tf=True)
        matrix = counter.fit_transform(contexts)
        right = randomized_svd(matrix, min(DIMENSIONS, *matrix.shape), random_state=0)[2]
        vectors = right.T * counter.idf_[:, None]
        return cls(counter.get_feature_names_out().tolist(), vectors.round(4))

    def state(self) -> dict[str, Any]:
        """The constructor's arguments, as plain values for a JSON file."""
        return {"words": self.words, "vectors": self.vectors.tolist()}

    def _sentence_direction(self, words: tuple[str, ...]) -> np.ndarray:
        total = self.vectors[[self._rows[word] for word in words if word in self._rows]].sum(0)
        return total / max(float(np.linalg.norm(total)), 1e-12)

    def features(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """The score, and the cosine at the weakest link."""
        if len(sentences) < 2:
            return np.zeros(2)
        directions = np.array([self._direction(sentence.content) for sentence in sentences])
        cosines = (directions[1:] * directions[:-1]).sum(1)
        return np.array([cosines.mean(), cosines.min()])
