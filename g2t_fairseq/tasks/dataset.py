"""Batches of graphs, each with all its references."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
import torch
from fairseq.data import FairseqDataset
from torch.nn.utils.rnn import pad_sequence

from g2t_fairseq.io.prepared import Example
from g2t_fairseq.models.cge.augmentation.augmenter import Augmenter
from g2t_fairseq.models.cge.batch import GraphArrays, batch_graphs, batch_texts, graph_arrays
from g2t_fairseq.models.cge.familiar import Familiar
from g2t_fairseq.models.cge.vocabulary import EOS, PAD, Vocabulary


def padded(rows: Sequence[Sequence[int]]) -> torch.Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=PAD)


class GraphDataset(FairseqDataset):
    """`--max-tokens` counts the references' tokens and `--batch-size` counts graphs."""

    def __init__(self, examples: list[Example], familiar: Familiar | None = None) -> None:
        """Without `familiar`, the graphs are already as the model is to read them."""
        self.examples = examples
        graphs = [familiar.marked(e.graph) if familiar else e.graph for e in examples]
        self.arrays = [graph_arrays(graph) for graph in graphs]
        # Without references, three tokens for each of the graph's is about what they would hold.
        self.sizes = [
            sum(map(len, example.targets)) or 3 * len(arrays.tokens)
            for example, arrays in zip(examples, self.arrays, strict=True)
        ]

    def __len__(self) -> int:
        return len(self.examples)

    def __getitem__(self, index: int) -> tuple[int, GraphArrays]:
        return index, self.arrays[index]

    def num_tokens(self, index: int) -> int:
        return self.sizes[index]

    size = num_tokens

    def ordered_indices(self) -> np.ndarray:
        return np.argsort([len(arrays.tokens) for arrays in self.arrays], kind="stable")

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
            tokens += self.sizes[index]
            if not batches or tokens > (max_tokens or np.inf) or len(batches[-1]) == max_sentences:
                batches.append([])
                tokens = self.sizes[index]
            batches[-1].append(int(index))
        return batches

    def collater(self, samples: list[tuple[int, GraphArrays]]) -> dict[str, Any]:
        if not samples:
            return {}
        examples = [self.examples[index] for index, _ in samples]
        sources = [example.graph.linearised() for example in examples]
        batch: dict[str, Any] = {
            "id": torch.tensor([index for index, _ in samples]),
            "net_input": {
                "src_tokens": padded(sources),
                "src_lengths": torch.tensor([len(source) for source in sources]),
                "graphs": batch_graphs([arrays for _, arrays in samples]),
            },
            "target": None,
        }
        if all(example.targets for example in examples):
            batch["texts"] = batch_texts([example.targets for example in examples])
            batch["references"] = [example.references for example in examples]
            # fairseq's own commands know one reference: they get the first.
            first = [example.targets[0] for example in examples]
            batch["target"] = padded(first)
            batch["net_input"]["prev_output_tokens"] = padded([[EOS, *t[:-1]] for t in first])
        return batch


class TrainingDataset(GraphDataset):
    """Augments and batches anew in each epoch, as a function of seed and epoch alone, so that a
    resumed run sees what the killed one would have."""

    def __init__(
        self,
        examples: list[Example],
        vocabulary: Vocabulary,
        familiar: Familiar,
        augment: float,
        seed: int,
    ) -> None:
        super().__init__(examples, familiar)
        self.real, self.extra = len(examples), round(augment * len(examples))
        self.augmenter = Augmenter(examples, vocabulary, familiar) if self.extra else None
        self.seed, self.epoch = seed, 0

    @property
    def can_reuse_epoch_itr_across_epochs(self) -> bool:
        return False

    def set_epoch(self, epoch: int) -> None:
        is_new, self.epoch = epoch != self.epoch, epoch
        if is_new and self.augmenter:
            extra = GraphDataset(self.augmenter(self.extra, Random(f"{self.seed} {epoch}")))
            self.examples = self.examples[: self.real] + extra.examples
            self.arrays = self.arrays[: self.real] + extra.arrays
            self.sizes = self.sizes[: self.real] + extra.sizes

    def ordered_indices(self) -> np.ndarray:
        """Roughly by length: attention pads little, and batches still differ between epochs."""
        random = np.random.default_rng([self.seed, self.epoch])
        longest = np.array([max(map(len, example.targets)) for example in self.examples])
        return np.argsort(longest * random.lognormal(0, 0.2, len(self)))
