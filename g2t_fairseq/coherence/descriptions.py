"""The coherence of graphs' descriptions, as `score`, `report` and `select` use it."""

from collections.abc import Sequence
from functools import cache
from itertools import islice
from statistics import fmean

from g2t_fairseq.coherence.api import Assessment, GridView, assess, view
from g2t_fairseq.coherence.documents import Document, parse_documents
from g2t_fairseq.coherence.model import CoherenceModel
from g2t_fairseq.core.record import Triple

_model = cache(CoherenceModel.load)


def assess_sets(
    sets: Sequence[Sequence[str]], graphs: Sequence[Sequence[Triple]]
) -> list[list[tuple[Assessment, GridView]]]:
    """Each graph's texts under the English grid model."""
    pairs = zip(sets, graphs, strict=True)
    documents = [Document(text, triples) for texts, triples in pairs for text in texts]
    parsed, model = iter(parse_documents(documents, None)), _model()
    return [
        [(assess(model, text), view(text, model.settings)) for text in islice(parsed, len(texts))]
        for texts in sets
    ]


def summary(sets: list[list[tuple[Assessment, GridView]]]) -> tuple[float | None, int]:
    """The mean share of their own shuffles that texts beat, and how many have several sentences."""
    shares = [
        a.shuffles_beaten for texts in sets for a, _ in texts if a.shuffles_beaten is not None
    ]
    return fmean(shares) if shares else None, len(shares)
