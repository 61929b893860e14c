"""What systems are scored against, and the shape in which every metric gives its statistics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from g2t_fairseq.core.record import Triple
from g2t_fairseq.metrics.bootstrap import Scorer
from g2t_fairseq.metrics.protocols import Protocol
from g2t_fairseq.metrics.statistics import Sets

if TYPE_CHECKING:
    from g2t_fairseq.faithfulness.verdict import Verdict


@dataclass(frozen=True)
class Setting:
    """Each graph's references (those that the protocol uses) and triples, and how to score."""

    references: Sets
    triples: Sequence[Sequence[Triple]]
    protocol: Protocol
    lang: str | None = None
    bertscore_model: str | None = None
    # By system and graph, where the caller has checked the texts already.
    verdicts: Sequence[Sequence[Sequence["Verdict"]]] | None = None
    checker: str | None = None  # that gave them


class Statistics(NamedTuple):
    """A row for each graph, and the function that turns a sum of rows into scores."""

    rows: np.ndarray
    scorer: Scorer


def ratios(parts: Mapping[str, tuple[ArrayLike, ArrayLike]]) -> Statistics:
    """For metrics that are one sum over graphs divided by another. A mean's divisor is 1."""
    rows = np.column_stack(np.broadcast_arrays(*(side for pair in parts.values() for side in pair)))

    def scorer(total: np.ndarray) -> dict[str, np.ndarray]:
        values = total[..., ::2] / np.maximum(total[..., 1::2], 1e-12)
        return {key: values[..., index] for index, key in enumerate(parts)}

    return Statistics(rows.astype(float), scorer)
