"""The record that every command reads and writes, and the checks that make one valid."""

import json
from dataclasses import dataclass, field
from typing import Any

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import entity_name, predicate_name

Triple = tuple[str, str, str]
PARTS = ("subject", "predicate", "object")


@dataclass
class Record:
    """A graph with its texts. `fields` holds every key as given, so that all are passed on."""

    fields: dict[str, Any]
    where: str = ""
    id: str | None = field(init=False)
    triples: list[Triple] = field(init=False)
    references: list[str] = field(init=False)
    descriptions: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.id = None if self.get("id") is None else str(self.get("id"))
        self.triples = checked_triples(self.get("triples") or [], self.where)
        references = checked_texts(self.get("references") or [], "references", self.where)
        self.references = [text for text in references if text.strip()]
        self.descriptions = checked_texts(
            self.get("descriptions") or [], "descriptions", self.where
        )

    def get(self, key: str) -> Any:
        """A field, in whatever letter case its key was given."""
        return next((v for given, v in self.fields.items() if given.strip().lower() == key), None)

    def with_fields(self, **more: object) -> dict[str, Any]:
        """The keys as given, with these added or replaced."""
        return {key: v for key, v in self.fields.items() if key.strip().lower() not in more} | more

    def require(self, key: str) -> None:
        """Refuse a record whose triples, references or descriptions are missing."""
        if not getattr(self, key):
            graph = "the record" if self.id is None else f"record {self.id}"
            raise InputError(f'{graph} has no "{key}"', self.where)


def to_json(value: object) -> str:
    """One line of JSON, also for readers that end lines at Unicode's separators."""
    text = json.dumps(value, ensure_ascii=False)
    return text.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)})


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
    """A graph's triples as strings, within the limits."""
    if not isinstance(triples, list | tuple):
        raise InputError('"triples" must be a list of [subject, predicate, object]', where)
    limits.require_at_most(limits.TRIPLES, len(triples), "triples in a graph", where)
    return [checked_triple(triple, where) for triple in triples]


def checked_triple(parts: object, where: str) -> Triple:
    """Three strings, each of which gives a name that is neither empty nor too long."""
    if not isinstance(parts, list | tuple) or len(parts) != len(PARTS):
        cause = f"a triple has three parts (subject, predicate, object), but found {parts!r:.120}"
        raise InputError(cause, where)
    for role, part in zip(PARTS, parts, strict=True):
        if isinstance(part, bool) or not isinstance(part, str | int | float):
            raise InputError(f"the {role} must be a string or a number, not {part!r:.60}", where)
        limits.require_at_most(
            limits.NAME_CHARACTERS, len(str(part)), "characters in a name", where
        )
        if not (predicate_name if role == "predicate" else entity_name)(str(part)):
            raise InputError(f"the {role} is empty", where)
    return str(parts[0]), str(parts[1]), str(parts[2])
