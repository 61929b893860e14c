"""The options of `--arch t5_vae`."""

from dataclasses import dataclass
from typing import Any

from fairseq.dataclass import ChoiceEnum, FairseqDataclass

from g2t_fairseq.models.options import option

GUARDS: Any = ChoiceEnum(["strict", "literal", "own-words", "findings"])


@dataclass
class T5Config(FairseqDataclass):
    """The backbone, and what is trained of it."""

    backbone: str = option("google/flan-t5-base", "a T5 model on Hugging Face, or a folder")
    adapter_rank: int = option(16, "of the low-rank adapters; 0 trains the whole backbone")
    dropout: float = option(0.05, "dropout on each sublayer's output")
    style: str = option(
        "Prose", "the word that opens the input, except where a record has a `style` of its own"
    )
    learn_plans: bool = option(False, "lay texts out as the references do, where predicates recur")
    guard: GUARDS = option("strict", "what `g2t describe` holds the model's texts to")
