"""Batches whose tokens lie end to end, so that no matrix product sees padding.

Only attention pads them into rows, through a Packing. These are plain dicts because fairseq moves
those to the GPU.
"""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
import torch
from torch import Tensor


class Packing(TypedDict):
    """Where each token stands once its batch is padded into rows."""

    index: Tensor  # (tokens,) each token's place in the flattened rows
    mask: Tensor  # (rows, width) true at those places


class TextBatch(TypedDict):
    """All the references of a batch of graphs."""

    inputs: Tensor  # (tokens,) the previous token, `eos` at the start
    targets: Tensor  # (tokens,)
    positions: Tensor  # (tokens,) within the text
    token_texts: Tensor  # (tokens,)
    text_graphs: Tensor  # (texts,)
    by_text: Packing
    by_graph: Packing


def pad(x: Tensor, packing: Packing) -> Tensor:
    """(tokens, ...) to (rows, width, ...), with zeros as padding."""
    mask = packing["mask"]
    rows = x.new_zeros(mask.numel(), *x.shape[1:]).index_copy_(0, packing["index"], x)
    return rows.unflatten(0, mask.shape)


def unpad(x: Tensor, packing: Packing) -> Tensor:
    """(rows, width, ...) to (tokens, ...)."""
    return x.flatten(0, 1).index_select(0, packing["index"])


def packing_of(lengths: np.ndarray) -> Packing:
    """The packing of rows with these lengths."""
    mask = np.arange(lengths.max()) < lengths[:, None]
    return {"index": torch.from_numpy(np.flatnonzero(mask)), "mask": torch.from_numpy(mask)}


def batch_texts(texts_by_graph: Sequence[Sequence[Sequence[int]]], eos: int) -> TextBatch:
    """Each graph's texts, as ids that end in `eos`."""
    texts = [text for group in texts_by_graph for text in group]
    lengths = np.array([len(text) for text in texts])
    targets = np.concatenate(texts)
    positions = np.arange(len(targets)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    counts = [len(group) for group in texts_by_graph]
    return {
        "inputs": torch.from_numpy(np.where(positions == 0, eos, np.roll(targets, 1))),
        "targets": torch.from_numpy(targets),
        "positions": torch.from_numpy(positions),
        "token_texts": torch.from_numpy(np.repeat(np.arange(len(texts)), lengths)),
        "text_graphs": torch.from_numpy(np.repeat(np.arange(len(counts)), counts)),
        "by_text": packing_of(lengths),
        "by_graph": packing_of(np.array([sum(map(len, group)) for group in texts_by_graph])),
    }
