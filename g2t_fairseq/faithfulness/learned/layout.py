"""A text and its claims as one row of tokens.

    [CLS] text [SEP]  [CLS] claim [SEP]  [CLS] claim [SEP] …

The backbone was trained on `[CLS] text [SEP] claim [SEP]`. So each claim gets the positions that it
would have there, and sees only itself and the text. The text sees every claim, and is read once.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypedDict

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

PADDING, TEXT = -1, 0  # groups; the claims have those from 1 on
_LONGEST_CLAIM = 64  # tokens; the rest of a long value is left to the rules
_LONGEST_TEXT = 640


class Row(NamedTuple):
    """One text with its claims."""

    tokens: list[int]
    positions: list[int]
    groups: list[int]
    spans: list[tuple[int, int]]  # in code points, of the text's tokens, which follow the first


class Batch(TypedDict):
    """Rows padded to one length. All are (rows, tokens)."""

    tokens: Tensor
    positions: Tensor
    groups: Tensor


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


def batch_of(rows: Sequence[Row]) -> Batch:
    """The rows as tensors."""

    def padded(column: int, value: int) -> Tensor:
        return pad_sequence([torch.tensor(row[column]) for row in rows], True, value)

    return {"tokens": padded(0, 0), "positions": padded(1, 0), "groups": padded(2, PADDING)}


def visible(batch: Batch) -> Tensor:
    """(rows, queries, keys): who may attend to whom."""
    query, key = batch["groups"][:, :, None], batch["groups"][:, None, :]
    is_word = (batch["positions"] > 0)[:, None, :]
    return (query == key) | (is_word & ((query == TEXT) | (key == TEXT)))
