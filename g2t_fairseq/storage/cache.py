"""Converted models, which are made once and kept in the user's cache folder."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

from g2t_fairseq.core.errors import InputError

_KEPT = 7  # of 250 to 300 MB each; the least recently used go
_OURS = re.compile(r"(?:int8|onnx)-.+-[0-9a-f]{24}")  # G2T_CACHE may hold other things too


def sha256_of(*files: Path) -> str:
    """The hash of these files' bytes, end to end."""
    digest = hashlib.sha256()
    for file in files:
        with open(file, "rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()


def cached(converter: str, sha256: str) -> Path:
    """Where a converter's copy of the file with this hash belongs. It may not be there yet."""
    cache = Path(os.environ.get("G2T_CACHE") or user_cache_path("g2t_fairseq"))
    return cache / f"{converter}-{sha256[:24]}"


def filled(folder: Path, make: Callable[[Path], object]) -> Path:
    """A `cached` folder, which `make` fills if it is not there.

    The folder gets its name only once it is complete, and one process converts at a time. So a
    killed process leaves nothing that counts, and a second one waits and then finds it done.
    """
    cache, draft = folder.parent, folder.with_name("converting")
    try:
        if not folder.is_dir():
            from filelock import FileLock  # slow to load

            cache.mkdir(parents=True, exist_ok=True)
            with FileLock(cache / "converting.lock"):
                if not folder.is_dir():
                    shutil.rmtree(draft, ignore_errors=True)
                    draft.mkdir()
                    make(draft)
                    draft.rename(folder)
                    ours = (path for path in cache.iterdir() if _OURS.fullmatch(path.name))
                    for old in sorted(ours, key=os.path.getmtime)[:-_KEPT]:
                        shutil.rmtree(old.rename(draft))
        elif os.access(folder, os.W_OK):
            folder.touch()
    except OSError as error:
        cause = f"cannot hold the converted model ({error.strerror})"
        raise InputError(f"{cause}; set G2T_CACHE to another folder", cache) from None
    return folder


def damaged(folder: Path) -> InputError:
    """What to raise for a folder that cannot be loaded."""
    return InputError("this converted model is damaged; delete the folder", folder)
