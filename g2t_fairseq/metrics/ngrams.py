"""Clipped n-gram matches between all texts of a group, for many groups at once.

The k-th occurrence of an n-gram in a text is a feature of its own. Clipped matches are then the
features that two texts share, and all pairs come from one sparse matrix product.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse


@dataclass
class Units:
    """Texts as integers (words or characters), end to end."""

    ids: np.ndarray
    lengths: np.ndarray

    @classmethod
    def of_words(cls, texts: Sequence[Sequence[str]]) -> "Units":
        """Number the distinct words of these tokenised texts."""
        known: dict[str, int] = {}
        ids = [known.setdefault(word, len(known)) for text in texts for word in text]
        return cls(np.array(ids, dtype=np.int64), np.array([len(text) for text in texts]))

    @classmethod
    def of_characters(cls, texts: Sequence[str]) -> "Units":
        """Take each character's code point as its number."""
        ids = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), dtype="<u4")
        return cls(ids.astype(np.int64), np.array([len(text) for text in texts]))

    def totals(self, orders: int) -> np.ndarray:
        """(texts, orders): how many n-grams each text has."""
        return np.maximum(self.lengths[:, None] - np.arange(orders), 0)


def features(units: Units, groups: np.ndarray, orders: int) -> Iterator[sparse.csr_array]:
    """For each order, a 0/1 matrix of texts by features. Groups share no feature."""
    count, base = len(units.lengths), int(units.ids.max(initial=0)) + 1
    texts = np.repeat(np.arange(count), units.lengths)
    ends = np.cumsum(units.lengths)[texts]
    starts = np.arange(len(texts))
    prefixes = groups[texts]
    for order in range(orders):
        fits = starts + order < ends[starts]
        starts = starts[fits]
        keys = prefixes[fits] * base + units.ids[starts + order]
        # Stable, so that a text's occurrences of an n-gram stay side by side.
        by_key = np.argsort(keys, kind="stable")
        starts, keys = starts[by_key], keys[by_key]
        rows, places = texts[starts], np.arange(len(starts))
        new_ngram = np.diff(keys, prepend=-1) != 0
        new_text = new_ngram | (np.diff(rows, prepend=-1) != 0)
        prefixes = np.maximum.accumulate(places * new_ngram)
        occurrence = places - np.maximum.accumulate(places * new_text)
        yield sparse.csr_array(
            (np.ones(len(rows), dtype=np.int32), (rows, prefixes + occurrence)),
            shape=(count, len(rows) + 1),
        )


def shared(matrix: sparse.csr_array, groups: np.ndarray) -> np.ndarray:
    """(texts, largest group): a text's matches with each text of its group. Groups are sorted."""
    place = np.arange(len(groups)) - np.searchsorted(groups, groups)
    product = (matrix @ matrix.T).tocoo()
    matches = np.zeros((len(groups), place.max() + 1), dtype=np.int64)
    matches[product.row, place[product.col]] = product.data
    return matches
