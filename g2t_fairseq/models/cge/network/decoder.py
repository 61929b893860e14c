"""A transformer decoder that writes subwords and points at slots."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from g2t_fairseq.models.cge.config import CgeConfig
from g2t_fairseq.models.cge.network.contexts import Context
from g2t_fairseq.models.cge.network.layers import FeedForward, join_heads, sinusoids, split_heads
from g2t_fairseq.models.cge.network.memory import Memory
from g2t_fairseq.models.dropout import Dropout


class DecoderLayer(nn.Module):
    """Pre-norm attention to the text so far and to the graph, then a feed-forward layer."""

    def __init__(self, cfg: CgeConfig, index: int) -> None:
        super().__init__()
        width = cfg.embed_dim
        self.heads, self.index = cfg.heads, index
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(3))
        self.text_in = nn.Linear(width, 3 * width, bias=False)
        self.text_out = nn.Linear(width, width, bias=False)
        self.graph_in = nn.Linear(width, width, bias=False)
        self.graph_out = nn.Linear(width, width, bias=False)
        self.feed_forward = FeedForward(width, cfg.ffn_dim)
        self.dropout = Dropout(cfg.dropout)

    def forward(self, x: Tensor, context: Context) -> Tensor:
        seen = context.attend_to_text(self.index, self.text_in(self.norms[0](x)), self.heads)
        x = x + self.dropout(self.text_out(seen))
        seen = self._attend_to_graph(self.graph_in(self.norms[1](x)), context)
        x = x + self.dropout(self.graph_out(seen))
        return x + self.dropout(self.feed_forward(self.norms[2](x)))

    def _attend_to_graph(self, queries: Tensor, context: Context) -> Tensor:
        memory = context.memory
        (query,) = split_heads(context.to_graphs(queries), 1, self.heads)
        seen = functional.scaled_dot_product_attention(
            query, memory.keys[self.index], memory.values[self.index], memory.node_mask
        )
        seen = context.from_graphs(join_heads(seen))
        return seen if context.shifts is None else seen + context.shifts[:, self.index]


class TextDecoder(nn.Module):
    """A slot has no embedding of its own: on the way in and out, its node's state stands for it.
    So the slots' order means nothing, and a new name is as easy to copy as a known one."""

    def __init__(self, cfg: CgeConfig, embedding: nn.Embedding) -> None:
        super().__init__()
        self.embedding = embedding
        self.dropout = Dropout(cfg.dropout)
        self.layers = nn.ModuleList(DecoderLayer(cfg, index) for index in range(cfg.decoder_layers))
        self.norm = nn.LayerNorm(cfg.embed_dim)
        self.gates = nn.Linear(cfg.embed_dim, 3)

    def embed(self, tokens: Tensor, context: Context) -> tuple[Tensor, Tensor]:
        """(tokens,) to their embeddings, and to the slot that each is: (tokens, slots)."""
        words, width = self.embedding.weight.shape
        inputs = context.memory.slot_inputs
        slots = tokens[:, None] - words == torch.arange(inputs.shape[1], device=tokens.device)
        copied = context.from_graphs(context.to_graphs(slots.to(inputs.dtype)) @ inputs)
        # Every slot also gets the embedding of <s>, which nothing else uses.
        return self.embedding(tokens * (tokens < words)) * width**0.5 + copied, slots

    def forward(self, embedded: Tensor, slots: Tensor, context: Context) -> Tensor:
        """What `embed` gave, to logits: (tokens, words + slots), -inf where a graph has no slot."""
        memory = context.memory
        said = context.to_graphs(context.said(slots))
        unsaid = (memory.slot_mask[:, None] & ~said).to(memory.slot_pending.dtype)
        x = embedded + context.from_graphs(unsaid @ memory.slot_pending)
        x = self.dropout(x + sinusoids(context.positions, x.shape[1]).to(x.dtype))
        for layer in self.layers:
            x = layer(x, context)
        x = self.norm(x)
        pointers = self._point(context.to_graphs(x), said, unsaid, memory)
        words = functional.linear(x, self.embedding.weight)
        return torch.cat([words, context.from_graphs(pointers).to(words.dtype)], 1)

    def _point(self, x: Tensor, said: Tensor, unsaid: Tensor, memory: Memory) -> Tensor:
        """(graphs, tokens, slots). Besides a slot's content, three things about its place in the
        graph count, so that a fact with unknown words still gets its own subject and object."""
        # Whichever of a predicate and its object is missing, once the other has been said.
        owed = unsaid * (said.to(unsaid.dtype) @ memory.object_links).clamp(max=1)
        open_predicates = (owed + owed @ memory.object_links) * ~memory.entity_slots[:, None]
        their_subjects = (open_predicates @ memory.subject_links).clamp(max=1)
        again, other_half, subject = (4 * self.gates(x)).chunk(3, -1)
        scores = x @ memory.slot_outputs.mT + again * said + other_half * owed
        scores = scores + subject * their_subjects
        return scores.masked_fill(~memory.slot_mask[:, None], -torch.inf)
