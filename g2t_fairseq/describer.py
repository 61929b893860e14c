"""Describing graphs from Python: load once, describe many."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import torch
from numpy.random import SeedSequence

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import checked_triples
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.strategies import check_models, generate
from g2t_fairseq.models.cge import levi, pieces
from g2t_fairseq.models.cge.job import Text
from g2t_fairseq.tasks.checkpoint import SHIPPED, load_model

Graph = Sequence[Sequence[str]]
FilePath = str | os.PathLike[str]
_GRAPHS_AT_ONCE = 128


class Describer:
    """One or more checkpoints with the same dictionary; by default, the English model."""

    def __init__(
        self, models: FilePath | Sequence[FilePath] = (), *, device: str | None = None
    ) -> None:
        paths = [models] if isinstance(models, str | os.PathLike) else list(models) or [SHIPPED]
        loaded = [load_model(path) for path in paths]
        self._vocabulary = loaded[0][1]
        for path, (_, vocabulary) in zip(paths, loaded, strict=True):
            if vocabulary != self._vocabulary:
                raise InputError(f"does not match {paths[0]}: their dictionaries differ", path)
        self._device = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
        self._models = [model.to(self._device) for model, _ in loaded]
        self._largest = min(model.familiar.largest_graph for model in self._models)

    def describe(self, triples: Graph, n: int = Settings.n, **options: Any) -> list[str]:
        """`n` descriptions of one graph. The options are those of docs/strategies.md."""
        return next(self.describe_all([triples], n, **options))

    def describe_all(
        self, graphs: Iterable[Graph], n: int = Settings.n, **options: Any
    ) -> Iterator[list[str]]:
        """The descriptions of each graph in turn, with only a batch of graphs in memory."""
        settings = Settings(n=n, **options)
        check_models(self._models, settings)
        rest, done = iter(graphs), 0
        while batch := list(islice(rest, _GRAPHS_AT_ONCE)):
            parted = [self._pieces(graph, f"graph {done + k}") for k, graph in enumerate(batch, 1)]
            flat = [piece for own in parted for piece in own]
            # Seeds torch for the strategies that use its chance, and leaves the caller's alone.
            with torch.random.fork_rng([self._device] if self._device.type == "cuda" else []):
                torch.manual_seed(int(SeedSequence([settings.seed, done]).generate_state(1)[0]))
                sets = iter(generate(self._models, self._vocabulary, flat, settings))
            for own in parted:
                yield _joined(list(islice(sets, len(own))))
            done += len(batch)

    def _pieces(self, triples: Graph, where: str) -> list[levi.Levi]:
        facts = levi.named(checked_triples(triples, where))
        if not facts:
            raise InputError("no triples", where)
        parts = pieces.split(facts, self._largest, self._models[0].familiar.facts)
        return [levi.from_facts(part, self._vocabulary) for part in parts]


def _joined(parts: list[list[Text]]) -> list[str]:
    """Each piece's first texts, then its second, and so on. A stilted one gives way to its piece's
    best, unless the whole would then repeat an earlier one."""
    joined: list[str] = []
    for texts in zip(*parts, strict=True):
        pairs = zip(texts, parts, strict=True)
        smooth = " ".join((part[0] if text.stilted else text).text for text, part in pairs)
        joined.append(" ".join(text.text for text in texts) if smooth in joined else smooth)
    return joined
