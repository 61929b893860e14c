"""Parts that the encoder and the decoder share."""

import torch
from torch import Tensor, nn


class FeedForward(nn.Module):
    """Two linear layers with a ReLU between them."""

    def __init__(self, width: int, hidden: int, out: int | None = None) -> None:
        super().__init__()
        self.up = nn.Linear(width, hidden)
        self.down = nn.Linear(hidden, out or width)

    def forward(self, x: Tensor) -> Tensor:
        return self.down(self.up(x).relu_())


def sinusoids(positions: Tensor, width: int) -> Tensor:
    """(...,) to (..., width), in fp32."""
    rates = torch.logspace(0, -3, width // 2, device=positions.device)
    angles = positions[..., None] * rates
    return torch.cat([angles.sin(), angles.cos()], -1)


def split_heads(x: Tensor, parts: int, heads: int) -> tuple[Tensor, ...]:
    """(rows, length, parts * width) to `parts` tensors of (rows, heads, length, width / heads)."""
    return tuple(part.transpose(1, 2) for part in x.unflatten(2, (parts, heads, -1)).unbind(2))


def join_heads(x: Tensor) -> Tensor:
    """(rows, heads, length, width / heads) to (rows, length, width)."""
    return x.transpose(1, 2).flatten(2)
