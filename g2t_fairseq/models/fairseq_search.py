"""Answering a `Search` with fairseq's own generator, for a model with an encoder and a decoder."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from fairseq.modules import FairseqDropout
from fairseq.search import Sampling
from fairseq.sequence_generator import SequenceGenerator
from fairseq.utils import move_to_cuda

from g2t_fairseq.models.dictionary import TextDictionary
from g2t_fairseq.models.protocol import Model, Search
from g2t_fairseq.models.texts import Hypothesis, length_penalty


def on_device(batch: Any, device: torch.device) -> Any:
    """A codec's batch, with its tensors on the device."""
    return move_to_cuda(batch, device) if device.type == "cuda" else batch


def fairseq_search(
    model: Model, batch: Any, rows: int, longest: int, search: Search, **guides: Any
) -> list[list[Hypothesis]]:
    """`search.count` hypotheses of at most `longest` tokens for each of the batch's `rows`."""
    settings, dictionary = search.settings, TextDictionary(lambda: model.codec)
    generator = SequenceGenerator(
        list(search.averaged) or [model],
        dictionary,
        beam_size=search.count if search.sample else max(settings.beam, search.count),
        max_len_b=longest,
        normalize_scores=False,
        temperature=settings.temperature if search.averaged else 1.0,
        search_strategy=Sampling(dictionary, search.top_k) if search.sample else None,
    )
    # fairseq reads only the batch's size and device from these.
    tokens = torch.full((rows, 1), dictionary.eos(), device=model.device)
    found = []
    for ended in generator({"net_input": {"src_tokens": tokens, "graphs": batch}}, **guides):
        ranked = [
            Hypothesis(
                text["tokens"].tolist(),
                text["positional_scores"].tolist(),
                float(text["score"]) / length_penalty(len(text["tokens"]), settings.length_penalty),
            )
            for text in ended
        ]
        ranked.sort(key=lambda text: -text.score)
        # Ranking samples would make the first output better than the last.
        order = torch.randperm(len(ranked)).tolist() if search.sample else range(search.count)
        found.append([ranked[index] for index in order])
    return found


@contextmanager
def dropping_out(model: Model, wanted: bool) -> Iterator[None]:
    """If `wanted`, dropout works as in training for as long as this lasts."""
    layers = [m for m in model.modules() if isinstance(m, FairseqDropout)] if wanted else []
    before = [layer.apply_during_inference for layer in layers]
    try:
        for layer in layers:
            layer.apply_during_inference = True
        yield
    finally:
        for layer, setting in zip(layers, before, strict=True):
            layer.apply_during_inference = setting
