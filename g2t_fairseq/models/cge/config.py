"""The architectures' options."""

from dataclasses import dataclass
from typing import Any

from fairseq.dataclass import ChoiceEnum, FairseqDataclass

from g2t_fairseq.models.options import option

POSTERIORS: Any = ChoiceEnum(["graph", "text", "plan"])


@dataclass
class CgeConfig(FairseqDataclass):
    embed_dim: int = option(160, "width of the model")
    ffn_dim: int = option(640, "width of the feed-forward layers")
    encoder_layers: int = option(2, "pairs of a global and a local layer")
    decoder_layers: int = option(3, "decoder layers")
    heads: int = option(4, "heads of the global and the decoder's attention")
    local_heads: int = option(4, "heads of the local attention")
    dropout: float = option(0.1, "dropout on embeddings and on each sublayer's output")
    local_dropout: float = option(0.1, "dropout on the local attention's weights")


@dataclass
class CgeVaeConfig(CgeConfig):
    latent_dim: int = option(64, "dimensions of z")
    posterior: POSTERIORS = option(
        "graph",
        "what q reads: the graph alone, as published; also the text; or also the text's plan,"
        " which is its order of names and its sentence breaks",
    )


@dataclass
class CgePublishedConfig(CgeConfig):
    embed_dim: int = option(256, "width of the model")
    ffn_dim: int = option(2048, "width of the feed-forward layers")
    decoder_layers: int = option(4, "decoder layers")
    dropout: float = option(0.4, "dropout on embeddings and on each sublayer's output")
    local_dropout: float = option(0.6, "dropout on the local attention's weights")


@dataclass
class CgeVaePublishedConfig(CgePublishedConfig, CgeVaeConfig):
    pass
