"""What a Wikidata statement adds to its value: a precision, a calendar, a unit and qualifiers."""

import re
from datetime import date

from g2t_fairseq.core.values.cells import iso_date, number
from g2t_fairseq.core.values.value import Meaning, Value
from g2t_fairseq.english.articles import GRAMMAR

TIME = re.compile(r"\+?(-?\d+)-(\d\d)-(\d\d)T")
ROLES = {
    "P580": "from",
    "P582": "until",
    "P585": "at",
    "P3831": "role",
    "P2868": "role",
    "P453": "role",
}
# These change what a value means too, and are said under their own labels.
CONDITIONS = ("P518", "P1011", "P1012", "P1001", "P1480", "P5102", "P1319", "P1326", "P1264")
BOUNDS = {
    "Q5727902": "about",
    "Q60070514": "about",
    "Q54418095": "more than",
    "Q52834024": "less than",
}
JULIAN = "Q1985786"
UNITS = {  # for a file that has no labels for them
    **{"Q11573": "metre", "Q828224": "kilometre", "Q174728": "centimetre", "Q174789": "millimetre"},
    **{"Q3710": "foot", "Q253276": "mile", "Q712226": "square kilometre", "Q25343": "square metre"},
    **{"Q11570": "kilogram", "Q41803": "gram", "Q11574": "second", "Q7727": "minute"},
    **{"Q4917": "US dollar", "Q4916": "euro"},
}
_CENTURY, _DECADE, _YEAR, _MONTH, _DAY = range(7, 12)


def time_of(
    text: str, stated: str = "", is_julian: bool = False, as_entered: bool = False
) -> Value:
    """A timestamp with its `stated` precision. RDF holds a Julian day as the Gregorian one."""
    year, month, day = map(int, TIME.findall(text)[0])
    # Wikidata stores a year or a month as its first day, so that day alone shows no more.
    precision = (
        int(stated) if stated.isdecimal() else _DAY if day > 1 else _MONTH if month > 1 else _YEAR
    )
    if year <= 0:
        name = f"{-year if as_entered else 1 - year} BC"  # RDF has a year 0
        return Value(f"about {name}" if precision < _YEAR else name, Meaning())
    if precision == _CENTURY:
        century = f"the {GRAMMAR.ordinal((year + 99) // 100)} century"
        return Value(century, Meaning("date", str(year), precision="century"))
    if precision == _DECADE:
        return Value(f"the {year // 10}0s", Meaning("date", str(year), precision="decade"))
    is_julian &= precision >= _DAY and bool(iso_date(f"{year:04}-{month:02}-{day:02}"))
    if is_julian and not as_entered:
        year, month, day = _julian(date(year, month, day))
    parts = [f"{year:04}", f"{month:02}", f"{day:02}"][: max(precision - _DECADE, 1)]
    if len(parts) == 1 or not (found := iso_date("-".join(parts))):
        found = Value(str(year), Meaning("date", str(year), precision="year"))
    found = Value(found.meaning.value, found.meaning).having(calendar="Julian" * is_julian)
    return bounded(found, "about") if precision < _CENTURY else found


def _julian(day: date) -> tuple[int, int, int]:
    """By Richards's formula, from the day's number."""
    cycles = 4 * (day.toordinal() + 1_721_425 + 1401) + 3
    within = 5 * (cycles % 1461 // 4) + 2
    month = (within // 153 + 2) % 12 + 1
    return cycles // 1461 - 4716 + (14 - month) // 12, month, within % 153 // 5 + 1


def amount_of(digits: str, unit: str) -> Value:
    """`unit` is a name in the singular, or ""."""
    digits = digits.removeprefix("+")
    if not (found := number(digits)):
        return Value(digits, Meaning())
    unit = GRAMMAR.plural_noun(unit, digits) if unit else ""
    return Value(f"{digits} {unit}".strip(), found.meaning).having(unit=unit, counts=True)


def bounded(value: Value, bound: str) -> Value:
    """With "about", "more than" or "less than" before it."""
    return Value(f"{bound} {value}", value.meaning).having(bound=bound)
