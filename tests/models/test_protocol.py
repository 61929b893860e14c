"""A third family, in ten lines, goes through the task, a checkpoint and every strategy."""

import pytest
import torch
from fairseq.dataclass import FairseqDataclass
from support import PLUGIN, fairseq, generated

from g2t_fairseq import Describer
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import STRATEGIES
from g2t_fairseq.models.protocol import Model, Scored, architecture
from g2t_fairseq.models.texts import Text


@architecture("parrot", FairseqDataclass)
class Parrot(Model):
    has_latent = True

    def __init__(self, cfg, codec):
        super().__init__(cfg, codec)
        self.bias = torch.nn.Parameter(torch.zeros(codec.size))

    def score(self, graphs, texts):
        return Scored(self.bias.expand(len(texts["targets"]), -1), self.codec.size)

    def search(self, graphs, search):
        liked = self.codec.text_of([int(self.bias.argmax())])
        return [[Text(liked.join(g.facts[0]), 0, [0.0])] * search.count for g in graphs]


@pytest.fixture(scope="module")
def checkpoint(data, tmp_path_factory):
    """Training teaches it the commonest byte, a space, with which it then joins a fact's parts."""
    folder = tmp_path_factory.mktemp("parrot")
    flags = "--arch parrot --criterion kl_threshold_cross_entropy --optimizer sgd --lr 1"
    flags += " --max-update 3 --max-tokens 4000 --num-workers 0 --best-checkpoint-metric bleu"
    fairseq("train", data.folder, *PLUGIN, *flags.split(), "--save-dir", folder)
    return folder / "checkpoint_best.pt"


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_it_describes_under_every_strategy(checkpoint, strategy):
    texts = Describer([checkpoint] * 2).describe([["Zed", "knows", "Ada"]], 2, strategy=strategy)
    assert texts == ["Zed knows Ada"] * 2


def test_fairseq_generate_runs_it(checkpoint, data):
    flags = ["--path", checkpoint, "--strategy", "select"]
    texts = generated(fairseq("generate", data.folder, *PLUGIN, *flags).stdout)
    assert texts == [[" ".join(Graph.of(r.triples).facts[0])] for r in data.records("test")]
