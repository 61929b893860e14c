"""Predicates and values as an English sentence would have them, so that a model can copy them."""

import re

from g2t_fairseq.core.names import predicate_name
from g2t_fairseq.english.booleans import truth_of
from g2t_fairseq.english.forms import MONTHS, forms_of
from g2t_fairseq.english.lexicon import word_set
from g2t_fairseq.english.usage import Use, wording

_MONTH = re.compile(r"(\d{4})-(0[1-9]|1[0-2])", re.ASCII)
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::00|(:\d\d))?(?:\.0+)?(Z?)", re.ASCII)
_LARGE_NUMBER = re.compile(r"-?[1-9]\d{4,}(?:\.\d+)?", re.ASCII)
# The digits of these name something, and count nothing.
_IDENTIFIER = re.compile(
    r"\b(?:id|identifier|\w*code|zip|postal|\w*phone|tel|mobile|fax|serial|ref|reference|sku|pin"
    r"|isbn|issn|ean|upc|gtin|key|version|build|port|extension|licen[cs]e|account|order|ticket"
    r"|centre|center)\b"
    r"|\b(?:number|num|nr|no(?! \w))\b(?!\.? of)|#",
    re.IGNORECASE,
)
# Only these surely count something. Any other digits may be a code, and stay as they are.
_AMOUNT = re.compile(
    r"\b(?:amount|price|cost|total|count|population|salary|revenue|budget|value|capacity|area|fee"
    r"|balance|income|profit|rent|limit|weight|length|volume|size|quantity|attendance|mileage|gross"
    r"|turnover|spend|worth|distance|elevation|circulation|usd|eur|gbp|km|kg|number of)\b"
    r"|\w{3,}[^usi]s(?:$| per | \w+ed$)",
    re.IGNORECASE,
)
# The values of these are often constants, such as IN TRANSIT or outOfStock.
_STATE = re.compile(
    r"\b(?:status|state|stage|type|instance of|class|category|priority|severity|condition|reason"
    r"|level|tier|mode|method|result|outcome|role|availability|frequency|visibility)$"
)
_CONSTANT = re.compile(r"(?=.{5})(?:[A-Z]*[AEIOUY][A-Z]*(?: |$))+|[A-Za-z][a-z]+(?:[A-Z][a-z]+)+")
_UNITS = {
    unit.lower(): unit
    for unit in word_set(
        """mm cm m km ft g mg kg lb ml km/h mph kW MW kWh MWh mAh GB MB TB GHz MHz USD EUR GBP CHF
        CAD AUD SEK NOK DKK JPY INR percent % metres meters miles feet inches grams tonnes litres
        liters m2 km2 m3 hectares acres seconds minutes hours days weeks months years
        MPa kPa psi rpm dB kHz"""
    )
} | {"pct": "percent", "kmh": "km/h", "sq ft": "sq ft", "sq m": "sq m", "sq km": "sq km"}
_WITH_UNIT = re.compile(
    r"(.+?)(?<! of)(?<! per)(?<!\bsq)(?<!square)(?: in)? \(?((?:sq )?[a-z/%]+[23]?)\)?", re.I
)
# Reading camel case has cut these in two: "k W", "m ah", "p H", "v CPUs".
_SPLIT_UNIT = re.compile(r"(?<![^ (/])([b-z]) ([A-Z]+s?|wh|ah|pa|hz)(?![^ )/])")
_SEASON = re.compile(r"season|year|session|term")  # their 2011-12 is no month


def plain_predicate(predicate: str, obj: str) -> str:
    """Neo4j's ACTED IN becomes "acted in". An acronym such as ISBN stays."""
    if not predicate.isupper():
        predicate = re.sub(r"\b([ck]?m|ft) ([23])\b", r"\1\2", predicate)
        return _SPLIT_UNIT.sub(lambda unit: unit[1] + unit[2][0].upper() + unit[2][1:], predicate)
    lower = predicate.lower()
    is_acronym = len(predicate) <= 4 and wording(lower, obj).use not in (Use.VERB, Use.PASSIVE)
    return predicate if is_acronym else lower


def is_code(predicate: str) -> bool:
    """Whether the digits of its values name something, and so must not be grouped."""
    return bool(_IDENTIFIER.search(predicate))


def plain_value(predicate: str, value: str) -> str:
    """Dates are written out, amounts get thousands separators, booleans become yes or no, and
    constants become words."""
    if moment := _MOMENT.fullmatch(value):
        day, time, seconds, utc = moment.groups("")
        clock = f" at {time}{seconds}{' UTC' * bool(utc)}"
        return plain_value(predicate, day) + clock * (time + seconds != "00:00")
    month = _MONTH.fullmatch(value)
    if month and not _SEASON.search(predicate) and not is_code(predicate):
        return f"{MONTHS[int(month[2]) - 1]} {month[1]}"
    forms = forms_of(value)
    if _LARGE_NUMBER.fullmatch(value) and _AMOUNT.search(predicate) and not is_code(predicate):
        whole, point, fraction = value.partition(".")
        return f"{int(whole):,}{point}{fraction}"
    if "day_month" in forms and forms[""] == value:
        return forms["day_month"]
    if (truth := truth_of(predicate, value)) is not None:
        return "yes" if truth else "no"
    is_constant = _STATE.search(predicate.lower()) and _CONSTANT.fullmatch(value)
    return predicate_name(value).lower() if is_constant else value


def with_unit(predicate: str, value: str) -> tuple[str, str]:
    """A unit moves to its number: ("weight kg", "5") becomes ("weight", "5 kg")."""
    parts = _WITH_UNIT.fullmatch(predicate)
    unit = parts and _UNITS.get(parts[2].lower())
    # The hours of "opening hours" and the years of "active years" are no units.
    is_amount = re.fullmatch(r"-?[\d,]+(?:\.\d+)?", value) and not (
        unit == "years" and len(value) > 3
    )
    if not (parts and unit and is_amount) or re.search(
        r"\([^)]*$|^(?:num|no|total)$", parts[1], re.I
    ):
        return predicate, value
    return parts[1], value + (unit if unit == "%" else f" {unit}")
