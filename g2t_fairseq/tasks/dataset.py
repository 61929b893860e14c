"""Batches of graphs, each with all its references."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import numpy as np
import torch
from fairseq.data import FairseqDataset
from torch.nn.utils.rnn import pad_sequence

from g2t_fairseq.models.codec import Codec, Example
from g2t_fairseq.models.packing import batch_texts


def padded(rows: Sequence[Sequence[int]], codec: Codec) -> torch.Tensor:
    """Rows of ids as one matrix."""
    tensors = [torch.tensor(row) for row in rows]
    return pad_sequence(tensors, batch_first=True, padding_value=codec.pad)


class GraphDataset(FairseqDataset):
    """`--max-tokens` counts the references' tokens and `--batch-size` counts graphs."""

    def __init__(self, examples: list[Example], codec: Codec) -> None:
        self.examples, self.codec = examples, codec

    def __len__(self) -> int:
        return len(self.examples)

    def __getitem__(self, index: int) -> tuple[int, Example]:
        return index, self.examples[index]

    def num_tokens(self, index: int) -> int:
        """Without references, three tokens for each of the graph's is about what they hold."""
        example = self.examples[index]
        return sum(map(len, example.targets)) or 3 * example.length

    size = num_tokens

    def ordered_indices(self) -> np.ndarray:
        return np.argsort([example.length for example in self.examples], kind="stable")

    def filter_indices_by_size(self, indices: Any, max_sizes: Any) -> tuple[Any, list[int]]:
        return indices, []  # `g2t prepare` has applied the limits

    def batch_by_size(
        self,
        indices: Any,
        max_tokens: int | None = None,
        max_sentences: int | None = None,
        **_: Any,
    ) -> list[list[int]]:
        """Unlike fairseq's, counts no padding, since the model computes on none."""
        batches: list[list[int]] = []
        tokens = 0
        for index in indices:
            tokens += self.num_tokens(index)
            if not batches or tokens > (max_tokens or np.inf) or len(batches[-1]) == max_sentences:
                batches.append([])
                tokens = self.num_tokens(index)
            batches[-1].append(int(index))
        return batches

    def collater(self, samples: list[tuple[int, Example]]) -> dict[str, Any]:
        """One batch. Training reads `graphs` and `texts`; the rest is for fairseq's commands."""
        if not samples:
            return {}
        codec, examples = self.codec, [example for _, example in samples]
        batch: dict[str, Any] = {
            "id": torch.tensor([index for index, _ in samples]),
            "net_input": {
                "src_tokens": padded([example.row for example in examples], codec),
                "src_lengths": torch.tensor([len(example.row) for example in examples]),
                "graphs": codec.batch([example.source for example in examples]),
            },
            "target": None,
        }
        if all(example.targets for example in examples):
            batch["texts"] = batch_texts([example.targets for example in examples], codec.eos)
            batch["references"] = [example.references for example in examples]
            # fairseq's own commands know one reference: they get the first.
            first = [example.targets[0] for example in examples]
            batch["target"] = padded(first, codec)
            shifted = [[codec.eos, *target[:-1]] for target in first]
            batch["net_input"]["prev_output_tokens"] = padded(shifted, codec)
        return batch


class TrainingDataset(GraphDataset):
    """Augments and batches anew in each epoch, as a function of seed and epoch alone, so that a
    resumed run sees what the killed one would have."""

    def __init__(self, draw: Callable[[Random], list[Example]], codec: Codec, seed: int) -> None:
        super().__init__([], codec)
        self.draw, self.seed, self.epoch = draw, seed, 0

    @property
    def can_reuse_epoch_itr_across_epochs(self) -> bool:
        return False

    def set_epoch(self, epoch: int) -> None:
        if epoch != self.epoch:
            self.epoch, self.examples = epoch, self.draw(Random(f"{self.seed} {epoch}"))

    def ordered_indices(self) -> np.ndarray:
        """Roughly by length: attention pads little, and batches still differ between epochs."""
        random = np.random.default_rng([self.seed, self.epoch])
        longest = np.array([max(map(len, example.targets)) for example in self.examples])
        return np.argsort(longest * random.lognormal(0, 0.2, len(self)))
