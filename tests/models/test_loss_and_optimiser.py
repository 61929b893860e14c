import pytest
import torch
from torch.distributions import Normal, kl_divergence
from torch.nn import functional
from torch.testing import assert_close

from g2t_fairseq.criterions.kl_threshold import KlThresholdCrossEntropy, SmoothedCrossEntropy
from g2t_fairseq.models.cge.network.latent import Gaussian
from g2t_fairseq.models.protocol import Scored
from g2t_fairseq.optim.muon import Muon, orthogonalise


def test_cross_entropy_and_its_gradient_equal_torchs():
    torch.manual_seed(0)
    logits, targets = torch.randn(7, 11, requires_grad=True), torch.randint(11, (7,))
    with_absent_slot = functional.pad(logits, (0, 1), value=-torch.inf)
    loss, nll = SmoothedCrossEntropy.apply(with_absent_slot, targets, 11, 0.1)
    expected = functional.cross_entropy(logits, targets, reduction="sum", label_smoothing=0.1)
    assert_close(loss, expected)
    assert_close(nll, functional.cross_entropy(logits, targets, reduction="sum"))
    assert_close(*(torch.autograd.grad(3 * each, logits) for each in (loss, expected)))


def test_kl_below_the_threshold_has_no_gradient():
    mean = torch.tensor([[1.0, 1.0], [4.0, 4.0]], requires_grad=True)
    log_variance = torch.full((2, 2), -1.0, requires_grad=True)
    texts = {"targets": torch.tensor([0, 1]), "text_graphs": torch.tensor([0, 0])}
    criterion = KlThresholdCrossEntropy(None, 10.0, 0.0)

    loss, _, log = criterion(
        lambda *_: Scored(torch.zeros(2, 4), 4, Gaussian(mean, log_variance).kl().sum(1), mean),
        {"net_input": {"graphs": None}, "texts": texts},
    )
    loss.backward()

    kl = kl_divergence(Normal(mean, (log_variance / 2).exp()), Normal(0, 1)).sum(1).detach()
    assert kl[0] < 10 < kl[1]
    assert_close(log["kl"], kl.sum())
    assert_close(loss.detach(), 2 * torch.tensor(4.0).log() + 10 + kl[1])
    assert mean.grad.tolist() == [[0, 0], [4, 4]]
    assert not log_variance.grad[0].any()


def test_orthogonalising_keeps_directions_and_evens_out_sizes():
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(2, 16, 40), full_matrices=False)
    result = orthogonalise(left * torch.logspace(-3, -4.7, 16) @ right)
    assert_close(left.mT @ result @ right.mT, torch.eye(16).expand(2, -1, -1), atol=0.3, rtol=0)
    assert not orthogonalise(torch.zeros(1, 16, 40)).any()


def test_muon_treats_vectors_as_adam_does():
    ours, theirs = (torch.nn.Parameter(torch.arange(5.0)) for _ in range(2))
    optimisers = [
        Muon([ours], lr=0.1, weight_decay=0.5, momentum=0.9),
        torch.optim.Adam([theirs], lr=0.1, betas=(0.9, 0.98)),
    ]
    for _ in range(5):
        for param, optimiser in zip((ours, theirs), optimisers, strict=True):
            param.grad = param.detach().sin()
            optimiser.step()
    assert_close(ours, theirs)


@pytest.mark.parametrize("shape", [(128, 320), (320, 128)])
def test_muons_update_has_adams_size(shape):
    torch.manual_seed(0)
    param = torch.nn.Parameter(torch.zeros(shape))
    param.grad = 1000 * torch.randn(shape)
    Muon([param], lr=1.0, weight_decay=0.0, momentum=0.9).step()
    assert param.detach().std() == pytest.approx(0.2, rel=0.15)
    assert torch.cosine_similarity(param.flatten(), -param.grad.flatten(), 0) > 0.9
