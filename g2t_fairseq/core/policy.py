"""What a model's texts are held to, and what a graph may cost. It is stored with the model."""

from collections.abc import Sequence
from dataclasses import dataclass

_MOST_DRAFTS = 10


@dataclass(frozen=True)
class Policy:
    """The defaults are set on dev: see benchmarks/quality/ablation.py."""

    # A text fails if the checker's doubt of a fact, or of some words, is above this. Another try is
    # cheap and a false text is not, so it is stricter than `check`. At 1, only a finding fails one.
    doubt: float = 0.1
    drafts: int = 2  # first drafts for each text of a set, unless the set has only one
    budget: int = 3  # how often a graph's facts may be written, for each text of a set
    # A house style's words, such as "our", which need no support from the graph. None stands for
    # a style whose words were not stored, in which any may be such a word.
    own_words: Sequence[str] | None = ()
    own_sentences: Sequence[str] = ()  # the shapes of its sentences, which state their facts
    # The model was trained on shipped wordings, and its search keeps to the words that they give.
    is_literal: bool = False
    # It is told why a sentence failed. Any word that its graph lacks must be beyond doubt.
    is_corrected: bool = False

    def __post_init__(self) -> None:
        if not (0 <= self.doubt <= 1 and 1 <= self.drafts <= self.budget <= _MOST_DRAFTS):
            raise ValueError(f"not a policy: {self}")
