"""DeBERTa-v3 (He et al., 2021) with low-rank adapters, for the rows of `layout`.

Transformers' own cannot give two tokens one position. With one claim the two give the same logits,
and a test holds this to that.
"""

import logging
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from safetensors import safe_open
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from g2t_fairseq.faithfulness.learned.layout import Row, inputs_of
from g2t_fairseq.storage.hub import Pretrained

_ADAPTED = (
    *(f"attention.self.{part}_proj" for part in ("query", "key", "value")),
    *("attention.output.dense", "intermediate.dense", "output.dense"),
)
_SCALE = 2  # of the adapters


class Entailer(Pretrained):
    """A DeBERTa model that was trained to tell whether one text entails another."""

    model_type = "deberta-v2"


class Network(nn.Module):
    """Only the adapters and the two heads are parameters, so only they are saved."""

    def __init__(self, backbone: Entailer, rank: int) -> None:
        super().__init__()
        backbone.verify()
        self.backbone = backbone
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

    def forward(
        self, tokens: Tensor, distances: Tensor, buckets: Tensor, hidden: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Two logits, each (rows, tokens): that the text states the claim that starts at this
        token, and that this token of the text says what no claim does.

        `distances` lists the rows of the table of distances that are used. `buckets` points into
        that list and `hidden` is added to the attention; both are (rows, queries, keys).
        """
        if self.frozen["classifier.bias"].device != tokens.device:
            self.frozen = {name: value.to(tokens.device) for name, value in self.frozen.items()}
        buckets = buckets[:, None].expand(-1, self.config["num_attention_heads"], -1, -1)
        x = functional.embedding(tokens, self.frozen["embeddings.word_embeddings.weight"])
        x = self._norm("embeddings.LayerNorm", x)
        for layer in range(self.config["num_hidden_layers"]):
            name = f"encoder.layer.{layer}"
            seen = self._attend(f"{name}.attention.self", x, distances, buckets, hidden[:, None])
            x = x + self._linear(f"{name}.attention.output.dense", seen)
            x = self._norm(f"{name}.attention.output.LayerNorm", x)
            wide = functional.gelu(self._linear(f"{name}.intermediate.dense", x))
            x = self._norm(
                f"{name}.output.LayerNorm", x + self._linear(f"{name}.output.dense", wide)
            )
        classes = self.classifier(functional.gelu(self._linear("pooler.dense", x))).unbind(-1)
        entailed = self.config["label2id"]["entailment"]
        others = torch.stack(classes[:entailed] + classes[entailed + 1 :]).logsumexp(0)
        return classes[entailed] - others, self.token_head(x)[..., 0]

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
        # Projecting the whole table lets the converted network hold the result as a constant.
        table = self._norm("encoder.LayerNorm", self.frozen["encoder.rel_embeddings.weight"])
        far_query, far_key = (
            (scale * heads(part, table)).index_select(1, distances) for part in ("query", "key")
        )
        to_distance = (query @ far_key.mT).gather(3, buckets)
        from_distance = (key @ far_query.mT).gather(3, buckets.mT).mT
        bias = to_distance + from_distance + hidden
        seen = functional.scaled_dot_product_attention(query, key, value, bias, scale=scale)
        return seen.transpose(1, 2).flatten(2)

    def _linear(self, name: str, x: Tensor) -> Tensor:
        y = functional.linear(x, self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"])
        if (key := _key(name)) not in self.up:
            return y
        narrow = x.flatten(0, -2) @ self.down[key].T
        return y.flatten(0, -2).addmm(narrow, self.up[key].T, alpha=_SCALE).view(y.shape)

    def _norm(self, name: str, x: Tensor) -> Tensor:
        weight, bias = self.frozen[f"{name}.weight"], self.frozen[f"{name}.bias"]
        return functional.layer_norm(x, x.shape[-1:], weight, bias, self.config["layer_norm_eps"])


def trained(weights: Path) -> Network:
    """The network with the adapters and heads in this file."""
    with safe_open(weights, "pt") as stored:
        about = stored.metadata()
    with torch.random.fork_rng([]):
        network = Network(Entailer(about["backbone"], about["sha256"]), int(about["rank"]))
    network.load_state_dict(load_file(weights))
    return network


def convert(network: Network, file: Path) -> None:
    """Write the network for ONNX Runtime, for one row at a time."""
    import onnxruntime

    network.merge()
    row = Row([1] * 6, [0, 1, 2, 0, 3, 4], [0, 0, 0, 1, 1, 1], [])
    inputs = {name: torch.tensor(x) for name, x in inputs_of([row], network.config).items()}
    length, used = torch.export.Dim("length"), torch.export.Dim("used")
    square = {1: length, 2: length}
    shapes = {"tokens": {1: length}, "distances": {0: used}, "buckets": square, "hidden": square}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(), TemporaryDirectory(dir=file.parent) as work:
        warnings.simplefilter("ignore")
        plain = f"{work}/plain.onnx"
        torch.onnx.export(
            network.eval(),
            (),
            plain,
            kwargs=inputs,
            dynamic_shapes=shapes,
            dynamo=True,
            verbose=False,
        )
        # Saved as it runs, with its weights in a file that is mapped into memory, it loads at once.
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
        options.optimized_model_filepath = str(file)
        options.add_session_config_entry(
            "session.optimized_model_external_initializers_file_name", "weights.bin"
        )
        onnxruntime.InferenceSession(plain, options, ["CPUExecutionProvider"])


def _key(name: str) -> str:
    return name.replace(".", "/")  # a parameter's name may hold no dot
