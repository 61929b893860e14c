"""The generators behind fairseq-generate and fairseq-interactive.

They read each graph back from `src_tokens`, which is all that fairseq-interactive passes, and
return the tokens of finished texts, because fairseq prints tokens without their graph.
"""

from typing import Any

import torch

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.strategies import generate
from g2t_fairseq.models.codec import Codec
from g2t_fairseq.models.fairseq_search import on_device
from g2t_fairseq.tasks.dataset import padded

Sample = dict[str, Any]
Hypotheses = list[list[dict[str, Any]]]


def graphs_of(sample: Sample, codec: Codec) -> list[Graph]:
    """The graphs of one of fairseq's batches."""
    return [codec.graph_of(row) for row in sample["net_input"]["src_tokens"].tolist()]


class Generator:
    """Runs a strategy, given by its settings, or else any of fairseq's own generators."""

    def __init__(self, codec: Codec, method: Any) -> None:
        self.codec, self.method, self.eos = codec, method, codec.eos

    def generate(self, models: list[Any], sample: Sample, **guides: Any) -> Hypotheses:
        """Each graph's hypotheses, as fairseq's commands print them."""
        run = self._by_strategy if isinstance(self.method, Settings) else self._by_fairseq
        hypotheses = run(models, sample, guides)
        if sample.get("target") is not None:  # printed next, as the T- lines
            rows = [self.codec.text_ids(texts[0]) for texts in sample["references"]]
            sample["target"] = padded(rows, self.codec)
        return hypotheses

    def _by_strategy(self, models: list[Any], sample: Sample, guides: Any) -> Hypotheses:
        if any(guide is not None for guide in guides.values()):
            raise InputError("--prefix-size works only without a strategy")
        return [
            [
                {
                    "tokens": torch.tensor(self.codec.text_ids(text.text)),
                    "score": text.score,
                    "alignment": None,
                    "positional_scores": torch.tensor(text.log_probs),
                }
                for text in texts
            ]
            for texts in generate(models, graphs_of(sample, self.codec), self.method)
        ]

    def _by_fairseq(self, models: list[Any], sample: Sample, guides: Any) -> Hypotheses:
        graphs = graphs_of(sample, self.codec)
        if "graphs" not in sample["net_input"]:
            batch = self.codec.batch([self.codec.example(graph).source for graph in graphs])
            sample["net_input"]["graphs"] = on_device(batch, models[0].device)
        hypotheses = self.method.generate(models, sample, **guides)
        for graph, found in zip(graphs, hypotheses, strict=True):
            for hypothesis in found:
                text = self.codec.output(hypothesis["tokens"].tolist(), graph)
                hypothesis["tokens"] = torch.tensor(self.codec.text_ids(text))
        return hypotheses
