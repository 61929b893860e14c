"""The ways in which one cell can be read. Each gives None for a cell that is not of its kind."""

import re
from datetime import date, datetime
from decimal import Decimal

from g2t_fairseq.core.names import is_address
from g2t_fairseq.core.values.units import is_currency, units_of
from g2t_fairseq.core.values.value import Meaning, Value

TRUTHS = {
    word: str(truth).lower()
    for truth, words in ((True, "true yes y t 1 1.0"), (False, "false no n f 0 0.0"))
    for word in words.split()
}
BOUNDS = {
    spelling.replace("_", " "): line.split()[0].replace("_", " ")
    for line in (
        "less_than < fewer_than under below",
        "at_most <= ≤ up_to no_more_than",
        "more_than > greater_than over above",
        "at_least >= ≥ no_less_than no_fewer_than",
        "about ~ ≈ c. ca. circa approx. approximately around roughly",
    )
    for spelling in line.split()
}
BOUND = "|".join(map(re.escape, sorted(BOUNDS, key=len, reverse=True)))
_DIGITS = {
    ".": r"\d\.\d+[eE][+-]?\d\d?|\d[eE][+-]\d\d?"
    r"|(?:[1-9]\d{0,2}(?:[,' \xa0\u202f]\d{3})+|0|[1-9]\d*)(?:\.\d+)?|\.\d+",
    ",": r"(?:[1-9]\d{0,2}(?:[. \xa0\u202f]\d{3})+|0|[1-9]\d*)(?:,\d+)?",
}
_NUMBERS = {
    mark: re.compile(
        rf"(?:((?i:{BOUND})) ?)?([-−+]?)((?:US)?[^\w\s.,-]|[A-Z]{{3}} ?)?([-−]?)({digits})"
        r"(?: ?([^\d\s.,].{0,24}))?",
        re.ASCII,
    )
    for mark, digits in _DIGITS.items()
}
_PLAIN = {".": re.compile(r"-?[1-9][0-9]*(?:\.[0-9]+)?"), ",": re.compile("-?[1-9][0-9]*")}
_YEAR = re.compile(rf"(?:((?i:{BOUND})) ?)?(1\d{{3}}|20\d\d)(?:\.0)?", re.ASCII)
_ISO = re.compile(
    r"\+?(\d{4})-(\d\d)(?:-(\d\d)(?:[T ](\d\d:\d\d)(?::00|(:\d\d))?(?:\.0+)?(Z|[+-]\d\d:\d\d)?)?)?",
    re.ASCII,
)
_NAMED_MONTHS = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d %m %Y", "%B %Y", "%b %Y")
_SLASHED = re.compile(r"(\d\d?)[/-](\d\d?)[/-](\d{4})", re.ASCII)
DURATION = re.compile(
    r"P(?=.)(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?=.)(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?)?"
)
_PAIR = re.compile(r"(-?\d\d?\.\d+), ?(-?\d{1,3}\.\d+)")
_POINT = re.compile(r"(?i)point ?\((-?[\d.]+) (-?[\d.]+)\)")


def truth(cell: str) -> Value | None:
    """Any word or digit that can stand for yes or no."""
    found = TRUTHS.get(cell.lower())
    return Value(cell, Meaning("truth", found)) if found else None


def number(cell: str, mark: str = ".") -> Value | None:
    """With its bound, currency and unit. `mark` stands before the decimals."""
    if _PLAIN[mark].fullmatch(cell):  # the usual case
        return Value(cell, Meaning("number", cell))
    if not (found := _NUMBERS[mark].fullmatch(cell)):
        return None
    bound, sign, before, late_sign, digits, after = found.groups("")
    before = before.strip()
    if (
        (before and not is_currency(before))
        or (after and not units_of(after))
        or (sign and late_sign)
    ):
        return None
    if len(after) == 1 and after.isalpha() and (before or (after in "slmt" and cell[-2] != " ")):
        return None  # $5m, 5m and the 1990s
    if sign == "+" and not (before or after) and "." not in digits:
        return None  # a telephone number, or an offset
    digits = re.sub(rf"[^\d{mark}eE+-]", "", digits).replace(",", ".")
    digits = f"{Decimal(digits):f}" if re.search(r"^\.|[eE]", digits) else digits
    currency, unit = (after, "") if is_currency(after) and not before else (before, after)
    signed = "-" * ((sign or late_sign) in ("-", "−")) + digits
    counts = bool(unit or currency or re.search(r"[eE]|\d\D\d{3}\D\d", found[5]))
    counts |= len(found[5]) > len(digits)  # it was grouped as it was written
    return Value(
        cell,
        Meaning("number", signed, unit, currency, BOUNDS.get(bound.lower(), ""), counts=counts),
    )


