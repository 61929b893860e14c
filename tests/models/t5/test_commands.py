"""A tiny T5 through fairseq's commands, `export` and `Describer`."""

import shutil
import subprocess
import sys
import threading

import pytest
import torch
from support import PLUGIN, assert_refused, fairseq, g2t, generated, logged, read_records, run

from g2t_fairseq import Describer, InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import STRATEGIES, Settings
from g2t_fairseq.decoding.strategies import generate
from g2t_fairseq.models.t5.search import conversion
from g2t_fairseq.tasks.checkpoint import load_model


@pytest.fixture
def records(few):
    return read_records(few / "test.jsonl")


def test_adapters_learn_and_are_all_that_is_stored(train, backbone, new_backbone, tmp_path):
    done = train(tmp_path, "--max-update", 12, "--lr", 0.001, "--adapter-rank", 2, "--eval-texts")
    losses = [float(epoch["train_nll_loss"]) for epoch in logged(done.stdout, "train")]
    assert losses[-1] < losses[0] - 0.2
    assert "valid_ms_bleu" in logged(done.stdout, "valid")[-1]

    g2t("export", tmp_path / "checkpoint_last.pt", "--out", tmp_path / "small.pt")
    state = torch.load(tmp_path / "small.pt")
    assert all(2 in weight.shape for weight in state["model"].values())
    digest = subprocess.check_output(["sha256sum", backbone / "model.safetensors"], text=True)
    codec = state["task_state"]["codec"]
    assert (codec["backbone"], codec["sha256"]) == (str(backbone), digest.split()[0])

    tuning = ["--finetune-from-model", tmp_path / "small.pt", "--max-update", 1]
    copy = shutil.copytree(backbone, tmp_path / "copy")
    tuned = train(tmp_path / "tuned", *tuning, "--adapter-rank", 2, "--backbone", copy)
    assert float(logged(tuned.stdout, "train")[0]["train_nll_loss"]) < losses[0] - 0.2
    other = new_backbone(tmp_path / "other", seed=1)
    for flags, cause in {
        ("--adapter-rank", 2, "--backbone", other): f"{backbone}, and {other} has other weights",
        ("--adapter-rank", 3): "--adapter-rank 2",
    }.items():
        with pytest.raises(InputError, match=cause):
            train(tmp_path / "refused", *tuning, *flags)

    shutil.copy(other / "model.safetensors", copy)
    with pytest.raises(InputError, match="copy: these are not the weights"):
        Describer(tmp_path / "tuned" / "checkpoint_last.pt", device="cpu")


@pytest.mark.parametrize(
    "flags",
    [
        "--cpu --bf16",
        pytest.param("--bf16", marks=pytest.mark.cuda),
        pytest.param("--precision bf16", marks=pytest.mark.cuda),
    ],
)
def test_adapters_learn_in_bf16_and_fp16_is_refused(train, few, tmp_path, flags):
    done = train(tmp_path, "--max-update", 12, "--lr", 0.001, "--adapter-rank", 2, *flags.split())
    losses = [float(epoch["train_nll_loss"]) for epoch in logged(done.stdout, "train")]
    assert losses[-1] < losses[0] - 0.2
    generate = ["generate", few, *PLUGIN, "--path", tmp_path / "checkpoint_last.pt", "--beam", 1]
    done = fairseq(*generate, "--sampling-latent", "--nbest", 2, "--bf16")
    assert [len(texts) for texts in generated(done.stdout)] == [2] * 4
    with pytest.raises(InputError, match="overflows in fp16"):
        fairseq(*generate, "--fp16")


@pytest.mark.parametrize("flags", ["", "--score-reference", "--sampling-latent", "--bf16"])
def test_fairseq_generate_gives_the_texts_that_were_learned(few, memoriser, records, flags):
    done = fairseq("generate", few, *PLUGIN, "--path", memoriser, "--beam", 1, *flags.split())
    assert generated(done.stdout) == [record["references"] for record in records]


def test_latent_sampling_honours_a_bound_on_length(few, memoriser):
    flags = ["--path", memoriser, "--beam", 1, "--sampling-latent", "--max-len-b", 3]
    printed = fairseq("generate", few, *PLUGIN, *flags).stdout.split("\n")
    # The line's name, the opening's code, three tokens and the end.
    assert {len(line.split()) for line in printed if line.startswith("P-")} == {6}


def test_fairseq_interactive_needs_no_data(memoriser, records):
    line = " ; ".join(" | ".join(triple) for triple in records[0]["triples"])
    done = run("fairseq-interactive", *PLUGIN, "--path", memoriser, "--beam", 1, input=line)
    assert generated(done.stdout) == [records[0]["references"]]


