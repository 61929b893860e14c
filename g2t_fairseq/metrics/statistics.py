"""Each graph's share of the five scores. Shares add up, so that resampling graphs, or summing
over processes, is cheap."""

import string
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from g2t_fairseq.metrics import formulas
from g2t_fairseq.metrics.formulas import BLEU_ORDERS, CHARACTER_ORDERS, WORD_ORDERS
from g2t_fairseq.metrics.multi_score import best_matching
from g2t_fairseq.metrics.ngrams import Units, features, shared
from g2t_fairseq.metrics.protocols import Protocol

Sets = Sequence[Sequence[str]]
_CHRF_ORDERS = CHARACTER_ORDERS + WORD_ORDERS
# A graph's row: these four, and then for each output the columns of `_OUTPUT`.
_GRAPHS, _MS_BLEU, _MS_CHRF, _SELF_BLEU = _HEAD = range(4)
_OUTPUT = (BLEU_ORDERS, BLEU_ORDERS, 1, _CHRF_ORDERS, _CHRF_ORDERS, _CHRF_ORDERS)
_CHUNK_TEXTS = 400  # keeps the arrays in the processor's cache
_PUNCTUATION = frozenset(string.punctuation)


class _Chunk:
    """The normalised texts of several graphs, end to end. Each graph's first are its outputs."""

    def __init__(self, texts: list[str], sizes: list[int], outputs: int) -> None:
        self.texts, self.sizes = texts, np.array(sizes)
        self.starts = np.cumsum(sizes) - self.sizes
        self.groups = np.repeat(np.arange(len(sizes)), sizes)  # each text's graph
        places = np.arange(max(sizes))
        # (texts, largest group): the texts of the same graph, padded, and which are references.
        self.partners = np.minimum(self.starts[self.groups, None] + places, len(texts) - 1)
        self.is_reference = (places >= outputs) & (places < self.sizes[self.groups, None])


class _Pairs(NamedTuple):
    """Each text against each text of its graph, outputs first."""

    scores: np.ndarray  # (texts, texts of the graph)
    counts: np.ndarray  # (texts, columns) for the corpus score


def statistics(outputs: Sets, references: Sets, protocol: Protocol) -> np.ndarray:
    """(graphs, columns). Every graph has the same number of outputs, and a reference."""
    count = len(outputs[0])
    rows = []
    used = (given[: protocol.references] for given in references)
    groups = ([*produced, *given] for produced, given in zip(outputs, used, strict=True))
    for chunk in _chunks(groups, count, protocol):
        bleu, chrf = _bleu(chunk, protocol), _chrf(chunk, protocol)
        counts = np.hstack([bleu.counts, chrf.counts])
        for start, size in zip(chunk.starts, chunk.sizes, strict=True):
            output_rows = slice(start, start + count)
            multi = [
                best_matching(pairs.scores[output_rows, count:size])[0] for pairs in (bleu, chrf)
            ]
            head = [1, *multi, bleu.scores[output_rows, :count].mean()]
            rows.append(np.concatenate([head, counts[output_rows].ravel()]))
    return np.array(rows)


def scores_of(total: np.ndarray, protocol: Protocol) -> dict[str, np.ndarray]:
    """The five scores from a sum of rows: (..., columns) to (...,)."""
    by_output = total[..., len(_HEAD) :].reshape(*total.shape[:-1], -1, sum(_OUTPUT))
    matches, totals, length, *chrf = np.split(by_output, np.cumsum(_OUTPUT)[:-1], axis=-1)
    return {
        "bleu": formulas.bleu(matches, totals, length[..., 0], "zero").mean(-1),
        "chrf": formulas.chrf(chrf[0], chrf[1], chrf[2], protocol.strict_orders).mean(-1),
        "ms_bleu": total[..., _MS_BLEU] / total[..., _GRAPHS],
        "ms_chrf": total[..., _MS_CHRF] / total[..., _GRAPHS],
        "self_bleu": total[..., _SELF_BLEU] / total[..., _GRAPHS],
    }


