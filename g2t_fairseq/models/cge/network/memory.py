"""What the decoder needs of a graph, computed once for all its texts."""

from dataclasses import dataclass, fields

import torch
from torch import Tensor, nn

from g2t_fairseq.models.cge.config import CgeConfig
from g2t_fairseq.models.cge.encoding.batch import GraphBatch
from g2t_fairseq.models.cge.network.layers import split_heads
from g2t_fairseq.models.packing import pad


@dataclass
class Memory:
    """Every tensor has a row for each graph."""

    keys: list[Tensor]  # for each decoder layer: (graphs, heads, nodes, width / heads)
    values: list[Tensor]
    node_mask: Tensor  # (graphs, 1, 1, nodes)
    mean: Tensor  # (graphs, width) of the nodes' states
    slot_inputs: Tensor  # (graphs, slots, width) a slot's embedding, once it is written
    slot_outputs: Tensor  # the same shape: scores a slot as the next token
    slot_pending: Tensor  # the same shape: added to the decoder's input until the slot is written
    slot_mask: Tensor  # (graphs, slots)
    entity_slots: Tensor  # (graphs, slots)
    subject_links: Tensor  # (graphs, slots, slots) 1 between a predicate and its subject
    object_links: Tensor  # the same for its object

    def select(self, graphs: Tensor) -> "Memory":
        """The memory of only these graphs, in this order."""

        def rows(value: Tensor | list[Tensor]) -> Tensor | list[Tensor]:
            return [layer[graphs] for layer in value] if isinstance(value, list) else value[graphs]

        return Memory(*(rows(getattr(self, field.name)) for field in fields(self)))  # type: ignore[arg-type]


class MemoryWriter(nn.Module):
    """Projects [h_x; h_z] to the model's width, and that to each decoder layer's keys and values.

    Both steps are linear and h_z is the same for all nodes. So it adds one constant to a query's
    scores, which the softmax cancels, and one constant to all values. That is why a graph's texts
    can share keys and values made from h_x alone, and each add its `shifts` after attending.
    """

    def __init__(self, cfg: CgeConfig, has_latent: bool) -> None:
        super().__init__()
        width, layers = cfg.embed_dim, cfg.decoder_layers
        self.heads = cfg.heads
        self.join_nodes = nn.Linear(width, width) if has_latent else nn.Identity()
        self.join_latent = nn.Linear(width, width, bias=False) if has_latent else nn.Identity()
        self.keys = nn.Linear(width, layers * width, bias=False)
        self.values = nn.Linear(width, layers * width, bias=False)
        self.slots = nn.Linear(width, 3 * width)
        self.layers = layers

    def forward(self, nodes: Tensor, graphs: GraphBatch) -> Memory:
        rows, sizes = graphs["rows"], graphs["slot_sizes"]
        joined = self.join_nodes(nodes)
        keys, values = (
            [part.contiguous() for part in split_heads(pad(x, rows), self.layers, self.heads)]
            for x in (self.keys(joined), self.values(joined))
        )
        sums = nodes.new_zeros(sizes.numel(), nodes.shape[1])
        sums = sums.index_add_(0, graphs["node_slots"], nodes).unflatten(0, sizes.shape)
        inputs, outputs, pending = self.slots(sums / sizes.clamp(min=1)[..., None]).chunk(3, -1)
        source, target, role = graphs["edges"]
        slots, count = graphs["node_slots"], sizes.shape[1]
        places = (role * sizes.numel() + slots[source]) * count + slots[target] % count
        links = inputs.new_zeros(2 * sizes.numel() * count).index_fill_(0, places, 1)
        subject_links, object_links = links.view(2, -1, count, count)
        return Memory(
            keys=keys,
            values=values,
            node_mask=rows["mask"][:, None, None],
            mean=sums.sum(1) / sizes.sum(1, keepdim=True),
            slot_inputs=inputs.contiguous(),
            slot_outputs=outputs * nodes.shape[1] ** -0.5,
            slot_pending=pending * 0.25,  # several of these add up
            slot_mask=sizes > 0,
            entity_slots=graphs["entity_slots"],
            subject_links=subject_links,
            object_links=object_links,
        )

    def shifts(self, latent_states: Tensor) -> Tensor:
        """h_z (..., width) to what it adds to each layer's values: (..., layers, width)."""
        return torch.unflatten(self.values(self.join_latent(latent_states)), -1, (self.layers, -1))
