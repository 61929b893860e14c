"""A header as a reader would say it. Nothing is guessed: what may mean two things stays as it is.
The word lists are model-written."""

import re
from functools import lru_cache

from g2t_fairseq.core.values.units import units_of
from g2t_fairseq.english.dictionary import is_ordinary
from g2t_fairseq.english.lexicon import word_set

_SHORT = dict(
    pair.split(":")
    for pair in """avg:average max:maximum qty:quantity amt:amount dept:department addr:address
    govt:government intl:international yr:year yrs:years approx:approximate
    freq:frequency elev:elevation mgr:manager""".split()  # noqa: SIM905
)
_ACRONYMS = word_set("id url uri utc iso api ip uk eu usa os cpu gpu usb uuid guid ui ibu")
# A word that no dictionary has, and that ends or starts with one of these, is two words.
_RUN_TOGETHER = re.compile(
    r"(\w{3,}?)(year|date|name|type|method|percent|count|code|id|flag|rate|price|time|mass|size"
    r"|status|number|class|category|group|level|score|value|length|weight|height|width|radius)"
    r"|(last|first|total|host|home|start|end|birth|max|avg)(\w{4,})"
)
_HYPHENS_FOR_SPACES = re.compile(r"(?:[a-z]{2,}-)+(?:names?|date|type|code|id|year|number|\d{4})")
_FULL_FORM = re.compile(
    r"(.+) (?:long|full|text|str|string|label)|(country|city|state|county) name"
)
_ORDINALS = {"1": "", "2": "second ", "3": "third ", "4": "fourth "}


@lru_cache(maxsize=1 << 12)
def spelled_out(label: str, is_name: bool) -> str:
    """ "discoveryyear" is "discovery year". Over names, "fuel 2" is "second fuel"."""
    label = label.replace("-", " ") if _HYPHENS_FOR_SPACES.fullmatch(label) else label
    words = " ".join(map(_parted, label.split()))
    words = re.sub(r"^min (?=[a-z]{3})(?!per )", "minimum ", words)
    words = re.sub(r"^(?:num|nbr?|no\.)(?: of)? (?=[a-z]+s\b)|^# of ", "number of ", words)
    words = re.sub(r"\b(max|avg|approx|dept)\. ", r"\1 ", words)
    words = " ".join(_SHORT.get(word) or _cased(word) for word in words.split())
    numbered = re.fullmatch(r"([a-z]{4,}) ([1-4])", words)
    if is_name and numbered and is_ordinary(numbered[1]) and not _is_step(numbered[1]):
        return _ORDINALS[numbered[2]] + numbered[1]
    return without_form(words) if is_name else words


def without_form(label: str) -> str:
    """ "country long" and "date text" tell only in which form a country or a date is given."""
    found = _FULL_FORM.fullmatch(label)
    noun = found and (found[1] or found[2])
    return noun if noun in ("country", "city", "state", "county", "date", "name") else label


def is_plain_english(label: str, is_flag: bool) -> bool:
    """Whether each of its words is ordinary. Units, years and initials may stand among them, and
    before a yes or no, initials may stand alone."""
    words = re.findall(r"[^\W\d_]+", label)
    rest = [word for word in words if not (word.isupper() or (len(word) > 1 and units_of(word)))]
    is_numbered = re.search(r"(?<!\d)\d{1,3}$|\d\.\d", label)  # as "order 1.2" and "q 7" are
    is_said = any(len(word) > 2 for word in rest) or is_flag or is_ordinary(label.lower())
    return is_said and not is_numbered and all(is_ordinary(word.lower()) for word in rest)


def _parted(word: str) -> str:
    found = _RUN_TOGETHER.fullmatch(word.lower())
    if not found or is_ordinary(word.lower()):
        return word
    parts = [part for part in found.groups() if part]
    return " ".join(parts) if all(is_ordinary(p) or p in _SHORT for p in parts) else word


def _cased(word: str) -> str:
    is_initials = re.fullmatch(r"[b-df-hj-np-tv-xz]{3,4}", word) and not units_of(word)
    return word.upper() if word in _ACRONYMS or is_initials else word


def _is_step(noun: str) -> bool:
    """ "day 1" is one of several days, where "fuel 1" is a fuel."""
    return noun in word_set("week month year round level stage phase step tier grade line question")
