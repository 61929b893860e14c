import pytest
import torch
from support import levi_of, random_model
from torch.nn import functional
from torch.testing import assert_close

from g2t_fairseq.models.cge.encoding.batch import batch_graphs, graph_arrays
from g2t_fairseq.models.cge.encoding.vocabulary import EOS
from g2t_fairseq.models.cge.network import local_attention
from g2t_fairseq.models.cge.network.layers import split_heads
from g2t_fairseq.models.dropout import Dropout
from g2t_fairseq.models.packing import batch_texts, pad

AWKWARD = [("Bora_Bora", "near", "Bora_Bora"), ("Bora_Bora", "near", "Zed"), ("near", "near", "x")]


def batch_of(graphs):
    return batch_graphs([graph_arrays(graph) for graph in graphs])


@pytest.fixture
def network(data):
    return random_model(data.vocabulary, posterior="text").network


def test_every_subword_of_a_name_has_its_edges(data):
    graph = levi_of([("Bora_Bora", "qz", "xq")], data.vocabulary)
    subject, obj, relation = map(len, graph.subwords)
    subjects, objects = range(subject), range(subject, subject + obj)
    relations = range(subject + obj, subject + obj + relation)
    one_way = {
        (e, r, role) for role, es in enumerate([subjects, objects]) for e in es for r in relations
    }
    edges = batch_of([graph])["edges"].T.tolist()
    assert sorted(map(tuple, edges)) == sorted(one_way | {(b, a, role) for a, b, role in one_way})


def test_edges_change_the_encoding(network, data):
    def state_of_a(*triples):
        graph = levi_of(triples, data.vocabulary)
        return network.encode(batch_of([graph])).slot_inputs[0, graph.names.index("a")]

    usual = state_of_a(("a", "in", "b"), ("b", "by", "c"))
    reversed_edge = state_of_a(("b", "in", "a"), ("b", "by", "c"))
    other_neighbour = state_of_a(("a", "by", "b"), ("b", "in", "c"))
    assert (usual - reversed_edge).abs().max() > 1e-3
    assert (usual - other_neighbour).abs().max() > 1e-3


def logits_by_graph(network, examples):
    texts = batch_texts([example.targets for example in examples], EOS)
    noise = torch.ones(len(texts["text_graphs"]), network.latent_dim)
    logits, _ = network(network.encode(batch_of([e.graph for e in examples])), texts, noise)
    rows = logits.split([sum(map(len, example.targets)) for example in examples])
    sizes = [network.words + len(example.graph.slot_names) for example in examples]
    assert all(row[:, size:].isneginf().all() for row, size in zip(rows, sizes, strict=True))
    return [row[:, :size] for row, size in zip(rows, sizes, strict=True)]


