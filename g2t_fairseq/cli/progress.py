"""What a long command shows on standard error while it works."""

import os
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from itertools import groupby
from typing import Any, TextIO

from g2t_fairseq.core.text import harmless

_RED = "\x1b[4;31m{}\x1b[0m"  # and underlined, for those who see no red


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


def show(text: str, marked: Iterable[Sequence[int]] = ()) -> None:
    """Write to standard output at once, and keep a bar on the same terminal out of the way. On a
    terminal, the `marked` spans are red."""
    is_coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    red = {at for span in marked for at in range(*span)} if is_coloured else ()
    runs = groupby(enumerate(text), lambda placed: placed[0] in red) if red else ()
    pieces = [(_RED if is_red else "{}", "".join(c for _, c in run)) for is_red, run in runs]
    _write(
        "".join(look.format(harmless(words)) for look, words in pieces or [("{}", text)]),
        sys.stdout,
    )


def note(message: str) -> None:
    """Tell the user how something was understood."""
    _write(f"{harmless(message)}\n", sys.stderr)


def warn(message: str) -> None:
    """Write a warning to standard error, above the bar if there is one."""
    note(f"warning: {message}")


def _write(text: str, stream: TextIO) -> None:
    if stream.isatty():
        from tqdm import tqdm

        tqdm.write(text, stream, end="")
    else:
        stream.write(text)
    stream.flush()
