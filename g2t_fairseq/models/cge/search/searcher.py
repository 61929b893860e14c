"""One network at work on one batch of graphs: its beam searches and samples, as finished texts."""

import hashlib
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.models.cge.codec import CgeCodec
from g2t_fairseq.models.cge.encoding.batch import GraphBatch, batch_graphs, graph_arrays
from g2t_fairseq.models.cge.encoding.levi import Levi
from g2t_fairseq.models.cge.encoding.slots import decode_text
from g2t_fairseq.models.cge.network.codes import code_points
from g2t_fairseq.models.cge.network.memory import Memory
from g2t_fairseq.models.cge.network.network import Network
from g2t_fairseq.models.cge.search import beams
from g2t_fairseq.models.fairseq_search import on_device
from g2t_fairseq.models.protocol import distinct_in_turn
from g2t_fairseq.models.texts import Hypothesis, Sets, Text

MAX_LENGTH = 4096  # tokens in a generated text


def longest_text(graph: Levi) -> int:
    """In tokens: generous, since only a model that fails to stop gets there."""
    return min(20 + 10 * len(graph.triples) + 2 * sum(map(len, graph.subwords)), MAX_LENGTH - 2)


def graph_random(graph: Levi, seed: int, *purpose: int) -> np.random.Generator:
    """Random numbers that depend on the seed and the graph, and not on the graph's neighbours."""
    digest = hashlib.sha256(repr(graph.linearised()).encode()).digest()
    return np.random.default_rng([seed, int.from_bytes(digest[:8], "big"), *purpose])


class Searcher:
    """Encodes the graphs once, for any number of searches."""

    def __init__(
        self,
        network: Network,
        codec: CgeCodec,
        graphs: Sequence[Graph],
        settings: Settings,
        member: int = 0,
    ) -> None:
        """`member` is the model's place in an ensemble, which sets its random numbers apart."""
        self.network, self.codec, self.settings, self.member = network, codec, settings, member
        plain = [codec.levi(graph) for graph in graphs]
        self.graphs = [codec.marked(graph) for graph in plain]
        self.randoms = [graph_random(graph, settings.seed, member) for graph in plain]
        self.device = next(network.parameters()).device

    @cached_property
    def lengths(self) -> beams.Lengths:
        """The shortest and the longest text that each graph may get."""
        bound = self.settings.longest
        longest = [min(longest_text(g), bound(len(g.linearised()))) for g in self.graphs]
        most = torch.tensor(longest, device=self.device)
        return beams.Lengths(torch.ones_like(most), most)

    @cached_property
    def batch(self) -> GraphBatch:
        """The network's input."""
        return on_device(batch_graphs([graph_arrays(graph) for graph in self.graphs]), self.device)

    @cached_property
    def memory(self) -> Memory:
        """The encoded graphs."""
        return self.network.encode(self.batch)

    def noise(self, searches: int, scale: float) -> torch.Tensor:
        """What z is made from: (graphs, searches, dimensions of z)."""
        if codes := self.network.codes:  # they take turns
            turns = [(self.member + turn) % codes for turn in range(searches)]
            points = code_points(codes, self.network.latent_dim, self.device)[turns]
            return scale * points.expand(len(self.graphs), -1, -1)
        shape = (searches, self.network.latent_dim)
        drawn = np.stack([random.standard_normal(shape) for random in self.randoms])
        if searches > 1 and self.network.draws_from_prior:
            # Each z is still a standard Gaussian, but a graph's draws lean away from each other.
            drawn = (drawn - drawn.mean(1, keepdims=True)) * (searches / (searches - 1)) ** 0.5
        return torch.tensor(drawn * scale, dtype=torch.float32, device=self.device)

    def beams(self, searches: int, scale: float, keep: int = 1) -> Sets:
        """For each graph, the best `keep` texts of each search. At scale 0, z is its mean."""
        found = self._searched(searches, scale, keep)
        return self.spelled([[text for beam in beams for text in beam[:keep]] for beams in found])

    def coded(self, count: int, scale: float) -> Sets:
        """The codes take turns, and each gives its best text that the set lacks so far."""
        searches = min(count, self.network.codes)
        found = self._searched(searches, scale, count)
        by_code = [self.spelled([beams[code] for beams in found]) for code in range(searches)]
        return [distinct_in_turn(beams, count) for beams in zip(*by_code, strict=True)]

    def _searched(self, searches: int, scale: float, wanted: int) -> list[list[list[Hypothesis]]]:
        """Each graph's beams, which are wide enough to give `wanted` texts."""
        noise, width = self.noise(searches, scale), max(self.settings.beam, wanted)
        return beams.beam_search(
            self.network, self.memory, noise, self.lengths, width, self.settings.length_penalty
        )

    def samples(self, count: int, scale: float, temperature: float, least_share: float) -> Sets:
        """For each graph, `count` sampled texts, each under a z of its own."""
        noise, longest = self.noise(count, scale), self.lengths.most.tolist()
        uniforms = torch.zeros(len(self.graphs), count, max(longest) + 1)
        for rows, random, most in zip(uniforms, self.randoms, longest, strict=True):
            rows[:, : most + 1] = torch.from_numpy(random.random((count, most + 1), np.float32))
        found = beams.sample(
            self.network,
            self.memory,
            noise,
            self.lengths,
            uniforms.to(self.device),
            temperature,
            least_share,
        )
        return self.spelled(found)

    def spelled(self, found: list[list[Hypothesis]]) -> Sets:
        """Each graph's hypotheses, with names in place of slots."""
        vocabulary, english = self.codec.vocabulary, self.codec.is_english
        return [
            [
                Text(decode_text(h.tokens, graph, vocabulary, english), h.score, h.log_probs)
                for h in hypotheses
            ]
            for graph, hypotheses in zip(self.graphs, found, strict=True)
        ]
