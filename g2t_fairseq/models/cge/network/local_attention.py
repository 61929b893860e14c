"""Relational graph attention."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from g2t_fairseq.models.cge.encoding.batch import GraphBatch
from g2t_fairseq.models.cge.network.layers import join_heads
from g2t_fairseq.models.dropout import Dropout
from g2t_fairseq.models.packing import pad, unpad

DENSE_NODES = 128  # past this, time and memory follow the edges rather than the nodes squared
SLOPE = 0.2


class LocalAttention(nn.Module):
    """For each head, over the edges j → i with their types r:

        out_i = Σ softmax(LeakyReLU(a · x_i + b · W_r x_j)) W_r x_j

    An edge's type is its source's kind (entity or relation) with its role (subject or object
    link), so each node has just two messages to compute, whatever its edges.
    """

    def __init__(self, width: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.from_entity = nn.Linear(width, 2 * width, bias=False)
        self.from_relation = nn.Linear(width, 2 * width, bias=False)
        self.target_score = nn.Linear(width, heads, bias=False)
        self.source_score = nn.Parameter(torch.randn(heads, width // heads) * width**-0.5)
        self.dropout = Dropout(dropout)

    def forward(self, x: Tensor, graphs: GraphBatch) -> Tensor:
        """(nodes, width) to the same."""
        entities, relations = x.tensor_split([graphs["entity_nodes"]])
        messages = torch.cat([self.from_entity(entities), self.from_relation(relations)])
        messages = messages.view(len(x), 2, *self.source_score.shape)  # node, role, head, feature
        sources = (messages * self.source_score).sum(-1)
        attend = self.dense if graphs["rows"]["mask"].shape[1] <= DENSE_NODES else self.sparse
        return attend(messages, sources, self.target_score(x), graphs)

    def sparse(
        self, messages: Tensor, sources: Tensor, targets: Tensor, graphs: GraphBatch
    ) -> Tensor:
        # Imported here because PyTorch Geometric takes seconds to load.
        from g2t_fairseq.models.cge.network.message_passing import EdgeAttention

        source, target, role = graphs["edges"]
        edges = torch.stack([2 * source + role, target])
        attention = EdgeAttention(SLOPE, self.dropout)
        return attention(messages.flatten(0, 1), sources.flatten(0, 1), targets, edges)

    def dense(
        self, messages: Tensor, sources: Tensor, targets: Tensor, graphs: GraphBatch
    ) -> Tensor:
        rows = graphs["rows"]
        count, width = rows["mask"].shape
        source, target, role = graphs["edges"]
        places = (rows["index"][target] * width + rows["index"][source] % width) * 2 + role
        # Finite, so that a padding row, which has no edge, stays a number.
        barrier = sources.new_full((count * width * width * 2,), -1e4).index_fill_(0, places, 0)

        keys = pad(sources, rows).flatten(1, 2).transpose(1, 2)  # graph, head, node and role
        queries = pad(targets, rows).transpose(1, 2)
        scores = functional.leaky_relu(queries[..., None] + keys.contiguous()[:, :, None], SLOPE)
        weights = self.dropout((scores + barrier.view(count, 1, width, -1)).softmax(-1))
        values = pad(messages, rows).flatten(1, 2).transpose(1, 2)
        return unpad(join_heads(weights.to(values.dtype) @ values), rows)
