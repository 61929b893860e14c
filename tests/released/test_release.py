"""The two promises: programs keep working, and stored files keep opening."""

import json
import runpy
import shutil
from pathlib import Path

import pytest
from support import fairseq, g2t, logged, run

import g2t_fairseq
from g2t_fairseq import Coherence, Describer, export, read_graphs
from g2t_fairseq.cli.main import build_parser
from g2t_fairseq.faithfulness.checker import Checker
from g2t_fairseq.storage.resuming import ResumableOutput
from g2t_fairseq.tasks.checkpoint import read_checkpoint

HERE = Path(__file__).parent
FIRST, SECOND = HERE / "6ecd449", HERE / "d34abaa"
PINS = runpy.run_path(str(HERE / "surface.py"))
# The second release kept every name of the first.
SURFACE, RESULTS, LATER = (
    json.loads(file.read_text("utf-8"))
    for file in (SECOND / "surface.json", FIRST / "results.json", SECOND / "results.json")
)
GRAPHS = [record.triples for record in read_graphs(FIRST / "graphs.txt")]
TRAIN = """--user-dir g2t_fairseq --task graph_to_text --arch cge_vae --posterior plan
    --latent-dim 4 --embed-dim 16 --ffn-dim 32 --encoder-layers 1 --decoder-layers 1
    --criterion kl_threshold_cross_entropy --optimizer muon --lr 0.02 --lr-scheduler fixed
    --max-tokens 400 --num-workers 0 --no-epoch-checkpoints --disable-validation --cpu
    --log-format json --log-interval 1"""
WRITTEN = runpy.run_path(str(SECOND / "write_pins.py"))
BROKEN = {("g2t export", "CKPT")}  # on purpose, each with its upgrade step in CHANGELOG.md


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
        if (command, name) in BROKEN:
            continue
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


@pytest.mark.parametrize("name", ["checkpoint.pt", "exported.pt"])
def test_a_stored_model_writes_the_same_texts(name):
    describer = Describer([FIRST / name] * 2, device="cpu")
    assert list(describer.describe_all(GRAPHS[:4], pool=6)) == RESULTS[name]


def test_training_resumes_from_the_stored_checkpoint_and_data(tmp_path):
    shutil.copy(FIRST / "checkpoint.pt", tmp_path / "checkpoint_last.pt")
    flags = [*TRAIN.split(), "--save-dir", tmp_path, "--max-update", 153]
    steps = logged(run("fairseq-train", FIRST / "prepared", *flags).stdout, "train_inner")
    losses = [float(step["loss"]) for step in steps]
    assert losses == pytest.approx(RESULTS["resumed_losses"], abs=0.03)  # bf16 on some CPUs
    # What it saves now goes together with what the release saved.
    both = Describer([tmp_path / "checkpoint_last.pt", FIRST / "exported.pt"])
    assert "Quenby" in both.describe([["Zed", "birthPlace", "Quenby"]])[0]


def test_stored_data_serves_fairseq_generate_and_the_scorer(tmp_path):
    flags = ["--user-dir", "g2t_fairseq", "--path", FIRST / "exported.pt", "--sampling-latent"]
    (tmp_path / "out").write_text(run("fairseq-generate", FIRST / "prepared", *flags).stdout)
    done = g2t("score", "--hyp", tmp_path / "out", "--ref", FIRST / "prepared" / "test.jsonl")
    assert float(done.stdout.split()[1]) > 10


def test_the_stored_coherence_model_gives_the_same_score():
    text, score = RESULTS["coherence"]
    assert Coherence(FIRST / "coherence.json").score(text).score == pytest.approx(score)


@pytest.fixture
def second(tmp_path, monkeypatch):
    """A copy of its files as the working folder, from which the T5 models name their backbone."""
    Checker().load()  # from the usual cache
    monkeypatch.chdir(shutil.copytree(SECOND, tmp_path / "copy"))
    monkeypatch.setenv("G2T_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("name", ["t5.pt", "cge.pt"])
def test_the_second_releases_models_write_the_same_texts_also_once_exported(second, name):
    export(name, "again.pt")
    graphs = [[triple] for triple, _ in WRITTEN["PAIRS"]]
    for model in (name, "again.pt"):
        found = Describer(model, device="cpu").describe_all(graphs, 1, strategy="latent", beam=1)
        assert list(found) == LATER[name]
    assert b"Tarn" not in Path("again.pt").read_bytes() or name == "cge.pt"


def test_a_model_that_it_fine_tuned_keeps_its_style_and_states_its_facts(second):
    describer = Describer("t5.pt", device="cpu")
    assert describer.describe([["Orlo", "founded", "1906"]], 1) == ["Meet Orlo, founded in 1906."]
    assert describer.describe([["Orlo", "founded", "1907"]], 1) == ["Orlo was founded in 1907."]


def test_its_t5_run_resumes_with_its_style_and_plans_though_the_flags_are_left_out(second):
    Path("model").mkdir()
    shutil.copy("t5-training.pt", "model/checkpoint_last.pt")
    flags = f"{WRITTEN['TRAIN']} --arch t5_vae --adapter-rank 1 --save-dir model --max-update 8"
    steps = logged(fairseq("train", *flags.split()).stdout, "train_inner")
    assert [float(s["loss"]) for s in steps] == pytest.approx(LATER["resumed_losses"], abs=0.01)
    codec = read_checkpoint("model/checkpoint_last.pt").codec
    assert (codec.style, codec.prior) == ("Shop", read_checkpoint("t5-training.pt").codec.prior)
    assert codec.prior.weights


def test_its_interrupted_run_goes_on(second):
    with ResumableOutput(Path("out.txt"), ["a job"], print) as output:
        assert output.done == 1
        output.write("Another.\n")
    assert Path("out.txt").read_text() == "One text.\nAnother.\n"


def test_its_wording_file_and_its_checker_still_serve():
    graph, text = (
        [["Ada", "mgr", "Ben"], ["Ada", "pets", "no"]],
        "{} reports to {} and takes no pets.",
    )
    texts = [text.format("Ada", "Ben"), text.format("Ben", "Ada")]
    right, wrong = g2t_fairseq.check(graph, texts, wording=SECOND / "wording.txt")
    assert wrong and not right
