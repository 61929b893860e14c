"""What every reader shares: the user's options, and the way from found facts to records."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import entity_name
from g2t_fairseq.core.record import (
    DETAILS,
    Record,
    Triple,
    checked_part,
    field_of,
    has_name,
    is_missing,
    three_parts,
    typed_triples,
    updated,
)
from g2t_fairseq.core.text import harmless
from g2t_fairseq.core.values.columns import MISSING
from g2t_fairseq.core.values.value import Value, rewritten
from g2t_fairseq.graphs.entities.ranking import most_telling
from g2t_fairseq.graphs.entities.selection import Selection
from g2t_fairseq.graphs.originals import Originals
from g2t_fairseq.storage.files import Source, name_of, place

_LISTED = 100  # rows that are passed over; further ones are only counted
_NO_VALUE = "without a value"
_TOO_LONG = f"longer than {limits.NAME_CHARACTERS:,} characters"


def _log_warning(message: str) -> None:
    logging.getLogger(__name__).warning("warning: %s", harmless(message))


def _log_note(message: str) -> None:
    logging.getLogger(__name__).info("%s", harmless(message))


def literal(text: str) -> str:
    """The term whose name is this very text: quoted, if `_` or the like would be changed."""
    if len(text) > limits.NAME_CHARACTERS or entity_name(text) == str(text):
        return text
    return rewritten(text, '"' + text.replace('"', '\\"') + '"')


@dataclass
class Reading:
    """One pass over one input. A reader passes each triple that it finds through `fact`, and each
    graph through `records`."""

    source: Source
    input_format: str | None = None
    subject_column: str | None = None
    selection: Selection = field(default_factory=Selection)
    warn: Callable[[str], object] = _log_warning
    sheet: str | None = None
    note: Callable[[str], object] = _log_note  # says how the input was understood
    slots: frozenset[str] = frozenset()  # a table gives these as facts, even its ids and names
    originals: Originals | None = None  # takes a table's rows, if they are to be written out
    is_thinned: bool = False  # far into a table, only rows of a new shape are wanted
    columns: list[str] = field(default_factory=list)  # a table's, once it has been read through
    _passed_over: int = 0
    _left_out: Counter[str] = field(default_factory=Counter)
    _first_left_out: str = ""

    @property
    def name(self) -> str:
        """What a message calls the input."""
        return name_of(self.source)

    def at(self, line: int) -> str:
        """What a message calls one of its lines."""
        return place(self.source, line)

    def leave_out(self, why: str, where: str) -> None:
        """Count a fact that cannot be used, for the one warning at the end."""
        self._left_out[why] += 1
        if why != _NO_VALUE:
            self.remark(where, f"a value {why} is left out")
        self._first_left_out = self._first_left_out or where

    def remark(self, where: str, words: str) -> None:
        """Say what needs review in a row of a sheet."""
        if self.originals:
            self.originals.notes[where] = words

    def pass_over(self, where: str, why: str = "has no name") -> None:
        """Report a row or an object that gives no graph."""
        self._passed_over += 1
        self.remark(where, f"the row {why}")
        if self._passed_over <= _LISTED:
            self.warn(f"{where}: passed over, since it {why}")

    def is_usable(self, value: object, where: str) -> bool:
        """Whether a fact can have this object. If not, the fact is counted as left out."""
        if isinstance(value, str) and len(value) > limits.NAME_CHARACTERS:
            self.leave_out(_TOO_LONG, where)
        elif is_missing(value) or (
            isinstance(value, str) and (value in MISSING or not has_name(value))
        ):
            self.leave_out(_NO_VALUE, where)
        else:
            return True
        return False

    def fact(self, parts: object, where: str) -> Triple | None:
        """The triple as strings, or None if it is not wanted or cannot be used."""
        given = three_parts(parts, where)
        subject = checked_part(given[0], "subject", where)
        predicate = checked_part(given[1], "predicate", where)
        if self.selection.entities and self.selection.position(subject) is None:
            return None
        if not self.selection.allows(predicate) or not self.is_usable(given[2], where):
            return None
        obj = checked_part(given[2], "object", where)
        if isinstance(obj, Value) and obj.meaning.qualifiers:
            obj = obj.having(qualifiers=self.selection.kept(obj.meaning.qualifiers))
        return subject, predicate, obj

    def records(self, fields: dict[str, Any], facts: list[Triple], where: str) -> Iterator[Record]:
        """A graph's record, or under `--entity` one for each entity. No facts give no record."""
        if not self.selection.entities:
            yield from self.record(fields, facts, where)
            return
        subjects: dict[int | None, list[Triple]] = {}
        for fact in facts:
            subjects.setdefault(self.selection.position(fact[0]), []).append(fact)
        for _, about in sorted(subjects.items()):
            has_id = field_of(fields, "id") is not None
            yield from self.record(fields if has_id else {"id": about[0][0]} | fields, about, where)

    def record(
        self, fields: dict[str, Any], facts: list[Triple], where: str, summary: str = ""
    ) -> Iterator[Record]:
        """The record of the most telling of these facts, if there are any."""
        if self.selection.max_facts:
            facts = most_telling(list(dict.fromkeys(facts)), self.selection.max_facts, summary)
        self.require_room(len(facts), where)
        given = field_of(fields, "triples")
        is_changed = self.selection.excludes and field_of(fields, DETAILS)
        if (
            not given or len(given) != len(facts) or is_changed
        ):  # or else they are passed on as they were given
            fields = {key: value for key, value in fields.items() if key.lower() != DETAILS}
            fields = updated(fields, triples=[list(fact) for fact in facts])
        if facts:
            yield Record(fields, where)

    def selected(self, fields: dict[str, Any], where: str) -> Iterator[Record]:
        """What is wanted of a record whose triples have not been through `fact`."""
        given = typed_triples(fields, where)
        if not given or not isinstance(given, list | tuple):
            Record(fields, where).require("triples")
        facts = [fact for parts in given if (fact := self.fact(parts, where))]
        return self.records(fields, facts, where)

    def require_room(self, count: int, where: str) -> None:
        """Refuse a graph of so many facts."""
        if count > limits.TRIPLES:
            cause = f"{count:,} triples in a graph; the limit is {limits.TRIPLES:,}"
            raise InputError(f"{cause}. --entity and --max-facts choose among them", where)

    def finished(self, records: Iterable[Record]) -> Iterator[Record]:
        """A reader's records, as they may be given out."""
        return self.complete(self.selection.vetted(records, self.name))

    def complete(self, records: Iterable[Record]) -> Iterator[Record]:
        """A reader's records, and then what there is to say about the input as a whole."""
        count = 0
        for count, record in enumerate(records, 1):  # noqa: B007
            yield record
        if missing := self.selection.unmet_entities():
            raise InputError(f"no fact has the subject {', '.join(missing)}", self.name)
        notes = [f"no fact has the predicate {name}" for name in self.selection.unmet_predicates()]
        if self._passed_over > _LISTED:
            notes.append(f"passed over {self._passed_over:,} rows in all")
        if total := self._left_out.total():
            reasons = ", ".join(f"{number:,} {why}" for why, number in self._left_out.items())
            first = self._first_left_out.removeprefix(self.name).lstrip(", ")
            facts = f"{total:,} facts" if total > 1 else "1 fact"
            notes.append(f"left out {facts} ({reasons})" + f", the first at {first}" * bool(first))
        if not count:
            raise InputError("; ".join(["holds no triples to describe", *notes]), self.name)
        for note in notes:
            self.warn(f"{self.name}: {note}")
