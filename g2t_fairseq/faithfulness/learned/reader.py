"""The shipped checker, loaded once for the process and run by ONNX Runtime."""

import json
import shutil
from collections.abc import Iterator
from functools import cache, lru_cache, partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from g2t_fairseq.core.text import SENTENCE_GAP
from g2t_fairseq.core.threads import thread_count
from g2t_fairseq.faithfulness.learned.layout import inputs_of, row_of
from g2t_fairseq.storage.cache import cached, damaged, filled, sha256_of
from g2t_fairseq.storage.hub import read_tokenizer
from g2t_fairseq.storage.shipped import CHECKER

_NEIGHBOUR = 0.25  # of the worst token's probability, from which one beside it is marked too
_FURTHER = 0.4  # the probability from which a sentence gets one more span
_TEMPERATURE = 2  # the network is too sure of itself; this has the least log-loss on the dev sets
Span = tuple[int, int]


class Question(NamedTuple):
    """A text, and sentences that it should state."""

    text: str
    claims: tuple[str, ...]
    unjudged: tuple[tuple[int, int], ...] = ()  # spans that need no support, such as context


class Answer(NamedTuple):
    """What the network makes of a question."""

    stated: list[float]  # for each claim, the probability that the text states it
    # Words that may say something else, each with that probability; one at least for each sentence.
    spans: list[tuple[Span, float]]


class Reader:
    """The converted network. Threads may share one."""

    def __init__(self, weights: Path = CHECKER) -> None:
        converter = f"onnx-1-{onnxruntime.__version__}"
        folder = filled(cached(converter, sha256_of(weights)), partial(_convert, weights))
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.intra_op_num_threads = thread_count()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            self._config = json.loads((folder / "config.json").read_bytes())
            self._tokenizer = read_tokenizer(folder)
            self._session = onnxruntime.InferenceSession(
                folder / "model.onnx", options, ["CPUExecutionProvider"]
            )
        except Exception:  # each library has kinds of its own
            raise damaged(folder) from None
        # A draft comes again when plain sentences have been added to it.
        self.answer = lru_cache(maxsize=1 << 10)(self._answer)

    def _answer(self, question: Question) -> Answer:
        """Each text is read alone, so that its answer depends on no other."""
        row = row_of(self._tokenizer, question.text, question.claims)
        (stated,), (unsupported,) = self._session.run(None, inputs_of([row], self._config))
        logits = unsupported[row.words].astype(float)
        for at, (start, end) in enumerate(row.spans):
            # A token's span may hold the space before it.
            if any(first <= start + 1 and end <= last for first, last in question.unjudged):
                logits[at] = -np.inf
        gaps = [gap.start() for gap in SENTENCE_GAP.finditer(question.text)]
        cuts = np.searchsorted([start for start, _ in row.spans], gaps).tolist()
        spans = [
            ((row.spans[start + first][0], row.spans[start + last][1]), probability)
            for start, end in pairwise([0, *cuts, len(logits)])
            for first, last, probability in _runs(logits[start:end])
        ]
        return Answer(_sigmoid(stated[row.claims] / _TEMPERATURE).tolist(), spans)


@cache
def shipped_reader() -> Reader:
    """Raises `ModelUnavailable` if its backbone can be neither found nor fetched."""
    return Reader()


def _convert(weights: Path, folder: Path) -> None:
    from g2t_fairseq.faithfulness.learned.network import convert, trained  # loads torch

    network = trained(weights)
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(network.backbone.folder / name, folder / name)
    convert(network, folder / "model.onnx")


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))


def _runs(logits: np.ndarray) -> Iterator[tuple[int, int, float]]:
    """The first and last token of each doubted run in a sentence, the worst first. That one bears
    the doubt of the whole sentence, which the network may have spread thinly."""
    left, probabilities = logits.copy(), _sigmoid(logits)
    while len(left):
        first = last = int(left.argmax())
        least, is_first = _NEIGHBOUR * probabilities[first], bool((left == logits).all())
        while first and probabilities[first - 1] >= least and left[first - 1] > -np.inf:
            first -= 1
        while (
            last + 1 < len(left) and probabilities[last + 1] >= least and left[last + 1] > -np.inf
        ):
            last += 1
        total = np.logaddexp.reduce(left if is_first else left[first : last + 1])
        doubt = float(_sigmoid(total / _TEMPERATURE))
        if not doubt or (doubt < _FURTHER and not is_first):
            return
        yield first, last, doubt
        left[first : last + 1] = -np.inf
