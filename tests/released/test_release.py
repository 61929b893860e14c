"""The two promises: programs keep working, and stored files keep opening."""

import json
import runpy
import shutil
from pathlib import Path

import pytest
from support import g2t, logged, run

import g2t_fairseq
from g2t_fairseq import Coherence, Describer, export, read_graphs
from g2t_fairseq.cli.main import build_parser

HERE = Path(__file__).parent
STORED = HERE / "stored"
PINS = runpy.run_path(str(HERE / "write_pins.py"))
SURFACE, TEXTS, RESULTS = (
    json.loads((HERE / f"{name}.json").read_text("utf-8"))
    for name in ("surface", "texts", "stored/results")
)
GRAPHS = [record.triples for record in read_graphs(HERE / "graphs.txt")]


@pytest.mark.parametrize("name", SURFACE["api"])
def test_a_function_keeps_its_arguments_and_new_ones_are_optional(name):
    released, now = SURFACE["api"][name], PINS["public_api"]()[name]
    by_position = [argument for argument in released if argument[1] == "POSITIONAL_OR_KEYWORD"]
    assert now[: len(by_position)] == by_position
    assert [argument for argument in released if argument not in now] == []
    assert all(argument in released for argument in now if argument[2] == "required")


def test_bad_input_is_a_value_error():
    with pytest.raises(ValueError) as caught:
        g2t_fairseq.check([["two", "parts"]], ["A text."])
    assert caught.type is g2t_fairseq.InputError


def test_a_record_keeps_its_attributes(tmp_path):
    fields = {"id": "7", "triples": [["a", "b", "c"]], "references": ["r"], "descriptions": ["d"]}
    (tmp_path / "a.jsonl").write_text(json.dumps(fields))
    (record,) = read_graphs(tmp_path / "a.jsonl")
    found = record.id, record.triples, record.references, record.descriptions, record.fields
    assert found == ("7", [("a", "b", "c")], ["r"], ["d"], fields)


@pytest.mark.parametrize("command", SURFACE["g2t"])
def test_a_command_keeps_its_flags_and_new_ones_are_optional(command):
    released, now = SURFACE["g2t"][command], PINS["flags"](build_parser(), "g2t")[command]
    for name, flag in released.items():
        assert now[name]["default"] == flag["default"], name
        assert now[name]["required"] <= flag["required"], name
        assert not now[name]["choices"] or set(flag["choices"]) <= set(now[name]["choices"]), name
        takes_more = flag["values"] is None and now[name]["values"] in ("?", "+")
        assert now[name]["values"] == flag["values"] or takes_more, name
    assert not [name for name, flag in now.items() if flag["required"] and name not in released]


def test_the_plugin_keeps_its_names_and_flags():
    now = json.loads(json.dumps(PINS["fairseq_flags"]()))
    for name, flags in SURFACE["fairseq"].items():
        assert flags.items() <= now[name].items(), name


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    export(None, path := tmp_path_factory.mktemp("shipped") / "english.pt")
    return path


@pytest.mark.parametrize("pinned", TEXTS, ids=lambda pinned: pinned["options"]["strategy"])
def test_the_shipped_model_writes_the_same_texts(shipped, pinned):
    describer = Describer([shipped] * pinned["models"], device="cpu")
    assert list(describer.describe_all(GRAPHS, **pinned["options"])) == pinned["texts"]


@pytest.mark.parametrize("name", ["checkpoint.pt", "exported.pt"])
def test_a_stored_model_writes_the_same_texts(name):
    describer = Describer([STORED / name] * 2, device="cpu")
    assert list(describer.describe_all(GRAPHS[:4], pool=6)) == RESULTS[name]


def test_training_resumes_from_the_stored_checkpoint_and_data(tmp_path):
    shutil.copy(STORED / "checkpoint.pt", tmp_path / "checkpoint_last.pt")
    flags = [*PINS["TRAIN"].split(), "--save-dir", tmp_path, "--max-update", 153]
    steps = logged(run("fairseq-train", STORED / "prepared", *flags).stdout, "train_inner")
    losses = [float(step["loss"]) for step in steps]
    assert losses == pytest.approx(RESULTS["resumed_losses"], abs=0.03)  # bf16 on some CPUs
    # What it saves now goes together with what the release saved.
    both = Describer([tmp_path / "checkpoint_last.pt", STORED / "exported.pt"])
    assert "Quenby" in both.describe([["Zed", "birthPlace", "Quenby"]])[0]


def test_stored_data_serves_fairseq_generate_and_the_scorer(tmp_path):
    flags = ["--user-dir", "g2t_fairseq", "--path", STORED / "exported.pt", "--sampling-latent"]
    (tmp_path / "out").write_text(run("fairseq-generate", STORED / "prepared", *flags).stdout)
    done = g2t("score", "--hyp", tmp_path / "out", "--ref", STORED / "prepared" / "test.jsonl")
    assert float(done.stdout.split()[1]) > 10


def test_the_stored_coherence_model_gives_the_same_score():
    text, score = RESULTS["coherence"]
    assert Coherence(STORED / "coherence.json").score(text).score == pytest.approx(score)
