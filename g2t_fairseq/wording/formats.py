"""How a slot shows its value: in a format that it asks for, and in the text's language."""

import re
from collections.abc import Callable
from datetime import date
from decimal import ROUND_HALF_UP, Decimal, localcontext
from functools import cache
from typing import NamedTuple

from babel import Locale, UnknownLocaleError, lists
from babel.core import get_global

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.values.cells import DURATION
from g2t_fairseq.core.values.value import Meaning, Value
from g2t_fairseq.english.lexicon import word_set
from g2t_fairseq.english.plain import listed
from g2t_fairseq.english.qualifiers import UNKNOWN, qualified
from g2t_fairseq.english.values import SPANS, has_header_unit, plain_value

_DIGITS = re.compile(r"\+?,?(?:\.\d\d?[f%]|[d%])|,")
_NOISE = re.compile(r"-?\d{1,9}\.\d*(?:0{6}|9{6})\d{1,2}")
_SCALES = {"millions": 6, "billions": 9}
_DATES = {"year": 1, "month": 2, "day": 3}  # how many parts of a date are kept
_SIGNS = {"less than": "<", "at most": "≤", "more than": ">", "at least": "≥", "about": "≈"}
_SMALL = word_set("a an the and or of in on at to for by with from")
_SUFFIX = re.compile(r"(?i)(?:jn?r|sn?r|i+|inc|ltd|llc|plc|co|bt)\.?")


def _turned(name: str) -> str:
    """ "Blake, William" is "William Blake". What has another shape stays."""
    parts = name.split(", ")
    is_name = len(parts) == 2 and not _SUFFIX.fullmatch(parts[1]) and not re.search("[(&;]", name)
    return f"{parts[1]} {parts[0]}" if is_name and " and " not in name else name


def _title(name: str) -> str:
    def cased(word: re.Match[str]) -> str:
        is_small = word.start() and word[0].lower() in _SMALL and name[word.start() - 2].isalnum()
        return word[0].lower() if is_small else word[0].capitalize()

    return re.sub(r"(?<![\w'’])[^\W\d_][\w'’]*", cased, name)


def _lower_first(name: str) -> str:
    return name[0].lower() + name[1:] if name.partition(" ")[0][1:].islower() else name


_TEXTS: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "lowerfirst": _lower_first,
    "upper": str.upper,
    "title": _title,
    "turned": _turned,
    "spaced": lambda name: name.replace("_", " "),
}


class Slot(NamedTuple):
    """A place for a value, and the words around it."""

    spec: str = ""
    before: str = ""
    after: str = ""
    is_own: bool = False  # the user's line, whose own words give the unit of a header


def checked_format(spec: str, where: str) -> str:
    """What may follow a slot's colon."""
    if spec.count("/") == 1:  # the words for yes and for no
        return spec
    names = [*_TEXTS, *_SCALES, *_DATES, "list", "country", "trim"]
    for step in spec.lower().split():
        if step not in names and not _DIGITS.fullmatch(step):
            known = ", ".join([",.0f", ".1f", ".0%", *names, "yes/no"])
            raise InputError(f"no format {step}; there are {known}", where)
    return " ".join(spec.lower().split())


def checked_locale(lang: str | None) -> str:
    """Babel's name for a language such as de or en-US, and "" for the English of the models."""
    try:
        return "" if not lang or lang.lower() == "en" else str(Locale.parse(lang.replace("-", "_")))
    except (ValueError, UnknownLocaleError):
        raise InputError(f"the language must be a code such as de or pt-BR, not {lang}") from None


def is_english(locale: str) -> bool:
    """Whether English grammar applies."""
    return locale.partition("_")[0] in ("", "en")


def recased(words: str, spec: str) -> str:
    """With the formats that any text can take."""
    for step in spec.split():
        words = _TEXTS[step](words) if step in _TEXTS else words
    return words


def shown(predicate: str, value: Value, slot: Slot, locale: str) -> str:
    """A format that does not suit the value leaves it as it is."""
    meaning, steps = value.meaning, slot.spec.split()
    if meaning.type == "number":
        unit, currency = meaning.unit, meaning.currency
        if len(meaning.value) > 15 or meaning.value.endswith((".0", "0000")):
            value = without_noise(value)
        if unit or currency:
            is_said = slot.is_own and has_header_unit(predicate, value)
            around = (*slot.before.split()[-1:], *slot.after.split()[:1])
            if is_said or (unit or currency) in (word.rstrip(",;)") for word in around):
                value = value.having(unit="", currency="")
        if steps or locale:
            return _number(value, steps, slot.after, locale, is_percentage=unit == "%")
    elif meaning.type == "date" and meaning.precision not in ("century", "decade"):
        if kept := min((_DATES[step] for step in steps if step in _DATES), default=0):
            value = value.having(value="-".join(meaning.value[:10].split("-")[:kept]))
        if locale:
            return recased(_date(value.meaning, locale), slot.spec)
    elif "country" in steps:
        return joined(
            [
                _country(code, locale)
                for code in re.split(r"(?<=\b[A-Z]{2}) (?=[A-Z]{2}\b)|[,;|] ?", value)
            ],
            locale,
        )
    elif "list" in steps:
        items = filter(None, (item.strip() for item in re.split("[,;|]", value)))
        return joined([recased(item, slot.spec) for item in items] or [value], locale)
    elif not is_english(locale):
        return recased(_duration(meaning, locale) or str(value), slot.spec)
    words = plain_value(predicate, value)
    return recased(words, slot.spec) if steps else words


