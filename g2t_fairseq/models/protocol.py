"""What every model can do: be decoded, scored and saved.

The strategies, `select`, the writer and the fairseq task use nothing of a model but this file and
its codec. A model is saved as its `state_dict` together with its codec's state.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.models import BaseFairseqModel, register_model
from torch import Tensor

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.models.codec import Codec
from g2t_fairseq.models.packing import TextBatch
from g2t_fairseq.models.texts import Penalty, Sets, Text
from g2t_fairseq.planning.plans import Plan


@dataclass(frozen=True)
class Search:
    """A request for `count` texts of each graph: by default, the best of one beam search."""

    count: int
    settings: Settings
    latent: bool = False  # each text is the best of a search of its own, under a fresh z
    dropout: bool = False  # with dropout at the training rate
    sample: bool = False  # each token is drawn at random,
    top_k: int = -1  # from so many of the likeliest, if this is positive
    averaged: Sequence["Model"] = ()  # fairseq's own search runs over the mean of these models
    member: int = 0  # the model's place in an ensemble, which sets its random numbers apart


class Pool(NamedTuple):
    """What `select` works with for one graph."""

    candidates: list[Text]  # to choose from
    samples: list[Text]  # stand in for the references
    random: np.random.Generator  # depends on the graph and the seed alone


class Scored(NamedTuple):
    """A model's view of a batch of references, from which the criterion computes the loss."""

    logits: Tensor  # (tokens, outputs)
    words: int  # label smoothing spreads over the first so many outputs
    kl: Tensor | None = None  # (texts,) of each text's posterior from the prior, in nats
    posterior_means: Tensor | None = None  # (texts, dimensions of z)


class Model(BaseFairseqModel):
    """The base of each family's model. A family must write `score` and `search`."""

    codec_class: ClassVar[type[Codec]] = Codec
    config_class: ClassVar[type[FairseqDataclass]]
    has_latent: ClassVar[bool] = False
    follows_plans: ClassVar[bool] = False  # and so has `write`
    # The options that fix the weights' shapes, and so cannot change when training goes on.
    fixed_options: ClassVar[tuple[str, ...]] = ()
    late_options: ClassVar[tuple[str, ...]] = ()  # may be turned on then, and are fixed after that
    kept_options: ClassVar[tuple[str, ...]] = ()  # stay as they were then, unless they are given

    def __init__(self, cfg: Any, codec: Any) -> None:
        super().__init__()
        self.codec = codec

    def score(self, graphs: Any, texts: TextBatch) -> Scored:
        """Logits for each token of the texts. `graphs` is what the codec's `batch` gave."""
        raise NotImplementedError

    def search(self, graphs: Sequence[Graph], search: Search) -> Sets:
        """`search.count` texts for each graph."""
        raise NotImplementedError

    def write(self, requests: Sequence[Sequence[Plan]], settings: Settings) -> Sets:
        """A text for each plan, as a writer gives them."""
        raise NotImplementedError

    def pools(
        self, graphs: Sequence[Graph], settings: Settings, models: Sequence["Model"]
    ) -> list[Pool]:
        """Each graph's pool for `select`, gathered from `models`, of which this is the first."""
        count = max(settings.beam, settings.n)
        found = joined([model.search(graphs, Search(count, settings)) for model in models])
        return [Pool(texts, texts, np.random.default_rng(settings.seed)) for texts in found]

    def penalties(self) -> list[Penalty]:
        """What `select` holds against this family's candidates."""
        return []

    def batches(self, graphs: Sequence[Graph], settings: Settings) -> list[list[int]]:
        """The graphs' indexes, in groups that are searched together."""
        return [list(range(len(graphs)))]

    def ready_to_describe(self, device: torch.device, checkpoint: Path) -> None:
        """The weights are those of `checkpoint` for good, and are to be used on `device`."""
        self.to(device)

    @property
    def device(self) -> torch.device:
        """Where the weights are."""
        return next(self.parameters()).device

    # fairseq calls the next three.

    @classmethod
    def build_model(cls, cfg: Any, task: Any) -> "Model":
        """An untrained model, with the codec of the task's checkpoint or data."""
        return cls(cfg, task.codec_for(cls.codec_class, cfg))

    def forward(self, graphs: Any, texts: TextBatch | None = None, **inputs: Any) -> Any:
        """`score`, by the name that distributed training wraps. `--score-reference` passes padded
        rows instead, which go through the encoder and decoder that fairseq's own search uses."""
        if texts is not None:
            return self.score(graphs, texts)
        return self.decoder(inputs["prev_output_tokens"], self.encoder(graphs))

    def prepare_for_inference_(self, cfg: Any) -> None:
        """fairseq-generate accepts --bf16 and does nothing with it, so the cast is here."""
        super().prepare_for_inference_(cfg)
        if cfg.common.bf16:
            self.bfloat16()


ARCHITECTURES: dict[str, type[Model]] = {}


def architecture(name: str, config: type[FairseqDataclass]) -> Callable[[Any], Any]:
    """A decorator that offers a model class as `--arch NAME`, with `config`'s fields as flags."""

    def register(model: type[Model]) -> Any:
        model.config_class = config
        ARCHITECTURES[name] = model
        return register_model(name, dataclass=config)(model)

    return register


def distinct_in_turn(beams: Sequence[Sequence[Text]], count: int) -> list[Text]:
    """The beams take turns, and each gives its best text that has not been taken, or else its best.
    Texts that differ only in case, commas or spacing count as one."""

    def key(text: Text) -> str:
        return re.sub(r"[ ,]", "", text.text.lower())

    taken: set[str] = set()
    chosen = []
    for beam in islice(cycle(beams), count):
        chosen.append(next((text for text in beam if key(text) not in taken), beam[0]))
        taken.add(key(chosen[-1]))
    return chosen


def joined(runs: Sequence[Sets]) -> Sets:
    """For each graph, its texts from all the runs."""
    return [[text for texts in by_run for text in texts] for by_run in zip(*runs, strict=True)]
