"""Checking where a command is to write, before it starts its work."""

import os
import sys
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.storage.files import Source, name_of


def checked_output(
    out: str | os.PathLike[str], inputs: Iterable[Source | None], *, folder: bool = False
) -> Path:
    """`out` as a path, unless writing there would destroy one of `inputs` or must fail.

    An input counts under any of its names: a link, another spelling, or "-" for a redirected
    file. With `folder`, `out` is a folder to fill, which need not exist yet.
    """
    path = Path(out)
    if not path.exists():
        if not folder and not path.parent.is_dir():
            raise InputError(f"cannot be written: there is no folder {path.parent}", path)
        return path
    for source in inputs:
        if source is not None and _is_same_file(path, source):
            cause = f"is also the input ({name_of(source)}); choose another name for --out"
            raise InputError(cause, path)
    if path.is_dir() != folder:
        found, wanted = ("file", "folder") if folder else ("folder", "file")
        raise InputError(f"is a {found}, but --out must name a {wanted}", path)
    return path


def require_untouched(written: Iterable[Path], inputs: Sequence[Source]) -> None:
    """Refuse a run that needs the name of one of its inputs for a file of its own."""
    for path, source in product(written, inputs):
        if path.exists() and _is_same_file(path, source):
            cause = "is an input, and --out needs this name while it runs; choose another --out"
            raise InputError(cause, path)


def _is_same_file(path: Path, source: Source) -> bool:
    try:
        found = os.fstat(sys.stdin.fileno()) if source == "-" else os.stat(str(source))
    except OSError:  # its reader will say that it is missing
        return False
    return os.path.samestat(path.stat(), found)
