"""A text and its claims as one row of tokens.

    [CLS] text [SEP]  [CLS] claim [SEP]  [CLS] claim [SEP] …

The backbone was trained on `[CLS] text [SEP] claim [SEP]`. So each claim gets the positions that it
would have there, and sees only itself and the text. The text sees every claim, and is read once.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

PADDING, TEXT = -1, 0  # groups; the claims have those from 1 on
_LONGEST_CLAIM = 64  # tokens; the rest of a long value is left to the rules
_LONGEST_TEXT = 640


class Row(NamedTuple):
    """One text with its claims."""

    tokens: list[int]
    positions: list[int]
    groups: list[int]
    spans: list[tuple[int, int]]  # in code points, of the text's tokens, which follow the first

    @property
    def claims(self) -> list[int]:
        """The place of each claim's first token."""
        return [at for at, position in enumerate(self.positions) if at and not position]

    @property
    def words(self) -> slice:
        """The places of the text's tokens."""
        return slice(1, 1 + len(self.spans))


def row_of(tokenizer: Tokenizer, text: str, claims: Sequence[str]) -> Row:
    """The row of a text, whose claims are sentences."""
    start, end = tokenizer.encode("").ids
    read = tokenizer.encode(text, add_special_tokens=False)
    tokens = [start, *read.ids[:_LONGEST_TEXT], end]
    length = len(tokens)
    positions, groups = list(range(length)), [TEXT] * length
    for group, claim in enumerate(claims, 1):
        ids = tokenizer.encode(claim, add_special_tokens=False).ids[:_LONGEST_CLAIM]
        tokens += [start, *ids, end]
        positions += [0, *range(length, length + len(ids) + 1)]
        groups += [group] * (len(ids) + 2)
    return Row(tokens, positions, groups, read.offsets[:_LONGEST_TEXT])


def inputs_of(rows: Sequence[Row], config: dict[str, Any]) -> dict[str, np.ndarray]:
    """The arguments of the network's `forward`, with the rows padded to one length."""
    width = max(len(row.tokens) for row in rows)

    def padded(column: int, value: int) -> np.ndarray:
        return np.array([[*row[column], *[value] * (width - len(row.tokens))] for row in rows])

    tokens, positions, groups = padded(0, 0), padded(1, 0), padded(2, PADDING)
    query, key, is_word = groups[:, :, None], groups[:, None, :], (positions > 0)[:, None, :]
    visible = (query == key) | (is_word & ((query == TEXT) | (key == TEXT)))
    table = _buckets(np.arange(-positions.max(), positions.max() + 1), config)
    buckets = table[positions[:, :, None] - positions[:, None, :] + positions.max()]
    return {
        "tokens": tokens.astype(np.int64),
        "distances": np.arange(table[0], table[-1] + 1, dtype=np.int64),
        "buckets": buckets - table[0],
        "hidden": np.where(visible, 0, -np.inf).astype(np.float32),
    }


def _buckets(distance: np.ndarray, config: dict[str, Any]) -> np.ndarray:
    """Rows of the table of distances. Far ones share a row, on a logarithmic scale."""
    count = config["position_buckets"]
    exact, farthest = count // 2, config["max_position_embeddings"] - 1
    growth = np.log(abs(distance).clip(min=1) / exact) / np.log(farthest / exact)
    wide = np.sign(distance) * (np.ceil(growth * (exact - 1)).astype(np.int64) + exact)
    return (np.where(abs(distance) <= exact, distance, wide) + count).clip(0, 2 * count - 1)
