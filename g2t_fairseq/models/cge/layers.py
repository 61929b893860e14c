"""Parts that the encoder and the decoder share."""

import torch
from fairseq.modules import FairseqDropout
from torch import Tensor, nn


class Dropout(FairseqDropout):
    """On the CPU, draws one random byte for each element, eight at a time, which is several
    times faster than torch's dropout. The rate is then rounded to a multiple of 1/256."""

    def __init__(self, p: float) -> None:
        super().__init__(p, module_name="Dropout")

    def forward(self, x: Tensor) -> Tensor:
        if self.p == 0 or not (self.training or self.apply_during_inference):
            return x
        if x.device.type != "cpu":
            return super().forward(x)
        cut = min(round(self.p * 256), 255)
        words = torch.empty((x.numel() + 7) // 8, dtype=torch.int64).random_(-(2**63), None)
        kept = words.view(torch.uint8)[: x.numel()].ge_(cut).view(x.shape)
        return x * kept.to(x.dtype).mul_(256 / (256 - cut))


class FeedForward(nn.Module):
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
