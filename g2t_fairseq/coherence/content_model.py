"""The content model of Barzilay and Lee (2004): an HMM whose states are topics."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage

from g2t_fairseq.coherence.sentences import Sentence

Words = tuple[str, ...]
SMALLEST_TOPIC = 4  # sentences; smaller clusters join the etcetera state
TRANSITION_SMOOTHING = 0.1
ROUNDS = 5
CLUSTERED = 4000  # sentences at most, since clustering is quadratic; Viterbi labels the rest


def _bigrams(words: Words) -> list[tuple[str, str]]:
    return list(pairwise(("<s>", *words, "</s>")))


class ContentModel:
    """Each topic has a smoothed bigram model. The last state, etcetera, has the complement of
    them all, and so takes the sentences that fit no topic."""

    def __init__(
        self, counts: list[list[tuple[str, str, int]]], transitions: Any, smoothing: float
    ) -> None:
        """counts: each topic's bigrams. transitions: counts, with the start as the last row."""
        self.counts, self.smoothing = counts, smoothing
        self.transition_counts = np.array(transitions, dtype=float).reshape(len(counts) + 2, -1)
        smoothed = self.transition_counts + TRANSITION_SMOOTHING
        self.transitions = smoothed / smoothed.sum(1, keepdims=True)

        pairs = sorted({(a, b) for topic in counts for a, b, _ in topic})
        words = sorted({word for pair in pairs for word in pair})
        self._pairs = {pair: index for index, pair in enumerate(pairs)}
        self._words = {word: index for index, word in enumerate(words)}
        size = len(words) + 1  # the last stands for every unknown word
        pair_counts, word_counts = (
            np.zeros((len(pairs), len(counts))),
            np.zeros((size, len(counts))),
        )
        for topic, bigrams in enumerate(counts):
            for a, b, count in bigrams:
                pair_counts[self._pairs[a, b], topic] = count
                word_counts[self._words[a], topic] += count
        firsts = np.array([self._words[a] for a, _ in pairs], dtype=int)
        unseen = smoothing / (word_counts + smoothing * size)
        seen = (pair_counts / smoothing + 1) * unseen[firsts]
        rest_seen, rest_unseen = 1 - seen.max(1, initial=0), 1 - unseen.max(1, initial=0)
        others = size - np.bincount(firsts, minlength=size)
        totals = np.bincount(firsts, rest_seen, size) + others * rest_unseen
        # A row for each known bigram, and then for each word followed by anything else.
        rest = np.concatenate([rest_seen / totals[firsts], rest_unseen / totals])
        self._log_probs = np.log(np.column_stack([np.vstack([seen, unseen]), rest]))
        self.emissions = lru_cache(maxsize=1 << 12)(self._emissions)

    @classmethod
    def fit(
        cls, documents: Sequence[Sequence[Sentence]], clusters: int, smoothing: float
    ) -> "ContentModel":
        """Topics start as clusters of like sentences, and are re-estimated by Viterbi decoding."""
        texts = [[sentence.words for sentence in document] for document in documents if document]
        first = texts[: max(int((np.cumsum([*map(len, texts)]) <= CLUSTERED).sum()), 1)]
        first[0] = first[0][:CLUSTERED]
        flat = iter(_clusters([words for text in first for words in text], clusters))
        labels = [[next(flat) for _ in text] for text in first]
        model = cls._estimate(first, labels, smoothing)
        for _ in range(ROUNDS):
            before, labels = labels, [model.viterbi(text) for text in texts]
            if labels == before:
                break
            model = cls._estimate(texts, labels, smoothing)
        return model

    @classmethod
    def _estimate(
        cls, texts: list[list[Words]], labels: list[list[int]], smoothing: float
    ) -> "ContentModel":
        """The label -1 is etcetera."""
        topics = sorted({label for text_labels in labels for label in text_labels} - {-1})
        states = {label: state for state, label in enumerate([*topics, -1])}
        counts: list[Counter[tuple[str, str]]] = [Counter() for _ in states]
        transitions = np.zeros((len(states) + 1, len(states)))
        for text, text_labels in zip(texts, labels, strict=True):
            before = -1
            for words, label in zip(text, text_labels, strict=True):
                counts[states[label]].update(_bigrams(words))
                transitions[before, states[label]] += 1
                before = states[label]
        listed = [[(a, b, count) for (a, b), count in topic.items()] for topic in counts[:-1]]
        return cls(listed, transitions, smoothing)

    def state(self) -> dict[str, Any]:
        """The constructor's arguments, as plain values for a JSON file."""
        transitions = self.transition_counts.astype(int).tolist()
        return {"counts": self.counts, "transitions": transitions, "smoothing": self.smoothing}

    def _emissions(self, words: Words) -> np.ndarray:
        """The sentence's log-probability in each state."""
        unseen, unknown = len(self._pairs), len(self._words)
        rows = [
            self._pairs.get(p, unseen + self._words.get(p[0], unknown)) for p in _bigrams(words)
        ]
        return self._log_probs[rows].sum(0)

    def viterbi(self, text: list[Words]) -> list[int]:
        """The likeliest topic of each sentence; -1 is etcetera."""
        logs = np.log(self.transitions)
        best, pointers = logs[-1] + self.emissions(text[0]), []
        for words in text[1:]:
            paths = best[:, None] + logs[:-1]
            pointers.append(paths.argmax(0))
            best = paths.max(0) + self.emissions(words)
        path = [int(best.argmax())]
        for back in reversed(pointers):
            path.append(int(back[path[-1]]))
        return [state if state < len(self.counts) else -1 for state in reversed(path)]

    def features(self, sentences: Sequence[Sentence]) -> np.ndarray:
        """The text's log-probability a sentence, and the first sentence's own, by the forward
        algorithm. Each sentence's best emission, which no order changes, is left out."""
        logs, expected = [], self.transitions[-1]
        for sentence in sentences:
            emissions = self.emissions(sentence.words)
            joint = expected * np.exp(emissions - emissions.max())
            logs.append(np.log(joint.sum()))
            expected = joint / joint.sum() @ self.transitions[:-1]
        return np.array([np.mean(logs), logs[0]]) if logs else np.zeros(2)


def _clusters(sentences: list[Words], count: int) -> list[int]:
    """Complete-link clustering by the cosine of bigram counts."""
    if len(sentences) < 2:
        return [-1] * len(sentences)
    columns: dict[tuple[str, str], int] = {}
    cells = [
        (row, columns.setdefault(pair, len(columns)))
        for row, words in enumerate(sentences)
        for pair in _bigrams(words)
    ]
    matrix = sparse.csr_array((np.ones(len(cells)), tuple(np.array(cells).T)))
    products = (matrix @ matrix.T).toarray()
    norms = np.sqrt(products.diagonal())
    distances = (1 - products / norms / norms[:, None])[np.triu_indices(len(sentences), 1)]
    tree = linkage(distances.clip(0), "complete")
    # Cut by the order of the merges: many tie, at the distance of sentences that share nothing.
    tree[:, 2] = np.arange(len(tree))
    labels = fcluster(
        tree, max(min(count, len(sentences) // SMALLEST_TOPIC), 1), "maxclust"
    ).tolist()
    sizes = Counter(labels)
    return [label if sizes[label] >= SMALLEST_TOPIC else -1 for label in labels]
