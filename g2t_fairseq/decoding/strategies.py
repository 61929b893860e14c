"""The ways to get a set of texts for each graph, out of any models' searches."""

from collections.abc import Callable, Sequence

import torch

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.penalties import requested_penalty
from g2t_fairseq.decoding.select import select
from g2t_fairseq.models.protocol import Model, Search
from g2t_fairseq.models.texts import Sets

Strategy = Callable[[Sequence[Model], Sequence[Graph], Settings], Sets]


def _averaged(models: Sequence[Model], graphs: Sequence[Graph], settings: Settings) -> Sets:
    """beam, sample and top-k. Several models are averaged at each step, as in fairseq."""
    top_k = settings.top_k if settings.strategy == "top-k" else -1
    sample = settings.strategy != "beam"
    search = Search(settings.n, settings, sample=sample, top_k=top_k, averaged=models)
    return models[0].search(graphs, search)


def _dropout(models: Sequence[Model], graphs: Sequence[Graph], settings: Settings) -> Sets:
    search = Search(1, settings, dropout=True)
    runs = [models[turn % len(models)].search(graphs, search) for turn in range(settings.n)]
    return in_turn(runs, settings.n)


def _ensemble(models: Sequence[Model], graphs: Sequence[Graph], settings: Settings) -> Sets:
    runs = [model.search(graphs, Search(1, settings)) for model in models[: settings.n]]
    return in_turn(runs, settings.n)


def _latent(models: Sequence[Model], graphs: Sequence[Graph], settings: Settings) -> Sets:
    runs = []
    for member, model in enumerate(models[: settings.n]):
        share = len(range(member, settings.n, len(models)))
        runs.append(model.search(graphs, Search(share, settings, latent=True, member=member)))
    return in_turn(runs, settings.n)


def _select(models: Sequence[Model], graphs: Sequence[Graph], settings: Settings) -> Sets:
    penalties = [*models[0].penalties(), requested_penalty(settings)]
    return select(graphs, models[0].pools(graphs, settings, models), penalties, settings.n)


def in_turn(runs: list[Sets], count: int) -> Sets:
    """Text i of a graph comes from run i, round and round."""
    return [
        [by_run[index % len(runs)][index // len(runs)] for index in range(count)]
        for by_run in zip(*runs, strict=True)
    ]


_STRATEGIES: dict[str, Strategy] = {
    "beam": _averaged,
    "sample": _averaged,
    "top-k": _averaged,
    "dropout": _dropout,
    "ensemble": _ensemble,
    "latent": _latent,
    "select": _select,
}


def check_models(models: Sequence[Model], settings: Settings) -> None:
    """Refuse a strategy that these models cannot serve."""
    if settings.strategy == "latent" and not all(model.has_latent for model in models):
        raise InputError("latent sampling needs models with a latent, such as --arch cge_vae")
    if settings.strategy == "ensemble" and len(models) < settings.n:
        raise InputError(
            f"an ensemble gives one text from each model: {settings.n} texts need"
            f" {settings.n} models, not {len(models)}"
        )


def generate(models: Sequence[Model], graphs: Sequence[Graph], settings: Settings) -> Sets:
    """`settings.n` texts for each graph. `sample`, `top-k` and `dropout` use torch's random
    numbers, which the caller seeds."""
    check_models(models, settings)
    sets: Sets = [[] for _ in graphs]
    with torch.inference_mode():
        for batch in models[0].batches(graphs, settings):
            found = _STRATEGIES[settings.strategy](models, [graphs[at] for at in batch], settings)
            for at, texts in zip(batch, found, strict=True):
                sets[at] = texts
    return sets
