"""The scores of one system, with the signature that makes them comparable."""

from collections.abc import Iterable
from dataclasses import dataclass
from types import SimpleNamespace

from g2t_fairseq.metrics.catalogue import DEFAULT
from g2t_fairseq.metrics.measurement import Graphs, Measurement
from g2t_fairseq.metrics.statistics import Sets


@dataclass(frozen=True)
class Scores:
    """The default metrics, each from 0 to 100."""

    bleu: float
    chrf: float
    ms_bleu: float
    ms_chrf: float
    self_bleu: float
    signature: str


def score(
    outputs: Sets,
    references: Sets | None,
    protocol: str = "paper",
    *,
    metrics: Iterable[str] | None = None,
    triples: Graphs | None = None,
    lang: str | None = None,
    bertscore_model: str | None = None,
) -> Scores | SimpleNamespace:
    """Score each graph's list of outputs against its list of references.

    The result has an attribute for each of `metrics`, and `signature`. `references` may be None
    for metrics that need none. `triples` holds each graph's, for PARENT and faithfulness.
    """
    found = Measurement(
        {"": outputs}, references, protocol, metrics, triples, lang, bertscore_model
    )
    kind = Scores if tuple(found.keys) == DEFAULT else SimpleNamespace
    return kind(**found.values(""), signature=found.signature(""))
