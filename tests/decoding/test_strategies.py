from dataclasses import replace

import pytest
import torch
from fairseq import checkpoint_utils

import g2t_fairseq.tasks.graph_to_text  # noqa: F401
from g2t_fairseq import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import STRATEGIES, Settings
from g2t_fairseq.decoding.strategies import generate
from g2t_fairseq.models.cge.search import beams as search
from g2t_fairseq.models.cge.search.searcher import Searcher
from g2t_fairseq.models.packing import batch_texts


@pytest.fixture(scope="module")
def models(trained, narrower):
    loaded, _ = checkpoint_utils.load_model_ensemble([str(trained.path), str(narrower)])
    return [model.eval() for model in loaded]


@pytest.fixture
def graphs(data):
    return [Graph.of(record.triples) for record in data.records("test")]


@pytest.fixture
def texts(graphs):
    def of(models, strategy, n=3, graphs=graphs, **options):
        settings = Settings(strategy, n, **options)
        torch.manual_seed(settings.seed)
        return [[t.text for t in own] for own in generate(models, graphs, settings)]

    return of


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_any_number_of_texts_and_a_seed_repeats_them(texts, models, strategy):
    n = 2 if strategy == "ensemble" else 7
    first = texts(models, strategy, n)
    assert [len(own) for own in first] == [n] * 8
    assert first == texts(models, strategy, n)
    assert (first == texts(models, strategy, n, seed=2)) == (strategy in ("beam", "ensemble"))


@pytest.mark.parametrize("strategy", ["latent", "select"])
def test_texts_do_not_depend_on_neighbours(texts, models, graphs, strategy):
    alone = [texts(models, strategy, graphs=[graph])[0] for graph in graphs]
    assert texts(models, strategy, graphs=graphs[::-1])[::-1] == alone


def test_our_beam_search_equals_fairseqs(models, graphs):
    settings = Settings("beam", 5)
    with torch.no_grad():
        ours = Searcher(models[0].network, models[0].codec, graphs, settings).beams(1, 0, keep=5)
    for own, theirs in zip(ours, generate(models[:1], graphs, settings), strict=True):
        assert [text.text for text in own] == [text.text for text in theirs]
        assert [t.score for t in own] == pytest.approx([t.score for t in theirs], abs=1e-4)


@torch.no_grad()
def test_each_search_scores_its_texts_under_its_own_z(models, graphs):
    searcher = Searcher(models[0].network, models[0].codec, graphs, Settings())
    noise = searcher.noise(3, 1.0)
    found = search.beam_search(
        searcher.network, searcher.memory, noise, searcher.lengths, beam=4, alpha=2.0
    )
    last = [[beam[-1] for beam in own] for own in found]
    batch = batch_texts([[text.tokens for text in own] for own in last], models[0].codec.eos)
    logits, _ = searcher.network(searcher.memory, batch, noise.flatten(0, 1))
    log_probs = logits.log_softmax(1).gather(1, batch["targets"][:, None])[:, 0]
    flat = [text for own in last for text in own]
    for text, own in zip(flat, log_probs.split([len(t.tokens) for t in flat]), strict=True):
        assert text.log_probs == pytest.approx(own.tolist(), abs=1e-3)
        assert text.score == pytest.approx(float(own.sum()) / ((5 + len(own)) / 6) ** 2, abs=1e-3)


@torch.no_grad()
def test_the_pools_samples_follow_the_model(models, graphs):
    searcher = Searcher(models[0].network, models[0].codec, graphs[:1], Settings())
    noise = searcher.noise(1000, 0)
    first_step = searcher.network.step(
        torch.tensor([2]), searcher.network.start(searcher.memory, noise[:, :1], 1)
    )
    shares = ((first_step[0] - first_step.max()) / 0.8).exp()
    shares[shares < 0.02] = 0
    uniforms = torch.linspace(0, 1, 1000)[None, :, None].expand(1, -1, 200)
    (found,) = search.sample(
        searcher.network, searcher.memory, noise, searcher.lengths, uniforms, 0.8, 0.02
    )
    counts = torch.bincount(torch.tensor([text.tokens[0] for text in found]), minlength=len(shares))
    assert (counts / 1000).tolist() == pytest.approx((shares / shares.sum()).tolist(), abs=0.003)


def test_the_ensembles_ith_text_is_model_is_own_best(texts, models):
    alone = [texts([model], "beam", 1) for model in models]
    assert alone[0] != alone[1]
    assert texts(models, "ensemble", 2) == [a + b for a, b in zip(*alone, strict=True)]
    with pytest.raises(InputError, match="3 texts need 3 models"):
        texts(models, "ensemble", 3)


def test_latent_differs_only_by_z_and_takes_the_models_in_turn(texts, models):
    assert any(len(set(own)) > 1 for own in texts(models[:1], "latent"))
    best = [texts([model], "beam", 1) for model in models]
    assert texts(models, "latent", latent_scale=0) == [
        a + b + a for a, b in zip(*best, strict=True)
    ]


def test_top_1_is_greedy_and_total_sampling_is_not(texts, models):
    greedy = texts(models[:1], "beam", 1, beam=1)
    assert texts(models[:1], "top-k", 1, top_k=1) == greedy
    assert texts(models[:1], "sample", 1) != greedy


def test_dropout_varies_at_the_training_rate_and_is_put_back(texts, models, monkeypatch):
    best = texts(models[:1], "beam", 1)
    assert any(len(set(own)) > 1 for own in texts(models[:1], "dropout"))
    assert texts(models[:1], "beam", 1) == best
    for module in models[0].modules():
        if hasattr(module, "p"):
            monkeypatch.setattr(module, "p", 0.0)
    assert texts(models[:1], "dropout") == [own * 3 for own in best]


def test_select_gives_distinct_texts(texts, models):
    assert all(len(set(own)) == 3 for own in texts(models[:1], "select"))


@pytest.mark.parametrize("bad", [{"n": 0}, {"n": 101}, {"strategy": "best"}, {"temperature": 0}])
def test_bad_settings(bad):
    with pytest.raises(InputError):
        replace(Settings(), **bad)
