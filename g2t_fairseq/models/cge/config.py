"""The architectures' options."""

from dataclasses import dataclass
from typing import Any

from fairseq.dataclass import ChoiceEnum, FairseqDataclass

from g2t_fairseq.models.options import option

POSTERIORS: Any = ChoiceEnum(["graph", "text", "plan"])


@dataclass
class CgeConfig(FairseqDataclass):
    """The sizes of the default model."""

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
    """The same with a latent."""

    latent_dim: int = option(64, "dimensions of z")
    posterior: POSTERIORS = option(
        "graph",
        "what q reads: the graph alone, as published; also the text; or also the text's plan,"
        " which is its order of names and its sentence breaks",
    )
    codes: int = option(
        0, "in place of q, match each graph's references with so many fixed values of z"
    )


def _resized(name: str, default: float) -> Any:
    """An option of `CgeConfig` with another default."""
    return option(default, CgeConfig.__dataclass_fields__[name].metadata["help"])


@dataclass
class CgePublishedConfig(CgeConfig):
    """The sizes that the paper used."""

    embed_dim: int = _resized("embed_dim", 256)
    ffn_dim: int = _resized("ffn_dim", 2048)
    decoder_layers: int = _resized("decoder_layers", 4)
    dropout: float = _resized("dropout", 0.4)
    local_dropout: float = _resized("local_dropout", 0.6)


@dataclass
class CgeVaePublishedConfig(CgePublishedConfig, CgeVaeConfig):
    """The paper's sizes with a latent."""
