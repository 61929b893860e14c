"""A T5 model on a CPU, from its converted folder. Under `select` it needs no torch."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.policy import Policy
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.models.t5.search.drafts import drafts
from g2t_fairseq.models.t5.search.quantized import translator_in
from g2t_fairseq.models.texts import Sets, Text
from g2t_fairseq.planning.plans import Plan
from g2t_fairseq.planning.prior import Prior
from g2t_fairseq.writers.writer import Writer


class Converted(Writer):
    """The folder's manifest has all that the checkpoint says of the model."""

    policy: Policy

    def __init__(self, checkpoint: Path, folder: Path) -> None:
        self._checkpoint, self._translator = checkpoint, translator_in(folder)
        manifest = self._translator.manifest
        self.language, self.policy = manifest["language"], Policy(**manifest["policy"])
        self._prior = Prior(manifest["prior"]) if "prior" in manifest else None

    def write(self, requests: Sequence[Sequence[Plan]], settings: Settings) -> Sets:
        decode = partial(self._translator.beams, settings=settings)
        return drafts(decode, requests, self._translator.prompter, self.policy, settings.n)

    def plans(self, facts: Sequence[Triple]) -> list[Plan]:
        return self._prior.plans(facts) if self._prior else super().plans(facts)

    def require(self, settings: Settings) -> None:
        if settings.strategy != "select":
            self._trained.require(settings)

    def generate(
        self, graphs: Sequence[Graph], settings: Settings, position: int
    ) -> Iterator[Iterable[tuple[int, list[Text]]]]:
        return self._trained.generate(graphs, settings, position)

    @cached_property
    def _trained(self) -> Writer:
        from g2t_fairseq.writers.trained import Trained  # loads torch

        return Trained([self._checkpoint], "cpu")
