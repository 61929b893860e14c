"""The cascaded layer-wise graph encoder of Ribeiro et al. (2020)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from g2t_fairseq.models.cge.config import CgeConfig
from g2t_fairseq.models.cge.encoding.batch import GraphBatch
from g2t_fairseq.models.cge.network.layers import FeedForward, join_heads, sinusoids, split_heads
from g2t_fairseq.models.cge.network.local_attention import LocalAttention
from g2t_fairseq.models.dropout import Dropout
from g2t_fairseq.models.packing import pad, unpad


class CascadedLayer(nn.Module):
    """A pre-norm transformer layer over all of a graph's nodes, then attention over each node's
    neighbours, whose result updates the node through a GRU cell."""

    def __init__(self, cfg: CgeConfig) -> None:
        super().__init__()
        width = cfg.embed_dim
        self.heads = cfg.heads
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(3))
        self.attention_in = nn.Linear(width, 3 * width, bias=False)
        self.attention_out = nn.Linear(width, width, bias=False)
        self.feed_forward = FeedForward(width, cfg.ffn_dim)
        self.local = LocalAttention(width, cfg.local_heads, cfg.local_dropout)
        self.gru = nn.GRUCell(width, width)
        nn.init.constant_(self.gru.bias_hh[width : 2 * width], 1.0)  # start by keeping the state
        self.dropout = Dropout(cfg.dropout)

    def forward(self, x: Tensor, graphs: GraphBatch) -> Tensor:
        rows = graphs["rows"]
        query, key, value = split_heads(
            pad(self.attention_in(self.norms[0](x)), rows), 3, self.heads
        )
        seen = functional.scaled_dot_product_attention(
            query, key, value, rows["mask"][:, None, None]
        )
        x = x + self.dropout(self.attention_out(unpad(join_heads(seen), rows)))
        x = x + self.dropout(self.feed_forward(self.norms[1](x)))
        return self.gru(self.local(self.norms[2](x), graphs).to(x.dtype), x)


class GraphEncoder(nn.Module):
    """Embeds each subword with its kind and its place in its name, and runs the layers."""

    def __init__(self, cfg: CgeConfig, embedding: nn.Embedding) -> None:
        super().__init__()
        self.embedding = embedding
        self.kinds = nn.Parameter(torch.randn(2, cfg.embed_dim) * 0.5)  # entity, relation
        self.dropout = Dropout(cfg.dropout)
        self.layers = nn.ModuleList(CascadedLayer(cfg) for _ in range(cfg.encoder_layers))
        self.norm = nn.LayerNorm(cfg.embed_dim)

    def forward(self, graphs: GraphBatch) -> Tensor:
        """The nodes' states h_x: (nodes, width)."""
        width = self.embedding.embedding_dim
        x = self.embedding(graphs["tokens"]) * width**0.5
        kinds = (torch.arange(len(x), device=x.device) >= graphs["entity_nodes"]).long()
        x = x + sinusoids(graphs["positions"], width).to(x.dtype)
        x = self.dropout(x + functional.embedding(kinds, self.kinds))
        for layer in self.layers:
            x = layer(x, graphs)
        return self.norm(x)
