"""The network as the encoder and decoder that fairseq's own search drives a step at a time."""

from typing import Any

import torch
from fairseq.models import FairseqEncoder, FairseqIncrementalDecoder
from torch import Tensor
from torch.nn import functional

from g2t_fairseq.models.cge.encoding.batch import GraphBatch
from g2t_fairseq.models.cge.network.memory import Memory
from g2t_fairseq.models.cge.network.network import Network
from g2t_fairseq.models.cge.search.searcher import MAX_LENGTH


class StepwiseEncoder(FairseqEncoder):
    """Encodes the graphs."""

    network: Network

    def __init__(self, network: Network) -> None:
        super().__init__(None)
        object.__setattr__(self, "network", network)  # as a child, it would be saved twice

    def forward(self, graphs: GraphBatch, **_: Any) -> Memory:
        return self.network.encode(graphs)

    def reorder_encoder_out(self, encoder_out: Memory, new_order: Tensor) -> Memory:
        return encoder_out.select(new_order)


class StepwiseDecoder(FairseqIncrementalDecoder):
    """Treats each of fairseq's hypotheses as a graph of its own, with z at its mean."""

    network: Network

    def __init__(self, network: Network, outputs: int) -> None:
        super().__init__(None)
        object.__setattr__(self, "network", network)
        self.outputs = outputs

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
        absent = self.outputs - logits.shape[2]
        return functional.pad(logits, (0, absent), value=-torch.inf), None

    def reorder_incremental_state(self, incremental_state: Any, new_order: Tensor) -> None:
        incremental_state["steps"].select(new_order)

    def max_positions(self) -> int:
        return MAX_LENGTH
