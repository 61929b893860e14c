"""Settling the type of a column, from its header and all its cells."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, partial
from itertools import filterfalse

from g2t_fairseq.core.values import cells
from g2t_fairseq.core.values.headers import header_of
from g2t_fairseq.core.values.units import is_currency
from g2t_fairseq.core.values.value import Meaning, Value

# What pandas, R, spreadsheets and SQL write where there is no value. "None" is a name too.
MISSING = frozenset(
    (
        *(
            "",
            "NaN",
            "nan",
            "NaT",
            "<NA>",
            "null",
            "NULL",
            "N/A",
            "n/a",
            "\\N",
            "-",
            "--",
            "–",
            "—",
        ),
        *("#N/A", "#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"),
    )
)
_SAMPLE = 200  # distinct cells that are remembered
_FEW = 100  # cells such as "unknown" that a long column of numbers may have
_PROSE = 100  # characters
_SHORT, _WORDS = re.compile(f".{{1,{_PROSE}}}"), re.compile(f"[^.]{{1,{_PROSE}}}")
_INTEGER = re.compile("-?[1-9][0-9]{0,30}")
_DECIMAL = re.compile(rf"{_INTEGER.pattern}(?:\.[0-9]{{1,30}})?")
Reader = Callable[[str], Value | None]


def _date(cell: str, day_first: bool) -> Value | None:
    return cells.iso_date(cell) or cells.spelled_date(cell, day_first)


_READERS: dict[str, Reader] = {
    "truth": cells.truth,
    "year": cells.year,
    "number": cells.number,
    "decimal comma": partial(cells.number, mark=","),
    "day first": lambda cell: _date(cell, True) or cells.year(cell),
    "month first": lambda cell: _date(cell, False) or cells.year(cell),
    "duration": cells.duration,
    "address": cells.address,
    "coordinates": cells.coordinates,
}


class Column:
    """Show it every cell with `see`, and then `read` each. A type must fit them all, and what
    is uncertain stays a name, as it was written."""

    def __init__(self, predicate: str, is_alone: bool = False) -> None:
        """A value that `is_alone` stands in a triple, and has no column to speak for it."""
        self.header, self._is_alone = header_of(predicate), is_alone
        self._fitting = dict(_READERS)
        self.sample: set[str] = set()
        self._seen = self._no_numbers = 0  # counts of cells, each distinct within its batch
        self._signs: set[str] = set()  # what any one cell has shown

    def see(self, some: Iterable[str]) -> None:
        """Take in more of its cells."""
        new = set(some) - MISSING - {"NA"} - self.sample
        if len(self.sample) == _SAMPLE and (usual := self._usual()):
            self._seen += len(new)
            new = set(filterfalse(usual.fullmatch, new))
            self._seen -= len(new)
        for cell in new:
            self._seen += 1
            if "number" not in self._fitting and self._no_numbers <= _FEW:
                self._no_numbers += not cells.number(cell)
            if len(self.sample) < _SAMPLE:
                self.sample.add(cell)
            if "." in cell and not cell.endswith(".0"):
                self._signs.add("decimals")
            if len(cell) > _PROSE:
                self._signs.add("prose")
            elif len(cell) != 2 or not cell.isupper():
                self._signs.add("no letter code")
            for name, reader in list(self._fitting.items()):
                if (value := reader(cell)) is None:
                    del self._fitting[name]
                    self._no_numbers += name == "number"
                else:
                    self._signs.update(_signs_in(cell, value, name))

    def _usual(self) -> re.Pattern[str] | None:
        """Cells that can show nothing new, and so need no closer look in a long column."""
        if not self._fitting and self._no_numbers > _FEW and "no letter code" in self._signs:
            return _SHORT if "decimals" in self._signs else _WORDS
        shown = {f"no fraction {name}" for name in self._fitting} | {"no letter code"}
        if "number" in self._fitting and shown <= self._signs and "year" not in self._fitting:
            is_open = "decimals" in self._signs and len(self._fitting) == 1
            return _DECIMAL if is_open else _INTEGER
        return None

    @cached_property
    def kind(self) -> str:
        """The reader that serves, or else the type that all its cells keep their text under."""
        header, fits, signs = self.header, self._fitting, self._signs
        if "truth" in fits and self._is_truth():
            return "truth"
        if "address" in fits:
            return "address"
        if header.is_code and not ("day first" in fits and header.is_time and "year" not in fits):
            return "code"
        if "year" in fits and header.is_time and not header.is_amount:
            return "year"
        if "number" in fits or "decimal comma" in fits:
            return "number" if "number" in fits else "decimal comma"
        if self._no_numbers <= min(_FEW, self._seen // 50):  # those few stay as they are written
            return "number"
        orders = [order for order in ("day first", "month first") if order in fits]
        is_month = "no season" in signs or (header.is_time and not header.is_season)
        if orders and is_month and not self.doubt:
            return orders[0]
        if "duration" in fits and (
            not self._is_alone or any("T" in c for c in self.sample) or "time" in header.measures
        ):
            return "duration"
        if "coordinates" in fits and (header.is_place or "point" in signs):
            return "coordinates"
        return "text" if "prose" in signs else "name"

    @property
    def is_number(self) -> bool:
        """Whether it holds numbers, and not years or codes."""
        return bool(self.sample) and self.kind in ("number", "decimal comma")

    @property
    def doubt(self) -> str:
        """Why its dates stay as they are written, or ""."""
        if {"day first", "month first"} <= self._fitting.keys() and "either way" in self._signs:
            return "no cell shows whether the day or the month comes first"
        are_days = self.sample and all(re.fullmatch(r"[2-5]\d{4}", cell) for cell in self.sample)
        is_dated = are_days and self.header.is_time and not self.header.is_code
        return "they may be a spreadsheet's numbers for days; format them as dates" * bool(is_dated)

    def _is_truth(self) -> bool:
        words, header = {cell.lower() for cell in self.sample}, self.header
        if words <= {"true", "false"} or header.is_question:
            return True
        if self._is_alone:
            return words <= {"yes", "no", "y", "n"} and not header.has_letters
        return words in ({"yes"}, {"yes", "no"}, {"y", "n"}, {"t", "f"}) and not header.has_letters

    def is_missing(self, cell: str) -> bool:
        """NA is a value only where it is a code, as Namibia's is."""
        if cell != "NA":
            return cell in MISSING
        is_coded = "no letter code" not in self._signs and (self.sample or self.header.has_letters)
        return not is_coded

    def read(self, cell: str) -> Value:
        """One of the cells that it has seen."""
        if self.header.is_whole and not self._is_alone and "decimals" not in self._signs:
            cell = cell[:-2] if cell.endswith(".0") and cell[:-2].isdecimal() else cell  # by pandas
        value = _READERS[self.kind](cell) if self.kind in _READERS else None
        if value is None:
            return Value(cell, Meaning(self.kind if self.kind in ("code", "text") else "name"))
        meaning, unit = value.meaning, self.header.unit
        if self.kind == "decimal comma":
            value = Value(
                re.sub(
                    r"\d[\d. \xa0\u202f]*(?:,\d+)?(?<! )", meaning.value.lstrip("-"), cell, count=1
                ),
                meaning,
            )
        if meaning.type != "number":
            return value
        # A column of 0.25 and 0.5 under "%" may hold fractions, and 1990 is no number of years.
        is_doubtful = (unit == "%" and f"no fraction {self.kind}" not in self._signs) or (
            unit.startswith("year") and "year" in self._fitting
        )
        if unit and not (meaning.unit or meaning.currency or is_doubtful):
            return value.having(counts=True, **{"currency" if is_currency(unit) else "unit": unit})
        return value.having(counts=True) if self.header.is_amount else value


