"""Choosing the arithmetic from the hardware."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode
from torch.utils.weak import WeakIdKeyDictionary

ROW_STEP = 128
# An output layer is wider than this. Its gradient has many small probabilities, which 8 bits lose.
_WIDEST = 1 << 14
_ROUNDED = WeakIdKeyDictionary()  # each frozen matrix in 8 bits, with the scales of its rows


def has_fast_bf16(device: torch.device) -> bool:
    """Without instructions of its own, bf16 is tens of times slower than fp32. With Intel's
    AVX-512 ones it is still slower, so those count only on AMD, which alone has SSE4a."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    cpu = _capabilities()
    return bool(cpu.get("amx_bf16") or (cpu.get("avx512_bf16") and cpu.get("sse4a")))


def _capabilities() -> dict[str, Any]:
    """An older torch cannot tell, and gets fp32."""
    return getattr(torch.cpu, "get_capabilities", dict)()


def autocast(precision: str, weights: Tensor) -> AbstractContextManager[Any]:
    """Matrix products in bf16 or int8 over fp32 weights. fairseq's --fp16 and --bf16 are left
    alone."""
    is_cpu = weights.device.type == "cpu"
    if precision == "auto":
        has_int8 = is_cpu and _capabilities().get("avx512_vnni")
        precision = "bf16" if has_fast_bf16(weights.device) else "int8" if has_int8 else "fp32"
    if precision == "fp32" or weights.dtype != torch.float32:
        return nullcontext()
    if precision == "int8":
        return _Layers(_int8_linear) if is_cpu else nullcontext()
    return _Layers(_linear) if is_cpu else torch.autocast(weights.device.type, torch.bfloat16)


class _Layers(TorchFunctionMode):
    """Changes the arithmetic of the linear layers alone."""

    def __init__(self, linear: Callable[..., Tensor]) -> None:
        super().__init__()
        self._linear = linear

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        return (self._linear if func is functional.linear else func)(*args, **(kwargs or {}))


def _int8_linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """Only a frozen backbone's matrices are rounded (Wortsman et al., 2023)."""
    if weight.requires_grad or len(weight) > _WIDEST:
        return functional.linear(x, weight, bias)
    if weight not in _ROUNDED:
        _ROUNDED[weight] = _rounded(weight)
    y = _Int8Product.apply(x.flatten(0, -2), *_ROUNDED[weight])
    return (y if bias is None else y.add_(bias)).unflatten(0, x.shape[:-1])


class _Int8Product(torch.autograd.Function):
    """x @ (weight * scales).T"""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, scales: Tensor) -> Tensor:
        ctx.save_for_backward(weight, scales)
        rows, sizes = _rounded(x)
        return torch._int_mm(rows, weight.T).float().mul_(sizes).mul_(scales.T)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        weight, scales = ctx.saved_tensors
        rows, sizes = _rounded(gradient * scales.T)
        return torch._int_mm(rows, weight).float().mul_(sizes), None, None


def _rounded(x: Tensor) -> tuple[Tensor, Tensor]:
    """Each row in 8 bits, and its scale."""
    sizes = torch.maximum(x.amax(1, True), x.amin(1, True).neg_()).div_(127).clamp_(min=1e-30)
    return (x * sizes.reciprocal()).round_().to(torch.int8), sizes


def _linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """A CPU compiles a bf16 kernel for each new shape, and every batch has new ones, so torch's
    autocast is slower there than fp32. A linear layer's rows can be padded to a few sizes."""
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
