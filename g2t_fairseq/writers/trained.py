"""Checkpoints of any family, on any device, under any strategy."""

import logging
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from numpy.random import SeedSequence

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.strategies import check_models, generate, in_turn
from g2t_fairseq.models.texts import Sets, Text
from g2t_fairseq.planning.plans import Plan
from g2t_fairseq.tasks.checkpoint import load_model, require_one_dictionary
from g2t_fairseq.writers.writer import Writer

# torch's random numbers belong to the whole process, so threads take turns at generating.
_TURN = threading.RLock()
_log = logging.getLogger(__name__)


class Trained(Writer):
    """One model or several. The first one's language, plans and policy hold for all."""

    def __init__(self, checkpoints: Sequence[Path], device: str | None) -> None:
        self._device = _checked_device(device)
        self.models = [load_model(file) for file in checkpoints]
        require_one_dictionary(checkpoints, [model.codec for model in self.models])
        for model, file in zip(self.models, checkpoints, strict=True):
            model.ready_to_describe(self._device, file)
        self._codec, self._warned = self.models[0].codec, set[str]()
        self.language, self.policy = self._codec.language, self._codec.policy

    def write(self, requests: Sequence[Sequence[Plan]], settings: Settings) -> Sets:
        found: dict[int, list[Text]] = {}
        with _TURN, torch.inference_mode():
            for count in set(map(len, requests)):
                alike = [at for at, plans in enumerate(requests) if len(plans) == count]
                sets = self._written([requests[at] for at in alike], replace(settings, n=count))
                found.update(zip(alike, sets, strict=True))
        return [found[at] for at in range(len(requests))]

    def _written(self, requests: Sequence[Sequence[Plan]], settings: Settings) -> Sets:
        if not self.models[0].follows_plans:  # it makes its own, so it gets only their facts
            graphs = [Graph(tuple(sorted(plans[0].facts))) for plans in requests]
            return generate(self.models, graphs, settings)
        runs = [
            model.write([plans[turn :: len(self.models)] for plans in requests], settings)
            for turn, model in enumerate(self.models[: settings.n])
        ]
        return in_turn(runs, settings.n)

    def split(self, graph: Graph) -> list[list[Graph]]:
        for predicate in sorted(self._codec.unknown_predicates(graph) - self._warned):
            _log.warning(
                'warning: the model never learned "%s", and will word it wrongly', predicate
            )
            self._warned.add(predicate)
        return self._codec.split(graph, min(model.codec.largest_graph for model in self.models))

    def plans(self, facts: Sequence[Triple]) -> list[Plan]:
        return self._codec.plans(facts)

    def require(self, settings: Settings) -> None:
        check_models(self.models, settings)

    def generate(
        self, graphs: Sequence[Graph], settings: Settings, position: int
    ) -> Iterator[Iterable[tuple[int, list[Text]]]]:
        gpus = [self._device] if self._device.type == "cuda" else []
        for number, step in enumerate(self.models[0].batches(graphs, settings)):
            # Seeds torch for the strategies that use its random numbers, and restores the caller's.
            with _TURN, torch.random.fork_rng(gpus):
                seeds = SeedSequence([settings.seed, position, number])
                torch.manual_seed(int(seeds.generate_state(1)[0]))
                sets = generate(self.models, [graphs[at] for at in step], settings)
            yield zip(step, sets, strict=True)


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
