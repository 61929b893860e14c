"""What models and writers give back. No torch."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from g2t_fairseq.core.graph import Graph


class Hypothesis(NamedTuple):
    """A text as the network wrote it."""

    tokens: list[int]  # ending in the codec's `eos`
    log_probs: list[float]
    score: float


class Text(NamedTuple):
    """A generated description."""

    text: str
    score: float
    log_probs: list[float]  # one for each decoding step
    stilted: bool = False  # good only as a whole description, and for want of others


Sets = list[list[Text]]  # for each graph, its texts
# For each graph, what each of its texts loses in `select`, in BLEU points of one matched pair.
Penalty = Callable[[Sequence[Graph], Sets], Sequence[Sequence[float]]]


def length_penalty(length: int, alpha: float) -> float:
    """What a text's log-probability is divided by (Wu et al., 2016)."""
    return ((5 + length) / 6) ** alpha