def _signs_in(cell: str, value: Value, reader: str) -> Iterable[str]:
    meaning = value.meaning
    if meaning.type == "number" and abs(float(meaning.value)) > 2:
        yield f"no fraction {reader}"
    elif meaning.type == "coordinates" and value[0].isalpha():
        yield "point"
    elif reader == "day first":
        season = re.fullmatch(r"\d\d(\d\d)-(\d\d)", cell)  # 2011-12
        if (slashed := cells.spelled_date(cell, False)) and slashed != value:
            yield "either way"
        if not season or int(season[1]) + 1 != int(season[2]):
            yield "no season"


@lru_cache(maxsize=1 << 14)
def _alone(predicate: str, text: str) -> Value:
    column = Column(predicate, is_alone=True)
    column.see([text])
    return column.read(text) if column.sample else Value(text, Meaning())


def value_of(predicate: str, obj: str) -> Value:
    """The object as its reader typed it, or else as its text and its predicate show. Both are
    names (`core.names`)."""
    return obj if isinstance(obj, Value) else _alone(predicate, obj)


def truth_of(predicate: str, obj: str) -> bool | None:
    """What a truth value is, or None for another value."""
    meaning = value_of(predicate, obj).meaning
    return meaning.value == "true" if meaning.type == "truth" else None
