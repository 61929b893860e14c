"""Choosing the arithmetic from the hardware."""

import torch


def has_native_bf16(device: torch.device) -> bool:
    """Without instructions of its own, bf16 is tens of times slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()


def autocast(precision: str, weights: torch.Tensor) -> torch.autocast:
    """Matrix products in bf16 over fp32 weights. fairseq's --fp16 and --bf16 are left alone."""
    wanted = precision == "bf16" or (precision == "auto" and has_native_bf16(weights.device))
    enabled = wanted and weights.dtype == torch.float32
    return torch.autocast(weights.device.type, torch.bfloat16, enabled=enabled)
