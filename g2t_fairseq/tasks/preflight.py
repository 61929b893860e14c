"""Checks on the options of a fairseq command, before any work starts."""

import os
import sys
from argparse import Namespace
from collections.abc import Container
from copy import deepcopy
from dataclasses import fields
from typing import Any

import torch
from fairseq.dataclass.initialize import add_defaults
from omegaconf import open_dict

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.models.families import ARCHITECTURES
from g2t_fairseq.storage.prepared import Prepared
from g2t_fairseq.tasks.checkpoint import Checkpoint, read_checkpoint, require_one_dictionary
from g2t_fairseq.tasks.search_flags import check_search, flag
from g2t_fairseq.tasks.validation import METRICS

_LAST = "checkpoint_last.pt"
_RESETS = ("reset_optimizer", "reset_lr_scheduler", "reset_meters", "reset_dataloader")


def check_command(args: Namespace) -> None:
    """Refuse what cannot work, and set the flags that follow from others."""
    _report_input_errors_briefly()
    if hasattr(args, "max_update"):
        _check_training(args)
        vars(args).update(_implied(args, vars(args)))
    elif hasattr(args, "path"):
        if not args.path:
            raise InputError("name a checkpoint with --path")
        _check_checkpoints(args.path.split(os.pathsep), args.data)
        if hasattr(args, "beam"):
            check_search(args)
            _check_references(args)
            _take_shard(args)
        else:
            _check_batch_size(args)


def check_hydra_config(cfg: Any) -> None:
    """The same for fairseq-hydra-train, which holds the options in sections."""
    whole = deepcopy(cfg)  # fairseq will add the defaults itself, and cannot do so twice
    add_defaults(whole)
    args, section_of = Namespace(), {}
    for section in ("common", "dataset", "checkpoint", "task", "model"):
        for name, value in (whole[section] or {}).items():
            setattr(args, name, value)
            section_of[name] = section
    for section in ("model", "criterion", "optimizer", "lr_scheduler"):
        name = getattr(whole[section], "_name", None)
        setattr(args, "arch" if section == "model" else section, name)
    _check_training(args)
    with open_dict(cfg):
        for name, value in _implied(args, cfg.model).items():
            cfg[section_of[name]][name] = value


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


def _take_shard(args: Namespace) -> None:
    """fairseq-generate offers --num-shards, but then shards by its distributed rank alone."""
    if not 0 <= args.shard_id < args.num_shards:
        raise InputError(f"--shard-id must be from 0 to {args.num_shards - 1}, below --num-shards")
    if args.num_shards > 1:
        if hasattr(args, "buffer_size"):
            raise InputError("--num-shards needs fairseq-generate")
        args.distributed_world_size, args.distributed_rank = args.num_shards, args.shard_id


def _check_references(args: Namespace) -> None:
    for name in ("prefix_size", "score_reference"):
        if not getattr(args, name):
            continue
        is_interactive = hasattr(args, "buffer_size")
        if is_interactive or args.data is None:
            raise InputError(f"{flag(name)} needs fairseq-generate and prepared data")
        for record in Prepared(args.data).records(args.gen_subset):
            if not record.references:
                raise InputError(f"{flag(name)} needs references", record.where)


def _check_batch_size(args: Namespace) -> None:
    if args.max_tokens is None and args.batch_size is None:
        raise InputError("give the size of a batch with --max-tokens or --batch-size")


def _check_precision(args: Namespace) -> None:
    for name in ("memory_efficient_fp16", "memory_efficient_bf16"):
        if getattr(args, name) and args.optimizer == "muon":
            raise InputError(f"{flag(name)} does not work with --optimizer muon; use --bf16")
    for name in ("memory_efficient_fp16", "fp16"):
        # fairseq's loss scaling calls CUDA at the first overflow.
        if getattr(args, name) and (args.cpu or not torch.cuda.is_available()):
            raise InputError(f"training with {flag(name)} needs a GPU; on a CPU, use --bf16")


def _start(args: Namespace) -> str | None:
    """The checkpoint that training will load, by the rules of fairseq's `load_checkpoint`."""
    suffix = f"{args.checkpoint_suffix or ''}.pt"
    if args.restore_file != _LAST:
        restore = args.restore_file.replace(".pt", suffix)
        return restore if os.path.exists(restore) else None
    last = os.path.join(args.save_dir, _LAST.replace(".pt", suffix))
    return last if os.path.exists(last) else args.continue_once or args.finetune_from_model


def _implied(args: Namespace, given: Container[str]) -> dict[str, Any]:
    """`given` has those of the model's options that the user has set."""
    implied: dict[str, Any] = {"starts_from": (start := _start(args))}
    saved = read_checkpoint(start).options if start else {}
    kept = ARCHITECTURES[args.arch].kept_options
    implied |= {name: saved[name] for name in kept if name in saved and name not in given}
    if args.best_checkpoint_metric in METRICS:
        implied["maximize_best_checkpoint_metric"] = True
    if args.optimizer == "muon":
        implied["fp16_no_flatten_grads"] = True  # Muon needs the matrices' shapes
    return implied


def _check_training(args: Namespace) -> None:
    if args.data is None:
        raise InputError("training needs a folder that `g2t prepare` made")
    if args.arch not in ARCHITECTURES:
        raise InputError(f"--arch must be one of {', '.join(ARCHITECTURES)}")
    if args.criterion != "kl_threshold_cross_entropy":
        raise InputError("this task trains with --criterion kl_threshold_cross_entropy")
    for name in ("optimizer", "lr_scheduler"):
        if not getattr(args, name):
            raise InputError(f"training needs {flag(name)}")
    _check_batch_size(args)
    _check_precision(args)
    rivals = [name for name in _RESETS if getattr(args, name)]
    rivals += ["restore_file"] * (args.restore_file != _LAST)
    if args.finetune_from_model and rivals:
        raise InputError(f"--finetune-from-model and {flag(rivals[0])} cannot be combined")

    start = _start(args)
    for checkpoint in _check_checkpoints([start] if start else [], args.data):
        saved, now = checkpoint.options, ARCHITECTURES[args.arch]
        before = ARCHITECTURES[saved["_name"]]
        if (before.codec_class, before.has_latent) != (now.codec_class, now.has_latent):
            raise InputError(f"was trained with --arch {saved['_name']}", start)
        for field in fields(now.config_class):
            given = getattr(args, field.name, field.default)
            is_set = field.name in now.late_options and saved.get(field.name)
            if (is_set or field.name in now.fixed_options) and str(saved[field.name]) != str(given):
                raise InputError(f"was trained with {flag(field.name)} {saved[field.name]}", start)
