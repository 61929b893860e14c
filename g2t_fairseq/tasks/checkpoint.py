"""What this plugin adds to fairseq's checkpoints, and reading them without trusting them."""

import os
from typing import Any

import torch

from g2t_fairseq.graphs.errors import InputError
from g2t_fairseq.graphs.vocabulary import Vocabulary
from g2t_fairseq.models.cge import ARCHITECTURES

FORMAT = 1
_FOREIGN = "not a checkpoint of g2t_fairseq, or a damaged one"


def task_state(vocabulary: Vocabulary) -> dict[str, Any]:
    return {"format": FORMAT, "vocabulary": vocabulary.state()}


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
