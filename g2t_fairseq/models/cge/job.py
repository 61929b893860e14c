"""One model at work on one batch of graphs: what the strategies have in common."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import torch
from fairseq.utils import move_to_cuda

from g2t_fairseq.core.settings import Settings
from g2t_fairseq.models.cge import search
from g2t_fairseq.models.cge.batch import GraphBatch, batch_graphs, graph_arrays
from g2t_fairseq.models.cge.levi import Levi
from g2t_fairseq.models.cge.memory import Memory
from g2t_fairseq.models.cge.model import MAX_LENGTH, Cge
from g2t_fairseq.models.cge.slots import decode_text
from g2t_fairseq.models.cge.vocabulary import Vocabulary


class Text(NamedTuple):
    text: str
    score: float
    log_probs: list[float]  # one for each decoding step
    stilted: bool = False  # good only as a whole description, and for want of others


def longest_text(graph: Levi) -> int:
    """In tokens: generous, since only a model that fails to stop gets there."""
    return min(20 + 10 * len(graph.triples) + 2 * sum(map(len, graph.subwords)), MAX_LENGTH - 2)


def graph_random(graph: Levi, seed: int, *purpose: int) -> np.random.Generator:
    """Chance that depends on the seed and the graph, and not on the graph's neighbours."""
    digest = hashlib.sha256(repr(graph.linearised()).encode()).digest()
    return np.random.default_rng([seed, int.from_bytes(digest[:8], "big"), *purpose])


def on_device(graphs: Sequence[Levi], device: torch.device) -> GraphBatch:
    batch: Any = batch_graphs([graph_arrays(graph) for graph in graphs])
    return move_to_cuda(batch, device) if device.type == "cuda" else batch


class Job:
    def __init__(
        self,
        model: Cge,
        number: int,
        graphs: Sequence[Levi],
        vocabulary: Vocabulary,
        settings: Settings,
    ) -> None:
        """`number` is the model's place in the ensemble, which sets its chance apart."""
        self.model, self.network = model, model.network
        self.graphs = [model.familiar.marked(graph) for graph in graphs]
        self.vocabulary, self.settings = vocabulary, settings
        self.device = next(model.parameters()).device
        self.randoms = [graph_random(graph, settings.seed, number) for graph in graphs]

    @cached_property
    def lengths(self) -> search.Lengths:
        most = torch.tensor([longest_text(graph) for graph in self.graphs], device=self.device)
        return search.Lengths(torch.ones_like(most), most)

    @cached_property
    def batch(self) -> GraphBatch:
        return on_device(self.graphs, self.device)

    @cached_property
    def memory(self) -> Memory:
        return self.network.encode(self.batch)

    def noise(self, searches: int, scale: float) -> torch.Tensor:
        shape = (searches, self.network.latent_dim)
        drawn = np.stack([random.standard_normal(shape) for random in self.randoms])
        if searches > 1 and self.network.draws_from_prior:
            # Each z is still a standard Gaussian, but a graph's draws lean away from each other.
            drawn = (drawn - drawn.mean(1, keepdims=True)) * (searches / (searches - 1)) ** 0.5
        return torch.tensor(drawn * scale, dtype=torch.float32, device=self.device)

    def beams(self, searches: int, scale: float, keep: int = 1) -> list[list[Text]]:
        """For each graph, the best `keep` texts of each search. At scale 0, z is its mean."""
        settings, noise = self.settings, self.noise(searches, scale)
        found = search.beam_search(
            self.network, self.memory, noise, self.lengths, settings.beam, settings.length_penalty
        )
        return self.spelled([[text for beam in own for text in beam[:keep]] for own in found])

    def samples(
        self, count: int, scale: float, temperature: float, least_share: float
    ) -> list[list[Text]]:
        noise = self.noise(count, scale)
        uniforms = torch.zeros(len(self.graphs), count, int(self.lengths.most.max()) + 1)
        for own, random, most in zip(uniforms, self.randoms, self.lengths.most.tolist()):  # noqa: B905
            own[:, : most + 1] = torch.from_numpy(random.random((count, most + 1), np.float32))
        found = search.sample(
            self.network,
            self.memory,
            noise,
            self.lengths,
            uniforms.to(self.device),
            temperature,
            least_share,
        )
        return self.spelled(found)

    def spelled(self, found: list[list[search.Hypothesis]]) -> list[list[Text]]:
        return [
            [Text(decode_text(h.tokens, graph, self.vocabulary), h.score, h.log_probs) for h in own]
            for graph, own in zip(self.graphs, found, strict=True)
        ]
