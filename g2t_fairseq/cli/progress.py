"""What a long command shows on standard error while it works."""

import sys
import time
from contextlib import AbstractContextManager
from typing import Any, TextIO

from g2t_fairseq.core.text import harmless


class Progress(AbstractContextManager["Progress"]):
    """A bar with the rate and the time left. Unless it is wanted `at_once`, it appears only when
    the work turns out to be slow. A log, unlike a terminal, gets few updates."""

    def __init__(self, total: int | None, done: int, unit: str, at_once: bool) -> None:
        delay, interval = (3, 0.1) if sys.stderr.isatty() else (30, 3)
        self._options = {"total": total, "unit": unit, "mininterval": interval, "miniters": 1}
        self._done, self._due = done, time.monotonic() + (0 if at_once else delay)
        self._bar: Any = None  # tqdm's own delay would end at the first line that is printed
        self.update(0)

    def update(self, count: int) -> None:
        """Count so many more as done."""
        self._done += count
        if self._bar is not None:
            self._bar.update(count)
        elif time.monotonic() >= self._due:
            from tqdm import tqdm

            self._bar = tqdm(initial=self._done, **self._options)

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()


def show(text: str) -> None:
    """Write to standard output at once, and keep a bar on the same terminal out of the way."""
    _write(text, sys.stdout)


def note(message: str) -> None:
    """Tell the user how something was understood."""
    _write(f"{message}\n", sys.stderr)


def warn(message: str) -> None:
    """Write a warning to standard error, above the bar if there is one."""
    _write(f"warning: {message}\n", sys.stderr)


def _write(text: str, stream: TextIO) -> None:
    if stream.isatty():
        from tqdm import tqdm

        tqdm.write(harmless(text), stream, end="")
    else:
        stream.write(harmless(text))
    stream.flush()
