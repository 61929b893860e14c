"""`--arch t5_vae`, behind the model protocol."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
import torch

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.models.fairseq_search import dropping_out, fairseq_search, on_device
from g2t_fairseq.models.packing import TextBatch
from g2t_fairseq.models.penalties import unfaithful, unfinished
from g2t_fairseq.models.protocol import (
    Model,
    Pool,
    Scored,
    Search,
    architecture,
    distinct_in_turn,
    joined,
)
from g2t_fairseq.models.t5.codec import T5Codec
from g2t_fairseq.models.t5.config import T5Config
from g2t_fairseq.models.t5.encoding.prompter import Runs, Source
from g2t_fairseq.models.t5.network.network import Network, Prompts
from g2t_fairseq.models.t5.search.drafts import drafts
from g2t_fairseq.models.t5.search.quantized import Translator, folder_of, translator_in
from g2t_fairseq.models.t5.search.stepwise import MAX_LENGTH, StepwiseDecoder, StepwiseEncoder
from g2t_fairseq.models.texts import Hypothesis, Penalty, Sets, Text
from g2t_fairseq.planning.plans import Plan

_GRAPHS = {"cpu": 8, "cuda": 64}  # that are searched together
_FAULT_COST = 400.0  # in `select`, so that a text with a fault loses to any without
_ROWS = {"cpu": 40, "cuda": 320}  # hypotheses in a batch of torch's; each holds its graph's keys


@architecture("t5_vae", T5Config)
class T5Vae(Model):
    """A pretrained T5 whose latent is discrete: the plan of the text (`plans`)."""

    codec_class = T5Codec
    has_latent = True
    follows_plans = True
    fixed_options = ("adapter_rank",)
    kept_options = ("backbone", "style", "guard")
    _translator: Translator | None = None

    def __init__(self, cfg: Any, codec: T5Codec) -> None:
        super().__init__(cfg, codec)
        if cfg.adapter_rank < 0:
            raise InputError("--adapter-rank must be 0 or more")
        self.network = Network(codec.backbone, cfg.adapter_rank, cfg.dropout)
        self.encoder, self.decoder = StepwiseEncoder(self.network), StepwiseDecoder(self.network)

    def score(self, graphs: Prompts, texts: TextBatch) -> Scored:
        """A reference fixes its plan, so there is no KL term to learn from."""
        assert graphs["references"] is not None
        memory = self.network.encode(graphs["references"])
        return Scored(self.network(memory, texts), self.codec.size)

    def search(self, graphs: Sequence[Graph], search: Search) -> Sets:
        """Latent texts take a graph's plans in turn, each with its best text that is new.
        Any other search keeps to the first plan's order, and leaves the opening to the model."""
        by_graph = [self.codec.plans(graph.facts) for graph in graphs]
        if not (search.latent and search.settings.latent_scale):
            found = self._decode([options[0] for options in by_graph], search, forced=False)
            return [[texts[0]] * search.count for texts in found] if search.latent else found
        turns = range(search.member, search.member + search.count)
        wanted = [[options[turn % len(options)] for turn in turns] for options in by_graph]
        # A plan's beam is widened only if it has more turns than the beam has texts.
        depths: Counter[Plan] = Counter()
        for chosen in wanted:
            depths |= Counter(chosen) | Counter(dict.fromkeys(chosen, search.settings.beam))
        texts: dict[Plan, list[Text]] = {}
        for depth in sorted(set(depths.values())):
            alike = [plan for plan, needed in depths.items() if needed == depth]
            texts.update(zip(alike, self._decode(alike, replace(search, count=depth)), strict=True))
        return [distinct_in_turn([texts[p] for p in chosen], search.count) for chosen in wanted]

    def write(self, requests: Sequence[Sequence[Plan]], settings: Settings) -> Sets:
        def decode(plans: Sequence[Plan], width: int, *, barred: Runs = ()) -> Sets:
            return self._decode(plans, Search(width, replace(settings, beam=1)), barred=barred)

        return drafts(decode, requests, self.codec.prompter, self.codec.policy, settings.n)

    def pools(
        self, graphs: Sequence[Graph], settings: Settings, models: Sequence[Model]
    ) -> list[Pool]:
        """A large pool would be slow, and the candidates stand in for the references themselves."""
        requests = [list(islice(cycle(self.codec.plans(g.facts)), 2 * settings.n)) for g in graphs]
        found = joined([model.write(requests, settings) for model in models])
        return [Pool(texts, texts, np.random.default_rng(settings.seed)) for texts in found]

    def penalties(self) -> list[Penalty]:
        return [unfinished, unfaithful(self.codec.language, _FAULT_COST)]

    def batches(self, graphs: Sequence[Graph], settings: Settings) -> list[list[int]]:
        """Graphs of like size, whose texts end at about the same step. The earliest come first."""
        order = sorted(range(len(graphs)), key=lambda at: len(graphs[at].facts))
        size = _GRAPHS[self.device.type]
        return sorted((order[at : at + size] for at in range(0, len(order), size)), key=min)

    def ready_to_describe(self, device: torch.device, checkpoint: Path) -> None:
        """On a CPU, beam searches go to CTranslate2, and torch may never load the backbone."""

        def convert(folder: Path) -> None:
            from g2t_fairseq.models.t5.search import conversion  # loads Transformers

            manifest = self.codec.state() | {"language": self.codec.language}
            conversion.convert(self.network.weights, manifest, folder)

        super().ready_to_describe(device, checkpoint)
        if device.type == "cpu":
            threads = torch.get_num_threads()
            self._translator = translator_in(folder_of(checkpoint), convert)
            torch.set_num_threads(threads)  # CTranslate2 has just set its own number for torch too

    def half(self) -> Any:
        """fairseq's --fp16 asks for this."""
        raise InputError("T5 overflows in fp16; use --bf16")

    def max_decoder_positions(self) -> int:
        """fairseq's bound on a text's tokens."""
        return MAX_LENGTH

    def _decode(
        self, chosen: Sequence[Plan], search: Search, forced: bool = True, barred: Runs = ()
    ) -> Sets:
        """Texts under each plan. Unless it is `forced`, the model chooses the opening."""
        settings, prompter = search.settings, self.codec.prompter
        is_plain = not (search.sample or search.dropout) and len(search.averaged) <= 1
        if self._translator and is_plain and (settings.temperature == 1 or not search.averaged):
            beams = self._translator.beams(
                chosen, max(settings.beam, search.count), settings, forced, barred
            )
            return [texts[: search.count] for texts in beams]
        codes = [prompter.code_ids[plan.opening] if forced else None for plan in chosen]
        sources = [prompter.source(plan, barred=barred) for plan in chosen]
        found = self._by_torch(sources, codes, search)
        return [
            [
                Text(self.codec.output(h.tokens, Graph(plan.facts)), h.score, h.log_probs)
                for h in texts[: search.count]
            ]
            for plan, texts in zip(chosen, found, strict=True)
        ]

    def _by_torch(
        self, sources: list[Source], codes: list[int | None], search: Search
    ) -> list[list[Hypothesis]]:
        order = sorted(range(len(sources)), key=lambda at: len(sources[at].ids))
        size = max(_ROWS[self.device.type] // max(search.settings.beam, search.count), 1)
        found: dict[int, list[Hypothesis]] = {}
        for indexes in (order[start : start + size] for start in range(0, len(order), size)):
            batch = on_device(self.codec.batch([sources[at] for at in indexes]), self.device)
            last, first = sources[indexes[-1]], [[codes[at]] for at in indexes]
            # The opening's code is one more token.
            longest = min(last.longest_text, search.settings.longest(len(last.ids)) + 1)
            prefix = None if first[0] == [None] else torch.tensor(first, device=self.device)
            with dropping_out(self, search.dropout):
                texts = fairseq_search(
                    self, batch, len(indexes), longest, search, prefix_tokens=prefix
                )
            found |= dict(zip(indexes, texts, strict=True))
        return [found[at] for at in range(len(sources))]
