"""What this plugin adds to fairseq's checkpoints, and reading them without trusting them."""

import os
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any, NamedTuple

import torch
from omegaconf import open_dict

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.criterions.kl_threshold import KlThresholdConfig
from g2t_fairseq.models.codec import Codec
from g2t_fairseq.models.families import ARCHITECTURES, codec_class
from g2t_fairseq.models.protocol import Model
from g2t_fairseq.storage.files import replacing
from g2t_fairseq.storage.outputs import checked_output
from g2t_fairseq.storage.shipped import FilePath, model_file
from g2t_fairseq.storage.stored import CHECKPOINT
from g2t_fairseq.tasks.config import GraphToTextConfig


class Checkpoint(NamedTuple):
    """An opened checkpoint: all that fairseq stored, and the codec."""

    state: dict[str, Any]
    codec: Codec

    @property
    def options(self) -> dict[str, Any]:
        """The model's options, with its architecture as `_name`."""
        return self.state["cfg"]["model"]


def task_state(codec: Codec) -> dict[str, Any]:
    """The part of a checkpoint that is this plugin's."""
    stored = {"family": codec.family, "language": codec.language, "codec": codec.state()}
    return CHECKPOINT.stamped(stored)


def stored_codec(stored: Any, where: FilePath) -> Codec:
    """The reverse of `task_state`, for any version of the format."""
    state = CHECKPOINT.upgraded(stored, os.fspath(where))
    try:
        return codec_class(state["family"]).from_state(state["codec"], state["language"])
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError):
        raise InputError(CHECKPOINT.damaged, where) from None


def read_checkpoint(path: FilePath) -> Checkpoint:
    """Tensors and plain values only, and only for one of our architectures: some of fairseq's
    own run `eval` on what their config says."""
    if not os.path.isfile(path):
        raise InputError("no such checkpoint", path)
    try:
        state = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
        architecture = ARCHITECTURES[state["cfg"]["model"]["_name"]]
        stored = None if state.get("args") else state["task_state"]
    except Exception:  # torch raises many kinds for a file that is not its own
        raise InputError(CHECKPOINT.damaged, path) from None
    codec = stored_codec(stored, path)
    if not isinstance(codec, architecture.codec_class):
        raise InputError(CHECKPOINT.damaged, path)
    return Checkpoint(state, codec)


def require_one_dictionary(paths: Sequence[FilePath], codecs: Sequence[Codec]) -> None:
    """Refuse checkpoints whose models cannot work together."""
    for path, codec in zip(paths, codecs, strict=True):
        if codec.dictionary != codecs[0].dictionary:
            raise InputError(f"does not match {paths[0]}: their dictionaries differ", path)


def load_model(path: FilePath) -> Model:
    """In fp32 and ready to generate. No prepared data is needed."""
    checkpoint = read_checkpoint(path)
    saved = checkpoint.options
    architecture = ARCHITECTURES[saved["_name"]]
    config = architecture.config_class
    try:
        cfg = config(**{f.name: saved[f.name] for f in fields(config) if f.name in saved})
        with torch.random.fork_rng([]):
            model = architecture(cfg, checkpoint.codec)
        model.load_state_dict(checkpoint.state["model"])
        return model.eval()
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, RuntimeError):
        raise InputError(CHECKPOINT.damaged, path) from None


def export(checkpoint: FilePath, out: FilePath) -> None:
    """Copy a checkpoint or a shipped model with only what generating, validating and fine-tuning
    need."""
    source = model_file(checkpoint)
    path = checked_output(out, [source])
    state, codec = read_checkpoint(source)
    kept = {key: state["cfg"][key] for key in ("model", "criterion") if key in state["cfg"]}
    small = {
        "cfg": kept | {"task": {"_name": "graph_to_text"}},
        "model": {name: weights.half() for name, weights in state["model"].items()},
        "task_state": task_state(codec),
        "optimizer_history": state["optimizer_history"][-1:],
        "extra_state": {"train_iterator": {"epoch": 1, "iterations_in_epoch": 0}},
    }
    with replacing(path, binary=True) as stream:
        torch.save(small, stream)


def complete_export(cfg: Any) -> None:
    """Give an export's config the options that fairseq-validate looks for in a checkpoint."""
    with open_dict(cfg):
        task = GraphToTextConfig(seed=Settings.seed, best_checkpoint_metric="loss")
        cfg.task = asdict(task) | dict(cfg.task)
        if "criterion" not in cfg:
            cfg.criterion = asdict(KlThresholdConfig()) | {"_name": "kl_threshold_cross_entropy"}
