"""The two ways to run the decoder: over whole texts, and a token at a time.

The decoder's layers see tokens end to end, (tokens, width). A context knows which text and graph
each belongs to, and so does the attending.
"""

from typing import Protocol

import torch
from torch import Tensor
from torch.nn import functional

from g2t_fairseq.models.cge.network.layers import join_heads, split_heads
from g2t_fairseq.models.cge.network.memory import Memory
from g2t_fairseq.models.packing import TextBatch, pad, unpad


class Context(Protocol):
    """What the decoder's layers need to know of the texts that they run over."""

    memory: Memory
    shifts: Tensor | None  # (tokens, layers, width): the latent's part, see MemoryWriter

    @property
    def positions(self) -> Tensor:
        """Each token's place in its text."""

    def to_graphs(self, x: Tensor) -> Tensor:
        """(tokens, ...) to (graphs, the graph's tokens, ...)."""

    def from_graphs(self, x: Tensor) -> Tensor:
        """The reverse of `to_graphs`."""

    def said(self, slots: Tensor) -> Tensor:
        """(tokens, slots): from the slot that each token is, to those of its text so far."""

    def attend_to_text(self, layer: int, projected: Tensor, heads: int) -> Tensor:
        """Causal self-attention: (tokens, 3 * width) to (tokens, width)."""


class WholeTexts(Context):
    """For training: every token of every text at once."""

    def __init__(self, memory: Memory, texts: TextBatch) -> None:
        self.memory, self.texts = memory, texts
        self.shifts: Tensor | None = None

    @property
    def positions(self) -> Tensor:
        return self.texts["positions"]

    def to_graphs(self, x: Tensor) -> Tensor:
        return pad(x, self.texts["by_graph"])

    def from_graphs(self, x: Tensor) -> Tensor:
        return unpad(x, self.texts["by_graph"])

    def said(self, slots: Tensor) -> Tensor:
        return unpad(pad(slots, self.texts["by_text"]).cumsum(1) > 0, self.texts["by_text"])

    def attend_to_text(self, layer: int, projected: Tensor, heads: int) -> Tensor:
        query, key, value = split_heads(pad(projected, self.texts["by_text"]), 3, heads)
        seen = functional.scaled_dot_product_attention(query, key, value, is_causal=True)
        return unpad(join_heads(seen), self.texts["by_text"])


class Steps(Context):
    """Each graph has `searches` searches of `beam` hypotheses, which grow by a token a step.

    A search keeps every key and value that any of its hypotheses ever had, and a hypothesis masks
    those that are not its ancestors'. So reordering a beam copies a mask and not the cache.
    """

    def __init__(self, memory: Memory, shifts: Tensor | None, searches: int, beam: int) -> None:
        """shifts: (graphs, searches, layers, width)."""
        self.memory, self.beam = memory, beam
        self.shifts = None if shifts is None else shifts.flatten(0, 1).repeat_interleave(beam, 0)
        self.step = 0
        graphs, slots = memory.slot_mask.shape
        self.slots_said = memory.slot_mask.new_zeros(graphs * searches * beam, slots)
        self._itself = torch.eye(beam, dtype=torch.bool, device=memory.slot_mask.device)
        self._ancestors = self._itself.repeat(graphs * searches, 1)  # (tokens, steps * beam)
        self._caches: dict[int, Tensor] = {}  # (2, all searches, heads, room, width / heads)

    @property
    def positions(self) -> Tensor:
        return torch.full((1,), self.step, device=self._itself.device)

    def to_graphs(self, x: Tensor) -> Tensor:
        return x.unflatten(0, (len(self.memory.slot_mask), -1))

    def from_graphs(self, x: Tensor) -> Tensor:
        return x.flatten(0, 1)

    def said(self, slots: Tensor) -> Tensor:
        self.slots_said = self.slots_said | slots
        return self.slots_said

    def attend_to_text(self, layer: int, projected: Tensor, heads: int) -> Tensor:
        query, key, value = split_heads(projected.unflatten(0, (-1, self.beam)), 3, heads)
        start, end = self.step * self.beam, (self.step + 1) * self.beam
        cache = self._caches.get(layer)
        if cache is None or cache.shape[3] < end:
            room = 2 * start + 16 * self.beam
            grown = key.new_empty(2, *key.shape[:2], room, key.shape[3])
            if cache is not None:
                grown[:, :, :, :start] = cache[:, :, :, :start]
            cache = self._caches[layer] = grown
        cache[0, :, :, start:end], cache[1, :, :, start:end] = key, value
        mask = self._ancestors.view(-1, 1, self.beam, end) if self.beam > 1 else None
        seen = functional.scaled_dot_product_attention(
            query, cache[0, :, :, :end], cache[1, :, :, :end], mask
        )
        return join_heads(seen).flatten(0, 1)

    def advance(self, parents: Tensor | None = None) -> None:
        """End a step. Each hypothesis continues the one of its search that `parents` indexes."""
        if parents is not None:
            self.slots_said, self._ancestors = self.slots_said[parents], self._ancestors[parents]
        itself = self._itself.repeat(len(self._ancestors) // self.beam, 1)
        self._ancestors = torch.cat([self._ancestors, itself], 1)
        self.step += 1

    def select(self, graphs: Tensor) -> None:
        """Go on with only these graphs."""
        count, used = len(self.memory.slot_mask), self.step * self.beam

        def rows(x: Tensor) -> Tensor:
            return x.unflatten(0, (count, -1))[graphs].flatten(0, 1)

        for layer, cache in self._caches.items():
            searches = rows(torch.arange(cache.shape[1], device=graphs.device))
            kept = cache.new_empty(2, len(searches), *cache.shape[2:])
            kept[:, :, :, :used] = cache[:, searches, :, :used]
            self._caches[layer] = kept
        self.slots_said, self._ancestors = rows(self.slots_said), rows(self._ancestors)
        self.shifts = None if self.shifts is None else rows(self.shifts)
        self.memory = self.memory.select(graphs)
