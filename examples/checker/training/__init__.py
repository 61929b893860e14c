"""The checker as a task, a model and a criterion of fairseq, for `--user-dir`."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq import metrics
from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.data import FairseqDataset
from fairseq.models import BaseFairseqModel, register_model, register_model_architecture
from fairseq.tasks import LegacyFairseqTask, register_task
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

import g2t_fairseq.optim.trapezoid  # noqa: F401
from g2t_fairseq.faithfulness.learned.layout import Row, inputs_of, row_of
from g2t_fairseq.faithfulness.learned.network import Entailer, Network, trained

SUPPORTED, UNSUPPORTED, UNKNOWN = 0, 1, 2  # a token's labels
_EACH_TOKEN = 0.2  # the weight of marking all of an unsupported span, and not only one token


def _token_labels(example: dict[str, Any], row: Row) -> torch.Tensor:
    def label(start: int, end: int) -> int:
        for key, value in (("unsupported", UNSUPPORTED), ("unknown", UNKNOWN)):
            if any(first < end and start < last for first, last in example[key]):
                return value
        return SUPPORTED

    return torch.tensor([label(*span) for span in row.spans])


class Examples(FairseqDataset):
    """The lines that corpus.py writes."""

    def __init__(self, path: Path, backbone: Entailer) -> None:
        self.examples = [json.loads(line) for line in path.read_bytes().splitlines()]
        self.rows = [row_of(backbone.tokenizer, e["text"], e["claims"]) for e in self.examples]
        self.config = backbone.config
        self.sizes = np.array([len(row.tokens) for row in self.rows])

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> int:
        return index

    def num_tokens(self, index: int) -> int:
        return self.sizes[index]

    size = num_tokens

    def ordered_indices(self) -> np.ndarray:
        return np.lexsort((np.random.permutation(len(self)), self.sizes))

    def collater(self, indexes: list[int]) -> dict[str, Any]:
        if not indexes:
            return {}
        stated = [truth for at in indexes for truth in self.examples[at]["stated"]]
        rows = [self.rows[at] for at in indexes]
        return {
            "batch": {name: torch.tensor(x) for name, x in inputs_of(rows, self.config).items()},
            "claims": torch.tensor([(at, c) for at, row in enumerate(rows) for c in row.claims]),
            "stated": torch.tensor(stated, dtype=torch.float),
            "labels": [_token_labels(self.examples[at], self.rows[at]) for at in indexes],
        }


@register_task("checking")
class Checking(LegacyFairseqTask):
    """Telling what a text states, and what it adds."""

    source_dictionary = target_dictionary = None

    @staticmethod
    def add_args(parser: ArgumentParser) -> None:
        parser.add_argument("data")
        parser.add_argument("--backbone", default="cross-encoder/nli-deberta-v3-xsmall")
        parser.add_argument("--adapter-rank", type=int, default=32)
        parser.add_argument("--start", help="exported weights to go on from")

    def load_dataset(self, split: str, **_: Any) -> None:
        path = Path(self.args.data) / f"{split}.jsonl"
        self.datasets[split] = Examples(path, Entailer(self.args.backbone))


@register_model("checker")
class Checker(BaseFairseqModel):
    """The network, as fairseq wants it wrapped."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    @classmethod
    def build_model(cls, args: Namespace, task: Checking) -> "Checker":
        if args.start:
            return cls(trained(Path(args.start)))
        return cls(Network(Entailer(args.backbone), args.adapter_rank))

    def forward(self, batch: Any) -> Any:
        return self.network(**batch)


register_model_architecture("checker", "checker")(lambda _: None)


@register_criterion("checking")
class Loss(FairseqCriterion):
    """A part of a text counts as unsupported if any of its tokens does."""

    def forward(self, model: Checker, sample: dict[str, Any], reduce: bool = True) -> Any:
        stated, tokens = model(sample["batch"])
        stated = stated[sample["claims"].unbind(1)]
        of_claims = binary_cross_entropy_with_logits(stated, sample["stated"], reduction="sum")
        of_texts = tokens.sum() * 0
        for row, labels in zip(tokens, sample["labels"], strict=True):
            logits = row[1 : 1 + len(labels)]
            if len(supported := logits[labels == SUPPORTED]):
                of_texts = of_texts + softplus(supported.logsumexp(0))
            if len(added := logits[labels == UNSUPPORTED]):
                of_texts = of_texts + softplus(-added.logsumexp(0))
                of_texts = of_texts + _EACH_TOKEN * softplus(-added).mean()
        log = {"claims": of_claims.item(), "texts": of_texts.item(), "nsentences": len(tokens)}
        return of_claims + of_texts, len(tokens), log

    @staticmethod
    def reduce_metrics(logging_outputs: list[dict[str, Any]]) -> None:
        count = sum(log["nsentences"] for log in logging_outputs)
        parts = {key: sum(log[key] for log in logging_outputs) for key in ("claims", "texts")}
        for key, total in {"loss": sum(parts.values()), **parts}.items():
            metrics.log_scalar(key, total / count, count, round=3)
