"""The ways to get a set of texts for each graph."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import torch
from fairseq import search as fairseq_search
from fairseq.sequence_generator import SequenceGenerator

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.select import select
from g2t_fairseq.models.cge.job import Job, Text, longest_text
from g2t_fairseq.models.cge.layers import Dropout
from g2t_fairseq.models.cge.levi import Levi
from g2t_fairseq.models.cge.model import Cge
from g2t_fairseq.models.cge.search import Hypothesis, length_penalty
from g2t_fairseq.models.cge.vocabulary import EOS, Vocabulary

Sets = list[list[Text]]
# Hypotheses times their graphs' subwords in one batch: this bounds the decoder's cache.
_BATCH_LOAD = {"cpu": 24_000, "cuda": 1_000_000}


def _by_fairseq(jobs: Sequence[Job], settings: Settings) -> Sets:
    """beam, sample and top-k. Several models are averaged at each step, as in fairseq."""
    job, sampling = jobs[0], settings.strategy != "beam"
    dictionary = job.model.decoder.dictionary
    top_k = settings.top_k if settings.strategy == "top-k" else -1
    generator = SequenceGenerator(
        [each.model for each in jobs],
        dictionary,
        beam_size=settings.n if sampling else max(settings.beam, settings.n),
        max_len_b=max(map(longest_text, job.graphs)),
        normalize_scores=False,
        temperature=settings.temperature,
        search_strategy=fairseq_search.Sampling(dictionary, top_k) if sampling else None,
    )
    rows = torch.full((len(job.graphs), 1), EOS, device=job.device)  # it reads the batch size here
    found = []
    for own in generator({"net_input": {"src_tokens": rows, "graphs": job.batch}}):
        texts = [
            Hypothesis(
                each["tokens"].tolist(),
                each["positional_scores"].tolist(),
                float(each["score"]) / length_penalty(len(each["tokens"]), settings.length_penalty),
            )
            for each in own
        ]
        texts.sort(key=lambda text: -text.score)
        # Ranking samples would make the first output better than the last.
        order = torch.randperm(len(texts)).tolist() if sampling else range(settings.n)
        found.append([texts[index] for index in order])
    return job.spelled(found)


@contextmanager
def _dropping_out(model: Cge) -> Iterator[None]:
    layers = {m: m.apply_during_inference for m in model.modules() if isinstance(m, Dropout)}
    try:
        for layer in layers:
            layer.apply_during_inference = True
        yield
    finally:
        for layer, before in layers.items():
            layer.apply_during_inference = before


def _dropout(jobs: Sequence[Job], settings: Settings) -> Sets:
    runs = []
    for index in range(settings.n):
        job = jobs[index % len(jobs)]
        with _dropping_out(job.model):
            job.memory = job.network.encode(job.batch)  # the encoder's masks are fresh too
            runs.append(job.beams(1, 0))
    return _in_turn(runs, settings.n)


def _ensemble(jobs: Sequence[Job], settings: Settings) -> Sets:
    return _in_turn([job.beams(1, 0) for job in jobs[: settings.n]], settings.n)


def _latent(jobs: Sequence[Job], settings: Settings) -> Sets:
    runs = [
        job.beams(len(range(number, settings.n, len(jobs))), settings.latent_scale)
        for number, job in enumerate(jobs[: settings.n])
    ]
    return _in_turn(runs, settings.n)


def _in_turn(runs: list[Sets], count: int) -> Sets:
    """Text i of a graph comes from run i, round and round."""
    return [
        [own[index % len(runs)][index // len(runs)] for index in range(count)]
        for own in zip(*runs, strict=True)
    ]


_STRATEGIES: dict[str, Callable[[Sequence[Job], Settings], Sets]] = {
    "beam": _by_fairseq,
    "sample": _by_fairseq,
    "top-k": _by_fairseq,
    "dropout": _dropout,
    "ensemble": _ensemble,
    "latent": _latent,
    "select": select,
}


def check_models(models: Sequence[Cge], settings: Settings) -> None:
    if settings.strategy == "latent" and not all(model.has_latent for model in models):
        raise InputError("latent sampling needs models with a latent, such as --arch cge_vae")
    if settings.strategy == "ensemble" and len(models) < settings.n:
        raise InputError(
            f"an ensemble gives one text from each model: {settings.n} texts need"
            f" {settings.n} models, not {len(models)}"
        )


def _batches(graphs: Sequence[Levi], settings: Settings, device: str) -> Iterator[list[int]]:
    """Graphs of like size, whose texts end at about the same step."""
    rows = {"select": max(settings.pool, settings.n), "latent": settings.n * settings.beam}.get(
        settings.strategy, max(settings.n, settings.beam)
    )
    sizes = [sum(map(len, graph.subwords)) for graph in graphs]
    batch: list[int] = []
    for index in sorted(range(len(graphs)), key=lambda i: (len(graphs[i].triples), sizes[i])):
        load = (len(batch) + 1) * rows * (10 + 7 * len(graphs[index].triples))
        if batch and load > _BATCH_LOAD[device]:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def generate(
    models: Sequence[Cge], vocabulary: Vocabulary, graphs: Sequence[Levi], settings: Settings
) -> Sets:
    """`settings.n` texts for each graph. `sample`, `top-k` and `dropout` use torch's own chance,
    which the caller seeds."""
    check_models(models, settings)
    sets: Sets = [[] for _ in graphs]
    with torch.inference_mode():
        for batch in _batches(graphs, settings, next(models[0].parameters()).device.type):
            some = [graphs[index] for index in batch]
            jobs = [Job(model, n, some, vocabulary, settings) for n, model in enumerate(models)]
            for index, texts in zip(batch, _STRATEGIES[settings.strategy](jobs, settings)):  # noqa: B905
                sets[index] = texts
    return sets
