"""Validating by generated texts, against all of each graph's references."""

from functools import partial
from typing import Any

import numpy as np
from fairseq import metrics

from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.strategies import generate
from g2t_fairseq.metrics.protocols import PAPER
from g2t_fairseq.metrics.statistics import scores_of, statistics
from g2t_fairseq.models.protocol import Model
from g2t_fairseq.tasks.generator import graphs_of
from g2t_fairseq.tasks.large_graphs import in_pieces

METRICS = ("bleu", "ms_bleu")
_KEY = "_text_statistic_"


def text_statistics(model: Model, sample: dict[str, Any], settings: Settings) -> dict[str, float]:
    """Scalars, because fairseq sums those over batches and processes."""
    search = partial(generate, [model], settings=settings)
    sets = in_pieces(graphs_of(sample, model.codec), [model], search)
    outputs = [[text.text for text in texts] for texts in sets]
    total = statistics(outputs, sample["references"], PAPER).sum(0)
    return {f"{_KEY}{index}": value for index, value in enumerate(total.tolist())}


def log_text_scores(logging_outputs: list[dict[str, Any]]) -> None:
    """Log the corpus scores that the summed statistics give."""
    count = max((sum(key.startswith(_KEY) for key in log) for log in logging_outputs), default=0)
    if not count:
        return
    keys = [f"{_KEY}{index}" for index in range(count)]
    for key in keys:
        metrics.log_scalar_sum(key, sum(float(log.get(key, 0)) for log in logging_outputs))

    def derived(name: str, meters: Any) -> float:
        total = np.array([meters[key].sum for key in keys])
        return round(float(scores_of(total, PAPER)[name]), 2)

    for name in (*METRICS, "self_bleu"):
        metrics.log_derived(name, partial(derived, name))
