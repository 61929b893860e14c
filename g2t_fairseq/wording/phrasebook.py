"""What a user's wording file says."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from g2t_fairseq.core.names import slot_key
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.values.cells import TRUTHS, number
from g2t_fairseq.core.values.columns import truth_of
from g2t_fairseq.wording.slots import SLOT

Key = tuple[str, str | None]  # a predicate, and a value if the line is for one alone


class Line(NamedTuple):
    """A sentence with its alternatives, none with a full stop. In a line for one predicate, that
    predicate's slot is {object}."""

    says: tuple[Key, ...]
    templates: tuple[str, ...]
    where: str


class Mention(NamedTuple):
    """The first place where a file names a predicate."""

    written: str
    where: str
    is_slot: bool


def key_of(predicate: str, value: str | None = None) -> Key:
    """Both are names. Letter case does not count, `false` is the same as `no`, and 2.0 as 2."""
    text = value and value.casefold()
    if value and (truth_of(predicate, value) is not None or text in ("yes", "no", "y", "n")):
        text = TRUTHS.get(text or "", text)
    elif value and "." in value and (amount := number(value)) and amount.meaning.value == value:
        text = f"{Decimal(value).normalize():f}"
    return slot_key(predicate), text


@dataclass(frozen=True, eq=False)
class Phrasebook:
    """It is compared by identity, so that caches can have it as a key."""

    lines: tuple[Line, ...] = ()
    words: Mapping[Key, str] = field(default_factory=dict)  # which stand for a value
    left_out: tuple[Key, ...] = ()
    pronoun: str | None = None
    mentions: Mapping[str, Mention] = field(default_factory=dict)
    locale: str = ""
    rewords: bool = True  # a model reads the shipped wordings too
    spares: bool = True  # a model is spared the facts that it has not learned to word

    def __bool__(self) -> bool:
        return bool(self.mentions or self.pronoun)

    @cached_property
    def contents(self) -> list[object]:
        """All that has an effect on a text, as JSON."""
        lines = [[*line.says, *line.templates] for line in self.lines]
        rest = (list(self.words.items()), self.left_out, self.pronoun, self.locale)
        return [*lines, *filter(None, rest)]

    @cached_property
    def digest(self) -> str:
        """What a signature calls it. Comments do not count."""
        hashed = hashlib.sha256(repr(self.contents).encode()).hexdigest()
        return hashed[:8] if self.contents else "none"

    @cached_property
    def alone(self) -> dict[Key, Line]:
        """The lines that say one predicate."""
        return {line.says[0]: line for line in self.lines if len(line.says) == 1}

    @cached_property
    def slots(self) -> frozenset[str]:
        """The predicates that some sentence has a slot for under their own name."""
        return frozenset(key for key, mention in self.mentions.items() if mention.is_slot)

    @cached_property
    def asked(self) -> frozenset[str]:
        """The predicates that have a slot with words for yes and no."""
        return frozenset(
            line.says[0][0] if slot[1] == "object" else slot[1]
            for line in self.lines
            for slot in SLOT.finditer(" ".join(line.templates))
            if "/" in (slot[2] or "")
        )

    @cached_property
    def _values(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        said = (key for line in self.lines for key in line.says)
        for predicate, value in (*said, *self.words, *self.left_out):
            if value is not None:
                found.setdefault(predicate, set()).add(value)
        return found

    def value_key(self, predicate: str, obj: str) -> str | None:
        """What the file calls this value, if it has a line for it."""
        if not (known := self._values.get(slot_key(predicate))):
            return None
        keys = (key_of(predicate, obj)[1], key_of(predicate, str(obj))[1], obj.casefold())
        return next((key for key in keys if key in known), None)

    def line_for(self, predicate: str, obj: str) -> Line | None:
        """The line for this predicate alone. One for its value wins."""
        key = slot_key(predicate)
        return self.alone.get((key, self.value_key(predicate, obj))) or self.alone.get((key, None))

    @cached_property
    def _unsaid(self) -> dict[str, set[str | None]]:
        found: dict[str, set[str | None]] = {}
        for predicate, value in self.left_out:
            found.setdefault(predicate, set()).add(value)
        return found

    def kept(self, facts: Iterable[Triple]) -> tuple[Triple, ...]:
        """Less those that are left out."""
        if not (unsaid := self._unsaid):
            return tuple(facts)
        return tuple(
            fact
            for fact in facts
            if not (values := unsaid.get(slot_key(fact[1])))
            or not (None in values or self.value_key(*fact[1:]) in values)
        )


EMPTY = Phrasebook()
