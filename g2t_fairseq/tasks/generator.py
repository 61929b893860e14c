"""The generators behind fairseq-generate and fairseq-interactive.

They read each graph back from `src_tokens`, which is all that fairseq-interactive passes, and
return the tokens of finished texts, because fairseq prints tokens without their graph.
"""

from functools import partial
from typing import Any

import torch
from fairseq.sequence_scorer import SequenceScorer

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.strategies import generate
from g2t_fairseq.models.codec import Codec
from g2t_fairseq.models.fairseq_search import on_device
from g2t_fairseq.models.texts import Sets, Text
from g2t_fairseq.tasks.dataset import GraphDataset, padded
from g2t_fairseq.tasks.large_graphs import in_pieces, pieces_of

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
        graphs = graphs_of(sample, self.codec)
        if isinstance(self.method, Settings):
            sets = in_pieces(graphs, models, partial(generate, models, settings=self.method))
        elif isinstance(self.method, SequenceScorer) or all(
            len(pieces_of(graph, models)) == 1 for graph in graphs
        ):
            sets = self._by_fairseq(models, graphs, sample, **guides)
        elif guides.get("prefix_tokens") is not None:
            raise InputError("--prefix-size does not work with a graph so large that it is split")
        else:
            sets = in_pieces(graphs, models, partial(self._by_fairseq, models))
        if sample.get("target") is not None:  # printed next, as the T- lines
            rows = [self.codec.text_ids(texts[0]) for texts in sample["references"]]
            sample["target"] = padded(rows, self.codec)
        return [[self._hypothesis(text) for text in texts] for texts in sets]

    def _hypothesis(self, text: Text) -> dict[str, Any]:
        return {
            "tokens": torch.tensor(self.codec.text_ids(text.text)),
            "score": text.score,
            "alignment": None,
            "positional_scores": torch.tensor(text.log_probs),
        }

    def _by_fairseq(
        self, models: list[Any], graphs: list[Graph], sample: Sample | None = None, **guides: Any
    ) -> Sets:
        if sample is None or "graphs" not in sample["net_input"]:
            dataset = GraphDataset([self.codec.example(graph) for graph in graphs], self.codec)
            batch = dataset.collater(list(enumerate(dataset.examples)))
            sample = on_device(batch, models[0].device)
        found = self.method.generate(models, sample, **guides)
        return [
            [
                Text(
                    self.codec.output(hypothesis["tokens"].tolist(), graph),
                    float(hypothesis["score"]),
                    hypothesis["positional_scores"].tolist(),
                )
                for hypothesis in hypotheses
            ]
            for graph, hypotheses in zip(graphs, found, strict=True)
        ]
