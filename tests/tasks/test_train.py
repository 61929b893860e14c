import math
import multiprocessing
import os
import subprocess
from argparse import Namespace

import pytest
import torch
from support import (
    BIN,
    PLUGIN,
    SAMPLE,
    TRAIN,
    assert_refused,
    fairseq,
    g2t,
    generated,
    logged,
    read_records,
    run,
    write_records,
)
from torch.testing import assert_close

from benchmarks.speed.sides import Side
from benchmarks.speed.step_counts import count_update

cuda = pytest.mark.cuda


def weights(folder):
    return torch.load(folder / "checkpoint_last.pt")["model"]


def test_memorises_a_tiny_set(tmp_path):
    records = [r | {"references": r["references"][:1]} for r in read_records(SAMPLE / "dev.jsonl")]
    for split in ("train", "dev", "test"):
        write_records(tmp_path / f"{split}.jsonl", records)
    g2t("prepare", tmp_path, "--out", tmp_path / "data")
    done = fairseq(
        "train", tmp_path / "data", *TRAIN, "--arch", "cge", "--max-update", 120,
        "--dropout", 0, "--augment", 0, "--save-dir", tmp_path, "--save-interval", 120,
        "--validate-interval", 120, "--best-checkpoint-metric", "bleu",
    )  # fmt: skip
    rates = [float(each["train_lr"]) for each in logged(done.stdout, "train")]
    assert (rates[0], rates[20], rates[77], rates[-1]) == pytest.approx(
        (0.02 / 3.6, 0.01, 0.005, 0), rel=1e-3
    )
    flags = [tmp_path / "data", *PLUGIN, "--path", tmp_path / "checkpoint_best.pt"]
    assert generated(fairseq("generate", *flags).stdout) == [r["references"] for r in records]
    assert_refused(run("fairseq-generate", *flags, "--sampling-latent", check=False), "cge_vae")


def test_logs_both_terms(trained):
    last = logged(trained.log, "train")[-1]
    loss, entropy, kl = (float(last[f"train_{key}"]) for key in ("loss", "cross_entropy", "kl"))
    bits_of_a_nat_a_text = float(last["train_bsz"]) / float(last["train_wpb"]) / math.log(2)
    assert loss - entropy >= max(kl, 4) * bits_of_a_nat_a_text - 0.01
    assert 0 < float(last["train_active_dims"]) <= 8


def test_a_killed_training_resumes_without_loss(data, tmp_path):
    flags = [data.folder, *TRAIN, "--max-update", 32, "--save-interval-updates", 13, "--cpu"]
    run("fairseq-train", *flags, "--save-dir", tmp_path / "whole")

    command = [BIN / "fairseq-train", *map(str, flags), "--save-dir", tmp_path / "killed"]
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        next(line for line in process.stdout if "Saved checkpoint" in line and "@ 13 " in line)
        process.kill()
    assert run("fairseq-train", *command[1:]).stdout.count("Loaded checkpoint") == 1
    assert_close(weights(tmp_path / "killed"), weights(tmp_path / "whole"), atol=0, rtol=0)

    done = run("fairseq-train", *command[1:], "--embed-dim", 64, check=False)
    assert_refused(done, "checkpoint_last.pt", "--embed-dim 48")


def test_two_processes_and_their_resume_equal_one_process(data, tmp_path):
    flags = [data.folder, *TRAIN, "--arch", "cge", "--dropout", 0, "--local-dropout", 0, "--cpu"]
    flags += ["--lr-scheduler", "fixed", "--lr", 0.002, "--eval-texts", "--max-tokens-valid", 150]
    one = run("fairseq-train", *flags, "--update-freq", 2, "--max-epoch", 2, "--save-dir", tmp_path)
    for epochs in (1, 2):
        two = run(
            "torchrun", "--nproc-per-node", 2, "--master-addr", "127.0.0.1",
            "--master-port", 20000 + os.getpid() % 10000, "--no-python", BIN / "fairseq-train",
            *flags, "--distributed-backend", "gloo", "--ddp-backend", "legacy_ddp",
            "--max-epoch", epochs, "--save-dir", tmp_path / "two",
        )  # fmt: skip
    assert "Loaded checkpoint" in two.stdout + two.stderr
    assert_close(weights(tmp_path / "two"), weights(tmp_path), atol=2e-4, rtol=0)
    last = [logged(done.stdout + done.stderr, "valid")[-1] for done in (one, two)]
    assert float(last[0]["valid_bleu"]) == pytest.approx(float(last[1]["valid_bleu"]), abs=0.5)


@pytest.mark.parametrize(
    "flags",
    [
        "--cpu --precision bf16",
        "--cpu --bf16",
        "--cpu --memory-efficient-bf16 --optimizer adam",
        pytest.param("--fp16", marks=cuda),
        pytest.param("--memory-efficient-fp16 --optimizer adam", marks=cuda),
        pytest.param("--bf16", marks=cuda),
        pytest.param("--precision bf16", marks=cuda),
    ],
)
def test_half_precision_learns(data, tmp_path, flags):
    done = fairseq(
        "train", data.folder, *TRAIN, *flags.split(), "--max-epoch", 2, "--no-save",
        "--max-update", 100, "--eval-texts", "--validate-interval", 2, "--posterior", "plan",
    )  # fmt: skip
    first, second = (float(each["train_nll_loss"]) for each in logged(done.stdout, "train"))
    assert second < first - 1
    assert math.isfinite(float(logged(done.stdout, "valid")[-1]["valid_kl"]))


def test_an_update_waits_for_a_gpu_only_three_times(data):
    """fairseq twice asks whether the gradient is finite, and the log is read once."""
    side = Side(
        [*map(str, [data.folder, *TRAIN, "--max-update", 9, "--clip-norm", 1, "--cpu"])], len
    )
    assert count_update(side).reads == 3


def test_published_size(data, tmp_path):
    fairseq(
        "train", data.folder, *PLUGIN, "--arch", "cge_vae_published", "--optimizer", "adam",
        "--criterion", "kl_threshold_cross_entropy", "--max-tokens", 200, "--max-update", 1,
        "--save-dir", tmp_path, "--no-save-optimizer-state", "--disable-validation",
    )  # fmt: skip
    state = torch.load(tmp_path / "checkpoint_last.pt")
    assert state["model"]["network.decoder.layers.3.feed_forward.up.weight"].shape == (2048, 256)
    assert state["model"]["network.latent.mean.down.bias"].shape == (64,)
    assert (state["cfg"]["model"]["posterior"], state["cfg"]["model"]["dropout"]) == ("graph", 0.4)
    assert state["cfg"]["criterion"]["kl_threshold"] == 10


def test_unprepared_folder():
    assert_refused(run("fairseq-train", SAMPLE, *TRAIN, check=False), SAMPLE, "g2t prepare")


def test_plugin_loads_in_a_spawned_worker():
    """On several GPUs fairseq spawns its workers, and each imports the plugin anew."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        source = "__import__('fairseq').utils.import_user_module(args)"
        pool.apply(exec, (source, {"args": Namespace(user_dir="g2t_fairseq")}))
        tasks = pool.apply(eval, ("list(__import__('fairseq').tasks.TASK_REGISTRY)",))
    assert "graph_to_text" in tasks
