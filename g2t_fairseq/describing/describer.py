"""Describing graphs from Python: load once, describe many."""

import logging
import math
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from numpy.random import SeedSequence

from g2t_fairseq.core.errors import InputError, ModelUnavailable
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.language import ENGLISH
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.guard import Guard
from g2t_fairseq.decoding.joining import Description, join_pieces
from g2t_fairseq.decoding.strategies import check_models, generate
from g2t_fairseq.faithfulness.checker import Checker
from g2t_fairseq.graphs.entities.selection import CHOICES, Selection
from g2t_fairseq.graphs.formats.objects import is_library_graph, object_records
from g2t_fairseq.graphs.readers import read_graphs
from g2t_fairseq.graphs.reading import Reading
from g2t_fairseq.models.protocol import Sets, Text
from g2t_fairseq.storage.shipped import BENCHMARKED, DEFAULT, OFFLINE, SHIPPED, FilePath, model_path
from g2t_fairseq.tasks.checkpoint import load_model, require_one_dictionary
from g2t_fairseq.wording.file import read_wording
from g2t_fairseq.wording.phrasebook import Phrasebook

Triples = Sequence[Sequence[str]]
GRAPHS_AT_ONCE = 128
# torch's random numbers belong to the whole process, so threads take turns at generating.
_TURN = threading.RLock()
_log = logging.getLogger(__name__)


