"""The record that every command reads and writes, and the checks that make one valid."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from numbers import Number
from typing import Any

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import entity_name, is_verbatim, predicate_name
from g2t_fairseq.core.values.cells import is_sound
from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.core.values.value import Meaning, Value

Triple = tuple[str, str, str]
PARTS = ("subject", "predicate", "object")
DETAILS = "value_details"
_MIDNIGHT = re.compile(r"[T ]00:00(:00(\.0+)?)?(\+00:00)?$")


@dataclass
class Record:
    """A graph with its texts. `fields` holds every key as given, so that all are passed on."""

    fields: dict[str, Any]
    where: str = ""
    id: str | None = field(init=False)
    triples: list[Triple] = field(init=False)
    references: list[str] = field(init=False)
    descriptions: list[str] = field(init=False)
    # A table has checked and named each distinct cell once, which saves doing so for each row.
    names: tuple[Triple, ...] = field(default=(), compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.names:
            self.id, self.triples = self.fields.get("id"), list(map(tuple, self.fields["triples"]))
            self.references, self.descriptions = [], []
            return
        self.id = None if self.get("id") is None else str(self.get("id"))
        self.triples = checked_triples(typed_triples(self.fields, self.where), self.where)
        references = checked_texts(self.get("references") or [], "references", self.where)
        self.references = [text for text in references if text.strip()]
        self.descriptions = checked_texts(
            self.get("descriptions") or [], "descriptions", self.where
        )

    def get(self, key: str) -> Any:
        """A field, in whatever letter case its key was given."""
        return field_of(self.fields, key)

    def with_fields(self, **more: object) -> dict[str, Any]:
        """The keys as given, with these added or replaced, and with what is known of the values."""
        details = [_details(*triple) for triple in self.triples]
        is_new = any(details) and self.get(DETAILS) is None
        return updated(self.fields, **({DETAILS: details} if is_new else {}) | more)

    def require(self, key: str) -> None:
        """Refuse a record whose triples, references or descriptions are missing."""
        if not getattr(self, key):
            graph = "the record" if self.id is None else f"record {self.id}"
            raise InputError(f'{graph} has no "{key}"', self.where)


def _details(subject: str, predicate: str, obj: str) -> dict[str, Any] | None:
    """None if the plain triple says it all."""
    if not isinstance(obj, Value):
        return None
    is_plain = _plainly(subject, predicate, obj) == obj.meaning
    return None if is_plain else obj.meaning.stored()


def _plainly(subject: str, predicate: str, obj: str) -> Meaning:
    name = obj.strip().strip("<>") if is_verbatim(subject, predicate, obj) else entity_name(obj)
    return value_of(predicate_name(predicate), str(name)).meaning


def typed_triples(fields: dict[str, Any], where: str) -> Any:
    """A record's triples as they were given, each with its `value_details` if it has any."""
    triples, details = field_of(fields, "triples") or [], field_of(fields, DETAILS)
    if details is None or not isinstance(triples, list | tuple):
        return triples
    if not isinstance(details, list) or len(details) != len(triples):
        raise InputError(f'"{DETAILS}" must be a list as long as "triples"', where)
    typed = []
    for parts, stored in zip(triples, details, strict=True):
        if stored is not None:
            *start, obj = parts = checked_triple(parts, where)
            meaning = _plainly(*parts).updated(stored, where)
            if not is_sound(meaning):
                raise InputError(
                    f"{meaning.value!r:.60} is not the value of a {meaning.type}", where
                )
            parts = (*start, Value(obj, meaning))
        typed.append(parts)
    return typed


def field_of(fields: dict[str, Any], key: str) -> Any:
    """The value of a key that may have been given in any letter case, or None."""
    return next((value for given, value in fields.items() if given.strip().lower() == key), None)


def updated(fields: dict[str, Any], **more: object) -> dict[str, Any]:
    """The fields with these added, or replaced in whatever letter case they were given."""
    return {key: value for key, value in fields.items() if key.strip().lower() not in more} | more


