"""The family's architectures, behind the model protocol."""

from collections.abc import Sequence
from typing import Any

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.models.cge import config
from g2t_fairseq.models.cge.codec import CgeCodec
from g2t_fairseq.models.cge.encoding.batch import GraphBatch
from g2t_fairseq.models.cge.network.codes import MOST_CODES
from g2t_fairseq.models.cge.network.network import Network
from g2t_fairseq.models.cge.search import lone_fact
from g2t_fairseq.models.cge.search.penalties import penalties
from g2t_fairseq.models.cge.search.searcher import MAX_LENGTH, Searcher, graph_random
from g2t_fairseq.models.cge.search.stepwise import StepwiseDecoder, StepwiseEncoder
from g2t_fairseq.models.fairseq_search import dropping_out, fairseq_search
from g2t_fairseq.models.packing import TextBatch
from g2t_fairseq.models.protocol import Model, Pool, Scored, Search, architecture, joined
from g2t_fairseq.models.texts import Penalty, Sets

# How the samples of `select`'s pool are drawn.
TEMPERATURE = 0.6
LEAST_SHARE = 0.03
# Hypotheses times their graphs' subwords in one batch: this bounds the decoder's cache.
_BATCH_LOAD = {"cpu": 24_000, "cuda": 1_000_000}


@architecture("cge", config.CgeConfig)
class Cge(Model):
    """The graph encoder of Ribeiro et al. (2020), with a decoder that copies names."""

    codec_class = CgeCodec
    fixed_options = (
        *("embed_dim", "ffn_dim", "encoder_layers", "decoder_layers", "heads", "local_heads"),
        *("latent_dim", "posterior"),
    )

    def __init__(self, cfg: Any, codec: CgeCodec) -> None:
        super().__init__(cfg, codec)
        if cfg.embed_dim % 2 or cfg.embed_dim % cfg.heads or cfg.embed_dim % cfg.local_heads:
            raise InputError("--embed-dim must be a multiple of 2, --heads and --local-heads")
        if self.has_latent and cfg.codes and not 2 <= cfg.codes <= min(MOST_CODES, cfg.latent_dim):
            raise InputError(f"--codes must be from 2 to {MOST_CODES}, and at most --latent-dim")
        self.network = Network(cfg, cfg if self.has_latent else None, codec.vocabulary)
        self.encoder = StepwiseEncoder(self.network)
        self.decoder = StepwiseDecoder(self.network, codec.size)

    def score(self, graphs: GraphBatch, texts: TextBatch) -> Scored:
        logits, posterior = self.network(self.network.encode(graphs), texts)
        if posterior is None:
            return Scored(logits, self.network.words)
        return Scored(logits, self.network.words, posterior.kl().sum(1), posterior.mean)

    def search(self, graphs: Sequence[Graph], search: Search) -> Sets:
        settings = search.settings
        searcher = Searcher(self.network, self.codec, graphs, settings, search.member)
        with dropping_out(self, search.dropout):
            if search.averaged or search.sample:
                longest = int(searcher.lengths.most.max())
                found = fairseq_search(self, searcher.batch, len(graphs), longest, search)
                return searcher.spelled(found)
            if search.latent and self.network.codes and settings.latent_scale:
                return searcher.coded(search.count, settings.latent_scale)
            if search.latent:
                return searcher.beams(search.count, settings.latent_scale)
            return searcher.beams(1, 0, keep=search.count)

    def pools(
        self, graphs: Sequence[Graph], settings: Settings, models: Sequence[Model]
    ) -> list[Pool]:
        """Each model gives `settings.pool` samples, and the texts of one beam search."""
        searchers = [
            Searcher(model.network, model.codec, graphs, settings, member)
            for member, model in enumerate(models)
        ]
        count, scale = max(settings.pool, settings.n), settings.latent_scale
        samples = joined([s.samples(count, scale, TEMPERATURE, LEAST_SHARE) for s in searchers])
        beams = joined([s.beams(1, 0, keep=settings.beam) for s in searchers])
        pools = []
        for graph, found, drawn in zip(searchers[0].graphs, beams, samples, strict=True):
            candidates = found + drawn
            if lone_fact.is_lone_new_fact(graph, self.codec.known):
                candidates = lone_fact.candidates(
                    graph, self.codec.vocabulary, found[0], candidates
                )
            pools.append(Pool(candidates, drawn, graph_random(graph, settings.seed)))
        return pools

    def penalties(self) -> list[Penalty]:
        return penalties(self.codec)

    def batches(self, graphs: Sequence[Graph], settings: Settings) -> list[list[int]]:
        """Graphs of like size, whose texts end at about the same step."""
        by_strategy = {
            "select": max(settings.pool, settings.n),
            "latent": settings.n * settings.beam,
        }
        rows = by_strategy.get(settings.strategy, max(settings.n, settings.beam))
        sizes = [(len(g.facts), sum(map(len, self.codec.levi(g).subwords))) for g in graphs]
        batches: list[list[int]] = []
        for index in sorted(range(len(graphs)), key=sizes.__getitem__):
            load = rows * (10 + 7 * len(graphs[index].facts))
            if not batches or (len(batches[-1]) + 1) * load > _BATCH_LOAD[self.device.type]:
                batches.append([])
            batches[-1].append(index)
        return batches

    def max_decoder_positions(self) -> int:
        """fairseq's bound on a text's tokens."""
        return MAX_LENGTH


@architecture("cge_vae", config.CgeVaeConfig)
class CgeVae(Cge):
    """With the Gaussian latent of Han, Beck and Cohn (2021)."""

    has_latent = True
    late_options = ("codes",)

    def upgrade_state_dict_named(self, state_dict: dict[str, Any], name: str) -> None:
        """Codes may take over from a trained q, whose weights are then of no use."""
        super().upgrade_state_dict_named(state_dict, name)
        if self.network.codes:
            for key in state_dict.keys() - self.state_dict().keys():
                if key.startswith("network.latent."):
                    del state_dict[key]


@architecture("cge_published", config.CgePublishedConfig)
class CgePublished(Cge):
    """At the paper's size."""


@architecture("cge_vae_published", config.CgeVaePublishedConfig)
class CgeVaePublished(CgeVae):
    """At the paper's size."""
