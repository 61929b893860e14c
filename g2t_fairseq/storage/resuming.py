"""What a long run keeps on disk, so that it can go on after an interruption."""

import hashlib
import json
import os
from collections.abc import Callable
from pathlib import Path

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import to_json
from g2t_fairseq.storage.files import ENCODING, keep_mode, replacing

_FORMAT = 1


def side_files(path: Path) -> list[Path]:
    """The files beside `path` that a run writes, and deletes at its end."""
    return [Path(f"{path.resolve()}.{kind}") for kind in ("partial", "progress", "lock", "answers")]


class ResumableOutput:
    """Writes to FILE.partial, which becomes FILE once the run is complete.

    FILE.progress says how much of it is sound. A later run of the same `job`, which is any JSON
    that stands for the input and the options, goes on from there: `done` items are written.
    """

    def __init__(self, path: Path, job: object, warn: Callable[[str], object]) -> None:
        self._path = path.resolve()
        self._partial, self._progress, self._lock_file, _ = side_files(path)
        self._job = hashlib.sha256(to_json(job).encode()).hexdigest()
        self._warn = warn
        self.done = 0

    def __enter__(self) -> "ResumableOutput":
        from filelock import FileLock, Timeout  # slow to load

        self._lock = FileLock(self._lock_file, blocking=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError("another run is writing this file", self._path) from None
        self._stream = open(self._partial, "ab")
        keep_mode(self._path, self._partial)
        self.done, size = self._saved()
        if not self.done:
            self._progress.unlink(missing_ok=True)
        self._stream.truncate(size)
        return self

    def _saved(self) -> tuple[int, int]:
        """The items and the bytes that an earlier run of this job has left."""
        if not self._progress.exists():
            return 0, 0
        try:
            saved = json.loads(self._progress.read_text(ENCODING))
            done, size = int(saved["done"]), int(saved["bytes"])
            is_same = (saved["format"], saved["job"]) == (_FORMAT, self._job)
        except (ValueError, KeyError, TypeError):
            is_same = False
        if is_same and size <= self._partial.stat().st_size:
            self._warn(f"{self._path}: going on after the {done:,} graphs of an interrupted run")
            return done, size
        self._warn(
            f"{self._path}: starting again, as the interrupted run had other input or options"
        )
        return 0, 0

    def write(self, text: str) -> None:
        """Add to the output."""
        self._stream.write(text.encode(ENCODING))

    def save(self, done: int) -> None:
        """Note that all that was written so far is `done` whole items."""
        self._stream.flush()
        os.fsync(self._stream.fileno())
        size = os.fstat(self._stream.fileno()).st_size
        with replacing(self._progress) as stream:
            json.dump({"format": _FORMAT, "job": self._job, "done": done, "bytes": size}, stream)

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self._stream.close()
        if error is None:
            self._partial.replace(self._path)
            self._progress.unlink(missing_ok=True)
        elif not self._progress.exists():  # there is nothing to go on from
            self._partial.unlink()
        self._lock.release()
        self._lock_file.unlink(missing_ok=True)
