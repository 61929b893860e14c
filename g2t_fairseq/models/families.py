"""The model families. Importing a family's model module registers its architectures."""

import g2t_fairseq.models.cge.model
import g2t_fairseq.models.t5.model  # noqa: F401
from g2t_fairseq.models.codec import Codec
from g2t_fairseq.models.protocol import ARCHITECTURES

__all__ = ["ARCHITECTURES", "codec_class"]


def codec_class(family: str) -> type[Codec]:
    """The codec of the family that a checkpoint names."""
    return {model.codec_class.family: model.codec_class for model in ARCHITECTURES.values()}[family]
