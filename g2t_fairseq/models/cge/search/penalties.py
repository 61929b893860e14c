"""What `select` holds against this family's candidates."""

import re
from collections.abc import Sequence

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.english.gender import guessed_pronouns
from g2t_fairseq.models.cge.codec import CgeCodec
from g2t_fairseq.models.penalties import FAULT_COST, doubted, per_text, unfaithful, unfinished
from g2t_fairseq.models.texts import Penalty, Sets, Text

STILTED_COST = 100.0


def penalties(codec: CgeCodec) -> list[Penalty]:
    """The penalties of a model with this codec."""

    def assuming(graphs: Sequence[Graph], sets: Sets) -> list[list[float]]:
        return [_assumptions(codec, *pair) for pair in zip(graphs, sets, strict=True)]

    stilted = per_text(lambda text: STILTED_COST * text.stilted)
    in_any_language = [unfinished, doubted, stilted, unfaithful(codec.language)]
    return [*in_any_language, assuming] if codec.is_english else in_any_language


def _assumptions(codec: CgeCodec, graph: Graph, texts: list[Text]) -> list[float]:
    """A fault for each new predicate that is not copied, since the model has no other words for
    it, and one for giving a new subject a gender."""
    needed = [forms.values() for forms in codec.marked(codec.levi(graph)).wordings.values()]
    known = codec.known
    is_new = known.facts is not None and any(s not in known.subjects for s, _, _ in graph.facts)
    guesses = guessed_pronouns(graph) if is_new else frozenset()
    faults = [
        sum(not any(map(text.text.count, forms)) for forms in needed)
        + (not guesses.isdisjoint(re.findall(r"\w+", text.text.lower())))
        for text in texts
    ]
    return [FAULT_COST * count for count in faults]
