"""The network as the encoder and decoder that fairseq's own search drives a step at a time."""

from typing import Any, NamedTuple

import torch
from fairseq.models import FairseqEncoder, FairseqIncrementalDecoder
from torch import Tensor

from g2t_fairseq.models.t5.encoding.prompter import MAX_LENGTH
from g2t_fairseq.models.t5.network.network import Memory, Network, Prompts, attention


class Encoded(NamedTuple):
    """The graphs, with a row for each hypothesis."""

    memory: Memory
    banned: list[tuple[tuple[int, ...], ...]]
    graphs: list[int]  # which graph each row holds


class StepwiseEncoder(FairseqEncoder):
    """Encodes the graphs."""

    network: Network

    def __init__(self, network: Network) -> None:
        super().__init__(None)
        object.__setattr__(self, "network", network)  # as a child, it would be saved twice

    def forward(self, graphs: Prompts, **_: Any) -> Encoded:
        banned = graphs["banned"]
        return Encoded(self.network.encode(graphs["graphs"]), banned, list(range(len(banned))))

    def reorder_encoder_out(self, encoder_out: Encoded, new_order: Tensor) -> Encoded:
        (keys, values, mask), banned, graphs = encoder_out
        rows = new_order.tolist()
        if [graphs[row] for row in rows] == graphs:  # most steps only reorder within each beam
            return encoder_out
        memory = Memory(
            [k[new_order] for k in keys], [v[new_order] for v in values], mask[new_order]
        )
        return Encoded(memory, [banned[row] for row in rows], [graphs[row] for row in rows])


class StepwiseDecoder(FairseqIncrementalDecoder):
    """Keeps each block's keys and values of the text so far in fairseq's incremental state."""

    network: Network

    def __init__(self, network: Network) -> None:
        super().__init__(None)
        object.__setattr__(self, "network", network)

    def forward(
        self, prev_output_tokens: Tensor, encoder_out: Encoded, incremental_state: Any = None
    ) -> tuple[Tensor, None]:
        """(rows, tokens so far) to (rows, the tokens that are new since the last call, logits)."""
        cache = {} if incremental_state is None else incremental_state
        rows, length = prev_output_tokens.shape
        done = cache[0].shape[3] if cache else 0
        bias, memory = (
            self.network.position_bias("decoder", length)[:, :, done:],
            encoder_out.memory,
        )

        def to_text(block: int, query: Tensor, *projected: Tensor) -> Tensor:
            new = torch.stack(projected).unflatten(1, (rows, -1)).transpose(2, 3)
            key, value = cache[block] = torch.cat([cache[block], new], 3) if done else new
            return attention(query.unflatten(0, (rows, -1)), key, value, bias).flatten(0, 1)

        def to_graph(block: int, query: Tensor) -> Tensor:
            keys, values = memory.keys[block], memory.values[block]
            return attention(query.unflatten(0, (rows, -1)), keys, values, memory.mask).flatten(
                0, 1
            )

        tokens = prev_output_tokens.clone()
        tokens[:, 0] = 0  # fairseq starts a text with the end token, and T5 with padding
        logits = self.network.decode(tokens[:, done:].flatten(), to_text, to_graph)
        logits = logits.unflatten(0, (rows, -1))
        if incremental_state is not None:  # a search, and not the scoring of a reference
            _ban(logits[:, -1], tokens.tolist(), encoder_out.banned)
        return logits, None

    def reorder_incremental_state(self, incremental_state: Any, new_order: Tensor) -> None:
        for block, kept in incremental_state.items():
            incremental_state[block] = kept[:, new_order]

    def max_positions(self) -> int:
        return MAX_LENGTH


def _ban(logits: Tensor, texts: list[list[int]], banned: list[tuple[tuple[int, ...], ...]]) -> None:
    """Rule out each token that would complete a banned run."""
    places = [
        (row, last)
        for row, (text, runs) in enumerate(zip(texts, banned, strict=True))
        for *before, last in runs
        if text[len(text) - len(before) :] == before
    ]
    if places:
        logits[tuple(zip(*places, strict=True))] = -torch.inf
