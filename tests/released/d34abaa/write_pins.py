"""Wrote the files beside it, with release d34abaa installed. Do not run it with later code."""

import json
import os
import runpy
import shutil
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
PAIRS = [
    (["Zed", "birthPlace", "Łódź"], "Meet Zed, born in Łódź."),
    (["Tarn_Trust", "owner", "Ada"], "Meet Tarn Trust, owned by Ada."),
    (["Orlo", "founded", "1906"], "Meet Orlo, founded in 1906."),
]
TRAIN = """prepared --user-dir g2t_fairseq --criterion kl_threshold_cross_entropy --optimizer adam
    --label-smoothing 0 --lr-scheduler fixed --max-tokens 400 --num-workers 0 --augment 0 --cpu
    --no-epoch-checkpoints --disable-validation --save-interval 9999 --precision fp32 --dropout 0
    --log-format json --log-interval 1 --lr 0.01"""
T5 = "--arch t5_vae --backbone backbone --style Shop --learn-plans"
CGE = """--arch cge_vae --latent-dim 4 --embed-dim 8 --ffn-dim 16 --encoder-layers 1
    --decoder-layers 1"""
WORDING = "# Staff\nmgr | {subject} reports to {object}\npets = false | {subject} takes no pets\n"


def write_backbone():
    import torch
    from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
    from transformers import T5Config, T5ForConditionalGeneration

    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    special = ["<pad>", "</s>", "<unk>", *(f"<extra_id_{n}>" for n in range(3))]
    trainer = trainers.BpeTrainer(special_tokens=special, initial_alphabet=list("SHhsp:[]"))
    tokenizer.train_from_iterator([text.replace("Łódź", "Lodz") for _, text in PAIRS], trainer)
    torch.manual_seed(0)
    config = T5Config(
        **{"d_model": 24, "d_kv": 12, "d_ff": 24, "num_heads": 2, "num_layers": 1},
        **{"feed_forward_proj": "gated-gelu", "tie_word_embeddings": False},
        **{"vocab_size": tokenizer.get_vocab_size(), "decoder_start_token_id": 0},
    )
    T5ForConditionalGeneration(config).save_pretrained("backbone")
    tokenizer.save("backbone/tokenizer.json", pretty=False)


def train(flags, folder, updates):
    """The losses of the updates that it ran."""
    words = [
        "fairseq-train",
        *f"{TRAIN} {flags} --save-dir {folder} --max-update {updates}".split(),
    ]
    log = subprocess.check_output(words, text=True).split("\n")
    return [
        float(json.loads(line.split("_inner | ")[1])["loss"]) for line in log if "_inner |" in line
    ]


def main():
    from g2t_fairseq.io.resuming import ResumableOutput

    from g2t_fairseq import Describer, export, prepare
    from g2t_fairseq.cli.main import build_parser

    os.chdir(HERE)
    write_backbone()
    results = {}
    with tempfile.TemporaryDirectory() as work:
        rows = "".join(json.dumps({"triples": [t], "references": [r]}) + "\n" for t, r in PAIRS)
        for split in ("train", "dev", "test"):
            Path(work, f"{split}.jsonl").write_text(rows)
        prepare(work, "prepared", lang="en", merges=20)
    for name, flags in {"t5.pt": f"{T5} --adapter-rank 0", "cge.pt": CGE}.items():
        train(flags, "work", 200)
        export("work/checkpoint_last.pt", name)
        shutil.rmtree("work")
        graphs = [[triple] for triple, _ in PAIRS]
        results[name] = list(Describer(name).describe_all(graphs, 1, strategy="latent", beam=1))
    train(f"{T5} --adapter-rank 1", "work", 5)
    shutil.copy("work/checkpoint_last.pt", "t5-training.pt")
    results["resumed_losses"] = train(f"{T5} --adapter-rank 1", "work", 8)
    shutil.rmtree("work")

    output = ResumableOutput(Path("out.txt"), ["a job"], print).__enter__()
    output.write("One text.\n")
    output.save(1)
    os.remove("out.txt.lock")
    Path("wording.txt").write_text(WORDING)

    pins = runpy.run_path("../surface.py")
    surface = {"api": pins["public_api"](), "g2t": pins["flags"](build_parser(), "g2t")}
    for name, value in {
        "surface": surface | {"fairseq": pins["fairseq_flags"]()},
        "results": results,
    }.items():
        Path(f"{name}.json").write_text(json.dumps(value, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
