import json
import os
import re
import shutil

import pytest
import torch
from support import (
    PLUGIN,
    SAMPLE,
    assert_refused,
    fairseq,
    g2t,
    generated,
    logged,
    read_records,
    run,
)

from g2t_fairseq import InputError
from g2t_fairseq.core.names import entity_name
from g2t_fairseq.storage.prepared import Prepared
from g2t_fairseq.tasks.checkpoint import read_checkpoint


def generate(folder, path, *flags):
    return fairseq("generate", folder, *PLUGIN, "--path", path, *flags)


def test_latent_sampling_repeats_and_scores_as_validation_did(data, trained, tmp_path):
    flags = ["--sampling-latent", "--nbest", 3, "--gen-subset", "valid"]
    done = generate(data.folder, trained.path, *flags)
    texts = generated(done.stdout)
    assert [len(own) for own in texts] == [3] * 8
    assert generated(generate(data.folder, trained.path, *flags, "--batch-size", 3).stdout) == texts
    assert generated(generate(data.folder, trained.path, *flags, "--seed", 7).stdout) != texts
    records = read_records(SAMPLE / "dev.jsonl")
    assert f"T-0\t{records[0]['references'][0]}\n" in done.stdout

    (tmp_path / "out").write_text(done.stdout, "utf-8")
    scores = g2t("score", "--hyp", tmp_path / "out", "--ref", SAMPLE / "dev.jsonl", "--json")
    validations = logged(trained.log, "valid")
    for name in ("bleu", "ms_bleu"):
        validated = float(validations[-1][f"valid_{name}"])
        assert json.loads(scores.stdout)[name] == pytest.approx(validated, abs=0.006)
    best = torch.load(trained.path.with_name("checkpoint_best.pt"))["extra_state"]["val_loss"]
    assert best == max(float(each["valid_ms_bleu"]) for each in validations)


@pytest.mark.parametrize(
    "flags",
    [
        "--beam 4 --nbest 3",
        "--sampling --sampling-topk 3 --beam 3 --nbest 3",
        "--strategy select --nbest 3",
    ],
)
def test_other_searches_with_models_of_two_sizes(data, trained, narrower, flags):
    texts = generated(generate(data.folder, f"{trained.path}:{narrower}", *flags.split()).stdout)
    assert [len(own) for own in texts] == [3] * 8
    for own, record in zip(texts, read_records(SAMPLE / "test.jsonl"), strict=True):
        assert entity_name(record["triples"][0][0]) in own[0]


@pytest.mark.parametrize(
    ("alpha", "flags"),
    [(1, ["--strategy", "beam"]), (3, ["--strategy", "latent", "--length-penalty", 3])],
)
def test_a_score_is_the_sum_of_its_steps_under_wus_penalty(data, trained, alpha, flags):
    printed = generate(data.folder, trained.path, *flags).stdout
    pairs = re.findall(r"^D-\d+\t(\S+)\t.*\nP-\d+\t(.*)$", printed, re.MULTILINE)
    assert len(pairs) == 8
    for score, steps in pairs:
        steps = [float(step) for step in steps.split()]
        assert float(score) == pytest.approx(sum(steps) / ((5 + len(steps)) / 6) ** alpha, rel=0.01)


def test_score_reference(data, trained):
    texts = generated(generate(data.folder, trained.path, "--score-reference").stdout)
    assert texts == [record["references"][:1] for record in read_records(SAMPLE / "test.jsonl")]


@pytest.mark.parametrize("flags", [[], ["--sampling-latent", "--bf16"]])
def test_one_file_describes_names_in_any_script(trained, tmp_path, flags):
    shutil.copy(trained.path, tmp_path / "model.pt")
    names = [("Ђорђе Ќосев", "北京"), ('Zoë "Z" O\'Hara', "a@@b & Co, Ltd"), ("अनु", "x | y; z")]
    lines = [json.dumps({"triples": [[s, "birthPlace", o]]}) for s, o in names[:2]]
    lines += ["", 'अनु|birthPlace|"x | y; z" ; अनु | birthPlace | "x | y; z"', "a | b"]
    done = run(
        "fairseq-interactive", *PLUGIN, "--path", "model.pt", *flags,
        input="\n".join(lines), cwd=tmp_path, check=False,
    )  # fmt: skip
    for (text,), (subject, obj) in zip(generated(done.stdout), names, strict=True):
        assert subject in text
        assert obj in text
    assert_refused(done, "line 5", "three parts")


def test_checkpoint_of_other_data(trained, tmp_path):
    g2t("prepare", SAMPLE, "--out", tmp_path, "--merges", 299)
    done = run("fairseq-generate", tmp_path, *PLUGIN, "--path", trained.path, check=False)
    assert_refused(done, trained.path, "does not match the prepared data")


class Payload:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda state, mark: state.update(extra=Payload(mark)), "not a checkpoint"),
        (lambda state, _: state["cfg"]["model"].update(_name="wav2vec"), "not a checkpoint"),
        (lambda state, _: state.update(task_state={}), "not a checkpoint"),
        (lambda state, _: state["task_state"].update(format=99), "newer g2t_fairseq"),
    ],
)
def test_foreign_checkpoints(trained, tmp_path, change, cause):
    state = torch.load(trained.path)
    change(state, tmp_path / "ran")
    torch.save(state, tmp_path / "model.pt")
    with pytest.raises(InputError, match=f"model.pt: .*{cause}"):
        read_checkpoint(tmp_path / "model.pt")
    assert not (tmp_path / "ran").exists()


def test_truncated_checkpoint(data, trained, tmp_path):
    (tmp_path / "cut.pt").write_bytes(trained.path.read_bytes()[:5000])
    with pytest.raises(InputError, match=r"cut\.pt: .*damaged"):
        generate(data.folder, tmp_path / "cut.pt")


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("dev.jsonl", lambda text: text[:-50], "dev.jsonl, line 8: damaged"),
        ("dev.jsonl", lambda text: text.split("\n", 1)[1], "7 graphs of 8"),
        (
            "prepared.json",
            lambda text: text[:50],
            "prepared.json, line 1: broken JSON.*g2t prepare",
        ),
        ("prepared.json", lambda text: text.replace('"format": 2', '"format": 3'), "newer"),
    ],
)
def test_damaged_prepared_data(data, tmp_path, name, change, cause):
    file = shutil.copytree(data.folder, tmp_path / "copy") / name
    file.write_text(change(file.read_text("utf-8")), "utf-8")
    with pytest.raises(InputError, match=cause):
        Prepared(file.parent).records("valid")