def test_padding_and_batch_order_change_nothing(network, data):
    examples = data.pairs("dev")
    alone = [logits_by_graph(network, [example])[0] for example in examples]
    assert_close(logits_by_graph(network, examples), alone, atol=1e-4, rtol=1e-4)
    assert_close(logits_by_graph(network, examples[::-1])[::-1], alone, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("posterior", ["graph", "text", "plan"])
def test_a_texts_posterior_is_its_own(data, posterior):
    network = random_model(data.vocabulary, posterior=posterior).network
    first, second = [e for e in data.pairs("train") if len(e.graph.triples) == 3][:2]

    def means(*examples):
        memory = network.encode(batch_of([example.graph for example in examples]))
        return network(memory, batch_texts([example.targets for example in examples], EOS))[1].mean

    assert_close(means(first, second)[3:], means(second), atol=1e-5, rtol=1e-4)
    assert (means(first).std(0).max() > 1e-4) == (posterior != "graph")


@pytest.mark.parametrize("arch", ["cge", "cge_vae"])
def test_step_by_step_equals_the_full_pass(data, arch):
    """Three texts at once in each graph's rows, and long enough for the cache to grow."""
    network = random_model(data.vocabulary, arch=arch).network
    examples = data.pairs("dev")[:3]
    targets = [[(text * 9)[:40] for text in example.targets] for example in examples]
    memory = network.encode(batch_of([example.graph for example in examples]))
    noise = torch.randn(3, 3, network.latent_dim)
    texts = batch_texts(targets, EOS)
    full, _ = network(memory, texts, noise.flatten(0, 1))

    steps, stepped = network.start(memory, noise, beam=1), []
    for tokens in texts["inputs"].view(9, 40).T:
        stepped.append(network.step(tokens, steps))
        steps.advance()
    assert_close(torch.stack(stepped, 1).flatten(0, 1), full, atol=1e-4, rtol=1e-4)


def test_shared_keys_and_values_equal_attention_over_the_concatenation(network, data):
    batch, writer = batch_of([data.pairs("dev")[0].graph]), network.writer
    nodes, latent = network.encoder(batch), torch.randn(32)
    query = torch.randn(1, 4, 5, 8)

    weight = torch.cat([writer.join_nodes.weight, writer.join_latent.weight], 1)
    joined = torch.cat([nodes, latent.expand_as(nodes)], 1) @ weight.T + writer.join_nodes.bias
    keys, values = (
        split_heads(pad(project(joined), batch["rows"]), writer.layers, 4)[1]
        for project in (writer.keys, writer.values)
    )
    plain = functional.scaled_dot_product_attention(query, keys, values)

    memory = writer(nodes, batch)
    fast = functional.scaled_dot_product_attention(query, memory.keys[1], memory.values[1])
    assert_close(fast + writer.shifts(latent)[1].view(4, 1, 8), plain, atol=1e-5, rtol=1e-4)


@pytest.mark.parametrize("dense_nodes", [0, 1000], ids=["pytorch geometric", "dense"])
def test_local_attention_equals_its_equation(network, data, monkeypatch, dense_nodes):
    monkeypatch.setattr(local_attention, "DENSE_NODES", dense_nodes)
    batch = batch_of([data.pairs("dev")[0].graph, levi_of(AWKWARD, data.vocabulary)])
    layer = network.encoder.layers[0].local
    x = torch.randn(len(batch["tokens"]), 32, requires_grad=True)

    rows = []
    for node in range(len(x)):
        messages = []
        for source, _, role in batch["edges"].T[batch["edges"][1] == node].tolist():
            kind = layer.from_entity if source < batch["entity_nodes"] else layer.from_relation
            messages.append((kind.weight.view(2, 32, 32)[role] @ x[source]).view(4, 8))
        messages = torch.stack(messages)
        scores = layer.target_score(x[node]) + (messages * layer.source_score).sum(-1)
        weights = functional.leaky_relu(scores, 0.2).softmax(0)
        rows.append((weights[..., None] * messages).sum(0).flatten())
    expected, found = torch.stack(rows), layer(x, batch)

    assert_close(found, expected, atol=1e-5, rtol=1e-4)
    gradients = [torch.autograd.grad(y.square().sum(), x) for y in (found, expected)]
    assert_close(*gradients, atol=1e-4, rtol=1e-4)


def test_dropout_keeps_its_rate_and_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.15)(torch.ones(1001, 999))
    assert float((dropped == 0).float().mean()) == pytest.approx(0.15, abs=0.004)
    assert float(dropped.mean()) == pytest.approx(1, abs=0.002)


@pytest.mark.parametrize("codes", [0, 3])
def test_training_step_never_reads_a_tensors_values(data, codes):
    """Meta tensors have no values, so anything that would make a GPU wait raises here."""

    from fairseq.utils import apply_to_sample

    from g2t_fairseq.criterions.kl_threshold import KlThresholdCrossEntropy
    from g2t_fairseq.tasks.dataset import GraphDataset

    model = random_model(data.vocabulary, posterior="plan", codes=codes).train().to("meta")
    dataset = GraphDataset(model.codec.examples(data.records("dev")), model.codec)
    sample = apply_to_sample(lambda x: x.to("meta"), dataset.collater([dataset[0], dataset[1]]))
    criterion = KlThresholdCrossEntropy(None, 10, 0.1)
    criterion(model, sample)[0].backward()
    assert all(param.grad is not None for param in model.parameters())
