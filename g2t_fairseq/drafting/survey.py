"""What the graphs of an input show of each predicate."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from g2t_fairseq.core import limits
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.names import predicate_name, without_syntax
from g2t_fairseq.core.record import Record, Triple
from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.core.values.value import Value
from g2t_fairseq.wording.patterns import by_subject

_VALUES = 200  # distinct ones that are remembered
_LOOKS = {
    "blank": re.compile(r"(?i)^(?:none|other|unknown|various|no|not .*|n/?a|-+)$"),
    "marked": re.compile(r"[*?\[\]<>=_#]"),
    "several": re.compile(r"[,;|/]| and | & "),
    "bracketed": re.compile(r"\("),
    "long": re.compile(r".{60}"),
    "capitals": re.compile(r"^[^a-z]*[A-Z]{4}[^a-z]*$"),
}
_ROWS = 500  # that are kept as examples, besides the first for each predicate


def look_of(value: Value) -> str:
    """A sentence that suits one value mostly suits all that look alike."""
    meaning = value.meaning
    if meaning.type == "number":
        digits = meaning.value.removesuffix(".0")
        size = "fine" if len(digits.partition(".")[2]) > 3 else "large" * (len(digits) > 6)
        sign = digits if digits in ("0", "1") else "negative" if digits[0] == "-" else size
        return f"number {sign} {meaning.bound}"
    if meaning.type not in ("name", "text"):
        return f"{meaning.type} {meaning.precision} {meaning.bound}"
    return next((look for look, sign in _LOOKS.items() if sign.search(value)), "words")


@dataclass
class Field:
    """One predicate."""

    name: str
    written: str  # as a wording file spells it
    values: Counter[Value] = field(default_factory=Counter)
    looks: Counter[str] = field(default_factory=Counter)  # how many values have each `look_of`
    presence: int = 0  # a hash of the rows that have it
    count: int = 0
    is_single: bool = True  # no subject has two values, or one with qualifiers

    @property
    def type(self) -> str:
        """The commonest type among its values."""
        return Counter(value.meaning.type for value in self.values).most_common(1)[0][0]


@dataclass
class Survey:
    """A row is all the facts of one subject."""

    fields: dict[str, Field] = field(default_factory=dict)
    rows: list[list[Triple]] = field(default_factory=list)
    cells: list[dict[str, Value]] = field(default_factory=list)  # of the same rows

    @classmethod
    def of(cls, records: Iterable[Record], columns: Sequence[str]) -> "Survey":
        """It keeps little, however long the input is. `columns` fills with a table's header."""
        survey, number = cls(), 0
        for record in records:
            for _, term, _ in record.triples:
                if (name := predicate_name(term)) not in survey.fields:
                    is_plain = without_syntax(term) == term and "/" not in term
                    survey.fields[name] = Field(name, term if is_plain else without_syntax(name))
            limits.require_at_most(limits.COLUMNS, len(survey.fields), "predicates", record.where)
            for row in by_subject(Graph.of_record(record).facts).values():
                survey._see(row, number := number + 1)
        order = {predicate_name(column): at for at, column in enumerate(columns)}
        survey.fields = dict(sorted(survey.fields.items(), key=lambda item: order.get(item[0], 0)))
        return survey

    def _see(self, row: list[Triple], number: int) -> None:
        seen, is_new = set(), False
        for _, name, obj in row:
            found, value = self.fields[name], value_of(name, obj)
            is_new |= not found.count or (value not in found.values and len(found.values) < 3)
            is_new |= (look := look_of(value)) not in found.looks
            found.looks[look] += 1
            if len(found.values) < _VALUES or value in found.values:
                found.values[value] += 1
            found.is_single &= name not in seen and not value.meaning.qualifiers
            found.presence, found.count = hash((found.presence, number)), found.count + 1
            seen.add(name)
        if is_new or len(self.rows) < _ROWS:
            self.rows.append(row)
            self.cells.append({name: value_of(name, obj) for _, name, obj in reversed(row)})

    def odd(self, name: str, shown: Value, most: int) -> list[tuple[int, Triple]]:
        """A fact for each other look that a predicate's values have, with how many have it."""
        looks = [
            look for look, _ in self.fields[name].looks.most_common() if look != look_of(shown)
        ]
        facts = [fact for row in reversed(self.rows) for fact in row if fact[1] == name]
        first = {look_of(value_of(*fact[1:])): fact for fact in facts}
        return [(self.fields[name].looks[look], first[look]) for look in looks[:most]]

    def typical(self, names: Iterable[str]) -> list[list[Triple]]:
        """The rows that have all these predicates: first those with the commonest types, and among
        them those whose values differ, so that each can be told in a text."""
        types = {name: self.fields[name].type for name in names}

        def oddness(at: int) -> tuple[int, int]:
            values = [self.cells[at][name] for name in types]
            odd = sum(self.cells[at][name].meaning.type != kind for name, kind in types.items())
            dull = sum(value in ("0", "1", "0.0") for value in values)
            return odd, len(values) + 1 - len({self.rows[at][0][0], *map(str, values)}) + dull

        found = (at for at, cells in enumerate(self.cells) if types.keys() <= cells.keys())
        return [self.rows[at] for at in sorted(found, key=oddness)]
