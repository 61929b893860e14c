"""DeBERTa-v3 (He et al., 2021) with low-rank adapters, for the rows of `layout`.

Transformers' own cannot give two tokens one position. With one claim the two give the same logits,
and a test holds this to that.
"""

import math
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from g2t_fairseq.faithfulness.learned.layout import TEXT, Batch, visible
from g2t_fairseq.storage.hub import Pretrained

_ADAPTED = (
    *(f"attention.self.{part}_proj" for part in ("query", "key", "value")),
    *("attention.output.dense", "intermediate.dense", "output.dense"),
)
_SCALE = 2  # of the adapters


class Entailer(Pretrained):
    """A DeBERTa model that was trained to tell whether one text entails another."""

    model_type = "deberta-v2"


class Logits(NamedTuple):
    """Both are flat, in the order of the batch."""

    stated: Tensor  # for each claim: the text says it
    unsupported: Tensor  # for each token of the texts: it says what no claim does


class Network(nn.Module):
    """Only the adapters and the two heads are parameters, so only they are saved."""

    def __init__(self, backbone: Entailer, rank: int) -> None:
        super().__init__()
        backbone.verify()
        self.config = config = backbone.config
        stored = load_file(backbone.folder / "model.safetensors")
        self.frozen = {name.removeprefix("deberta."): value for name, value in stored.items()}
        self.down, self.up = nn.ParameterDict(), nn.ParameterDict()
        for layer in range(config["num_hidden_layers"]):
            for name in (f"encoder.layer.{layer}.{matrix}" for matrix in _ADAPTED):
                outputs, inputs = self.frozen[f"{name}.weight"].shape
                self.down[_key(name)] = torch.randn(rank, inputs) * (3 * inputs) ** -0.5
                self.up[_key(name)] = torch.zeros(outputs, rank)
        width = config["hidden_size"]
        self.classifier = nn.Linear(width, len(config["id2label"]))
        self.classifier.load_state_dict({k: stored[f"classifier.{k}"] for k in ("weight", "bias")})
        self.token_head = nn.Linear(width, 1)
        nn.init.zeros_(self.token_head.weight)
        nn.init.constant_(self.token_head.bias, -4)

    def forward(self, batch: Batch) -> Logits:
        """The logits of a batch."""
        positions, groups = batch["positions"], batch["groups"]
        if self.frozen["classifier.bias"].device != groups.device:
            self.frozen = {name: value.to(groups.device) for name, value in self.frozen.items()}
        buckets = self._buckets(positions[:, :, None] - positions[:, None, :])
        first, last = int(buckets.min()), int(buckets.max())
        distances = self.frozen["encoder.rel_embeddings.weight"][first : last + 1]
        distances = self._norm("encoder.LayerNorm", distances)
        buckets = (buckets - first)[:, None].expand(-1, self.config["num_attention_heads"], -1, -1)
        hidden = torch.where(visible(batch), 0.0, -torch.inf)[:, None]
        x = self.frozen["embeddings.word_embeddings.weight"][batch["tokens"]]
        x = self._norm("embeddings.LayerNorm", x)
        for layer in range(self.config["num_hidden_layers"]):
            name = f"encoder.layer.{layer}"
            seen = self._attend(f"{name}.attention.self", x, distances, buckets, hidden)
            x = x + self._linear(f"{name}.attention.output.dense", seen)
            x = self._norm(f"{name}.attention.output.LayerNorm", x)
            wide = functional.gelu(self._linear(f"{name}.intermediate.dense", x))
            x = self._norm(
                f"{name}.output.LayerNorm", x + self._linear(f"{name}.output.dense", wide)
            )
        pooled = self._linear("pooler.dense", x[(groups > TEXT) & (positions == 0)])
        classes = self.classifier(functional.gelu(pooled))
        entailed = self.config["label2id"]["entailment"]
        others = [at for at in range(classes.shape[1]) if at != entailed]
        is_text = groups == TEXT
        is_word = is_text & (positions > 0) & (positions < is_text.sum(1, keepdim=True) - 1)
        stated = classes[:, entailed] - classes[:, others].logsumexp(1)
        return Logits(stated, self.token_head(x[is_word])[:, 0])

    @torch.no_grad()
    def merge(self) -> None:
        """Fold the adapters into the backbone, which ends training and is faster."""
        for key, up in self.up.items():
            name = f"{key.replace('/', '.')}.weight"
            self.frozen[name] = self.frozen[name].addmm(up, self.down[key], alpha=_SCALE)
        self.up.clear()
        self.down.clear()

    def _attend(
        self, name: str, x: Tensor, distances: Tensor, buckets: Tensor, hidden: Tensor
    ) -> Tensor:
        """A score adds up content to content, content to distance and distance to content."""

        def heads(part: str, rows: Tensor) -> Tensor:
            projected = self._linear(f"{name}.{part}_proj", rows)
            return projected.unflatten(-1, (buckets.shape[1], -1)).transpose(-2, -3)

        query, key, value = (heads(part, x) for part in ("query", "key", "value"))
        scale = (3 * query.shape[-1]) ** -0.5
        to_distance = (query @ (scale * heads("key", distances)).mT).gather(3, buckets)
        from_distance = ((scale * heads("query", distances)) @ key.mT).gather(2, buckets)
        bias = to_distance + from_distance + hidden
        seen = functional.scaled_dot_product_attention(query, key, value, bias, scale=scale)
        return seen.transpose(1, 2).flatten(2)

    def _buckets(self, distance: Tensor) -> Tensor:
        """Rows of the table of distances. Far ones share a row, on a logarithmic scale."""
        count = self.config["position_buckets"]
        exact, farthest = count // 2, self.config["max_position_embeddings"] - 1
        growth = (distance.abs().clamp(min=1) / exact).log() / math.log(farthest / exact)
        wide = distance.sign() * ((growth * (exact - 1)).ceil().long() + exact)
        return (torch.where(distance.abs() <= exact, distance, wide) + count).clamp(
            0, 2 * count - 1
        )

    def _linear(self, name: str, x: Tensor) -> Tensor:
        y = functional.linear(x, self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"])
        if (key := _key(name)) not in self.up:
            return y
        narrow = x.flatten(0, -2) @ self.down[key].T
        return y.flatten(0, -2).addmm(narrow, self.up[key].T, alpha=_SCALE).view(y.shape)

    def _norm(self, name: str, x: Tensor) -> Tensor:
        weight, bias = self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"]
        return functional.layer_norm(x, x.shape[-1:], weight, bias, self.config["layer_norm_eps"])


def _key(name: str) -> str:
    return name.replace(".", "/")  # a parameter's name may hold no dot
