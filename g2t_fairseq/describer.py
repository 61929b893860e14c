"""Describing graphs from Python: load once, describe many."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import torch
from numpy.random import SeedSequence

from g2t_fairseq.core.errors import InputError, ModelUnavailable
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import checked_triples
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.joining import join_pieces
from g2t_fairseq.decoding.strategies import check_models, generate
from g2t_fairseq.models.protocol import Model
from g2t_fairseq.tasks.checkpoint import load_model, require_one_dictionary
from g2t_fairseq.tasks.shipped import DEFAULT, OFFLINE, SHIPPED, FilePath, model_path

Triples = Sequence[Sequence[str]]
_GRAPHS_AT_ONCE = 128
_log = logging.getLogger(__name__)


class Describer:
    """Writes descriptions with one or more models, each a shipped model's name or a checkpoint.

    Without any, it uses the default model, or warns and uses `compact` if that cannot be fetched.
    """

    def __init__(
        self, models: FilePath | Sequence[FilePath] = (), *, device: str | None = None
    ) -> None:
        names = [models] if isinstance(models, str | os.PathLike) else list(models)
        self._device = _checked_device(device)
        try:
            self._models = _loaded(names or [SHIPPED[DEFAULT]], self._device)
        except ModelUnavailable as error:
            if names:
                raise
            _log.warning("warning: %s; using the %s model instead of %s", error, OFFLINE, DEFAULT)
            self._models = _loaded([SHIPPED[OFFLINE]], self._device)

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


def _checked_device(name: str | None) -> torch.device:
    try:
        device = torch.device(name or ("cuda" if torch.cuda.is_available() else "cpu"))
    except RuntimeError:
        device = None
    if device is None or device.type not in ("cpu", "cuda"):
        raise InputError(f"the device must be cpu, cuda or one such as cuda:1, not {name}")
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise InputError(f"no GPU for the device {name}: torch sees {torch.cuda.device_count()}")
    return device


def _loaded(names: Sequence[FilePath], device: torch.device) -> list[Model]:
    models = [load_model(model_path(name)) for name in names]
    require_one_dictionary(names, [model.codec for model in models])
    for model in models:
        model.ready_to_describe(device)
    return models
