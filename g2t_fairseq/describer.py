"""Describing graphs from Python: load once, describe many."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import torch
from numpy.random import SeedSequence

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import checked_triples
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.joining import join_pieces
from g2t_fairseq.decoding.strategies import check_models, generate
from g2t_fairseq.tasks.checkpoint import SHIPPED, FilePath, load_model, require_one_dictionary

Triples = Sequence[Sequence[str]]
_GRAPHS_AT_ONCE = 128


class Describer:
    """One or more checkpoints with the same dictionary; by default, the English model."""

    def __init__(
        self, models: FilePath | Sequence[FilePath] = (), *, device: str | None = None
    ) -> None:
        paths = [models] if isinstance(models, str | os.PathLike) else list(models) or [SHIPPED]
        self._models = [load_model(path) for path in paths]
        require_one_dictionary(paths, [model.codec for model in self._models])
        self._device = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
        for model in self._models:
            model.ready_to_describe(self._device)

    @property
    def language(self) -> str:
        """The code of the language that the models write, such as "en"; "und" if it is unknown."""
        return self._models[0].codec.language

    def describe(self, triples: Triples, n: int = Settings.n, **options: Any) -> list[str]:
        """`n` descriptions of one graph. The options are those of docs/strategies.md."""
        return next(self.describe_all([triples], n, **options))

    def describe_all(
        self, graphs: Iterable[Triples], n: int = Settings.n, **options: Any
    ) -> Iterator[list[str]]:
        """The descriptions of each graph in turn, with only a batch of graphs in memory."""
        settings = Settings(n=n, **options)
        check_models(self._models, settings)
        rest, done = iter(graphs), 0
        while batch := list(islice(rest, _GRAPHS_AT_ONCE)):
            plans = [self._split(graph, f"graph {done + k}") for k, graph in enumerate(batch, 1)]
            pieces = [piece for plan in plans for paragraph in plan for piece in paragraph]
            # Seeds torch for the strategies that use its random numbers, and restores the caller's.
            with torch.random.fork_rng([self._device] if self._device.type == "cuda" else []):
                torch.manual_seed(int(SeedSequence([settings.seed, done]).generate_state(1)[0]))
                sets = iter(generate(self._models, pieces, settings))
            for plan in plans:
                yield join_pieces([list(islice(sets, len(paragraph))) for paragraph in plan])
            done += len(batch)

    def _split(self, triples: Triples, where: str) -> list[list[Graph]]:
        graph = Graph.of(checked_triples(triples, where))
        if not graph.facts:
            raise InputError("no triples", where)
        largest = min(model.codec.largest_graph for model in self._models)
        return self._models[0].codec.split(graph, largest)
