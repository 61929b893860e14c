"""Numbers that a text has rightly rounded or converted. They are checked as the graph has them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.core.values.units import converted, units_of
from g2t_fairseq.core.values.value import Meaning
from g2t_fairseq.english.mentions import keys_of
from g2t_fairseq.english.values import plain_value

_AMOUNT = re.compile(
    r"(?P<hedge>\b(?i:about|around|roughly|approximately|some|nearly|almost) (?:US)?[$€£¥₹]?)?"
    r"(?<![\w.,])(?P<digits>\d{1,12}(?:,\d{3}){0,4}(?:\.\d{1,12})?)(?![\d]|[.,]\d)"
    r"(?: (?P<scale>thousand|million|billion)\b)?"
    r"(?P<unit>[ -]?(?:(?:sq|square|cubic|degrees) [A-Za-z]+|°[CF]|[A-Za-z/]+[23²³]?))?"
)
_ASIDE = re.compile(r"(?: \(|, or )$")
_SCALES = {None: 0, "thousand": 3, "million": 6, "billion": 9}
_NUMBERS = 200  # of a graph, beyond which each is looked for only as it is
_CLOSE = Decimal("0.01")  # how far a round number may be off without an "about"


class Restated(NamedTuple):
    """A text with the graph's own numbers."""

    text: str
    changes: list[tuple[int, int, int, int]]  # spans here, each with its span in the original

    def original(self, start: int, end: int) -> tuple[int, int]:
        """Where these characters stood."""
        starts = [change[0] for change in self.changes]

        def moved(place: int, at: int, side: int) -> int:
            if not at:
                return place
            _, stop, *old = self.changes[at - 1]
            return old[side] if place < stop else place - stop + old[1]

        return moved(start, bisect_right(starts, start), 0), moved(end, bisect_left(starts, end), 1)


def restated(text: str, facts: Sequence[Triple]) -> Restated:
    """ "94.5 metres" becomes "310 ft", and "about 1,200" becomes 1,187."""
    pieces, changes, done, length = [], [], 0, 0
    for start, end, words in _changes(text, facts):
        length += start - done
        changes.append((length, length := length + len(words), start, end))
        pieces += [text[done:start], words]
        done = end
    return Restated("".join([*pieces, text[done:]]), changes)


def _changes(text: str, facts: Sequence[Triple]) -> Iterator[tuple[int, int, str]]:
    values = [value_of(*fact[1:]) for fact in facts]
    numbers = [v for v in values if v.meaning.type == "number" and not v.meaning.bound]
    if not 0 < len(numbers) <= _NUMBERS:
        return
    given, said = (
        set(keys_of(" ".join(name for fact in facts for name in fact))),
        set(keys_of(text)),
    )
    for found in _AMOUNT.finditer(text):
        unit = (found["unit"] or "").lstrip(" -")
        is_given = keys_of(found["digits"])[0] in given
        for value in numbers:
            meaning, is_said = value.meaning, keys_of(value.meaning.value)[0] in said
            is_other = bool(units_of(unit) and meaning.unit) and units_of(unit) != units_of(
                meaning.unit
            )
            if (is_given and not is_other) or not _agrees(found, meaning, unit * is_other):
                continue
            start, end = found.start("digits"), found.end("unit" if is_other else "digits")
            end = max(end, found.end("scale"))
            if not is_said:
                bare = meaning._replace(value=meaning.value.lstrip("-"), currency="")
                bare = bare if is_other else bare._replace(unit="")
                yield start, end, plain_value("", type(value)(value, bare))
            elif is_other and (
                aside := _ASIDE.search(text, max(found.start() - 5, 0), found.start())
            ):
                closing = ")" if "(" in aside[0] else ","
                if text[end : end + 1] in (closing, "."):  # as in "310 ft (94 m)"
                    yield aside.start(), end + (text[end] == closing), ""
            break


def _agrees(found: re.Match[str], meaning: Meaning, unit: str) -> bool:
    """Whether the value, in this unit if there is one, rounds to the text's number."""
    exact: Decimal | None = Decimal(meaning.value)
    if unit:
        exact = converted(Decimal(meaning.value), meaning.unit, unit)
    if exact is None or (exact < 0) != meaning.value.startswith("-"):
        return False
    digits = found["digits"].replace(",", "")
    written, scale = Decimal(digits), Decimal(10) ** _SCALES[found["scale"]]
    off = abs(abs(exact) / scale - written)
    if written and 2 * off <= Decimal(10) ** -len(digits.partition(".")[2]):
        return True
    step = Decimal(10) ** (len(digits) - len(digits.rstrip("0"))) if "." not in digits else 0
    is_close = off <= _CLOSE * written and (bool(unit) or written >= 10_000)
    return bool(written and 2 * off <= step and (found["hedge"] or is_close))
