"""Checks on the command line of a fairseq command, before any work starts."""

import os
import sys
from argparse import Namespace
from dataclasses import fields
from typing import Any

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.io.prepared import Prepared
from g2t_fairseq.models.families import ARCHITECTURES
from g2t_fairseq.tasks.checkpoint import Checkpoint, read_checkpoint, require_one_dictionary
from g2t_fairseq.tasks.validation import METRICS


def check_command(args: Namespace) -> None:
    """Refuse what cannot work, and set the flags that follow from others."""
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


def _check_checkpoints(paths: list[str], data: str | None) -> list[Checkpoint]:
    vocabulary = None if data is None else Prepared(data).vocabulary
    checkpoints = [read_checkpoint(path) for path in paths]
    for path, checkpoint in zip(paths, checkpoints, strict=True):
        if vocabulary and checkpoint.codec.corpus_vocabulary not in (None, vocabulary):
            cause = f"does not match the prepared data in {data}: their dictionaries differ"
            raise InputError(cause, path)
    require_one_dictionary(paths, [checkpoint.codec for checkpoint in checkpoints])
    return checkpoints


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
    for checkpoint in _check_checkpoints([start] if start else [], args.data):
        saved, now = checkpoint.options, ARCHITECTURES[args.arch]
        before = ARCHITECTURES[saved["_name"]]
        if (before.codec_class, before.has_latent) != (now.codec_class, now.has_latent):
            raise InputError(f"was trained with --arch {saved['_name']}", start)
        for field in fields(now.config_class):
            given = getattr(args, field.name, field.default)
            if field.name in now.fixed_options and str(saved[field.name]) != str(given):
                flag = field.name.replace("_", "-")
                raise InputError(f"was trained with --{flag} {saved[field.name]}", start)
