"""What `select` holds against this family's candidates."""

from g2t_fairseq.models.penalties import per_text, unfaithful
from g2t_fairseq.models.protocol import Penalty, Text


def faults(language: str) -> Penalty:
    """A text with a finding loses to any without."""
    return unfaithful(language, 200)


@per_text
def unlikely(text: Text) -> float:
    """Of sound texts, the one that the model finds likeliest comes first."""
    return -sum(text.log_probs)
