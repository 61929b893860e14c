"""fairseq's own flags and commands are honoured, or refused by name."""

import json
import math
import re
import shutil
from argparse import Namespace

import pytest
import torch
from fairseq.utils import import_user_module
from support import (
    PLUGIN,
    ROOT,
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

from g2t_fairseq import InputError
from g2t_fairseq.storage.shipped import SHIPPED

STORED = ROOT / "tests" / "released" / "6ecd449"
GENERATE = ["generate", STORED / "prepared", *PLUGIN, "--path", STORED / "exported.pt"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--num-shards 2 --shard-id 2", "--shard-id must be from 0 to 1"),
        ("--strategy select --min-len 9", "--min-len works only"),
        ("--strategy beam --no-repeat-ngram-size 2", "--no-repeat-ngram-size works only"),
        ("--strategy sample --sampling-topp 0.9", "--sampling-topp works only"),
        ("--strategy beam --diverse-beam-groups 5", "--diverse-beam-groups works only"),
        ("--strategy sample --sampling-topk 5", "--sampling-topk works only with --strategy top-k"),
        ("--sampling-latent --temperature 2", "--temperature works only with --strategy beam"),
        ("--strategy best", "no strategy best"),
        ("--pool 4", "--pool works only with --strategy select"),
        ("--beam 2 --nbest 3", "--nbest 3 needs a --beam of at least that"),
        ("--sampling --nbest 3", "--sampling needs --nbest and --beam to be equal"),
        ("--sampling-topp 0.9", "--sampling-topp needs --sampling"),
        ("--diverse-beam-groups 2", "multiple of --diverse-beam-groups"),
        ("--diverse-beam-groups 5 --diversity-rate 1", "cannot be combined"),
        ("--min-len 300", "--min-len must not be above --max-len-b"),
        ("--print-alignment", "--print-alignment is not supported"),
        ("--sampling-latent --print-step", "--print-step is not supported"),
        ("--replace-unk", "--replace-unk is not supported"),
    ],
)
def test_a_search_refuses_what_it_would_ignore(flags, cause):
    with pytest.raises(InputError, match=cause):
        fairseq(*GENERATE, *flags.split())


@pytest.mark.parametrize("strategy", ["latent", "select", "sample"])
def test_a_strategy_honours_the_bounds_on_length(strategy):
    def lengths(*flags):
        done = fairseq(*GENERATE, "--strategy", strategy, "--nbest", 2, *flags)
        return {
            len(line.split()) for line in re.findall(r"^P-\d+\t(.*)$", done.stdout, re.MULTILINE)
        }

    assert max(lengths("--max-len-b", 4)) == 5  # four tokens and the end
    assert max(lengths("--max-len-a", 0.001, "--max-len-b", 2)) == 4


def test_shards_share_out_the_graphs():
    def texts(*flags):
        done = fairseq(*GENERATE, "--sampling-latent", "--batch-size", 2, *flags)
        return re.findall(r"^D-(\d+)\t.*\t(.*)$", done.stdout, re.MULTILINE)

    first, second = (texts("--num-shards", 2, "--shard-id", at) for at in range(2))
    assert len(first) == len(second) == 4
    assert sorted(first + second) == sorted(texts())


def test_fairseqs_own_search_honours_its_flags():
    flags = "--min-len 4 --max-len-b 4 --no-repeat-ngram-size 2 --diverse-beam-groups 2"
    done = fairseq(*GENERATE, *flags.split(), "--beam", 2, "--nbest", 2)
    steps = re.findall(r"^P-\d+\t(.*)$", done.stdout, re.MULTILINE)
    assert [len(line.split()) for line in steps] == [5] * 16  # four tokens and the end


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--memory-efficient-fp16", "--memory-efficient-fp16 does not work with --optimizer muon"),
        ("--fp16 --cpu", "--fp16 needs a GPU"),
        ("--continue-once nothing.pt", "nothing.pt: no such checkpoint"),
        ("--finetune-from-model a.pt --reset-meters", "--reset-meters cannot be combined"),
    ],
)
def test_training_refuses_what_would_fail(tmp_path, flags, cause):
    with pytest.raises(InputError, match=cause):
        fairseq("train", STORED / "prepared", *TRAIN, "--save-dir", tmp_path, *flags.split())


@pytest.mark.parametrize("flags", ["--beam 2", "--sampling-latent --beam 1"])
def test_a_graph_of_100_triples_is_described_whole(tmp_path, flags):
    triples = [[f"Zed{number}q", "birthPlace", f"Quen{number}by"] for number in range(100)]
    records = [{"triples": some, "references": ["A text."]} for some in (triples, triples[:1])]
    for split in ("train", "dev", "test"):
        write_records(tmp_path / f"{split}.jsonl", records)
    g2t("prepare", tmp_path, "--out", tmp_path / "data", "--model", "compact", "--lang", "en")
    done = fairseq(
        "generate", tmp_path / "data", *PLUGIN, "--path", SHIPPED["compact"], "--nbest", 2,
        *flags.split(),
    )  # fmt: skip
    large, small = generated(done.stdout)
    assert len(large) == len(small) == 2
    for texts, facts in ((large, triples), (small, triples[:1])):
        for subject, _, obj in facts:
            assert all(re.search(f"{subject}[^.]*{obj}|{obj}[^.]*{subject}", t) for t in texts)