def year(cell: str) -> Value | None:
    """pandas writes one as 2015.0."""
    if not (found := _YEAR.fullmatch(cell)):
        return None
    bound = BOUNDS.get((found[1] or "").lower(), "")
    return Value(cell.removesuffix(".0"), Meaning("date", found[2], bound=bound, precision="year"))


def iso_date(cell: str) -> Value | None:
    """Wikidata writes a month or a day that it does not know as 00."""
    if not (found := _ISO.fullmatch(cell)):
        return None
    parts = [part for part in found.groups()[:3] if part and part != "00"]
    try:
        date(*map(int, [*parts, "1", "1"][:3]))
    except ValueError:
        return None
    if found[2] == "00" and found[3] != "00":
        return None
    clock = "".join(found.groups("")[3:5])
    if clock not in ("", "00:00"):
        return Value(
            cell, Meaning("date", f"{'-'.join(parts)}T{clock}{found[6] or ''}", precision="time")
        )
    precision = ("year", "month", "day")[len(parts) - 1]
    return Value(cell, Meaning("date", "-".join(parts), precision=precision))


def spelled_date(cell: str, day_first: bool) -> Value | None:
    """15 March 2024, 15.03.2024, 2024/03/15, or with slashes in the order given."""
    if slashed := _SLASHED.fullmatch(cell):
        day, month = slashed.group(1, 2) if day_first else slashed.group(2, 1)
        return iso_date(f"{slashed[3]}-{month:0>2}-{day:0>2}")
    if parts := re.fullmatch(r"(\d{4})[/.](\d\d?)[/.](\d\d?)", cell):
        return iso_date(f"{parts[1]}-{parts[2]:0>2}-{parts[3]:0>2}")
    if re.fullmatch(r"\d\d?\.\d\d?\.\d{4}|(?=.*[a-zA-Z]{3})[\w ,.-]{4,15}\d{4}", cell):
        words = " ".join(
            re.findall(r"\d+|[a-z]+", re.sub(r"(?<=\d)(?:st|nd|rd|th)", "", cell.lower()))
        )
        for form in _NAMED_MONTHS:
            try:
                return iso_date(
                    datetime.strptime(words, form).isoformat()[: 10 if "%d" in form else 7]
                )
            except ValueError:
                continue
    return None


def duration(cell: str) -> Value | None:
    """As in ISO 8601: PT1H10M."""
    return Value(cell, Meaning("duration", cell)) if DURATION.fullmatch(cell) else None


def address(cell: str) -> Value | None:
    """A web address, an e-mail address or a file's path."""
    return Value(cell, Meaning("address")) if is_address(cell) else None


def coordinates(cell: str) -> Value | None:
    """Latitude and longitude, or a point as GIS programs write it, with the longitude first."""
    pair, point = _PAIR.fullmatch(cell), _POINT.fullmatch(cell)
    found = pair.groups() if pair else point.groups()[::-1] if point else ()
    return Value(cell, Meaning("coordinates", ", ".join(found))) if found else None


def is_sound(meaning: Meaning) -> bool:
    """Whether its `value` has the form that its type asks for."""
    if meaning.type == "date":
        return bool(re.fullmatch(r"\d{1,4}", meaning.value) or iso_date(meaning.value))
    forms = {"number": r"-?\d+(?:\.\d+)?", "truth": "true|false", "coordinates": ".+"}
    return bool(
        re.fullmatch(
            (forms | {"duration": DURATION.pattern}).get(meaning.type, ".*"), meaning.value
        )
    )
