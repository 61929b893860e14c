"""What a column's header, or a predicate, says of its values. The word lists are model-written."""

import re
from functools import lru_cache
from typing import NamedTuple

from g2t_fairseq.core.values.units import units_in_header

# The digits and letters of these name something, and count nothing.
_CODE = re.compile(
    r"\b(?:ids?|identifier|\w*codes?|zip|postal|\w*phone|tel|mobile|fax|serial|ref|reference|sku|pin"
    r"|isbn|issn|ean|upc|gtin|key|versions?|build|port|extension|licen[cs]e|account|order|ticket"
    r"|centre|center|iso)\b|\b(?:number|num|nr|no(?! \w))\b(?!\.? of)|#(?! of)"
)
_AMOUNT = re.compile(
    r"\b(?:amount|price|cost|total|count|population|salary|revenue|budget|value|capacity|area|fee"
    r"|balance|income|profit|rent|limit|weight|length|volume|size|quantity|attendance|mileage|gross"
    r"|turnover|spend|worth|distance|elevation|circulation|usd|eur|gbp|km|kg|number of)\b"
    r"|\w{3,}[^usi]s(?:$| per | \w+ed$)"
)
_QUESTION = re.compile(
    r"^(?:is|are|was|has|have|can|does|allows?|accepts?|requires?|needs?|in|on) \w|\?$|flag$"
    r"|\b(?:\w{3,}[^e]ed|\w{3,}[ai]ble|paid|active|open|free|safe|friendly|valid|vegan|organic)$"
)
# Under these, N is nitrogen or north, "no" is Norwegian, and NA is Namibia.
_LETTERS = re.compile(
    r"\b(?:symbol|element|letter|initial|grade|axis|direction|hemisphere|chromosome|unit|line|zone"
    r"|block|row|\w*code|language|country|continent|region|iso ?\d?|\w*name|title|artist|band"
    r"|facing|aspect|rating|class|type)$"
)
_TIME = re.compile(
    r"\b(?:date|year|yr|month|time|when|since|from|until|to|at|born|birth|died|death|inception|built"
    r"|start|end|expir\w+|\w{3,}[^e]ed (?:in|on))\b|(?:year|date)$"
    # These count people as often as they date one.
    r"|\b(?!(?:un)?employed|injured|killed|wounded|enrolled|vaccinated|affected)\w{3,}[^e]ed\b"
)
_SEASON = re.compile(r"season|year|session|term")
_PLACE = re.compile(r"coord|location|position|lat ?/? ?lo?ng?|geo")
_WHOLE = re.compile(r"\b(?:id|\w*code|zip|count|number|population|rank)\b|^[a-z]{2,}[^usi]s$")
_MEASURES = {
    "length": "length|height|width|depth|dia|diameter|radius|distance|elevation|altitude|range|span"
    "|drop|prominence|thickness|wingspan|wheelbase",
    "area": "area",
    "mass": "weight|mass|fat|protein|sugars?|fib(?:re|er)|salt|carbs?|carbohydrates?",
    "volume": "volume",
    "temperature": "temp|temperature",
    "power": "power|voltage",
    "speed": "speed|spin|rotation",
    "time": "time|duration|runtime|age|length",
    "money": "price|cost|fee|rent|salary|revenue|budget|income|profit|amount|total|balance|value",
}
_WITH_UNIT = re.compile(
    r"(.+?)(?<! of)(?<! per)(?<!\bsq)(?<!square)(?<!cubic)(?: in)?[ .]"
    r"([(\[])?(?:in )?((?:sq )?[^\s()\[\]]+)[)\]]?"
)
_ALSO_WORDS = ("in", "min", "sec", "day", "week", "month", "year", "degree", "cc", "rpm")
# Reading camel case has cut these in two: "k W", "m ah", "p H", "v CPUs".
_SPLIT_UNIT = re.compile(r"(?<![^ (/])([b-z]) ([A-Z]+s?|wh|ah|pa|hz)(?![^ )/])")


class Header(NamedTuple):
    """Each is a hint, which the cells must bear out."""

    bare: str  # less its unit
    unit: str
    measures: frozenset[str]  # such as length
    is_code: bool
    is_amount: bool
    is_question: bool  # to which the answer is yes or no
    has_letters: bool
    is_time: bool
    is_season: bool
    is_place: bool
    is_whole: bool  # an id or a count


def rejoined(predicate: str) -> str:
    """With units such as kW and m2 in one piece again."""
    predicate = re.sub(r"(?i)(?<![a-z])([ckm]?m|ft) ([23])\b", r"\1\2", predicate)
    return _SPLIT_UNIT.sub(lambda unit: unit[1] + unit[2][0].upper() + unit[2][1:], predicate)


@lru_cache(maxsize=1 << 12)
def header_of(predicate: str) -> Header:
    """`predicate` is a name (`core.names`)."""
    words = predicate.lower()
    measures = frozenset(
        k for k, names in _MEASURES.items() if re.search(rf"\b(?:{names})\b", words)
    )
    bare, unit = _split_unit(rejoined(predicate), measures)
    hints = (_CODE, _AMOUNT, _QUESTION, _LETTERS, _TIME, _SEASON, _PLACE, _WHOLE)
    is_code, *rest = (bool(hint.search(words)) for hint in hints)
    return Header(bare, unit, measures, is_code and not unit, *rest)


def _split_unit(predicate: str, measures: frozenset[str]) -> tuple[str, str]:
    """The m of "revenue m" is no metre, and the km of "land area km" is no length."""
    parts = _WITH_UNIT.fullmatch(predicate)
    if not parts or re.search(r"\([^)]*$|^(?:num|no|total)$", parts[1], re.IGNORECASE):
        return predicate, ""
    if not parts[2] and re.fullmatch(r"[a-zA-Z] ?\d*", parts[1]):  # "c6 gb" is all one code
        return predicate, ""
    for symbol, kind in units_in_header(parts[3])[:1]:
        is_short = len(parts[3]) == 1 and parts[3].isalpha()
        is_word = parts[3].lower() in _ALSO_WORDS
        fits = kind in measures or (kind != "length" and not is_word and not is_short)
        fits |= kind == "length" and not (measures or is_short or is_word)
        if fits or (parts[2] and not measures - {kind} and parts[3].lower() != "m"):
            is_symbol = parts[3].lower() == symbol.lower().lstrip("°")
            return parts[1], symbol if is_symbol else "%" if kind == "share" else parts[3]
    return predicate, ""
