"""`--arch t5_vae`, behind the model protocol."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.models.fairseq_search import Hypothesis, dropping_out, fairseq_search, on_device
from g2t_fairseq.models.packing import TextBatch
from g2t_fairseq.models.protocol import (
    Model,
    Penalty,
    Pool,
    Scored,
    Search,
    Sets,
    Text,
    architecture,
    joined,
)
from g2t_fairseq.models.t5.codec import Source, T5Codec
from g2t_fairseq.models.t5.config import T5Config
from g2t_fairseq.models.t5.network import Network, Prompts
from g2t_fairseq.models.t5.penalties import faults, unlikely
from g2t_fairseq.models.t5.quantized import Translator
from g2t_fairseq.models.t5.stepwise import MAX_LENGTH, StepwiseDecoder, StepwiseEncoder

_ROWS = {"cpu": 40, "cuda": 320}  # hypotheses in a batch of torch's; each holds its graph's keys


@architecture("t5_vae", T5Config)
class T5Vae(Model):
    """A pretrained T5 whose latent is a discrete code (`prompt.Opening`)."""

    codec_class = T5Codec
    has_latent = True
    fixed_options = ("adapter_rank",)
    _translator: Translator | None = None

    def __init__(self, cfg: Any, codec: T5Codec) -> None:
        super().__init__(cfg, codec)
        if cfg.adapter_rank < 0:
            raise InputError("--adapter-rank must be 0 or more")
        self.network = Network(codec.backbone, cfg.adapter_rank, cfg.dropout)
        self.encoder, self.decoder = StepwiseEncoder(self.network), StepwiseDecoder(self.network)

    def score(self, graphs: Prompts, texts: TextBatch) -> Scored:
        """A reference fixes its code, so the KL term is that token's cross-entropy."""
        return Scored(self.network(self.network.encode(graphs), texts), self.codec.size)

    def search(self, graphs: Sequence[Graph], search: Search) -> Sets:
        """Latent texts take the codes in turn. Once those run out, the next best texts follow."""
        if not (search.latent and search.settings.latent_scale):
            found = self._decode([(graph, None) for graph in graphs], search)
            return [[texts[0]] * search.count for texts in found] if search.latent else found
        codes = self.codec.code_ids
        turns = [codes[(search.member + turn) % len(codes)] for turn in range(search.count)]
        deep = replace(search, count=-(-search.count // len(codes)))
        runs = {
            code: self._decode([(g, code) for g in graphs], deep) for code in dict.fromkeys(turns)
        }
        return [
            [runs[code][at][turn // len(codes)] for turn, code in enumerate(turns)]
            for at in range(len(graphs))
        ]

    def pools(
        self, graphs: Sequence[Graph], settings: Settings, models: Sequence[Model]
    ) -> list[Pool]:
        """A large pool would be slow, and the candidates stand in for the references themselves."""
        found = joined([model._candidates(graphs, settings) for model in models])
        return [Pool(texts, texts, np.random.default_rng(settings.seed)) for texts in found]

    def penalties(self) -> list[Penalty]:
        return [faults(self.codec.language), unlikely]

    def ready_to_describe(self, device: torch.device) -> None:
        """On a CPU, beam searches go to CTranslate2, and torch may never load the backbone."""
        super().ready_to_describe(device)
        self._translator = Translator(self.network.weights) if device.type == "cpu" else None

    def half(self) -> Any:
        """fairseq's --fp16 asks for this."""
        raise InputError("T5 overflows in fp16; use --bf16")

    def max_decoder_positions(self) -> int:
        """fairseq's bound on a text's tokens."""
        return MAX_LENGTH

    def _candidates(self, graphs: Sequence[Graph], settings: Settings) -> Sets:
        """The greedy text under each of the first n codes. Only where one has a fault, or more
        texts are wanted than there are codes, does a beam search under that code follow."""
        codes = self.codec.code_ids[: settings.n]
        jobs = [(graph, code) for graph in graphs for code in codes]
        found = self._decode(jobs, Search(1, replace(settings, beam=1)))
        costs = faults(self.codec.language)([graph for graph, _ in jobs], found)
        again = [at for at, (cost,) in enumerate(costs) if cost or settings.n > len(codes)]
        wide = Search(max(settings.beam, -(-settings.n // len(codes))), settings)
        for at, texts in zip(again, self._decode([jobs[at] for at in again], wide), strict=True):
            found[at] += texts
        return joined([found[turn :: len(codes)] for turn in range(len(codes))])

    def _decode(self, jobs: Sequence[tuple[Graph, int | None]], search: Search) -> Sets:
        """Texts for each graph under its code, or under the model's choice if that is None."""
        sources, codes = [self.codec.source(graph) for graph, _ in jobs], [code for _, code in jobs]
        settings = search.settings
        is_plain = not (search.sample or search.dropout) and len(search.averaged) <= 1
        if self._translator and is_plain and (settings.temperature == 1 or not search.averaged):
            width = max(settings.beam, search.count)
            found = self._translator.beams(sources, codes, width, settings.length_penalty)
        else:
            found = self._by_torch(sources, codes, search)
        return [
            [
                Text(self.codec.output(h.tokens, graph), h.score, h.log_probs)
                for h in texts[: search.count]
            ]
            for (graph, _), texts in zip(jobs, found, strict=True)
        ]

    def _by_torch(
        self, sources: list[Source], codes: list[int | None], search: Search
    ) -> list[list[Hypothesis]]:
        order = sorted(range(len(sources)), key=lambda at: len(sources[at].ids))
        size = max(_ROWS[self.device.type] // max(search.settings.beam, search.count), 1)
        found: dict[int, list[Hypothesis]] = {}
        for indexes in (order[start : start + size] for start in range(0, len(order), size)):
            batch = on_device(self.codec.batch([sources[at] for at in indexes]), self.device)
            longest, first = sources[indexes[-1]].longest_text, [[codes[at]] for at in indexes]
            prefix = None if first[0] == [None] else torch.tensor(first, device=self.device)
            with dropping_out(self, search.dropout):
                texts = fairseq_search(
                    self, batch, len(indexes), longest, search, prefix_tokens=prefix
                )
            found |= dict(zip(indexes, texts, strict=True))
        return [found[at] for at in range(len(sources))]