def to_json(value: object) -> str:
    """One line of JSON, with no control character, and none of Unicode's other line ends."""
    text = json.dumps(value, ensure_ascii=False)
    return text.translate({code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)})


def checked_texts(texts: object, what: str, where: str) -> list[str]:
    """A graph's references or descriptions, as `what` says, within the limits."""
    if isinstance(texts, str):
        texts = [texts]
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise InputError(f'"{what}" must be a list of strings', where)
    limits.require_at_most(limits.TEXTS, len(texts), f"{what} for one graph", where)
    longest = limits.TEXT_CHARACTERS if what == "references" else limits.DESCRIPTION_CHARACTERS
    for text in texts:
        limits.require_at_most(longest, len(text), "characters in a text", where)
    return list(texts)


def checked_triples(triples: object, where: str) -> list[Triple]:
    """A graph's triples as strings, within the limits. One whose value is missing is no fact."""
    if not isinstance(triples, list | tuple):
        raise InputError('"triples" must be a list of [subject, predicate, object]', where)
    limits.require_at_most(limits.TRIPLES, len(triples), "triples in a graph", where)
    parts = (three_parts(triple, where) for triple in triples)
    return [checked_triple(triple, where) for triple in parts if not is_missing(triple[2])]


def checked_triple(parts: object, where: str) -> Triple:
    """Three strings, each of which gives a name that is neither empty nor too long."""
    subject, predicate, obj = three_parts(parts, where)
    return (
        checked_part(subject, "subject", where),
        checked_part(predicate, "predicate", where),
        checked_part(obj, "object", where),
    )


def three_parts(parts: object, where: str) -> Sequence[object]:
    """A triple's subject, predicate and object, as they were given."""
    if not isinstance(parts, list | tuple) or len(parts) != len(PARTS):
        cause = f"a triple has three parts (subject, predicate, object), but found {parts!r:.120}"
        raise InputError(cause, where)
    return parts


def checked_part(part: object, role: str, where: str) -> str:
    """The text of a triple's subject, predicate or object, as `role` says."""
    text = text_of(part)
    if text is None or (isinstance(part, bool) and role != "object"):
        raise InputError(f"the {role} must be a string or a number, not {part!r:.60}", where)
    limits.require_at_most(limits.NAME_CHARACTERS, len(text), "characters in a name", where)
    if not has_name(text, role):
        raise InputError(f"the {role} is empty", where)
    return text


def has_name(text: str, role: str = "object") -> bool:
    """Whether anything is left of a term once it is turned into a name."""
    if text[-1:].isalnum() and '"' not in text and "%" not in text:
        return True  # the usual case, which is too frequent to work out in full
    return bool((predicate_name if role == "predicate" else entity_name)(text))


def is_missing(value: object) -> bool:
    """Whether this is how Python, JSON, NumPy or pandas says that there is no value."""
    if isinstance(value, str):
        return False
    return value is None or str(value).lower() in ("nan", "nat", "<na>")


def text_of(value: object) -> str | None:
    """How a string, number, truth value, date or duration is written. Anything else gives None."""
    if isinstance(value, str):
        return value if isinstance(value, Value) else str(value)
    kind = getattr(value, "dtype", None) if getattr(value, "ndim", 0) == 0 else None
    numpy_kind = getattr(kind, "kind", "")
    if is_missing(value):
        return None
    if isinstance(value, bool) or numpy_kind == "b":
        return str(value).lower()
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        spans = zip((*divmod(minutes, 60), seconds), "HMS", strict=True)
        text = "".join(f"{number:.15g}{letter}" for number, letter in spans if number)
        return f"PT{text or '0S'}" if minutes >= 0 else str(value)
    if isinstance(value, date | time) or numpy_kind == "M":
        return _MIDNIGHT.sub("", str(value))
    return str(value) if isinstance(value, Number) else None
