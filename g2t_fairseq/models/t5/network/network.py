"""T5's forward pass, with the tokens of a batch end to end so that no matrix product sees padding.

It gives the same logits as Transformers does, and a test holds it to that.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, TypedDict

import torch
from torch import Tensor, nn
from torch.nn import functional

from g2t_fairseq.models.dropout import Dropout
from g2t_fairseq.models.packing import Packing, TextBatch, pad, unpad
from g2t_fairseq.models.t5.network.backbone import Backbone
from g2t_fairseq.models.t5.network.weights import Weights, depth

# Takes a block's number and its queries, and in self-attention its keys and values too.
# All are (tokens, heads, head width), and so is the result.
Attend = Callable[..., Tensor]


class Rows(TypedDict):
    """Prompts, end to end."""

    tokens: Tensor  # (tokens,)
    packing: Packing


class Prompts(TypedDict):
    """A batch of graphs."""

    graphs: Rows  # each under its likeliest plan, for fairseq's own search
    references: Rows | None  # each graph again for each of its references, under that one's plan
    banned: list[tuple[tuple[int, ...], ...]]  # for each graph, runs of tokens


class Memory(NamedTuple):
    """What the decoder needs of the graphs."""

    keys: list[Tensor]  # for each block: (graphs, heads, tokens, head width)
    values: list[Tensor]
    mask: Tensor  # (graphs, 1, 1, tokens)


def attention(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
    """query (rows, tokens, heads, head width), the others with heads first. T5 does not scale."""
    bias = bias if bias.dtype == torch.bool else bias.to(query.dtype)
    seen = functional.scaled_dot_product_attention(query.transpose(1, 2), key, value, bias, scale=1)
    return seen.transpose(1, 2)


class Network(nn.Module):
    """The encoder and the decoder, over `Weights`."""

    def __init__(self, backbone: Backbone, rank: int, dropout: float) -> None:
        super().__init__()
        self.config = backbone.config
        self.weights, self.dropout = Weights(backbone, rank), Dropout(dropout)

    def encode(self, prompts: Rows) -> Memory:
        """Each graph's keys and values, for each block of the decoder."""
        rows = prompts["packing"]
        mask = rows["mask"][:, None, None]
        bias = self.position_bias("encoder", mask.shape[-1]).masked_fill(~mask, -torch.inf)
        x, attend = (
            functional.embedding(prompts["tokens"], self.weights["shared"]),
            _in_rows(rows, bias),
        )
        for block in range(depth(self.config, "encoder")):
            x = self._attend(f"encoder.block.{block}.layer.0", "SelfAttention", x, block, attend)
            x = self._feed_forward(f"encoder.block.{block}.layer.1", x)
        x = self._norm("encoder.final_layer_norm", x)
        blocks = range(depth(self.config, "decoder"))
        names = [f"decoder.block.{block}.layer.1.EncDecAttention" for block in blocks]
        keys, values = (
            [pad(self._heads(f"{name}.{part}", x), rows).transpose(1, 2) for name in names]
            for part in "kv"
        )
        return Memory(keys, values, mask)

    def forward(self, memory: Memory, texts: TextBatch) -> Tensor:
        """Logits for each token of the texts, which have a row of memory each."""
        by_text = texts["by_text"]

        def to_graph(block: int, query: Tensor) -> Tensor:
            keys, values = memory.keys[block], memory.values[block]
            return unpad(attention(pad(query, by_text), keys, values, memory.mask), by_text)

        to_text = _in_rows(by_text, self.position_bias("decoder", by_text["mask"].shape[1]))
        return self.decode(texts["inputs"] * (texts["positions"] > 0), to_text, to_graph)

    def decode(self, tokens: Tensor, to_text: Attend, to_graph: Attend) -> Tensor:
        """(tokens,) to the logits of the next ones. A text starts with token 0."""
        x = functional.embedding(tokens, self.weights["shared"])
        for block in range(depth(self.config, "decoder")):
            layer = f"decoder.block.{block}.layer"
            x = self._attend(f"{layer}.0", "SelfAttention", x, block, to_text)
            x = self._attend(f"{layer}.1", "EncDecAttention", x, block, to_graph)
            x = self._feed_forward(f"{layer}.2", x)
        x = self._norm("decoder.final_layer_norm", x)
        # The first T5 shares this layer with its embeddings, and scales for that; flan-t5 does not.
        if self.config.get("scale_decoder_outputs", self.config.get("tie_word_embeddings", True)):
            x = x * self.config["d_model"] ** -0.5
        return self.weights.linear("lm_head", x)

    def position_bias(self, stack: str, length: int) -> Tensor:
        """(1, heads, queries, keys), by buckets of distance that widen with it (Raffel et al.,
        2020). The decoder's is -inf for later tokens."""
        table = self.weights[f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias"]
        places = torch.arange(length, device=table.device)
        ahead = places - places[:, None]
        buckets = len(table) // 2 if stack == "encoder" else len(table)
        exact, farthest = buckets // 2, self.config.get("relative_attention_max_distance", 128)
        growth = (ahead.abs().clamp(min=1) / exact).log() / math.log(farthest / exact)
        wide = (exact + (growth * (buckets - exact)).long()).clamp(max=buckets - 1)
        bucket = torch.where(ahead.abs() < exact, ahead.abs(), wide)
        if stack == "encoder":
            return table[bucket + buckets * (ahead > 0)].permute(2, 0, 1)[None].contiguous()
        return table[bucket].permute(2, 0, 1)[None].contiguous().masked_fill(ahead > 0, -torch.inf)

    def _norm(self, name: str, x: Tensor) -> Tensor:
        epsilon = self.config.get("layer_norm_epsilon", 1e-6)
        return functional.rms_norm(x, x.shape[1:], self.weights[name], epsilon)

    def _heads(self, name: str, x: Tensor) -> Tensor:
        return self.weights.linear(name, x).unflatten(1, (self.config["num_heads"], -1))

    def _attend(self, layer: str, kind: str, x: Tensor, block: int, attend: Attend) -> Tensor:
        normed = self._norm(f"{layer}.layer_norm", x)
        parts = "qkv" if kind == "SelfAttention" else "q"
        seen = attend(block, *(self._heads(f"{layer}.{kind}.{part}", normed) for part in parts))
        return x + self.dropout(self.weights.linear(f"{layer}.{kind}.o", seen.flatten(1)))

    def _feed_forward(self, layer: str, x: Tensor) -> Tensor:
        normed, linear = self._norm(f"{layer}.layer_norm", x), self.weights.linear
        name = f"{layer}.DenseReluDense"
        if self.config.get("feed_forward_proj", "relu") == "relu":
            hidden = linear(f"{name}.wi", normed).relu()
        else:
            gate = functional.gelu(linear(f"{name}.wi_0", normed), approximate="tanh")
            hidden = gate * linear(f"{name}.wi_1", normed)
        return x + self.dropout(linear(f"{name}.wo", hidden))


def _in_rows(rows: Packing, bias: Tensor) -> Attend:
    """Self-attention within each row of a packing."""

    def attend(_: int, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
        key, value = (pad(x, rows).transpose(1, 2) for x in (key, value))
        return unpad(attention(pad(query, rows), key, value, bias), rows)

    return attend
