"""The checker's network on a tiny random DeBERTa, which needs no download."""

from types import SimpleNamespace

import onnxruntime
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from g2t_fairseq.faithfulness.learned.layout import inputs_of, row_of
from g2t_fairseq.faithfulness.learned.network import Entailer, Network, convert

TEXT, CLAIMS = "a b c d " * 6, ["b a", "c d d a", "d"]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

    folder, words = tmp_path_factory.mktemp("deberta"), ["[PAD]", "[CLS]", "[SEP]", *"abcd"]
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "[PAD]"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    config = DebertaV2Config(
        **{"vocab_size": 7, "hidden_size": 16, "intermediate_size": 24, "pooler_hidden_size": 16},
        **{"num_hidden_layers": 2, "num_attention_heads": 2, "initializer_range": 0.4},
        **{"relative_attention": True, "position_buckets": 8, "max_position_embeddings": 20},
        **{"share_att_key": True, "pos_att_type": ["p2c", "c2p"], "norm_rel_ebd": "layer_norm"},
        position_biased_input=False,
        id2label={0: "contradiction", 1: "entailment", 2: "neutral"},
        label2id={"contradiction": 0, "entailment": 1, "neutral": 2},
    )
    reference = DebertaV2ForSequenceClassification(config).eval()
    reference.save_pretrained(folder)
    return Entailer(str(folder)), reference


def read(network, backbone, *rows):
    rows = [row_of(backbone.tokenizer, *row) for row in rows]
    inputs = {name: torch.tensor(x) for name, x in inputs_of(rows, backbone.config).items()}
    with torch.no_grad():
        stated, words = network(**inputs)
    return SimpleNamespace(
        stated=torch.cat([stated[at, row.claims] for at, row in enumerate(rows)]),
        unsupported=torch.cat([words[at, row.words] for at, row in enumerate(rows)]),
    )


def test_with_one_claim_it_is_the_pretrained_model(tiny):
    backbone, reference = tiny
    pairs = [(TEXT, "b a"), ("a", "c d d a")]
    found = read(Network(backbone, 2), backbone, *((text, [claim]) for text, claim in pairs))
    for pair, logit in zip(pairs, found.stated, strict=True):
        logits = reference(torch.tensor([backbone.tokenizer.encode(*pair).ids])).logits[0]
        assert logit.sigmoid().item() == pytest.approx(logits.softmax(0)[1].item(), abs=1e-5)
    assert len(found.unsupported) == 24 + 1


def test_neither_the_order_of_claims_nor_merging_changes_an_answer(tiny):
    backbone, network = tiny[0], Network(tiny[0], 2)
    untrained = read(network, backbone, (TEXT, CLAIMS))
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.2)
    trained = read(network, backbone, (TEXT, CLAIMS))
    network.merge()
    turned = read(network, backbone, (TEXT, CLAIMS[::-1]))
    assert not torch.allclose(trained.stated, untrained.stated, atol=1e-2)
    assert torch.allclose(trained.stated, turned.stated.flip(0), atol=1e-4)
    assert torch.allclose(trained.unsupported, turned.unsupported, atol=1e-4)


def test_onnx_runtime_gives_what_torch_does(tiny, tmp_path):
    backbone, network = tiny[0], Network(tiny[0], 2)
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.2)
    right = read(network, backbone, (TEXT, CLAIMS))
    convert(network, tmp_path / "model.onnx")
    row, session = (
        row_of(backbone.tokenizer, TEXT, CLAIMS),
        onnxruntime.InferenceSession(tmp_path / "model.onnx"),
    )
    (stated,), (words,) = session.run(None, inputs_of([row], backbone.config))
    assert stated[row.claims] == pytest.approx(right.stated.numpy(), abs=1e-4)
    assert words[row.words] == pytest.approx(right.unsupported.numpy(), abs=1e-4)
