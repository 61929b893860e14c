"""Choosing the arithmetic from the hardware."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

ROW_STEP = 128


def has_fast_bf16(device: torch.device) -> bool:
    """Without instructions of its own, bf16 is tens of times slower than fp32. With Intel's
    AVX-512 ones it is still slower, so those count only on AMD, which alone has SSE4a."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    # An older torch cannot tell, and gets fp32.
    cpu: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return bool(cpu.get("amx_bf16") or (cpu.get("avx512_bf16") and cpu.get("sse4a")))


def autocast(precision: str, weights: Tensor) -> AbstractContextManager[Any]:
    """Matrix products in bf16 over fp32 weights. fairseq's --fp16 and --bf16 are left alone."""
    wanted = precision == "bf16" or (precision == "auto" and has_fast_bf16(weights.device))
    if not wanted or weights.dtype != torch.float32:
        return nullcontext()
    if weights.device.type == "cpu":
        return _Bf16Layers()
    return torch.autocast(weights.device.type, torch.bfloat16)


class _Bf16Layers(TorchFunctionMode):
    """A CPU compiles a bf16 kernel for each new shape, and every batch has new ones, so torch's
    autocast is slower there than fp32. This casts only linear layers, whose rows can be padded
    to a few sizes."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        return (_linear if func is functional.linear else func)(*args, **(kwargs or {}))


def _linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    y = _Product.apply(x.flatten(0, -2), weight)
    return (y if bias is None else y.add_(bias)).unflatten(0, x.shape[:-1])


class _Product(torch.autograd.Function):
    """x @ weight.T, with fp32 on both sides. Autograd's padding would copy twice as much."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor) -> Tensor:
        rows, weight = _padded(x), weight.bfloat16()
        # A frozen backbone's matrices need no gradient, which is a third of the arithmetic.
        ctx.save_for_backward(rows if ctx.needs_input_grad[1] else None, weight)
        return (rows @ weight.T)[: len(x)].float()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor | None]:
        rows, weight = ctx.saved_tensors
        padded = _padded(gradient)
        of_weight = None if rows is None else (padded.T @ rows).float()
        return (padded @ weight)[: len(gradient)].float(), of_weight


def _padded(x: Tensor) -> Tensor:
    rows = x.new_empty(len(x) + -len(x) % ROW_STEP, x.shape[1], dtype=torch.bfloat16)
    rows[: len(x)], rows[len(x) :] = x, 0
    return rows
