"""The local attention edge by edge, on PyTorch Geometric."""

from collections.abc import Callable

from torch import Tensor
from torch.nn import functional
from torch_geometric.nn import MessagePassing
from torch_geometric.utils import softmax


class EdgeAttention(MessagePassing):
    """out_i = Σ_j softmax_j(LeakyReLU(target_i + source_j)) value_j, on a bipartite graph."""

    def __init__(self, slope: float, dropout: Callable[[Tensor], Tensor]) -> None:
        super().__init__(aggr="add", node_dim=0)
        self.slope, self.dropout = slope, dropout

    def forward(self, values: Tensor, sources: Tensor, targets: Tensor, edges: Tensor) -> Tensor:
        """values (senders, heads, features), sources (senders, heads), targets (nodes, heads)."""
        size = (len(values), len(targets))
        return self.propagate(edges, value=values, score=(sources, targets), size=size).flatten(1)

    def message(
        self, value_j: Tensor, score_j: Tensor, score_i: Tensor, index: Tensor, size_i: int
    ) -> Tensor:
        scores = functional.leaky_relu(score_i + score_j, self.slope).float()
        weights = self.dropout(softmax(scores, index, num_nodes=size_i))
        return weights.to(value_j.dtype)[..., None] * value_j
