"""Penalties that any family may list for `select`. Costs are in BLEU points of one matched pair."""

from collections.abc import Callable, Sequence

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.language import ENGLISH
from g2t_fairseq.core.text import is_finished
from g2t_fairseq.faithfulness.checker import RULES
from g2t_fairseq.faithfulness.sounds import unheard
from g2t_fairseq.models.texts import Penalty, Sets, Text

FAULT_COST = 30.0
UNFINISHED_COST = 1000.0  # more than any text can gain
DOUBT_COST = 10.0  # for each nat by which a text's least likely token is below UNLIKELY
UNLIKELY = -3.5


def per_text(cost: Callable[[Text], float]) -> Penalty:
    """The penalty that charges each text its `cost`, whatever its graph."""
    return lambda _, sets: [[cost(text) for text in texts] for texts in sets]


@per_text
def unfinished(text: Text) -> float:
    """A beam's last texts look pleasantly different when they stop in mid-sentence."""
    return UNFINISHED_COST * (not is_finished(text.text))


@per_text
def doubted(text: Text) -> float:
    """They also look different when they take a turn that the model itself finds unlikely."""
    return DOUBT_COST * max(UNLIKELY - min(text.log_probs, default=0), 0)


def unfaithful(language: str, cost: float = FAULT_COST) -> Penalty:
    """Charges for each finding of the rules. They read English only, so in another language
    it charges for each name whose consonants a text lacks."""

    def penalty(graphs: Sequence[Graph], sets: Sets) -> list[list[float]]:
        written = [[text.text for text in texts] for texts in sets]
        if language == ENGLISH:
            checked = RULES(graphs, written)
            # A corpus's own texts may add units that its graphs lack, as WebNLG's do.
            return [
                [cost * sum(f["kind"] != "misstatement" for f in v.findings) for v in verdicts]
                for verdicts in checked
            ]
        pairs = zip(graphs, written, strict=True)
        return [[cost * lack for lack in unheard(graph.facts, texts)] for graph, texts in pairs]

    return penalty
