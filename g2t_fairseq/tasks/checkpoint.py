"""What this plugin adds to fairseq's checkpoints, and reading them without trusting them."""

import os
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import torch

from g2t_fairseq.graphs.errors import InputError
from g2t_fairseq.graphs.files import replacing
from g2t_fairseq.graphs.levi import Levi
from g2t_fairseq.graphs.vocabulary import Vocabulary
from g2t_fairseq.models.cge import ARCHITECTURES, Cge
from g2t_fairseq.tasks.dictionary import TextDictionary

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "pretrained" / "en.pt"
_FOREIGN = "not a checkpoint of g2t_fairseq, or a damaged one"


def task_state(vocabulary: Vocabulary, training: Sequence[Levi]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "vocabulary": vocabulary.state(),
        "largest_graph": max(len(graph.triples) for graph in training),
        "predicates": sorted(
            {name for graph in training for name in graph.names[graph.entities :]}
        ),
    }


def stored_vocabulary(state: dict[str, Any], where: object) -> Vocabulary:
    """The vocabulary in what `task_state` gave."""
    try:
        if state["format"] != FORMAT:
            raise InputError(f"format {state['format']} needs a newer g2t_fairseq", where)
        return Vocabulary(**state["vocabulary"])
    except (KeyError, TypeError, AttributeError):
        raise InputError(_FOREIGN, where) from None


def read_checkpoint(path: str | os.PathLike[str]) -> tuple[dict[str, Any], Vocabulary]:
    """Tensors and plain values only, and only for one of our architectures: some of fairseq's
    own run `eval` on what their config says."""
    if not os.path.isfile(path):
        raise InputError("no such checkpoint", path)
    try:
        state = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
        ours = state["cfg"]["model"]["_name"] in ARCHITECTURES and not state.get("args")
        stored = state["task_state"]
    except Exception:  # torch raises many kinds for a file that is not its own
        raise InputError(_FOREIGN, path) from None
    if not ours:
        raise InputError(_FOREIGN, path)
    return state, stored_vocabulary(stored, path)


class Loaded(NamedTuple):
    model: Cge
    vocabulary: Vocabulary
    largest_graph: int


def load_model(path: str | os.PathLike[str]) -> Loaded:
    """In fp32 and ready to generate. Nothing but the checkpoint is read."""
    state, vocabulary = read_checkpoint(path)
    saved = state["cfg"]["model"]
    kind, config = ARCHITECTURES[saved["_name"]]
    task = SimpleNamespace(vocabulary=vocabulary, target_dictionary=TextDictionary(vocabulary))
    try:
        cfg = config(**{f.name: saved[f.name] for f in fields(config) if f.name in saved})
        with torch.random.fork_rng([]):
            model = kind.build_model(cfg, task)
        model.load_state_dict(state["model"])
        model.familiar_predicates = frozenset(state["task_state"]["predicates"])
        return Loaded(model.eval(), vocabulary, int(state["task_state"]["largest_graph"]))
    except (KeyError, TypeError, ValueError, RuntimeError):
        raise InputError(_FOREIGN, path) from None


def export(path: str | os.PathLike[str] | None, out: str | os.PathLike[str]) -> None:
    """Copy a checkpoint, or the English model, with only what generating and fine-tuning need."""
    state, _ = read_checkpoint(path or SHIPPED)
    small = {
        "cfg": {"model": state["cfg"]["model"], "task": {"_name": "graph_to_text"}},
        "model": {name: weights.half() for name, weights in state["model"].items()},
        "task_state": state["task_state"],
        "optimizer_history": state["optimizer_history"][-1:],
        "extra_state": {"train_iterator": {"epoch": 1, "iterations_in_epoch": 0}},
    }
    with replacing(Path(out), binary=True) as stream:
        torch.save(small, stream)