class Describer:
    """Writes descriptions with one or more models, each a shipped model's name or a checkpoint.

    Without any, it uses the default model, or warns and uses `compact` if that cannot be fetched.
    `checker` and `wording` are those of docs/faithfulness.md.
    Threads may share one, and it can be pickled.
    """

    def __init__(
        self,
        models: FilePath | Sequence[FilePath] = (),
        *,
        device: str | None = None,
        checker: str | None = None,
        wording: FilePath | Phrasebook | None = None,
    ) -> None:
        names = [models] if isinstance(models, str | os.PathLike) else list(models)
        self._device, phrasebook = _checked_device(device), read_wording(wording)
        self._asked: dict[str, Any] = {"device": device, "checker": checker, "wording": phrasebook}
        self._warned: set[str] = set()
        Checker(checker)  # refuses an unknown name before the models load
        try:
            self._load(names or [SHIPPED[DEFAULT]])
        except ModelUnavailable as error:
            if names:
                raise
            _log.warning("warning: %s; using the %s model instead of %s", error, OFFLINE, DEFAULT)
            self._load([SHIPPED[OFFLINE]])
        by_default, language = self._models[0].is_guarded, language_of(self)
        if language != ENGLISH and (checker or phrasebook.lines):
            raise InputError("--checker and --wording need a model that writes English")
        self._is_guarded = language == ENGLISH and bool(by_default or checker or phrasebook.lines)
        self._checker = Checker(checker or (None if by_default else "rules"), phrasebook, language)

    def _load(self, names: Sequence[FilePath]) -> None:
        self._models = [load_model(model_path(name)) for name in names]
        self._files = [Path(model_path(name)).absolute() for name in names]
        require_one_dictionary(names, [model.codec for model in self._models])
        for model in self._models:
            model.ready_to_describe(self._device)

    def __reduce__(self) -> tuple[Callable[..., "Describer"], tuple[object, ...]]:
        """A pickle names the models and holds no weights, so it loads them again where it lands."""
        shipped = {file.absolute(): name for name, file in SHIPPED.items()}
        names = [shipped.get(file, file) for file in self._files]
        return partial(type(self), **self._asked), (names,)

    def describe(self, triples: Triples | Any, n: int = Settings.n, **options: Any) -> list[str]:
        """`n` descriptions of one graph: a list of triples, an rdflib or networkx graph, or a
        DataFrame. The options are those of docs/strategies.md and docs/inputs.md."""
        return next(self.describe_all([triples], n, **options))

    def describe_all(
        self,
        graphs: Iterable[Triples | Any],
        n: int = Settings.n,
        *,
        start: int = 0,
        progress: Callable[[int], object] | None = None,
        **options: Any,
    ) -> Iterator[list[str]]:
        """The descriptions of each graph in turn, with only a batch of graphs in memory.

        A DataFrame, an rdflib graph or a networkx graph stands for the graphs that `read_graphs`
        finds in it. `start` is the number of graphs that an interrupted run has described already.
        `progress` is called with the number of facts that each step has described.
        """
        for described in self._described(graphs, n, start, progress, options, rate=False):
            yield [description.text for description in described]

    def describe_checked(
        self,
        graphs: Iterable[Triples | Any],
        n: int = Settings.n,
        *,
        start: int = 0,
        progress: Callable[[int], object] | None = None,
        **options: Any,
    ) -> Iterator[list[Description]]:
        """As `describe_all`, but each text comes with what the checker makes of it."""
        return self._described(graphs, n, start, progress, options, rate=True)

    def _described(
        self,
        graphs: Iterable[Triples | Any],
        n: int,
        done: int,
        progress: Callable[[int], object] | None,
        options: dict[str, Any],
        rate: bool,
    ) -> Iterator[list[Description]]:
        choice = {
            name: options.pop(name) for name in (*CHOICES, "subject_column") if name in options
        }
        settings = Settings(n=n, **options)
        check_models(self._models, settings)
        if is_library_graph(graphs):
            graphs, choice = (record.triples for record in read_graphs(graphs, **choice)), {}
        rest = iter(graphs)
        while batch := list(islice(rest, GRAPHS_AT_ONCE)):
            plans = [
                self._split(_graph(given, f"graph {number}", **choice))
                for number, given in enumerate(batch, done + 1)
            ]
            pieces = [piece for plan in plans for paragraph in plan for piece in paragraph]
            found = self._generate(pieces, settings, done, progress)
            sets = iter(self._rated(pieces, found) if rate else found)
            for plan in plans:
                sizes = [len(piece.facts) for paragraph in plan for piece in paragraph]
                wholes = join_pieces([list(islice(sets, len(paragraph))) for paragraph in plan])
                yield [Description.of(text, parts, sizes) for text, parts in wholes]
            done += len(batch)

    def _rated(self, pieces: list[Graph], sets: Sets) -> Sets:
        """The texts with their faithfulness, which those from the guard have already."""
        if sets[0][0].faithfulness is not None:
            return sets
        checked = self._checker(pieces, [[text.text for text in texts] for texts in sets])
        return [
            [t._replace(faithfulness=v.faithfulness) for t, v in zip(texts, verdicts, strict=True)]
            for texts, verdicts in zip(sets, checked, strict=True)
        ]

    def _split(self, graph: Graph) -> list[list[Graph]]:
        for predicate in sorted(self._models[0].codec.unknown_predicates(graph) - self._warned):
            _log.warning(
                'warning: the model never learned "%s", and will word it wrongly', predicate
            )
            self._warned.add(predicate)
        largest = min(model.codec.largest_graph for model in self._models)
        return self._models[0].codec.split(graph, largest)

    def _generate(
        self,
        pieces: list[Graph],
        settings: Settings,
        position: int,
        progress: Callable[[int], object] | None,
    ) -> Sets:
        sets: dict[int, list[Text]] = {}
        is_strict = self._files[0] != SHIPPED[BENCHMARKED].absolute()
        # Seeds torch for the strategies that use its random numbers, and restores the caller's.
        gpus = [self._device] if self._device.type == "cuda" else []
        with _TURN, torch.random.fork_rng(gpus):
            torch.manual_seed(int(SeedSequence([settings.seed, position]).generate_state(1)[0]))
            for step in self._models[0].batches(pieces, settings):
                graphs = [pieces[at] for at in step]
                if is_guarded(self, settings.strategy):
                    found = Guard(self._models, self._checker, is_strict)(graphs, settings)
                else:
                    worded = [self._checker.phrasebook.for_model(graph) for graph in graphs]
                    found = generate(self._models, worded, settings)
                sets.update(zip(step, found, strict=True))
                if progress:
                    progress(sum(len(pieces[at].facts) for at in step))
        return [sets[at] for at in range(len(pieces))]


def language_of(describer: Describer) -> str:
    """The code of the language that its models write, such as "en"; "und" if it is unknown."""
    return describer._models[0].codec.language


def checker_of(describer: Describer) -> Checker:
    """The checker that it holds its texts to, or rates them by."""
    return describer._checker


def asked_checker(describer: Describer) -> Checker:
    """The checker that `g2t check` would use with the same options."""
    return Checker(describer._asked["checker"], describer._asked["wording"])


def is_guarded(describer: Describer, strategy: str) -> bool:
    """Whether each of its texts has passed the checker, or is plain."""
    return describer._is_guarded and strategy == "select"


def files_of(describer: Describer) -> list[Path]:
    """The checkpoints that it has loaded."""
    return describer._files


def _graph(given: object, where: str, subject_column: str | None = None, **choice: Any) -> Graph:
    """All that is wanted of a Python object, as one graph."""
    reading = Reading(where, subject_column=subject_column, selection=Selection(**choice))
    records = reading.finished(object_records(given, reading, one_graph=math.inf))
    triples = [triple for record in records for triple in record.triples]
    reading.require_room(len(triples), where)
    return Graph.of(triples)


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
