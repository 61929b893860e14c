import pytest
import torch
from support import random_model
from torch.nn import functional
from torch.testing import assert_close
from torch.utils._python_dispatch import TorchDispatchMode

from g2t_fairseq.models.cge.encoding.batch import batch_graphs, graph_arrays
from g2t_fairseq.models.cge.encoding.vocabulary import EOS
from g2t_fairseq.models.packing import batch_texts
from g2t_fairseq.models.precision import autocast


@pytest.mark.parametrize("shape", [(0,), (1,), (128,), (129,), (3, 50)])
def test_a_bf16_layer_is_exact_on_small_integers(shape):
    torch.manual_seed(0)
    x, weight, bias = (
        torch.randint(-1, 2, size).float().requires_grad_() for size in ((*shape, 6), (4, 6), (4,))
    )
    expected, gradient = x @ weight.T + bias, torch.randint(-1, 2, (*shape, 4)).float()
    with autocast("bf16", weight):
        found = functional.linear(x, weight, bias)
    assert_close(found, expected)
    assert_close(*(torch.autograd.grad(y, (x, weight, bias), gradient) for y in (found, expected)))


@pytest.mark.parametrize(
    ("flags", "rounds"),
    [
        ("avx2 sse4a", False),
        ("avx512_bf16", False),  # Intel's, without AMX
        ("avx512_bf16 sse4a", True),  # AMD's
        ("avx512_bf16 amx_bf16", True),
    ],
)
def test_auto_takes_bf16_only_where_it_is_faster(monkeypatch, flags, rounds):
    capabilities = dict.fromkeys(flags.split(), True)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities, raising=False)
    weight = torch.tensor([[257.0]])  # one bit more than bf16 holds
    with autocast("auto", weight):
        assert functional.linear(torch.ones(1, 1), weight).item() == (256 if rounds else 257)


@pytest.mark.parametrize("is_frozen", [True, False])
def test_int8_rounds_only_a_frozen_layer_and_not_by_much(is_frozen):
    torch.manual_seed(0)
    x, gradient = torch.randn(3, 7, 64, requires_grad=True), torch.randn(3, 7, 32)
    weight = (torch.randn(32, 64) * torch.logspace(-2, 1, 32)[:, None]).requires_grad_(
        not is_frozen
    )
    with autocast("int8", weight):
        found = functional.linear(x, weight)
    right = x @ weight.T, gradient @ weight
    for rounded, exact in zip(
        (found, *torch.autograd.grad(found, x, gradient)), right, strict=True
    ):
        error = ((rounded - exact).norm() / exact.norm()).item()
        assert 1e-4 < error < 0.03 if is_frozen else error < 1e-5


class Bf16Products(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.shapes = set()

    def __torch_dispatch__(self, func, types, args, kwargs=None):
        if ("mm" in str(func) or "attention" in str(func)) and args[0].dtype == torch.bfloat16:
            self.shapes.add((args[0].shape, args[1].shape))
        return func(*args, **kwargs or {})


def test_batches_of_like_size_need_the_same_bf16_kernels(data):
    network = random_model(data.vocabulary, posterior="plan").network

    def shapes(example):
        with Bf16Products() as products:
            with autocast("bf16", next(network.parameters())):
                memory = network.encode(batch_graphs([graph_arrays(example.graph)]))
                logits, _ = network(memory, batch_texts([example.targets[:1]], EOS))
            logits[:, 0].sum().backward()
        return products.shapes

    by_size = {len(example.graph.triples): example for example in data.pairs("train")}
    small, larger = (by_size[size] for size in sorted(by_size)[:2])
    assert shapes(small) == shapes(larger) != set()
