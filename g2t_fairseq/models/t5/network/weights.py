"""A backbone's weights together with what is trained of them: low-rank adapters, or everything."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from g2t_fairseq.models.t5.network.backbone import Backbone

# T5's matrices differ in size twentyfold, so each adapter is scaled to its matrix's root mean
# square, times this. With one scale for all it learns more slowly. Trained adapters rely on it.
_GAIN = 48


class Weights(nn.Module):
    """Only what is trained is a parameter, so only that is saved. The rest loads on first use.

    With adapters (Hu et al., 2022), a matrix W acts as W + scale × up @ down.
    Weights go by their names in the backbone's file, less `.weight`.
    """

    def __init__(self, backbone: Backbone, rank: int) -> None:
        super().__init__()
        self.backbone = backbone
        self.down, self.up, self.whole = nn.ParameterDict(), nn.ParameterDict(), nn.ParameterDict()
        self._frozen: dict[str, Tensor] = {}
        self._scales: dict[str, float] = {}
        if not rank:
            for name, weight in backbone.load().named_parameters():  # tied ones come once
                self.whole[_key(name.removesuffix(".weight"))] = nn.Parameter(weight.clone())
            return
        for name, (outputs, inputs) in _adapted_shapes(backbone.config).items():
            self.down[_key(name)] = nn.Parameter(torch.randn(rank, inputs) * (3 * inputs) ** -0.5)
            self.up[_key(name)] = nn.Parameter(torch.zeros(outputs, rank))

    def __getitem__(self, name: str) -> Tensor:
        """The weight, without its adapter."""
        if self.whole:
            is_tied = name == "lm_head" and name not in self.whole
            return self.whole["shared" if is_tied else _key(name)]
        if not self._frozen:
            stored = self.backbone.load().state_dict()
            self._frozen = {key.removesuffix(".weight"): value for key, value in stored.items()}
            self._scales = {n: _scale(w) for n, w in self._frozen.items() if _key(n) in self.up}
        like, weight = next(iter(self.up.values())), self._frozen[name]
        if (weight.device, weight.dtype) != (like.device, like.dtype):  # after .cuda() and the like
            with torch.inference_mode(False):
                weight = self._frozen[name] = weight.to(like.device, like.dtype)
        return weight

    def linear(self, name: str, x: Tensor) -> Tensor:
        """(tokens, inputs) to (tokens, outputs), through the matrix and its adapter."""
        y, key = functional.linear(x, self[name]), _key(name)
        if key not in self.up:
            return y
        narrow = (x @ self.down[key].T).to(y.dtype)
        return y.addmm_(narrow, self.up[key].T.to(y.dtype), alpha=self._scales[name])

    @torch.no_grad()
    def merged(self) -> nn.Module:
        """A Transformers model on the CPU, with everything that was trained folded into it."""
        model = self.backbone.load()
        for name, weight in model.named_parameters():
            key = _key(name.removesuffix(".weight"))
            if key in self.whole:
                weight.data = self.whole[key].float().cpu()
            elif key in self.up:
                up, down = self.up[key].float().cpu(), self.down[key].float().cpu()
                weight.data = weight.addmm(up, down, alpha=_scale(weight))
        return model


def _key(name: str) -> str:
    return name.replace(".", "/")  # a parameter's name may hold no dot


def _scale(weight: Tensor) -> float:
    return _GAIN * float(weight.square().mean().sqrt())


def _adapted_shapes(config: dict) -> dict[str, tuple[int, int]]:
    """Every matrix of the layers but the keys', which the queries' adapters can stand in for."""
    width, hidden, inner = config["d_model"], config["d_ff"], config["num_heads"] * config["d_kv"]
    attention = {"q": (inner, width), "v": (inner, width), "o": (width, inner)}
    gated = config.get("feed_forward_proj", "relu").startswith("gated")
    dense = dict.fromkeys(("wi_0", "wi_1") if gated else ("wi",), (hidden, width))
    dense["wo"] = (width, hidden)
    stacks = {
        "encoder": {"SelfAttention": attention, "DenseReluDense": dense},
        "decoder": {
            "SelfAttention": attention,
            "EncDecAttention": attention,
            "DenseReluDense": dense,
        },
    }
    return {
        f"{stack}.block.{block}.layer.{layer}.{sublayer}.{matrix}": shape
        for stack, sublayers in stacks.items()
        for block in range(depth(config, stack))
        for layer, (sublayer, matrices) in enumerate(sublayers.items())
        for matrix, shape in matrices.items()
    }


def depth(config: dict, stack: str) -> int:
    """The number of blocks in the encoder or the decoder."""
    return (stack == "decoder" and config.get("num_decoder_layers")) or config["num_layers"]
