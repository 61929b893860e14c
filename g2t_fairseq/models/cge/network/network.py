"""Encoder, latent and decoder as one network, which knows nothing of fairseq's interfaces."""

import torch
from torch import Tensor, nn

from g2t_fairseq.models.cge.config import CgeConfig, CgeVaeConfig
from g2t_fairseq.models.cge.encoding.batch import GraphBatch
from g2t_fairseq.models.cge.encoding.vocabulary import Vocabulary
from g2t_fairseq.models.cge.network.codes import UNCODED, code_points, matched_codes
from g2t_fairseq.models.cge.network.contexts import Steps, WholeTexts
from g2t_fairseq.models.cge.network.decoder import TextDecoder
from g2t_fairseq.models.cge.network.encoder import GraphEncoder
from g2t_fairseq.models.cge.network.latent import Gaussian, Latent
from g2t_fairseq.models.cge.network.memory import Memory, MemoryWriter
from g2t_fairseq.models.packing import TextBatch


class Network(nn.Module):
    """The family's whole network."""

    def __init__(
        self, cfg: CgeConfig, latent_cfg: CgeVaeConfig | None, vocabulary: Vocabulary
    ) -> None:
        super().__init__()
        embedding = nn.Embedding(len(vocabulary), cfg.embed_dim)
        nn.init.normal_(embedding.weight, std=cfg.embed_dim**-0.5)
        self.encoder = GraphEncoder(cfg, embedding)
        self.latent = None if latent_cfg is None else Latent(latent_cfg)
        self.writer = MemoryWriter(cfg, has_latent=latent_cfg is not None)
        self.decoder = TextDecoder(cfg, embedding)
        self.words = len(vocabulary)
        self.full_stop = vocabulary.encode_token(False, ".")[0]
        for module in self.modules():
            if isinstance(module, nn.Embedding):
                module.weight.param_group = "embedding"  # type: ignore[attr-defined]

    def encode(self, graphs: GraphBatch) -> Memory:
        """What the decoder needs of the graphs."""
        return self.writer(self.encoder(graphs), graphs)

    def forward(
        self, memory: Memory, texts: TextBatch, noise: Tensor | None = None
    ) -> tuple[Tensor, Gaussian | None]:
        """Logits for each token of the texts, and each text's posterior.

        z is drawn from the posterior, or is the text's code. With `noise` (texts, dim) it is drawn
        as in generation.
        """
        if noise is None and self.codes:
            noise = self._matched(memory, texts)
        context = WholeTexts(memory, texts)
        embedded, slots = self.decoder.embed(texts["inputs"], context)
        posterior = None
        if self.latent is not None:
            graphs = memory.mean.index_select(0, texts["text_graphs"])
            if noise is None:
                entities = memory.entity_slots[texts["text_graphs"][texts["token_texts"]]]
                plan = (slots & entities).any(1) | (texts["inputs"] == self.full_stop)
                posterior = self.latent.posterior(graphs, embedded, plan, texts)
                z = posterior.sample(torch.randn_like(posterior.mean))
            else:
                z = self.latent.draw(graphs, noise[:, None])[:, 0]
            shifts = self.writer.shifts(self.latent(z))
            context.shifts = shifts.index_select(0, texts["token_texts"])
        return self.decoder(embedded, slots, context), posterior

    @torch.no_grad()
    def _matched(self, memory: Memory, texts: TextBatch) -> Tensor:
        """Each text's z: (texts, dim). Dropout would make the matching random, so it is off."""
        graphs = texts["text_graphs"]
        points = code_points(self.codes, self.latent_dim, graphs.device)
        self.decoder.eval()
        by_token = [
            self(memory, texts, point.expand(len(graphs), -1))[0]
            .log_softmax(1, dtype=torch.float32)
            .gather(1, texts["targets"][:, None])
            for point in points
        ]
        self.decoder.train(self.training)
        by_text = points.new_zeros(len(graphs), self.codes)
        by_text.index_add_(0, texts["token_texts"], torch.cat(by_token, 1))
        z = points[matched_codes(by_text, graphs)]
        return z * (torch.rand_like(z[:, :1]) >= UNCODED) if self.training else z

    @property
    def codes(self) -> int:
        """How many values z has, or 0 if it is continuous or absent."""
        return 0 if self.latent is None else self.latent.codes

    @property
    def latent_dim(self) -> int:
        """The dimensions of z, or 0 without a latent."""
        return 0 if self.latent is None else self.latent.dim

    @property
    def draws_from_prior(self) -> bool:
        """Whether generation draws z from the standard Gaussian, since q needs the text."""
        return self.latent is not None and self.latent.reads != "graph"

    def start(self, memory: Memory, noise: Tensor, beam: int) -> Steps:
        """A search for each row of `noise` (graphs, searches, dim). Zeros give z its mean."""
        shifts = None
        if self.latent is not None:
            shifts = self.writer.shifts(self.latent(self.latent.draw(memory.mean, noise)))
        return Steps(memory, shifts, noise.shape[1], beam)

    def step(self, tokens: Tensor, steps: Steps) -> Tensor:
        """Each hypothesis's last token (hypotheses,), to logits for its next."""
        return self.decoder(*self.decoder.embed(tokens, steps), steps)
