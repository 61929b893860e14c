"""The models that come with the package, by the names that users give them."""

import os
from pathlib import Path

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.storage.cache import sha256_of

FilePath = str | os.PathLike[str]
_FOLDER = Path(__file__).parents[1] / "pretrained"
SHIPPED = {
    "prose": _FOLDER / "prose.pt",
    "webnlg": _FOLDER / "webnlg.pt",
    "compact": _FOLDER / "en.pt",
    "compact-ru": _FOLDER / "ru.pt",
}
DEFAULT = "prose"
PATTERNS = "patterns"  # the writer that has no file
CHAT = "chat:"  # before the name of a model behind an endpoint
CHECKER = _FOLDER / "checker.safetensors"


def model_file(model: FilePath) -> Path:
    """The file of a shipped model, or else `model` itself. A file of that name wins."""
    if os.path.isfile(model):
        return Path(model)
    if os.fspath(model) not in SHIPPED:
        names = ", ".join(SHIPPED)
        is_writer = model == PATTERNS or os.fspath(model).startswith(CHAT)
        cause = "has no weights" if is_writer else "no such checkpoint"
        raise InputError(f"{cause}; the shipped models with weights are {names}", model)
    return SHIPPED[os.fspath(model)]


def label_of(file: Path) -> str:
    """What a signature calls a model: its name or its file's, and the start of the file's hash."""
    name = next((name for name, shipped in SHIPPED.items() if shipped == file), file.name)
    return f"{name}@{sha256_of(file)[:8]}"
