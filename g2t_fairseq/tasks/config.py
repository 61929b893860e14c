"""The task's options."""

from argparse import SUPPRESS
from dataclasses import dataclass
from typing import Any, Optional

from fairseq.dataclass import ChoiceEnum, FairseqDataclass
from omegaconf import II

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.settings import STRATEGIES, Settings
from g2t_fairseq.models.options import option

PRECISIONS: Any = ChoiceEnum(["auto", "fp32", "bf16", "int8"])


@dataclass
class GraphToTextConfig(FairseqDataclass):
    """The flags that this plugin adds to every fairseq command."""

    # fairseq's argument parser does not understand `str | None`.
    data: Optional[str] = option(None, "a folder that `g2t prepare` made")  # noqa: UP045
    precision: PRECISIONS = option("auto", "of training; auto is the fastest on this machine")
    augment: float = option(1.0, "examples with new facts to add for each training graph")
    eval_texts: bool = option(
        False, "also validate by bleu and ms_bleu; implied by choosing the best checkpoint by them"
    )
    strategy: str = option("", f"how to get a set of --nbest texts: {', '.join(STRATEGIES)}")
    sampling_latent: bool = option(False, "the same as --strategy latent")
    length_penalty: float = option(Settings.length_penalty, "α of Wu's penalty, for a --strategy")
    latent_scale: float = option(Settings.latent_scale, "multiplies z's standard deviation")
    pool: int = option(Settings.pool, "samples from each model that `select` chooses among")
    starts_from: Optional[str] = option(None, SUPPRESS)  # noqa: UP045 - set by `preflight`
    seed: int = II("common.seed")
    best_checkpoint_metric: str = II("checkpoint.best_checkpoint_metric")


def strategy_of(flags: Any) -> str:
    """The strategy that the flags ask for, or "" for fairseq's own search."""
    if flags.sampling_latent and flags.strategy not in ("", "latent"):
        raise InputError(f"--sampling-latent contradicts --strategy {flags.strategy}")
    return "latent" if flags.sampling_latent else flags.strategy
