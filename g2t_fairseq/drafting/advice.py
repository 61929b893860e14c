"""What to leave out of a draft, and what to ask its reviewer. The word lists are model-written."""

import re
from collections.abc import Iterator

from g2t_fairseq.core.values.headers import header_of
from g2t_fairseq.drafting.survey import Field, Survey
from g2t_fairseq.english.predicates import Role, role_of
from g2t_fairseq.wording.forms import Form

_INTERNAL = re.compile(
    r"(?:\b|(?<=[a-z]{4}))(?<!\bac)(?<!liqu)(?<!hybr)(?<!\bgr)(?<!val)(?<!\bflu)(?<!\bsol)(?<!\bpa)"
    r"(?<!pyram)(?<!oid)(?:ids?|idn[ro])$|^id\b|\b(?:[ug]?uid|uuid|pk|fk|slug|hash|checksum|rowkey)$"
)
_UUID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)
_UNITLESS = re.compile(
    r"\b(?:lat|lon|lng|latitude|longitude|rank|rating|score|population|count|number|index|ratio)\b"
)
_SURNAME_FIRST = re.compile(r"[^\W\d][\w'’ -]*, [^\W\d][\w.'’ -]*")


def reason_to_leave_out(field: Field, survey: Survey) -> str:
    """Why a reader would not want it, or ""."""
    name, values = field.name.lower(), field.values
    is_key = _INTERNAL.search(name) and not any(" " in value for value in values)
    if (is_key and field.type != "truth") or all(map(_UUID.fullmatch, values)):
        return "it looks like an internal id"
    if all(value.isupper() and len(value) <= 3 for value in values) and len(values) > 1:
        for other in survey.fields.values():
            is_akin = other is not field and set(name.split()) & set(other.name.lower().split())
            if is_akin and other.presence == field.presence and _spells_out(other, field, survey):
                return f"{other.written} says the same in full"
    return ""


def _spells_out(long: Field, short: Field, survey: Survey) -> bool:
    rows = (row for row in survey.cells if short.name in row and long.name in row)
    pairs = {(row[short.name], row[long.name]) for row in rows}
    is_paired = len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs})
    return is_paired and long.type == "name" and all(len(b) > 3 for _, b in pairs)


def is_surname_first(field: Field) -> bool:
    """Whether it names people as a catalogue does."""
    named = [value for value in field.values if "," in value]
    is_agent = role_of(field.name, "Name") is Role.AGENT or field.name.lower() == "name"
    is_usual = sum(bool(_SURNAME_FIRST.fullmatch(v)) for v in named) >= 0.8 * len(field.values)
    has_lists = sum(" " in value.partition(",")[0] for value in named) > len(named) / 3
    return is_agent and is_usual and not has_lists


def questions(field: Field, form: Form) -> Iterator[str]:
    """What the data does not tell."""
    name, values, header = field.written, field.values, header_of(field.name)
    if not form.is_worded:
        yield f"What does {name} stand for?"
    if field.type == "truth" and "“" in form.frame:
        yield f"What does it mean that {name} is true, or false?"
    if field.type == "number":
        numbers = {value.meaning.value.removesuffix(".0") for value in values}
        has_unit = any(value.meaning.unit or value.meaning.currency for value in values)
        has_words = header.is_time or not form.frame.endswith("{object}")
        if numbers <= {"0", "1"}:
            yield "Do 1 and 0 mean yes and no? Then word both, as in {object:has/has no}."
        elif not (has_unit or has_words or _UNITLESS.search(field.name.lower())):
            yield f"What is the unit of {name}? The data gives none, so the sentence has none."
        if stray := [value for value in values if value.meaning.type != "number"]:
            yield f"{name} also has words, such as “{stray[0]:.40}”. Do they fit the sentence?"
    is_coded = len(values) <= 8 and field.count >= 3 * len(values) and max(map(len, values)) <= 3
    if field.type == "name" and is_coded and not form.is_shipped:
        listed = ", ".join(sorted(values))
        yield f"What do {listed} mean? A line `{name} = {min(values)} | words` spells one out."
