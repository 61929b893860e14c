"""Checks on the command line of a fairseq command, before any work starts."""

import os
import sys
from argparse import Namespace
from dataclasses import fields
from typing import Any

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.io.prepared import Prepared
from g2t_fairseq.models.cge.model import ARCHITECTURES
from g2t_fairseq.tasks.checkpoint import read_checkpoint
from g2t_fairseq.tasks.validation import METRICS

_SHAPES = ("_dim", "_layers", "heads", "posterior")


def check_command(args: Namespace) -> None:
    _report_input_errors_briefly()
    if hasattr(args, "max_update"):
        _check_training(args)
    elif getattr(args, "path", None):
        _check_checkpoints(args.path.split(os.pathsep), args.data)


def _report_input_errors_briefly() -> None:
    usual = sys.excepthook

    def report(kind: Any, error: BaseException, trace: Any) -> None:
        if isinstance(error, InputError):
            print(f"error: {error}", file=sys.stderr)
        else:
            usual(kind, error, trace)

    sys.excepthook = report


def _check_checkpoints(paths: list[str], data: str | None) -> list[dict[str, Any]]:
    expected = None if data is None else Prepared(data).vocabulary
    states = []
    for path in paths:
        state, (vocabulary, _) = read_checkpoint(path)
        expected = expected or vocabulary
        if vocabulary != expected:
            other = paths[0] if data is None else f"the prepared data in {data}"
            raise InputError(f"does not match {other}: their dictionaries differ", path)
        states.append(state)
    return states


def _check_training(args: Namespace) -> None:
    if args.data is None:
        raise InputError("training needs a folder that `g2t prepare` made")
    if args.arch not in ARCHITECTURES:
        raise InputError(f"--arch must be one of {', '.join(ARCHITECTURES)}")
    if args.criterion != "kl_threshold_cross_entropy":
        raise InputError("this task trains with --criterion kl_threshold_cross_entropy")
    if args.best_checkpoint_metric in METRICS:
        args.maximize_best_checkpoint_metric = True
    if args.optimizer == "muon":
        args.fp16_no_flatten_grads = True  # Muon needs the matrices' shapes

    restore = args.restore_file
    if restore == "checkpoint_last.pt":
        restore = os.path.join(args.save_dir, restore)
    start = restore if os.path.exists(restore) else args.finetune_from_model
    args.starts_from = start
    for state in _check_checkpoints([start] if start else [], args.data):
        saved = state["cfg"]["model"]
        config = ARCHITECTURES[args.arch][1]
        if ARCHITECTURES[saved["_name"]][0].has_latent != ARCHITECTURES[args.arch][0].has_latent:
            raise InputError(f"was trained with --arch {saved['_name']}", start)
        for name in (field.name for field in fields(config) if field.name.endswith(_SHAPES)):
            if str(saved[name]) != str(getattr(args, name, getattr(config, name))):
                flag = name.replace("_", "-")
                raise InputError(f"was trained with --{flag} {saved[name]}", start)
