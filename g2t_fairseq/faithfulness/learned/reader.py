"""The shipped checker, loaded once for the process and asked about many texts at once."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import safe_open
from safetensors.torch import load_file

from g2t_fairseq.faithfulness.learned.layout import Row, batch_of, row_of
from g2t_fairseq.faithfulness.learned.network import Entailer, Network

WEIGHTS = Path(__file__).parents[2] / "pretrained" / "checker.safetensors"
_TOKENS = 700  # in a batch; more no longer fit in the processor's cache
_NEIGHBOUR = 0.25  # of the worst token's probability, from which one beside it is marked too


class Question(NamedTuple):
    """A text, and sentences that it should state."""

    text: str
    claims: list[str]
    start: int = 0  # what comes before this place is only context


class Answer(NamedTuple):
    """What the network makes of a question."""

    stated: list[float]  # for each claim, the probability that the text states it
    says_more: float  # the probability that the text says something else too
    span: tuple[int, int]  # where that is likeliest


class Reader:
    """The network with its trained weights. Threads may share one."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        with safe_open(weights, "pt") as stored:
            about = stored.metadata()
        self.backbone = Entailer(about["backbone"], about["sha256"])
        with torch.random.fork_rng([]):
            self.network = Network(self.backbone, int(about["rank"]))
        self.network.load_state_dict(load_file(weights))
        self.network.merge()

    @torch.inference_mode()
    def answers(self, questions: Sequence[Question]) -> list[Answer]:
        """In the order of the questions."""
        tokenizer = self.backbone.tokenizer
        rows = [row_of(tokenizer, question.text, question.claims) for question in questions]
        found: dict[int, Answer] = {}
        for batch in _batches(rows):
            logits = self.network(batch_of([rows[at] for at in batch]))
            stated = logits.stated.sigmoid().split([len(questions[at].claims) for at in batch])
            tokens = logits.unsupported.split([len(rows[at].spans) for at in batch])
            for at, of_claims, of_tokens in zip(batch, stated, tokens, strict=True):
                context = sum(end <= questions[at].start for _, end in rows[at].spans)
                of_tokens = of_tokens[context:]
                span = _worst(of_tokens.sigmoid().tolist(), rows[at].spans[context:])
                found[at] = Answer(
                    of_claims.tolist(), float(of_tokens.logsumexp(0).sigmoid()), span
                )
        return [found[at] for at in range(len(rows))]


@cache
def shipped_reader() -> Reader:
    """Raises `ModelUnavailable` if its backbone can be neither found nor fetched."""
    return Reader()


def _batches(rows: Sequence[Row]) -> Iterator[list[int]]:
    batch: list[int] = []
    for at in sorted(range(len(rows)), key=lambda at: len(rows[at].tokens)):
        if batch and (len(batch) + 1) * len(rows[at].tokens) > _TOKENS:
            yield batch
            batch = []
        batch.append(at)
    if batch:
        yield batch


def _worst(probabilities: list[float], spans: list[tuple[int, int]]) -> tuple[int, int]:
    if not spans:
        return 0, 0
    first = last = probabilities.index(peak := max(probabilities))
    while first and probabilities[first - 1] >= _NEIGHBOUR * peak:
        first -= 1
    while last + 1 < len(spans) and probabilities[last + 1] >= _NEIGHBOUR * peak:
        last += 1
    return spans[first][0], spans[last][1]
