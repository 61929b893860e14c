"""Predicates and typed values as an English sentence has them, so that a model can copy them."""

import re

from g2t_fairseq.core.names import predicate_name
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.values.cells import DURATION
from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.core.values.headers import header_of, rejoined
from g2t_fairseq.core.values.value import Meaning, Value
from g2t_fairseq.english.articles import GRAMMAR
from g2t_fairseq.english.dictionary import is_ordinary
from g2t_fairseq.english.forms import MONTHS
from g2t_fairseq.english.usage import Use, wording

# The values of these are often constants, such as IN TRANSIT or outOfStock.
_STATE = re.compile(
    r"\b(?:status|state|stage|type|instance of|class|category|priority|severity|condition|reason"
    r"|level|tier|mode|method|result|outcome|role|availability|frequency|visibility)$"
)
_CONSTANT = re.compile(r"(?=.{5})(?:[A-Z]*[AEIOUY][A-Z]*(?: |$))+|[A-Za-z][a-z]+(?:[A-Z][a-z]+)+")
_DOTTED = re.compile(r"(?<=[A-Za-z]{3})\.(?=[A-Z\d]|[a-z]{4})")  # as R writes a header
SPANS = ("year", "month", "week", "day", "hour", "minute", "second")
_DATE_BOUNDS = {"less than": "before", "more than": "after", "at most": "by", "at least": "from"}


def plain_predicate(predicate: str, obj: str) -> str:
    """Less a unit that its value has. Neo4j's ACTED IN becomes "acted in", but ISBN stays."""
    if has_header_unit(predicate, obj):
        predicate = header_of(predicate).bare
    predicate = _DOTTED.sub(" ", predicate) if " " not in predicate else predicate
    if not predicate.isupper():
        return rejoined(predicate)
    lower = predicate.lower()
    is_strange = lower.isalpha() and len(lower) < 7 and not is_ordinary(lower)  # as EBITDA is
    is_acronym = len(lower) <= 4 or is_strange
    is_acronym = is_acronym and wording(lower, obj).use not in (Use.VERB, Use.PASSIVE)
    return predicate if is_acronym else lower


def has_header_unit(predicate: str, obj: str) -> bool:
    """Whether the value's unit is the one that its predicate names."""
    meaning, unit = value_of(predicate, obj).meaning, header_of(predicate).unit
    return bool(unit) and unit in (meaning.unit, meaning.currency)


def plain_value(predicate: str, obj: str) -> str:
    """Dates are written out, amounts get thousands separators and their units, truth values become
    yes or no, and constants become words."""
    meaning = value_of(predicate, obj).meaning
    if meaning.type == "truth":
        return "yes" if meaning.value == "true" else "no"
    if meaning.type == "number":
        return _number(meaning, is_grouped="," in obj)
    if meaning.type == "date" and meaning.precision not in ("century", "decade"):
        return _date(meaning)
    if meaning.type == "duration" and (parts := DURATION.fullmatch(meaning.value)):
        spans = [(n, span) for n, span in zip(parts.groups(), SPANS, strict=True) if n and n != "0"]
        return " ".join(f"{n} {GRAMMAR.plural_noun(span, n)}" for n, span in spans) or "0 seconds"
    if meaning.type == "coordinates":
        return meaning.value
    is_constant = _STATE.search(predicate.lower()) and _CONSTANT.fullmatch(obj)
    return predicate_name(obj).lower() if is_constant else str(obj)


def for_copying(fact: Triple) -> Triple:
    """The fact for a model that copies values, and for the rules that look for them in a text.
    These know names, plain numbers and ISO dates, and get any other value in words."""
    subject, predicate, obj = fact
    meaning = (value := value_of(predicate, obj)).meaning
    if meaning.type == "truth":
        return (
            subject,
            predicate,
            obj if obj.isalpha() and len(obj) > 1 else Value(meaning.value, meaning),
        )
    is_known = meaning.value in obj.replace(",", "") and not (meaning.bound or meaning.calendar)
    if meaning.type == "date" and meaning.precision != "time":
        is_known &= meaning.value == obj or meaning.precision in ("century", "decade")
    if is_known and meaning.type != "duration":
        return fact
    if meaning.precision == "day" and not (meaning.bound or meaning.calendar):
        return subject, predicate, Value(meaning.value, meaning)
    bare = value.having(unit="", currency="") if has_header_unit(predicate, obj) else value
    return subject, predicate, Value(plain_value(predicate, bare), meaning)


def _number(meaning: Meaning, is_grouped: bool) -> str:
    if not (meaning.counts or meaning.bound or meaning.unit or meaning.currency):
        return meaning.value  # the usual case
    sign, digits = "-" * meaning.value.startswith("-"), meaning.value.lstrip("-")
    whole, point, fraction = digits.partition(".")
    if meaning.counts and whole.isdecimal() and (len(whole) > 4 or is_grouped):
        digits = f"{int(whole):,}{point}{fraction}"
    before = meaning.currency if not meaning.currency.rstrip(")")[-1:].isalpha() else ""
    after = [word for word in ("" if before else meaning.currency, meaning.unit) if word]
    units = "".join(word if word[0] in "%°" else f" {word}" for word in after)
    return f"{meaning.bound} {sign}{before}{digits}{units}".lstrip()


def _date(meaning: Meaning) -> str:
    day, _, clock = meaning.value.partition("T")
    year, *rest = day.split("-")
    words = [
        *(str(int(d)) for d in rest[1:]),
        *(MONTHS[int(m) - 1] for m in rest[:1]),
        year.lstrip("0"),
    ]
    words += [f"at {re.sub(r'Z$|(?=[+-])', ' UTC', clock)}"] * bool(clock)
    words += [f"({meaning.calendar} calendar)"] * bool(meaning.calendar)
    return " ".join([_DATE_BOUNDS.get(meaning.bound, meaning.bound), *words]).lstrip()
