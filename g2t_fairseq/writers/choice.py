"""Which writer serves the models that a user names."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.settings import ChatOptions
from g2t_fairseq.storage.shipped import CHAT, DEFAULT, PATTERNS, SHIPPED, label_of, model_file
from g2t_fairseq.writers.chat.writer import Chat
from g2t_fairseq.writers.writer import Writer


class Wanted(NamedTuple):
    """What a user has asked for."""

    names: Sequence[str]
    device: str | None
    chat: ChatOptions


class Chosen(NamedTuple):
    """A writer, loaded."""

    writer: Writer
    label: str  # in a signature
    files: Sequence[Path] = ()


def _chat(wanted: Wanted) -> Chosen | None:
    name, options = next((n for n in wanted.names if n.startswith(CHAT)), ""), wanted.chat
    if not name and options != ChatOptions():
        raise InputError("--endpoint, --instruction, --jobs and --timeout need --model chat:NAME")
    if not _is_alone(name, wanted):
        return None
    if name == CHAT:
        raise InputError(f"{CHAT} needs a model's name after it, as in {CHAT}llama3.2")
    style = hashlib.sha256(ascii(options.instruction).encode()).hexdigest()[:8]
    label = f"{name}@{style}" if options.instruction else name
    return Chosen(Chat(name.removeprefix(CHAT), options), label)


def _patterns(wanted: Wanted) -> Chosen | None:
    """It needs no plans, so a `Describer` calls it directly."""
    return Chosen(Writer(), PATTERNS) if _is_alone(PATTERNS, wanted) else None


def _converted(wanted: Wanted) -> Chosen | None:
    from g2t_fairseq.models.t5.search.quantized import folder_of, has_gpu
    from g2t_fairseq.writers.converted import Converted

    files, device = _files(wanted), wanted.device
    if len(files) > 1 or not (device == "cpu" if device else not has_gpu()):
        return None
    folder = folder_of(files[0])
    return (
        Chosen(Converted(files[0], folder), label_of(files[0]), files) if folder.is_dir() else None
    )


def _trained(wanted: Wanted) -> Chosen:
    """It also converts a T5 model, for the next time."""
    from g2t_fairseq.writers.trained import Trained

    files = _files(wanted)
    return Chosen(Trained(files, wanted.device), "+".join(map(label_of, files)), files)


# The first that gives a writer serves. Each imports what is slow to load only when it is asked.
WRITERS: list[Callable[[Wanted], Chosen | None]] = [_chat, _patterns, _converted, _trained]


def chosen(wanted: Wanted) -> Chosen:
    """The writer of these models."""
    return next(found for opened in WRITERS if (found := opened(wanted)))


def _is_alone(name: str, wanted: Wanted) -> bool:
    if name in wanted.names and len(wanted.names) > 1:
        raise InputError(f"{name} cannot be part of an ensemble")
    return bool(name) and name in wanted.names


def _files(wanted: Wanted) -> list[Path]:
    return [model_file(name) for name in wanted.names] or [SHIPPED[DEFAULT]]
