"""A tiny random T5 with a tokenizer of its own, so that no test here needs a download."""

import pytest
import torch
from support import PLUGIN, fairseq, g2t, write_records

from g2t_fairseq.faithfulness.checker import Checker

RECORDS = [
    {"triples": [[subject, predicate, obj]], "references": [text]}
    for subject, predicate, obj, text in [
        ("Zed", "birthPlace", "Łódź", "Zed was born in Łódź."),
        ("Tarn_Trust", "owner", "Ada", "Tarn Trust belongs to Ada."),
        ("Fennel_Lodge", "petsAllowed", "false", "Fennel Lodge takes no pets."),
        ("Orlo", "founded", "1906-12-14", "Orlo dates from 14 December 1906."),
    ]
]


def make_backbone(folder, seed=0, **config):
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
    from transformers import T5Config, T5ForConditionalGeneration

    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    special = ["<pad>", "</s>", "<unk>", *(f"<extra_id_{n}>" for n in range(3))]
    letters = [chr(code) for code in range(33, 127) if chr(code) not in "<>{}~^`\\"]
    trainer = trainers.BpeTrainer(
        vocab_size=400, special_tokens=special, initial_alphabet=letters, show_progress=False
    )
    texts = [text for record in RECORDS for text in record["references"] if text.isascii()]
    tokenizer.train_from_iterator([*texts, *["He She his"] * 9], trainer)
    torch.manual_seed(seed)
    flan = {"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}
    sizes = {"d_model": 48, "d_kv": 12, "d_ff": 64, "num_heads": 4, "num_layers": 2}
    vocabulary = {"vocab_size": tokenizer.get_vocab_size(), "decoder_start_token_id": 0}
    T5ForConditionalGeneration(T5Config(**sizes, **vocabulary, **flan | config)).save_pretrained(
        folder
    )
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


@pytest.fixture(scope="session")
def new_backbone():
    return make_backbone


@pytest.fixture(scope="session")
def backbone(once):
    return once("backbone", make_backbone)


@pytest.fixture(scope="session")
def few(once):
    """Four pairs, prepared."""

    def prepare(folder):
        for split in ("train", "dev", "test"):
            write_records(folder / f"{split}.jsonl", RECORDS)
        g2t("prepare", folder, "--out", folder / "data", "--lang", "en")

    return once("few", prepare) / "data"


@pytest.fixture(scope="session")
def train(few, backbone):
    def run(folder, *flags):
        recipe = "--arch t5_vae --criterion kl_threshold_cross_entropy --label-smoothing 0"
        recipe += " --optimizer adam --lr 0.01 --lr-scheduler trapezoid --clip-norm 1"
        recipe += " --max-tokens 999 --num-workers 0 --log-format json --no-epoch-checkpoints"
        recipe += " --save-interval 999 --validate-interval 999 --precision fp32"
        places = ["--backbone", backbone, "--save-dir", folder]
        return fairseq("train", few, *PLUGIN, *recipe.split(), *places, *flags)

    return run


@pytest.fixture(scope="session")
def memoriser(once, train):
    """Trained whole, until it knows the four texts by heart."""
    flags = ["--adapter-rank", 0, "--max-update", 80, "--augment", 0, "--dropout", 0.02]
    return once("memoriser", lambda folder: train(folder, *flags)) / "checkpoint_last.pt"


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """Keeps the tiny models out of the user's cache, from which the checker is loaded first."""
    Checker().load()
    folder = tmp_path_factory.getbasetemp() / "cache"
    monkeypatch.setenv("G2T_CACHE", str(folder))
    return folder