def validated(path, *flags):
    done = fairseq(
        "validate", STORED / "prepared", *PLUGIN, "--path", path, "--max-tokens", 500,
        "--log-format", "json", *flags,
    )  # fmt: skip
    return {key: float(value) for key, value in logged(done.stdout, "valid")[-1].items()}


def test_an_export_validates_as_its_checkpoint_does(tmp_path):
    g2t("export", STORED / "checkpoint.pt", "--out", tmp_path / "small.pt")
    whole, small = validated(STORED / "checkpoint.pt"), validated(tmp_path / "small.pt")
    assert small == pytest.approx(whole, abs=0.02)  # an export's weights are fp16
    # An export of the first release has no options of the criterion.
    older = validated(STORED / "exported.pt", "--eval-texts")
    assert older["valid_nll_loss"] == pytest.approx(whole["valid_nll_loss"], abs=0.02)
    assert older["valid_bleu"] > 10


@pytest.fixture
def one_new_fact(tmp_path):
    """Data for the stored model that has none of the facts that it knows."""
    record = {"triples": [["Zed", "owner", "Ada"]], "references": ["Zed belongs to Ada."]}
    write_records(tmp_path / "train.jsonl", [record] * 2)
    write_records(tmp_path / "dev.jsonl", read_records(SAMPLE / "dev.jsonl")[:2])
    g2t("prepare", tmp_path, "--out", tmp_path / "data", "--model", STORED / "exported.pt")
    return tmp_path / "data"


def known_facts(path):
    state = torch.load(path)["task_state"]
    return {tuple(fact) for fact in state.get("codec", state)["facts"]}


def stored_sizes():
    options = torch.load(STORED / "exported.pt")["cfg"]["model"]
    return {name: value for name, value in options.items() if name != "_name"}


def test_continue_once_keeps_the_known_facts(one_new_fact, tmp_path):
    sizes = [f"--{name.replace('_', '-')}={value}" for name, value in stored_sizes().items()]
    fairseq(
        "train", one_new_fact, *TRAIN, *sizes, "--continue-once", STORED / "exported.pt",
        "--max-update", 1, "--save-dir", tmp_path, "--disable-validation",
    )  # fmt: skip
    expected = known_facts(STORED / "exported.pt") | {("Zed", "owner", "Ada")}
    assert known_facts(tmp_path / "checkpoint_last.pt") == expected


def test_hydra_keeps_the_known_facts_and_the_best_checkpoint(one_new_fact, tmp_path):
    config = {
        "common": {"user_dir": "g2t_fairseq", "log_format": "json"},
        "task": {"_name": "graph_to_text", "data": str(one_new_fact)},
        "model": {"_name": "cge_vae", **stored_sizes()},
        "criterion": {"_name": "kl_threshold_cross_entropy"},
        "optimizer": {"_name": "muon"},
        "lr_scheduler": {"_name": "fixed"},
        "optimization": {"max_epoch": 3, "lr": [0.05]},  # so high a rate that BLEU falls
        "dataset": {"max_tokens": 400, "num_workers": 0},
        "checkpoint": {
            "finetune_from_model": str(STORED / "exported.pt"),
            "best_checkpoint_metric": "bleu",
            "save_dir": str(tmp_path),
        },
    }
    (tmp_path / "tune.yaml").write_text("# @package _group_\n" + json.dumps(config))
    command = ["fairseq-hydra-train", "--config-dir", tmp_path, "--config-name", "tune"]
    done = run(*command, cwd=tmp_path)
    scores = [float(score) for score in re.findall(r'"valid_bleu": "(.*?)"', done.stdout)]
    best = torch.load(tmp_path / "checkpoint_best.pt")["extra_state"]["val_loss"]
    assert math.isclose(best, max(scores)) and best > min(scores)
    expected = known_facts(STORED / "exported.pt") | {("Zed", "owner", "Ada")}
    assert known_facts(tmp_path / "checkpoint_last.pt") == expected
    refused = run(*command, "model.embed_dim=8", cwd=tmp_path, check=False)
    assert_refused(refused, "was trained with --embed-dim")


def test_user_dir_must_hold_the_installed_code(tmp_path):
    left_out = shutil.ignore_patterns("*.pt", "__pycache__")
    copy = shutil.copytree(ROOT / "g2t_fairseq", tmp_path / "g2t_fairseq", ignore=left_out)
    import_user_module(Namespace(user_dir=str(copy)))  # the clone that was installed is fine
    (copy / "core" / "limits.py").write_text("TRIPLES = 1")
    with pytest.raises(SystemExit, match=f"--user-dir {copy} differs from the installed"):
        fairseq(*GENERATE, "--user-dir", copy)


@pytest.mark.parametrize(
    "precision",
    ["--cpu", *(pytest.param(flag, marks=pytest.mark.cuda) for flag in ("--fp16", "--bf16"))],
)
@pytest.mark.parametrize("search", ["--beam 3", "--sampling-latent", "--strategy select"])
def test_the_compact_model_generates_in_each_precision(tmp_path, precision, search):
    (tmp_path / "graph").write_text("Zed | birthPlace | Quenby")
    done = fairseq(
        "interactive", *PLUGIN, "--path", SHIPPED["compact"], "--input", tmp_path / "graph",
        "--nbest", 3, *search.split(), precision,
    )  # fmt: skip
    (texts,) = generated(done.stdout)
    assert len(texts) == 3
    assert re.search("Zed.* born .*Quenby|birth ?place", texts[0])
