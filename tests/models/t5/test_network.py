"""Our packed forward pass, against Transformers'."""

import pytest
import torch
from torch.testing import assert_close

from g2t_fairseq.models.packing import batch_texts
from g2t_fairseq.models.t5.codec import T5Codec
from g2t_fairseq.models.t5.config import T5Config
from g2t_fairseq.models.t5.model import T5Vae
from g2t_fairseq.models.t5.network.backbone import Backbone
from g2t_fairseq.tasks.dataset import GraphDataset

FIRST_T5 = {"feed_forward_proj": "relu", "tie_word_embeddings": True, "num_decoder_layers": 3}


def model_of(folder, rank):
    model = T5Vae(T5Config(adapter_rank=rank), T5Codec("en", Backbone(str(folder)), "Prose")).eval()
    with torch.no_grad():
        for weight in model.parameters():  # as if trained
            weight += 0.003 * torch.randn_like(weight)
    return model


@pytest.mark.parametrize("rank", [4, 0])
@pytest.mark.parametrize("config", [{}, FIRST_T5], ids=["flan-t5", "t5"])
def test_logits_equal_those_of_transformers(data, new_backbone, tmp_path, config, rank):
    model = model_of(new_backbone(tmp_path, **config), rank)
    examples = model.codec.examples(
        sorted(data.records("train"), key=lambda r: -len(r.triples))[::12]
    )
    assert max(example.length for example in examples) > 64  # far into the wide position buckets
    texts = batch_texts([example.targets for example in examples], model.codec.eos)
    ours = model.score(model.codec.batch([example.source for example in examples]), texts).logits

    merged = model.network.weights.merged()
    theirs = [
        merged(torch.tensor([prompt]), labels=torch.tensor([target])).logits[0]
        for example in examples
        for prompt, target in zip(example.source.by_reference, example.targets, strict=True)
    ]
    assert_close(ours, torch.cat(theirs), atol=2e-3, rtol=1e-3)
    assert not torch.equal(
        *(
            m.encoder.block[0].layer[0].SelfAttention.q.weight
            for m in (merged, model.codec.backbone.load())
        )
    )


def test_step_by_step_equals_the_full_pass(data, backbone):
    model = model_of(backbone, 4)
    dataset = GraphDataset(model.codec.examples(data.records("dev")), model.codec)
    inputs = dataset.collater([dataset[0], dataset[5]])["net_input"]
    rows, encoded, state = inputs["prev_output_tokens"][:, :20], model.encoder(inputs["graphs"]), {}
    stepped = [model.decoder(rows[:, : n + 1], encoded, state)[0] for n in range(rows.shape[1])]
    stepped, whole = torch.cat(stepped, 1), model.decoder(rows, encoded)[0]
    allowed = stepped.isfinite()
    assert_close(stepped[allowed], whole[allowed], atol=1e-3, rtol=1e-3)
    he = model.codec.backbone.tokenizer.token_to_id("▁He")
    assert not allowed[:, :, he].any()
    assert allowed.float().mean() > 0.97
