"""A learning rate that rises, holds, and falls to zero at --max-update."""

from dataclasses import dataclass
from typing import Any

from fairseq.dataclass import FairseqDataclass
from fairseq.optim.lr_scheduler import FairseqLRScheduler, register_lr_scheduler
from omegaconf import II

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.models.options import option


@dataclass
class TrapezoidConfig(FairseqDataclass):
    """The flags of `--lr-scheduler trapezoid`."""

    warmup_share: float = option(0.03, "share of the updates over which the rate rises")
    decay_share: float = option(0.7, "share of the updates over which it falls")
    lr: list[float] = II("optimization.lr")
    max_update: int = II("optimization.max_update")


@register_lr_scheduler("trapezoid", dataclass=TrapezoidConfig)
class Trapezoid(FairseqLRScheduler):
    """The schedule, as one of fairseq's."""

    def __init__(self, cfg: TrapezoidConfig, optimizer: Any) -> None:
        super().__init__(cfg, optimizer)
        if cfg.max_update <= 0:
            raise InputError("--lr-scheduler trapezoid needs --max-update, where it reaches zero")
        self.step_update(0)

    def step_update(self, num_updates: int) -> float:
        cfg = self.cfg
        rising = (num_updates + 1) / max(cfg.warmup_share * cfg.max_update, 1)
        falling = (cfg.max_update - num_updates) / max(cfg.decay_share * cfg.max_update, 1)
        self.optimizer.set_lr(cfg.lr[0] * max(min(rising, 1, falling), 0))
        return self.optimizer.get_lr()
