"""The generators behind fairseq-generate and fairseq-interactive.

They read each graph back from `src_tokens`, which is all that fairseq-interactive passes, and
return tokens with the names spelled out, because fairseq prints tokens without their graph.
"""

from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.strategies import generate
from g2t_fairseq.models.cge import levi
from g2t_fairseq.models.cge.job import on_device
from g2t_fairseq.models.cge.slots import decode_text
from g2t_fairseq.models.cge.vocabulary import EOS, PAD, Vocabulary

Hypotheses = list[list[dict[str, Any]]]


def graphs_of(sample: dict[str, Any], vocabulary: Vocabulary) -> list[levi.Levi]:
    rows = sample["net_input"]["src_tokens"].tolist()
    return [levi.from_linearised(row, vocabulary) for row in rows]


class _Generator:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.eos = vocabulary, EOS

    def generate(self, models: list[Any], sample: dict[str, Any], **guides: Any) -> Hypotheses:
        graphs = graphs_of(sample, self.vocabulary)
        hypotheses = self._search(models, sample, graphs, guides)
        if sample.get("target") is not None:  # printed next, as the T- lines
            rows = [self._tokens(texts[0]) for texts in sample["references"]]
            sample["target"] = pad_sequence(rows, batch_first=True, padding_value=PAD)
        return hypotheses

    def _search(
        self, models: list[Any], sample: dict[str, Any], graphs: list[levi.Levi], guides: Any
    ) -> Hypotheses:
        raise NotImplementedError

    def _tokens(self, text: str) -> torch.Tensor:
        return torch.tensor([*self.vocabulary.encode(text), EOS])


class StrategyGenerator(_Generator):
    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        super().__init__(vocabulary)
        self.settings = settings

    def _search(
        self, models: list[Any], sample: dict[str, Any], graphs: list[levi.Levi], guides: Any
    ) -> Hypotheses:
        if any(guide is not None for guide in guides.values()):
            raise InputError("--prefix-size works only without a strategy")
        return [
            [
                {
                    "tokens": self._tokens(text.text),
                    "score": text.score,
                    "alignment": None,
                    "positional_scores": torch.tensor(text.log_probs),
                }
                for text in texts
            ]
            for texts in generate(models, self.vocabulary, graphs, self.settings)
        ]


class StockGenerator(_Generator):
    """Any of fairseq's own generators."""

    def __init__(self, vocabulary: Vocabulary, stock: Any) -> None:
        super().__init__(vocabulary)
        self.stock = stock

    def _search(
        self, models: list[Any], sample: dict[str, Any], graphs: list[levi.Levi], guides: Any
    ) -> Hypotheses:
        given = sample["net_input"]
        graphs = [models[-1].familiar.marked(graph) for graph in graphs]
        if "graphs" not in given:
            given["graphs"] = on_device(graphs, given["src_tokens"].device)
        hypotheses = self.stock.generate(models, sample, **guides)
        for graph, own in zip(graphs, hypotheses, strict=True):
            for each in own:
                text = decode_text(each["tokens"].tolist(), graph, self.vocabulary)
                each["tokens"] = self._tokens(text)
        return hypotheses
