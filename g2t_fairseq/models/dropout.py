"""Dropout that is cheap on a CPU."""

import torch
from fairseq.modules import FairseqDropout
from torch import Tensor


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
