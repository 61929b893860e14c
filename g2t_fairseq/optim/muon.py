"""Muon (Jordan et al., 2024) for the layers' matrices, and AdamW for everything else."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.optim import FairseqOptimizer, register_optimizer
from omegaconf import II
from torch import Tensor

from g2t_fairseq.models.options import option

# Each row (a, b, c) maps a singular value s to as + bs³ + cs⁵. Each is the minimax approximation
# of 1 on the range that the row before leaves, starting from [0.01, 1].
POLYNOMIALS = ((8.0172, -22.941, 16.6113), (3.6119, -2.6521, 0.5123), (2.661, -1.9451, 0.4357))
SMALLEST_MATRIX = 16
# Rows that are orthogonalised together. Whole matrices train no better and cost four times more.
BAND = 64


def orthogonalise(matrices: Tensor) -> Tensor:
    """(count, rows, columns) with rows ≤ columns: push the singular values towards 1.

    The Newton-Schulz iteration runs on the small Gram matrix, and touches the matrices twice.
    It is in fp32: torch's own Muon uses bf16, which some CPUs emulate at a sixtieth of the speed.
    """
    matrices = matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-20)
    gram = matrices @ matrices.mT
    # A much tighter bound on the largest singular value than the matrices' own norm.
    bound = gram.norm(dim=(1, 2), keepdim=True).clamp(min=1e-20)
    gram /= bound
    product = None
    for step, (a, b, c) in enumerate(POLYNOMIALS, 1):
        factor = torch.baddbmm(gram, gram, gram, beta=b, alpha=c)
        factor.diagonal(dim1=1, dim2=2).add_(a)
        product = factor if product is None else factor @ product
        if step < len(POLYNOMIALS):
            gram = factor @ gram @ factor
    return (product * bound.rsqrt()) @ matrices


class Muon(torch.optim.Optimizer):
    """Updates are scaled to AdamW's size (Liu et al., 2025), so that one rate serves both.

    torch's `_foreach` functions take a list of tensors through one GPU kernel, not one each.
    """

    def __init__(self, params: Iterable[Tensor], **defaults: float) -> None:
        super().__init__(params, defaults)

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            by_shape, matrices, others = defaultdict(list), [], []
            for param in group["params"]:
                if param.grad is None:
                    continue
                is_matrix = param.dim() == 2 and min(param.shape) >= SMALLEST_MATRIX
                if is_matrix:
                    matrices.append(param)
                if is_matrix and getattr(param, "param_group", None) != "embedding":
                    by_shape[param.shape].append(param)
                else:
                    others.append(param)
            if matrices:
                torch._foreach_mul_(matrices, 1 - group["lr"] * group["weight_decay"])
            if others:
                self._adam(others, group["lr"])
            for params in by_shape.values():
                self._muon(params, group["lr"], group["momentum"])

    def _averages(self, params: list[Any], name: str, of: Any, share: float) -> list[Tensor]:
        """Move each parameter's running average by `share` of the way to its newest value."""
        for param in params:
            if name not in self.state[param]:
                self.state[param][name] = torch.zeros_like(param)
        averages = [self.state[param][name] for param in params]
        torch._foreach_lerp_(averages, of, share)
        return averages

    def _adam(self, params: list[Any], rate: float) -> None:
        grads, states = [param.grad for param in params], [self.state[param] for param in params]
        for state in states:
            state["step"] = state.get("step", 0) + 1
        means = self._averages(params, "mean", grads, 0.1)
        squares = self._averages(params, "square", torch._foreach_mul(grads, grads), 0.02)
        spreads = torch._foreach_div(squares, [1 - 0.98 ** state["step"] for state in states])
        torch._foreach_sqrt_(spreads)
        torch._foreach_add_(spreads, 1e-8)
        rates = [-rate / (1 - 0.9 ** state["step"]) for state in states]
        torch._foreach_addcdiv_(params, means, spreads, rates)

    def _muon(self, params: list[Any], rate: float, momentum: float) -> None:
        grads = [param.grad for param in params]
        means = self._averages(params, "mean", grads, 1 - momentum)
        stack = torch.stack(torch._foreach_lerp(grads, means, momentum))  # Nesterov
        tall = stack.shape[1] > stack.shape[2]
        stack = stack.mT.contiguous() if tall else stack
        _, rows, columns = stack.shape
        band = next(size for size in range(min(rows, BAND), 0, -1) if rows % size == 0)
        updates = orthogonalise(stack.view(-1, band, columns)).view(stack.shape)
        updates = updates.mT.contiguous() if tall else updates
        torch._foreach_add_(params, updates.unbind(), alpha=-rate * 0.2 * columns**0.5)


@dataclass
class MuonConfig(FairseqDataclass):
    """The flags of `--optimizer muon`."""

    weight_decay: float = option(0.05, "decoupled weight decay of matrices and embeddings")
    muon_momentum: float = option(0.9, "momentum of the matrices' gradients")
    lr: list[float] = II("optimization.lr")


@register_optimizer("muon", dataclass=MuonConfig)
class FairseqMuon(FairseqOptimizer):
    """Muon as one of fairseq's optimisers."""

    def __init__(self, cfg: MuonConfig, params: Iterable[Tensor]) -> None:
        super().__init__(cfg)
        self._optimizer = Muon(params, **self.optimizer_config)

    @property
    def optimizer_config(self) -> dict[str, float]:
        cfg = self.cfg
        return {"lr": cfg.lr[0], "weight_decay": cfg.weight_decay, "momentum": cfg.muon_momentum}

    # fairseq's versions of the next two launch kernels for each parameter.

    def multiply_grads(self, c: Any) -> None:
        if grads := self._grads():
            torch._foreach_mul_(grads, c)

    def clip_grad_norm(self, max_norm: float, aggregate_norm_fn: Any = None) -> Tensor:
        norm = torch.nn.utils.get_total_norm(self._grads())
        norm = aggregate_norm_fn(norm) if aggregate_norm_fn else norm
        if max_norm > 0:
            torch.nn.utils.clip_grads_with_norm_(list(self.params), max_norm, norm)
        return norm

    def _grads(self) -> list[Tensor]:
        return [param.grad for param in self.params if param.grad is not None]
