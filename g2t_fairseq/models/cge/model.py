"""The architectures, as fairseq models that its own search can drive."""

from typing import Any

import torch
from fairseq.models import (
    BaseFairseqModel,
    FairseqEncoder,
    FairseqIncrementalDecoder,
    register_model,
)
from torch import Tensor
from torch.nn import functional

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.models.cge import config
from g2t_fairseq.models.cge.batch import GraphBatch, TextBatch
from g2t_fairseq.models.cge.familiar import Familiar
from g2t_fairseq.models.cge.memory import Memory
from g2t_fairseq.models.cge.network import Network
from g2t_fairseq.models.cge.vocabulary import MAX_SLOTS

MAX_LENGTH = 4096  # tokens in a generated text


def _unregistered(owner: torch.nn.Module, network: Network) -> None:
    """Give an adapter the network without making it a child, which would save it twice."""
    object.__setattr__(owner, "network", network)


class _Encoder(FairseqEncoder):
    network: Network

    def forward(self, graphs: GraphBatch, **_: Any) -> Memory:
        return self.network.encode(graphs)

    def reorder_encoder_out(self, encoder_out: Memory, new_order: Tensor) -> Memory:
        return encoder_out.select(new_order)


class _Decoder(FairseqIncrementalDecoder):
    """Treats each of fairseq's hypotheses as a graph of its own, with z at its mean."""

    network: Network

    def forward(
        self, prev_output_tokens: Tensor, encoder_out: Memory, incremental_state: Any = None
    ) -> tuple[Tensor, None]:
        state = {} if incremental_state is None else incremental_state
        if "steps" not in state:
            noise = encoder_out.mean.new_zeros(len(prev_output_tokens), 1, self.network.latent_dim)
            state["steps"] = self.network.start(encoder_out, noise, beam=1)
        steps = state["steps"]
        outputs = []
        for tokens in prev_output_tokens[:, steps.step :].unbind(1):
            outputs.append(self.network.step(tokens, steps))
            steps.advance()
        logits = torch.stack(outputs, 1)
        absent = self.network.words + MAX_SLOTS - logits.shape[2]
        return functional.pad(logits, (0, absent), value=-torch.inf), None

    def reorder_incremental_state(self, incremental_state: Any, new_order: Tensor) -> None:
        incremental_state["steps"].select(new_order)

    def max_positions(self) -> int:
        return MAX_LENGTH


@register_model("cge", dataclass=config.CgeConfig)
class Cge(BaseFairseqModel):
    has_latent = False

    def __init__(self, network: Network, dictionary: Any, familiar: Familiar) -> None:
        super().__init__()
        self.network, self.familiar = network, familiar
        self.encoder, self.decoder = _Encoder(dictionary), _Decoder(dictionary)
        _unregistered(self.encoder, network)
        _unregistered(self.decoder, network)

    @classmethod
    def build_model(cls, cfg: Any, task: Any) -> "Cge":
        if cfg.embed_dim % 2 or cfg.embed_dim % cfg.heads or cfg.embed_dim % cfg.local_heads:
            raise InputError("--embed-dim must be a multiple of 2, --heads and --local-heads")
        network = Network(cfg, cfg if cls.has_latent else None, task.vocabulary)
        return cls(network, task.target_dictionary, task.familiar)

    def forward(
        self,
        graphs: GraphBatch,
        texts: TextBatch | None = None,
        prev_output_tokens: Tensor | None = None,
        **_: Any,
    ) -> tuple[Tensor, Any]:
        """Logits and posterior for `texts`; or for padded rows, as `--score-reference` asks."""
        memory = self.network.encode(graphs)
        if texts is None:
            return self.decoder(prev_output_tokens, memory)
        return self.network(memory, texts)

    def max_decoder_positions(self) -> int:
        return MAX_LENGTH

    def prepare_for_inference_(self, cfg: Any) -> None:
        super().prepare_for_inference_(cfg)
        if cfg.common.bf16:  # fairseq-generate accepts the flag and does nothing with it
            self.bfloat16()


@register_model("cge_vae", dataclass=config.CgeVaeConfig)
class CgeVae(Cge):
    has_latent = True


@register_model("cge_published", dataclass=config.CgePublishedConfig)
class CgePublished(Cge):
    pass


@register_model("cge_vae_published", dataclass=config.CgeVaePublishedConfig)
class CgeVaePublished(CgeVae):
    pass


ARCHITECTURES = {
    "cge": (Cge, config.CgeConfig),
    "cge_vae": (CgeVae, config.CgeVaeConfig),
    "cge_published": (CgePublished, config.CgePublishedConfig),
    "cge_vae_published": (CgeVaePublished, config.CgeVaePublishedConfig),
}
