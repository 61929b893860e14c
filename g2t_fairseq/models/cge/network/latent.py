"""The latent variable z and its posterior."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from g2t_fairseq.models.cge.config import CgeVaeConfig
from g2t_fairseq.models.cge.network.layers import FeedForward
from g2t_fairseq.models.packing import TextBatch

_PLACES = 64  # later places in a text share the last one's embedding


class Gaussian(NamedTuple):
    """Diagonal, and always in fp32."""

    mean: Tensor
    log_variance: Tensor

    def sample(self, noise: Tensor) -> Tensor:
        return self.mean + (0.5 * self.log_variance).exp() * noise

    def kl(self) -> Tensor:
        """From the standard Gaussian, in nats for each dimension."""
        return 0.5 * (self.mean**2 + self.log_variance.exp() - 1 - self.log_variance)


class Latent(nn.Module):
    """q(z|x) reads the mean of the node states. q(z|x,y) also reads the text's tokens, or only
    those of its plan, each multiplied by an embedding of its place so that order shows."""

    def __init__(self, cfg: CgeVaeConfig) -> None:
        super().__init__()
        width = cfg.embed_dim
        self.dim, self.reads = cfg.latent_dim, str(cfg.posterior)
        self.codes = cfg.codes
        if self.codes:  # there is no q
            self.reads = "codes"
        else:
            self.mean = FeedForward(width, width, self.dim)
            self.log_variance = FeedForward(width, width, self.dim)
        self.state = FeedForward(self.dim, width, width)
        if self.reads in ("text", "plan"):
            self.places = nn.Embedding(_PLACES, width)
            self.norm = nn.LayerNorm(width)

    def _gaussian(self, summary: Tensor) -> Gaussian:
        return Gaussian(self.mean(summary).float(), self.log_variance(summary).float())

    def posterior(self, graphs: Tensor, tokens: Tensor, plan: Tensor, texts: TextBatch) -> Gaussian:
        """graphs (texts, width): node means; tokens (tokens, width); plan (tokens,): a mask."""
        if self.reads == "graph":
            return self._gaussian(graphs)
        read = plan if self.reads == "plan" else torch.ones_like(plan)
        so_far = read.cumsum(0)
        starts = torch.arange(len(read), device=read.device) - texts["positions"]
        places = (so_far - so_far[starts]).clamp(max=_PLACES - 1)
        # Early tokens count most: they fix the shape of what follows.
        weights = (read * (1.0 + places).rsqrt()).to(tokens.dtype)
        marked = tokens * self.places(places) * weights[:, None]
        text = marked.new_zeros(graphs.shape).index_add_(0, texts["token_texts"], marked)
        return self._gaussian(graphs + self.norm(text))

    def draw(self, graphs: Tensor, noise: Tensor) -> Tensor:
        """z for generating: from q(z|x), or from the prior where q needs the text.

        graphs (graphs, width); noise (graphs, samples, dim).
        """
        return self._gaussian(graphs[:, None]).sample(noise) if self.reads == "graph" else noise

    def forward(self, z: Tensor) -> Tensor:
        """h_z."""
        return self.state(z.to(self.state.up.weight.dtype))