def pairwise_bleu(texts: Sequence[str], protocol: Protocol) -> np.ndarray:
    """Sentence BLEU of each text (rows) with each as its reference (columns)."""
    return next(pairwise_bleus([texts], protocol))


def pairwise_bleus(groups: Iterable[Sequence[str]], protocol: Protocol) -> Iterator[np.ndarray]:
    """`pairwise_bleu` for each of many groups of texts, at a fraction of the cost."""
    for chunk in _chunks(groups, 0, protocol):
        scores = _bleu(chunk, protocol).scores
        for start, size in zip(chunk.starts, chunk.sizes, strict=True):
            yield scores[start : start + size, :size]


def _chunks(groups: Iterable[Sequence[str]], outputs: int, protocol: Protocol) -> Iterator[_Chunk]:
    texts: list[str] = []
    sizes = []
    for group in groups:
        texts += map(protocol.normalise, group)
        sizes.append(len(group))
        if len(texts) >= _CHUNK_TEXTS:
            yield _Chunk(texts, sizes, outputs)
            texts, sizes = [], []
    if texts:
        yield _Chunk(texts, sizes, outputs)


def _bleu(chunk: _Chunk, protocol: Protocol) -> _Pairs:
    texts, partners, is_reference = chunk.texts, chunk.partners, chunk.is_reference
    words = Units.of_words([protocol.tokenise(text).split() for text in texts])
    references = sparse.csr_array(np.isin(np.arange(len(texts)), partners[is_reference])[None])
    pairs, with_any = [], []
    for matrix in features(words, chunk.groups, BLEU_ORDERS):
        pairs.append(shared(matrix, chunk.groups))
        with_any.append(matrix @ ((references @ matrix).toarray()[0] > 0))
    totals, lengths = words.totals(BLEU_ORDERS), words.lengths[partners]
    short = "one" if protocol.strict_orders else "skip"
    scores = formulas.bleu(np.stack(pairs, -1), totals[:, None], lengths, short)
    # The corpus score takes the closest reference length, and the shorter of two as close.
    distance = np.where(is_reference, np.abs(lengths + 0.25 - words.lengths[:, None]), np.inf)
    closest = np.take_along_axis(lengths, distance.argmin(1)[:, None], 1)
    return _Pairs(scores, np.hstack([np.stack(with_any, 1), totals, closest]))


def _chrf(chunk: _Chunk, protocol: Protocol) -> _Pairs:
    texts, groups, partners = chunk.texts, chunk.groups, chunk.partners
    kinds = (
        (Units.of_characters(["".join(text.split()) for text in texts]), CHARACTER_ORDERS),
        (Units.of_words([_chrf_words(text) for text in texts]), WORD_ORDERS),
    )
    matches = np.stack(
        [shared(matrix, groups) for units, n in kinds for matrix in features(units, groups, n)], -1
    )
    totals = np.hstack([units.totals(orders) for units, orders in kinds])
    scores = formulas.chrf(matches, totals[:, None], totals[partners], protocol.strict_orders)
    # The corpus score takes each text's best reference, and no order that this one lacks.
    rows, best = np.arange(len(texts)), np.where(chunk.is_reference, scores, -1).argmax(1)
    theirs = totals[partners[rows, best]]
    return _Pairs(scores, np.hstack([matches[rows, best], totals * (theirs > 0), theirs]))


def _chrf_words(text: str) -> list[str]:
    """chrF++ parts one mark from a word: its last character, or else its first."""
    words: list[str] = []
    for word in text.split():
        if len(word) > 1 and word[-1] in _PUNCTUATION:
            words += word[:-1], word[-1]
        elif len(word) > 1 and word[0] in _PUNCTUATION:
            words += word[0], word[1:]
        else:
            words.append(word)
    return words