def test_a_large_graph_is_described_in_pieces_on_one_line(memoriser, tmp_path):
    (tmp_path / "graph").write_text(" ; ".join(f"Zed{n} | owner | Ada{n}" for n in range(13)))
    flags = ["--input", tmp_path / "graph", "--beam", 1, "--max-len-b", 3, "--min-len", 3]
    printed = fairseq("interactive", *PLUGIN, "--path", memoriser, *flags).stdout.split("\n")
    (at,) = (at for at, line in enumerate(printed) if line.startswith("D-"))
    name, steps = printed[at + 1].split("\t")
    pieces, rest = divmod(len(steps.split()), 4)  # three tokens and the end
    assert (name, rest) == ("P-0", 0) and pieces > 1


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_gives_any_number_of_texts_and_repeats(memoriser, records, strategy):
    describer, count = Describer([memoriser] * 2), 2 if strategy == "ensemble" else 4
    texts = describer.describe(records[0]["triples"], count, strategy=strategy, beam=2)
    assert len(texts) == count
    # fairseq's beam ends with the first four texts to end, and so this model's ends with scraps.
    assert len(set(texts)) == 4 if strategy == "beam" else "Zed was born in Łódź." in texts
    assert texts == describer.describe(records[0]["triples"], count, strategy=strategy, beam=2)


@pytest.mark.parametrize("strategy", ["beam", "latent"])
def test_ctranslate2_agrees_with_torch(memoriser, records, strategy):
    graphs, model = [Graph.of(record["triples"]) for record in records], load_model(memoriser)
    settings = Settings(strategy, n=1, beam=1)
    plain = generate([model], graphs, settings)
    model.ready_to_describe(torch.device("cpu"), memoriser)
    model.encoder = model.decoder = None
    for (ours,), (theirs,) in zip(generate([model], graphs, settings), plain, strict=True):
        assert ours.text == theirs.text
        assert ours.score == pytest.approx(theirs.score, abs=0.1)


def test_conversion_survives_a_kill_and_happens_once(memoriser, records, tmp_path, monkeypatch):
    monkeypatch.setenv("G2T_CACHE", str(tmp_path))
    dying = f"""if True:
        import os, filelock
        filelock.FileLock({str(tmp_path / "converting.lock")!r}).acquire()
        os.mkdir({str(tmp_path / "converting")!r})
        open({str(tmp_path / "converting" / "model.bin")!r}, "w").write("half")
        os.kill(os.getpid(), 9)"""
    assert subprocess.run([sys.executable, "-c", dying]).returncode == -9

    calls, real = [], conversion.convert
    monkeypatch.setattr(conversion, "convert", lambda *given: calls.append(real(*given)))
    models, given = [load_model(memoriser) for _ in range(2)], (torch.device("cpu"), memoriser)
    rivals = [threading.Thread(target=model.ready_to_describe, args=given) for model in models]
    for step in (threading.Thread.start, threading.Thread.join):
        for rival in rivals:
            step(rival)
    assert (
        Describer(memoriser, device="cpu", checker="rules").describe(records[0]["triples"], 1)
        == records[0]["references"]
    )
    assert len(calls) == len([path for path in tmp_path.iterdir() if path.is_dir()]) == 1


def test_download_converts_ahead(memoriser, tmp_path, monkeypatch):
    monkeypatch.setenv("G2T_CACHE", str(tmp_path))
    assert (
        g2t("download", memoriser, "compact").stdout == f"{memoriser} is ready\ncompact is ready\n"
    )
    assert len(list(tmp_path.glob("*/model.bin"))) == 1
    assert_refused(g2t("download", "nothing"), "nothing: no such checkpoint")


def test_a_backbone_that_is_no_t5_in_safetensors_is_refused(train, backbone, tmp_path):
    copy = shutil.copytree(backbone, tmp_path / "copy")
    (copy / "config.json").write_text('{"model_type": "bert"}')
    with pytest.raises(InputError, match="not a T5 model, but bert"):
        train(tmp_path, "--backbone", copy, "--max-update", 1)
    (copy / "model.safetensors").rename(copy / "pytorch_model.bin")
    with pytest.raises(InputError, match="safetensors"):
        train(tmp_path, "--backbone", copy, "--max-update", 1)


def test_the_families_do_not_mix(memoriser):
    with pytest.raises(InputError, match="dictionaries differ"):
        Describer(["compact", memoriser])
