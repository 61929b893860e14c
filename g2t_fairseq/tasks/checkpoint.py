"""What this plugin adds to fairseq's checkpoints, and reading them without trusting them."""

import os
from dataclasses import fields
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

import torch

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.io.files import replacing
from g2t_fairseq.models.cge.familiar import Familiar
from g2t_fairseq.models.cge.model import ARCHITECTURES, Cge
from g2t_fairseq.models.cge.vocabulary import Vocabulary
from g2t_fairseq.tasks.dictionary import TextDictionary

FORMAT = 1
SHIPPED = Path(__file__).parents[1] / "pretrained" / "en.pt"
_FOREIGN = "not a checkpoint of g2t_fairseq, or a damaged one"


class TaskState(NamedTuple):
    vocabulary: Vocabulary
    familiar: Familiar

    def stored(self) -> dict[str, Any]:
        return {"format": FORMAT, "vocabulary": self.vocabulary.state(), **self.familiar.state()}

    @classmethod
    def from_stored(cls, state: dict[str, Any], where: object) -> "TaskState":
        try:
            if state["format"] != FORMAT:
                raise InputError(f"format {state['format']} needs a newer g2t_fairseq", where)
            return cls(Vocabulary(**state["vocabulary"]), Familiar.from_state(state))
        except InputError:
            raise
        except (KeyError, TypeError, ValueError, AttributeError):
            raise InputError(_FOREIGN, where) from None


def read_checkpoint(path: str | os.PathLike[str]) -> tuple[dict[str, Any], TaskState]:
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
    return state, TaskState.from_stored(stored, path)


def load_model(path: str | os.PathLike[str]) -> tuple[Cge, Vocabulary]:
    """In fp32 and ready to generate. Nothing but the checkpoint is read."""
    state, (vocabulary, familiar) = read_checkpoint(path)
    saved = state["cfg"]["model"]
    kind, config = ARCHITECTURES[saved["_name"]]
    dictionary = TextDictionary(vocabulary)
    task = SimpleNamespace(vocabulary=vocabulary, target_dictionary=dictionary, familiar=familiar)
    try:
        cfg = config(**{f.name: saved[f.name] for f in fields(config) if f.name in saved})
        with torch.random.fork_rng([]):
            model = kind.build_model(cfg, task)
        model.load_state_dict(state["model"])
        return model.eval(), vocabulary
    except (KeyError, TypeError, ValueError, RuntimeError):
        raise InputError(_FOREIGN, path) from None


def export(checkpoint: str | os.PathLike[str] | None, out: str | os.PathLike[str]) -> None:
    """Copy a checkpoint, or the English model, with only what generating and fine-tuning need."""
    state, _ = read_checkpoint(checkpoint or SHIPPED)
    small = {
        "cfg": {"model": state["cfg"]["model"], "task": {"_name": "graph_to_text"}},
        "model": {name: weights.half() for name, weights in state["model"].items()},
        "task_state": state["task_state"],
        "optimizer_history": state["optimizer_history"][-1:],
        "extra_state": {"train_iterator": {"epoch": 1, "iterations_in_epoch": 0}},
    }
    with replacing(Path(out), binary=True) as stream:
        torch.save(small, stream)
