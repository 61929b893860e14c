"""Each graph's share of the five scores. Shares add up, so that resampling graphs, or summing
over processes, is cheap."""

import string
from collections.abc import Iterator, Sequence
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


class _Pairs(NamedTuple):
    """Each text against each text of its graph, outputs first."""

    scores: np.ndarray  # (texts, texts of the graph)
    counts: np.ndarray  # (texts, columns) for the corpus score


def statistics(outputs: Sets, references: Sets, protocol: Protocol) -> np.ndarray:
    """(graphs, columns). Every graph has the same number of outputs, and a reference."""
    count = len(outputs[0])
    rows = []
    for chunk in _chunks(outputs, references, protocol):
        texts = [text for group in chunk for text in group]
        sizes = np.array([len(group) for group in chunk])
        groups = np.repeat(np.arange(len(chunk)), sizes)
        starts = np.cumsum(sizes) - sizes
        places = np.arange(sizes.max())
        partners = np.minimum(starts[groups, None] + places, len(texts) - 1)
        is_reference = (places >= count) & (places < sizes[groups, None])
        bleu = _bleu(texts, groups, partners, is_reference, protocol)
        chrf = _chrf(texts, groups, partners, is_reference, protocol)
        counts = np.hstack([bleu.counts, chrf.counts])
        for start, size in zip(starts, sizes, strict=True):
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
    partners = np.tile(np.arange(len(texts)), (len(texts), 1))
    normal = [protocol.normalise(text) for text in texts]
    return _bleu(normal, partners[:, 0], partners, partners >= 0, protocol).scores


def _chunks(outputs: Sets, references: Sets, protocol: Protocol) -> Iterator[list[list[str]]]:
    chunk: list[list[str]] = []
    held = 0
    for hypotheses, given in zip(outputs, references, strict=True):
        chunk.append(
            [protocol.normalise(text) for text in (*hypotheses, *given[: protocol.references])]
        )
        held += len(chunk[-1])
        if held >= _CHUNK_TEXTS:
            yield chunk
            chunk, held = [], 0
    if chunk:
        yield chunk


def _bleu(
    texts: list[str],
    groups: np.ndarray,
    partners: np.ndarray,
    is_reference: np.ndarray,
    protocol: Protocol,
) -> _Pairs:
    words = Units.of_words([protocol.tokenise(text).split() for text in texts])
    references = sparse.csr_array(np.isin(np.arange(len(texts)), partners[is_reference])[None])
    pairs, with_any = [], []
    for matrix in features(words, groups, BLEU_ORDERS):
        pairs.append(shared(matrix, groups))
        with_any.append(matrix @ ((references @ matrix).toarray()[0] > 0))
    totals, lengths = words.totals(BLEU_ORDERS), words.lengths[partners]
    short = "one" if protocol.strict_orders else "skip"
    scores = formulas.bleu(np.stack(pairs, -1), totals[:, None], lengths, short)
    # The corpus score takes the closest reference length, and the shorter of two as close.
    distance = np.where(is_reference, np.abs(lengths + 0.25 - words.lengths[:, None]), np.inf)
    closest = np.take_along_axis(lengths, distance.argmin(1)[:, None], 1)
    return _Pairs(scores, np.hstack([np.stack(with_any, 1), totals, closest]))


def _chrf(
    texts: list[str],
    groups: np.ndarray,
    partners: np.ndarray,
    is_reference: np.ndarray,
    protocol: Protocol,
) -> _Pairs:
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
    rows, best = np.arange(len(texts)), np.where(is_reference, scores, -1).argmax(1)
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
