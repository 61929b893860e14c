"""The ways in which a text may write a node's name.

A model writes a slot for the name, and after it a form's token unless it wants the default.
"""

import re
from functools import lru_cache

from babel.dates import get_month_names

from g2t_fairseq.english.articles import GRAMMAR

DEFAULT = ""
FORMS = (
    "full",  # Mercury (planet)
    "lower",  # ground almond
    "capital",  # Ground almond
    "head",  # Abilene, of "Abilene, Texas"
    "tail",  # Texas
    "stem",  # English, of "English language"
    "whole",  # 1200, of 1200.0
    "grouped",  # 1,200
    "unit",  # 1200.0 metres
    "whole_unit",  # 1200 metres
    "grouped_unit",  # 1,200 metres
    "month_day",  # March 15, 1932
    "month_nth",  # March 15th, 1932
    "day_month",  # 15 March 1932
    "nth_month",  # 15th March 1932
    "nth_of_month",  # 15th of March 1932
    "day_month_ru",  # 15 марта 1932
)
PARTIAL_FORMS = ("head", "tail", "stem")
MONTHS = tuple(get_month_names(locale="en").values())
_BRACKET = re.compile(r"(.*\S) \(([^()]+)\)")
_NUMBER = re.compile(r"(-?(?:0|[1-9]\d*))(\.\d+)?", re.ASCII)
_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])", re.ASCII)


def _number_forms(whole: str, fraction: str, unit: str) -> dict[str, str]:
    kept = fraction if fraction.strip(".0") else ""
    grouped = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", whole)
    forms = {"whole": whole + kept, "grouped": grouped + kept}
    if unit:
        forms |= {f"{form}_unit": f"{text} {unit}" for form, text in forms.items()}
        forms["unit"] = f"{whole}{fraction} {unit}"
    return forms


def _date_forms(year: int, month: int, day: int) -> dict[str, str]:
    nth = GRAMMAR.ordinal(day)
    name = MONTHS[month - 1]
    return {
        "month_day": f"{name} {day}, {year}",
        "month_nth": f"{name} {nth}, {year}",
        "day_month": f"{day} {name} {year}",
        "nth_month": f"{nth} {name} {year}",
        "nth_of_month": f"{nth} of {name} {year}",
        "day_month_ru": f"{day} {get_month_names(locale='ru')[month]} {year}",
    }


@lru_cache(maxsize=1 << 14)
def forms_of(name: str) -> dict[str, str]:
    """The forms that apply to a name, the default first: the name less a trailing bracket."""
    bracket = _BRACKET.fullmatch(name)
    short, note = bracket.groups() if bracket else (name, "")
    forms = {DEFAULT: short, "full": name}
    if number := _NUMBER.fullmatch(short):
        forms |= _number_forms(number[1], number[2] or "", note)
    elif date := _DATE.fullmatch(short):
        forms |= _date_forms(*map(int, date.groups()))
    else:
        if short[1:].islower():
            forms |= {"lower": short.lower(), "capital": short[0].upper() + short[1:]}
        if short.count(", ") == 1:
            forms["head"], forms["tail"] = short.split(", ")
        stem, _, kind = short.rpartition(" ")
        if stem[:1].isupper() and kind.islower():
            forms["stem"] = stem
    return forms