def without_noise(value: Value) -> Value:
    """Floats leave their marks in a file: 0.30000000000000004, 2015.0 and 2.500000."""
    digits = value.meaning.value
    if _NOISE.fullmatch(digits):
        return value.having(value=f"{Decimal(f'{float(digits):.14g}'):f}")
    is_padded = "." in digits and digits.endswith((".0", "0000"))
    return value.having(value=digits.rstrip("0").rstrip(".")) if is_padded else value


def _number(value: Value, steps: list[str], after: str, locale: str, is_percentage: bool) -> str:
    meaning = value.meaning
    spec = next(filter(_DIGITS.fullmatch, steps), "")
    spec = spec.replace("d", ".0f") if spec != "%" else ".0%"
    scale = next((_SCALES[step] for step in steps if step in _SCALES), 0)
    is_grouped = meaning.counts and ("," in value or len(meaning.value.partition(".")[0]) > 4)
    with localcontext() as context:
        context.rounding, context.prec = ROUND_HALF_UP, len(meaning.value) + 10
        number = Decimal(meaning.value)
        scale *= abs(number) >= 10**scale / 10 or _has_scale(after, scale, locale)  # no "0 million"
        number = number.scaleb(-scale - 2 * (is_percentage and "%" in spec))
        is_free = spec in ("", ",")
        digits = format(number, ",.1f" if is_free and scale else spec + "f" * is_free)
        if is_free and scale:
            digits = digits.removesuffix(".0")
        elif is_grouped and "," not in spec and "%" not in spec:
            digits = format(number, re.sub(r"^\+?", r"\g<0>,", spec) + "f" * is_free)
    if "trim" in steps and "." in digits:
        digits = re.sub(r"\.?0*(?=%?$)", "", digits, count=1)
    digits = re.sub(r"^-(?=[0.%]+$)", "", digits)
    if "%" in digits:
        digits, meaning = digits[:-1], meaning._replace(unit="" if after[:1] == "%" else "%")
    words = _local_digits(digits, locale) if locale else digits
    if scale and not _has_scale(after, scale, locale):
        words += f" {_scale_word(scale, digits == '1', locale)}"
    if is_english(locale):
        return plain_value("", Value("", meaning._replace(value=words, counts=False)))
    return " ".join(
        filter(None, (_SIGNS.get(meaning.bound), words, meaning.currency, meaning.unit))
    )


def _local_digits(digits: str, locale: str) -> str:
    from babel.numbers import format_decimal  # slow to load

    grouping = Locale.parse(locale).decimal_formats[None].pattern.partition(".")[0]
    decimals = "0" * len(digits.partition(".")[2])
    pattern = (grouping if "," in digits else "0") + f".{decimals}" * bool(decimals)
    with localcontext() as context:
        context.prec = len(digits) + 10
        words = format_decimal(Decimal(digits.replace(",", "")), pattern, locale)
    return "+" * digits.startswith("+") + words


@cache
def _scale_word(scale: int, is_one: bool, locale: str) -> str:
    """A language that counts in other steps, as Japanese does, gets a power of ten."""
    from babel.numbers import format_compact_decimal

    words = format_compact_decimal(
        (2 - is_one) * 10**scale, format_type="long", locale=locale or "en"
    )
    return words[2:] if words[1].isspace() else "× 10" + {6: "⁶", 9: "⁹"}[scale]


def _has_scale(after: str, scale: int, locale: str) -> bool:
    """Whether the sentence has the word for it itself."""
    if not scale:
        return False
    spellings = f"{re.escape(_scale_word(scale, True, locale)[:5])}|(?:mio|mrd|mn|bn)\\b"
    return bool(re.match(rf"(?i)[ -]?(?:{spellings})|[mb]\b", after))


def _date(meaning: Meaning, locale: str) -> str:
    from babel.dates import format_date, format_skeleton

    day, _, clock = meaning.value.partition("T")
    parts = list(map(int, day.split("-")))
    words = str(parts[0])
    if len(parts) == 3:
        words = format_date(date(*parts), "long", locale)
    elif len(parts) == 2:
        words = format_skeleton("yMMMM", date(*parts, 1), locale=locale)  # type: ignore[call-arg]
    calendar = meaning.calendar and f"({meaning.calendar})"
    return " ".join(filter(None, (_SIGNS.get(meaning.bound), words, clock, calendar)))


def _country(code: str, locale: str) -> str:
    """For an ISO code of two or three letters. Anything else stays."""
    short = list(get_global("territory_aliases").get(code, ()) if len(code) == 3 else ())
    names = Locale.parse(locale or "en").territories
    return names.get(short[0] if len(short) == 1 else code, code) if code.isalpha() else code


def _duration(meaning: Meaning, locale: str) -> str:
    from babel.units import format_unit

    parts = DURATION.fullmatch(meaning.value) if meaning.type == "duration" else None
    spans = zip(parts.groups() if parts else (), SPANS, strict=False)
    return " ".join(format_unit(Decimal(n), f"duration-{s}", locale=locale) for n, s in spans if n)


def joined(values: list[str], locale: str) -> str:
    """A, B and C."""
    return lists.format_list(values, locale=locale) if locale else listed(values)


def conditions(value: Value, locale: str) -> str:
    """A value's qualifiers, which in another language than English need no words."""
    if is_english(locale) or not (rest := dict(value.meaning.qualifiers)):
        return qualified(value)
    start, end = (rest.pop(key, "").replace(UNKNOWN, "?") for key in ("from", "until"))
    parts = [text if key in ("at", "role") else f"{key}: {text}" for key, text in rest.items()]
    return f" ({', '.join([f'{start}–{end}'] * bool(start or end) + parts)})"
