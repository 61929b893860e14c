"""Predicates and values as an English sentence would have them, so that a model can copy them."""

import re

from g2t_fairseq.english.forms import MONTHS, forms_of
from g2t_fairseq.english.wording import Use, wording

_BOOLEANS = {"true": "yes", "false": "no"}
_MONTH = re.compile(r"(\d{4})-(0[1-9]|1[0-2])", re.ASCII)
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::00|(:\d\d))?(?:\.0+)?(Z?)", re.ASCII)
_LARGE_NUMBER = re.compile(r"-?[1-9]\d{4,}(?:\.\d+)?", re.ASCII)
# The digits of these name something, and count nothing.
_IDENTIFIER = re.compile(
    r"\b(?:id|identifier|\w*code|zip|postal|\w*phone|tel|mobile|fax|serial|ref|reference|sku|pin"
    r"|isbn|issn|ean|upc|gtin|key|version|build|port|extension|licen[cs]e|account|order|ticket)\b"
    r"|\b(?:number|num|no|nr)\b(?!\.? of)|#",
    re.IGNORECASE,
)
_SEASON = re.compile(r"season|year|session|term")  # their 2011-12 is no month


def plain_predicate(predicate: str, obj: str) -> str:
    """Neo4j's ACTED IN becomes "acted in". An acronym such as ISBN stays."""
    if not predicate.isupper():
        return predicate
    lower = predicate.lower()
    is_acronym = len(predicate) <= 4 and wording(lower, obj).use not in (Use.VERB, Use.PASSIVE)
    return predicate if is_acronym else lower


def plain_value(predicate: str, value: str) -> str:
    """Dates are written out, amounts get their thousands separators, and booleans are yes or no."""
    if moment := _MOMENT.fullmatch(value):
        day, time, seconds, utc = moment.groups("")
        clock = f" at {time}{seconds}{' UTC' * bool(utc)}"
        return plain_value(predicate, day) + clock * (time + seconds != "00:00")
    month = _MONTH.fullmatch(value)
    if month and not _SEASON.search(predicate) and not _IDENTIFIER.search(predicate):
        return f"{MONTHS[int(month[2]) - 1]} {month[1]}"
    forms = forms_of(value)
    if _LARGE_NUMBER.fullmatch(value) and not _IDENTIFIER.search(predicate):
        whole, point, fraction = value.partition(".")
        return f"{int(whole):,}{point}{fraction}"
    if "day_month" in forms and forms[""] == value:
        return forms["day_month"]
    return _BOOLEANS.get(value.lower(), value)
