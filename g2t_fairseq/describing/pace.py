"""Telling the user early that a neural model will take long over a table."""

import time
from collections.abc import Callable

_SETTLED = 5.0  # seconds of work from which the pace can be told
_LONG = 180.0


class Pace:
    """It times the start of the work, since machines and models differ."""

    def __init__(
        self, total: int, warn: Callable[[str], object], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._total, self._warn, self._clock = total, warn, clock
        self._done, self._start, self._is_told = 0, clock(), False

    def update(self, count: int) -> None:
        """Count so much more as done."""
        self._done += count
        spent = self._clock() - self._start
        if self._is_told or spent < _SETTLED or self._done < min(8, self._total) or not self._done:
            return
        if (minutes := spent * self._total / self._done / 60) > _LONG / 60:
            self._is_told = True
            span = f"{minutes:.0f} minutes" if minutes < 120 else f"{minutes / 60:,.0f} hours"
            self._warn(
                f"at this pace the table takes about {span}. A faster way, with one page to review:"
                " `g2t wording FILE --out WORDING`, and then"
                " `g2t describe FILE --model patterns --wording WORDING`"
            )
