"""The models that come with the package, by the names that users give them."""

import os
from pathlib import Path

FilePath = str | os.PathLike[str]
_FOLDER = Path(__file__).parents[1] / "pretrained"
SHIPPED = {
    "prose": _FOLDER / "prose.pt",
    "webnlg": _FOLDER / "webnlg.pt",
    "compact": _FOLDER / "en.pt",
    "compact-ru": _FOLDER / "ru.pt",
}
DEFAULT = "prose"
BENCHMARKED = "webnlg"  # writes as loosely as its references do, so a mere doubt fails no text
OFFLINE = "compact"  # needs no download


def model_path(model: FilePath) -> FilePath:
    """The file of a shipped model, or else `model` itself. A file of that name wins."""
    return model if os.path.isfile(model) else SHIPPED.get(os.fspath(model), model)
