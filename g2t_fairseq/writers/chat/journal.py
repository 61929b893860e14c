"""The answers that a run has paid for, kept on disk until it is complete."""

import json
import os
import threading
from pathlib import Path

from g2t_fairseq.core.record import to_json
from g2t_fairseq.storage.files import ENCODING

_FORMAT = 1


class Journal:
    """A line for each answer, under a hash of its request. Without a file it keeps nothing."""

    def __init__(self, path: Path | None = None) -> None:
        self._path, self._lock = path, threading.Lock()
        self.answers: dict[str, str] = {}
        for line in path.read_bytes().splitlines() if path and path.exists() else ():
            try:
                entry = json.loads(line)
                if entry["format"] == _FORMAT:
                    self.answers[entry["request"]] = str(entry["answer"])
            except (ValueError, KeyError, TypeError):  # a line that a killed run left unfinished
                continue

    def add(self, request: str, answer: str) -> None:
        """Threads may call this at once."""
        if self._path:
            line = to_json({"format": _FORMAT, "request": request, "answer": answer})
            with self._lock, open(self._path, "a", encoding=ENCODING, opener=_private) as stream:
                stream.write(f"\n{line}")


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
