"""A fact's object together with what it means."""

from typing import Any, NamedTuple

from g2t_fairseq.core.errors import InputError

TYPES = ("name", "text", "number", "date", "duration", "truth", "code", "address", "coordinates")
BOUNDS = ("less than", "at most", "more than", "at least", "about")
PRECISIONS = ("century", "decade", "year", "month", "day", "time")
Qualifiers = tuple[tuple[str, str], ...]


class Meaning(NamedTuple):
    """docs/formats.md explains the fields, which a record stores under these names."""

    type: str = "name"
    value: str = ""  # a number's digits, a date or duration as in ISO 8601, or true or false
    unit: str = ""
    currency: str = ""
    bound: str = ""
    precision: str = ""
    calendar: str = ""
    counts: bool = False  # a number is surely an amount, so its digits may be grouped
    partial: bool = False  # the predicate has other values, which were left out
    qualifiers: Qualifiers = ()

    def stored(self) -> dict[str, Any]:
        """As JSON, less what is empty."""
        fields = self._asdict() | {"qualifiers": dict(self.qualifiers)}
        return {name: value for name, value in fields.items() if value}

    def updated(self, stored: object, where: str) -> "Meaning":
        """The reverse of `stored`. Without a `type`, the fields are added to these."""
        if not isinstance(stored, dict):
            raise InputError('each of "value_details" must be an object or null', where)
        choices = {"type": TYPES, "bound": BOUNDS, "precision": PRECISIONS}
        for name, value in stored.items():
            kind = dict if name == "qualifiers" else type(getattr(self, name, None))
            if name not in self._fields or type(value) is not kind:
                raise InputError(f'"value_details" cannot have {name}: {value!r:.60}', where)
            if name in choices and value not in choices[name]:
                raise InputError(f"a value's {name} is one of {', '.join(choices[name])}", where)
        pairs = tuple((key, str(text)) for key, text in stored.get("qualifiers", {}).items())
        fields: dict[str, Any] = stored | {"qualifiers": pairs}
        return (Meaning() if "type" in stored else self)._replace(**fields)


class Value(str):
    """To all other code it is its text, so a typed triple is still three strings. But two values
    are the same only if they mean the same: a population of 812 in 1901 is not one in 2021."""

    __slots__ = ("meaning",)
    meaning: Meaning

    def __new__(cls, text: str, meaning: Meaning) -> "Value":
        value = super().__new__(cls, text)
        value.meaning = meaning
        return value

    def __eq__(self, other: object) -> bool:
        return (
            str.__eq__(self, other) is True
            and getattr(other, "meaning", self.meaning) == self.meaning
        )

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        return Value, (str(self), self.meaning)

    def having(self, **fields: Any) -> "Value":
        """With these parts of its meaning changed."""
        return Value(self, self.meaning._replace(**fields))


def rewritten(obj: str, text: str) -> str:
    """Another text for an object, which keeps any meaning that it has."""
    return Value(text, obj.meaning) if isinstance(obj, Value) else text
