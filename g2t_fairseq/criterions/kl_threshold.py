"""Han, Beck and Cohn's loss: cross-entropy + max(KL, ζ)."""

import math
from dataclasses import dataclass
from typing import Any

import torch
from fairseq import metrics
from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.dataclass import FairseqDataclass
from torch import Tensor

from g2t_fairseq.models.options import option

ACTIVE_VARIANCE = 0.01  # of a dimension's posterior mean across texts (Burda et al., 2016)


class SmoothedCrossEntropy(torch.autograd.Function):
    """Summed (loss, negative log-likelihood). Smoothing spreads over the first `words` columns,
    since slots may be absent. The gradient is written out: autograd's takes four more passes
    over the largest tensor of the step."""

    @staticmethod
    def forward(
        ctx: Any, logits: Tensor, targets: Tensor, words: int, smoothing: float
    ) -> tuple[Tensor, Tensor]:
        log_probs = logits.log_softmax(1, dtype=torch.float32)
        nll = -log_probs.gather(1, targets[:, None]).sum()
        loss = (1 - smoothing) * nll - smoothing / words * log_probs[:, :words].sum()
        ctx.save_for_backward(log_probs, targets)
        ctx.words, ctx.smoothing = words, smoothing
        ctx.mark_non_differentiable(nll)
        return loss, nll

    @staticmethod
    def backward(ctx: Any, scale: Tensor, _: Tensor) -> tuple[Tensor, None, None, None]:
        log_probs, targets = ctx.saved_tensors
        gradient = log_probs.softmax(1)  # their exp, which takes longer on a CPU
        gradient[:, : ctx.words] -= ctx.smoothing / ctx.words
        gradient.scatter_(1, targets[:, None], ctx.smoothing - 1, reduce="add")
        return gradient.mul_(scale), None, None, None


@dataclass
class KlThresholdConfig(FairseqDataclass):
    """The criterion's flags."""

    kl_threshold: float = option(10.0, "ζ: a text's KL, in nats, costs nothing up to this")
    label_smoothing: float = option(0.1, "probability that is spread over the vocabulary")


@register_criterion("kl_threshold_cross_entropy", dataclass=KlThresholdConfig)
class KlThresholdCrossEntropy(FairseqCriterion):
    """The loss of any model that follows the protocol."""

    def __init__(self, task: Any, kl_threshold: float, label_smoothing: float) -> None:
        super().__init__(task)
        self.threshold, self.smoothing = kl_threshold, label_smoothing

    def forward(
        self, model: Any, sample: dict[str, Any], reduce: bool = True
    ) -> tuple[Tensor, int, dict[str, Any]]:
        texts = sample["texts"]
        scored = model(sample["net_input"]["graphs"], texts)
        loss, nll = SmoothedCrossEntropy.apply(
            scored.logits, texts["targets"], scored.words, self.smoothing
        )
        tokens, count = len(texts["targets"]), len(texts["text_graphs"])
        log = {"cross_entropy": loss.detach(), "nll_loss": nll}
        if scored.kl is not None:
            loss = loss + scored.kl.clamp(min=self.threshold).sum()
            variances = scored.posterior_means.detach().var(0, correction=0)
            active = (variances > ACTIVE_VARIANCE).sum()
            log |= {"kl": scored.kl.detach().sum(), "active_dims": active * count}
        log |= {"loss": loss.detach(), "ntokens": tokens, "nsentences": count}
        return loss, tokens, log | {"sample_size": tokens}

    @staticmethod
    def reduce_metrics(logging_outputs: list[dict[str, Any]]) -> None:
        """Losses in bits a token, as elsewhere in fairseq; KL in nats a text, like ζ."""
        keys = ["loss", "cross_entropy", "nll_loss"]
        keys += ["kl", "active_dims"] * any("kl" in log for log in logging_outputs)

        def total(key: str) -> Any:
            return sum(log.get(key, 0) for log in logging_outputs)

        # One read from the GPU: given tensors, fairseq's meters would each make their own.
        sums = torch.stack([torch.as_tensor(total(key)).double() for key in keys]).tolist()
        tokens, texts = float(total("ntokens")), float(total("nsentences"))
        for key, value in zip(keys, sums, strict=True):
            if key in ("kl", "active_dims"):
                metrics.log_scalar(key, value / texts, texts, round=2)
            else:
                metrics.log_scalar(key, value / tokens / math.log(2), tokens, round=3)

    @staticmethod
    def logging_outputs_can_be_summed() -> bool:
        return True
