"""Wrote the files beside it, with release 6ecd449 installed. Do not run it with later code."""

import argparse
import inspect
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import g2t_fairseq
from g2t_fairseq import Coherence, Describer, export, prepare, read_graphs, train_coherence
from g2t_fairseq.cli.main import build_parser

HERE = Path(__file__).parent
SAMPLE = HERE.parents[1] / "examples" / "webnlg" / "sample"
METHODS = {"Describer": ("describe", "describe_all"), "Coherence": ("score", "order", "evaluate")}
# The number of models, and the options.
SEARCHES = [
    *((1, {"strategy": name}) for name in ("select", "latent", "beam", "sample", "top-k")),
    (1, {"strategy": "dropout", "n": 2}),
    (2, {"strategy": "ensemble", "n": 2}),
]
TRAIN = """--user-dir g2t_fairseq --task graph_to_text --arch cge_vae --posterior plan
    --latent-dim 4 --embed-dim 16 --ffn-dim 32 --encoder-layers 1 --decoder-layers 1
    --criterion kl_threshold_cross_entropy --optimizer muon --lr 0.02 --lr-scheduler fixed
    --max-tokens 400 --num-workers 0 --no-epoch-checkpoints --disable-validation --cpu
    --log-format json --log-interval 1"""


def public_api():
    """Each function's arguments, as their name, kind and default."""
    found = {name: getattr(g2t_fairseq, name) for name in g2t_fairseq.__all__}
    found |= {f"{c}.{m}": getattr(found[c], m) for c, names in METHODS.items() for m in names}
    del found["InputError"]
    return {
        name: [
            [p.name, p.kind.name, "required" if p.default is p.empty else repr(p.default)]
            for p in inspect.signature(function).parameters.values()
        ]
        for name, function in found.items()
    }


def flags(parser, command):
    """Each command's flags and positional arguments."""
    found = {command: {}}
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                found |= flags(inner, f"{command} {name}")
            continue
        for name in action.option_strings or [action.metavar]:
            found[command][name] = {
                "values": action.nargs,
                "required": action.required,
                "choices": list(action.choices or ()),
                "default": action.default,
            }
    return found


def fairseq_flags():
    """The plugin's own flags of fairseq's commands, and their defaults."""
    from dataclasses import fields

    from fairseq import models, registry, tasks

    import g2t_fairseq.tasks.graph_to_text  # noqa: F401

    configs = tasks.TASK_DATACLASS_REGISTRY | models.MODEL_DATACLASS_REGISTRY
    for each in registry.REGISTRIES.values():
        configs |= each["dataclass_registry"]
    return {
        name: {f.name: f.default for f in fields(config) if f.metadata.get("help", "=")[0] != "="}
        for name, config in configs.items()
        if config.__module__.startswith("g2t_fairseq")
    }


def main():
    stored, graphs = HERE / "stored", [r.triples for r in read_graphs(HERE / "graphs.txt")]
    prepare(SAMPLE, stored / "prepared", merges=100)
    with tempfile.TemporaryDirectory() as work:
        shutil.copytree(stored / "prepared", Path(work, "data"))
        train = ["fairseq-train", "data", *TRAIN.split(), "--save-dir", "model", "--max-update"]
        subprocess.run([*train, "150"], cwd=work, check=True, capture_output=True)
        shutil.copy(Path(work, "model", "checkpoint_last.pt"), stored / "checkpoint.pt")
        log = subprocess.check_output([*train, "153"], cwd=work, text=True)
        steps = [line.split("train_inner | ")[1] for line in log.split("\n") if "_inner |" in line]
        export(None, Path(work, "english.pt"))
        texts = [
            {"models": count, "options": options}
            | {
                "texts": list(
                    Describer([f"{work}/english.pt"] * count).describe_all(graphs, **options)
                )
            }
            for count, options in SEARCHES
        ]
    export(stored / "checkpoint.pt", stored / "exported.pt")
    train_coherence([HERE / "documents.txt"], stored / "coherence.json", combined=True)
    text = (HERE / "documents.txt").read_text("utf-8").split("\n")[0]
    results = {
        "resumed_losses": [float(json.loads(step)["loss"]) for step in steps],
        "coherence": [text, Coherence(stored / "coherence.json").score(text).score],
        **{
            name: list(Describer([stored / name] * 2).describe_all(graphs[:4], pool=6))
            for name in ("checkpoint.pt", "exported.pt")
        },
    }
    surface = {"api": public_api(), "g2t": flags(build_parser(), "g2t"), "fairseq": fairseq_flags()}
    for name, value in {"surface": surface, "texts": texts, "stored/results": results}.items():
        text = json.dumps(value, ensure_ascii=False, indent=1)
        (HERE / f"{name}.json").write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    main()
