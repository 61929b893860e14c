"""What each column of a table of entities is for, and the record of each row."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import named
from g2t_fairseq.core.names import is_link, predicate_name, slot_key
from g2t_fairseq.core.record import Record, Triple, checked_part, has_name
from g2t_fairseq.core.text import tidy
from g2t_fairseq.core.values.columns import MISSING, Column
from g2t_fairseq.core.values.value import Value
from g2t_fairseq.graphs.entities.measures import unit_columns, with_unit
from g2t_fairseq.graphs.entities.subjects import is_index, subject_columns
from g2t_fairseq.graphs.formats.tables import (
    without_markup,
)
from g2t_fairseq.graphs.originals import written_columns
from g2t_fairseq.graphs.reading import Reading, literal

Cell = str | tuple[str, ...]  # a DataFrame's may hold a list
_RESOURCE = re.compile(r"<|.*/(?:resource|entity|wiki)/")
_IRI = re.compile(r"<?https?://\S+")


def items_in(cell: Cell) -> tuple[str, ...]:
    """The values in a cell."""
    return (cell,) if isinstance(cell, str) else cell


class Table:
    """What each column is for. One called id gives the record's id, and no fact."""

    def __init__(
        self,
        header: list[str],
        columns: list[Column],
        rows: list[Sequence[Cell]],
        reading: Reading,
        place: str,
    ) -> None:
        self.header, self.columns, self.reading = header, columns, reading
        texts, review = written_columns(header)
        ours = {*texts, review}
        self.subjects = self._subjects(rows, place, ours)
        names = [predicate_name(name).lower() for name in header]
        others = [at for at in range(len(header)) if at not in self.subjects and at not in ours]
        others = [
            at
            for at in others
            if at > self.subjects[0] or not is_index(header[at], [r[at] for r in rows])
        ]
        ids = [at for at in others if names[at] == "id"]
        ids += [at for at in others[:1] if at < self.subjects[0] and names[at].endswith(" id")]
        ids = [at for at in ids if names[at] == "id" or len({r[at] for r in rows}) == len(rows)]
        self.id, self.units = next(iter(ids), None), unit_columns(header, columns)
        self.facts = [at for at in others if at != self.id and at not in self.units.values()]
        asked = [at for at, name in enumerate(names) if slot_key(name) in reading.slots]
        self.facts[:0] = sorted(
            set(asked) - {*self.facts} - ours, key=lambda at: at not in self.subjects
        )
        self.is_allowed = [not name or reading.selection.allows(name) for name in header]
        self.is_numeric = [column.is_number for column in columns]
        self.predicates = list(map(predicate_name, header))
        reading.columns += filter(None, header)
        if reading.originals:
            reading.originals.key = self.subjects if self.id is None else [self.id]
        if self.id is not None and not reading.selection.kept([(header[self.id], "")]):
            self.id = None
        self.value = lru_cache(1 << 14)(self._value)
        for name, column in zip(header, columns, strict=True):
            if cause := column.doubt:
                reading.warn(f"{place}: the values under {name} stay as they are, since {cause}")

    def _subjects(self, rows: list[Sequence[Cell]], place: str, ours: set[int | None]) -> list[int]:
        names, asked = [name.lower() for name in self.header], self.reading.subject_column
        if asked is None:
            own = [["" if at in ours else cell for at, cell in enumerate(row)] for row in rows]
            found = subject_columns(self.header, self.columns, own)
            taken = " and ".join(self.header[at] or f"column {at + 1}" for at in found)
            self.reading.note(
                f"{place}: each row is named by {taken}; --subject-column chooses another"
            )
            return found
        if asked.strip().lower() not in names:
            raise InputError(
                f"no column {asked}; there are {', '.join(filter(None, names))}", place
            )
        return [names.index(asked.strip().lower())]

    def _value(self, at: int, cell: str, unit: str) -> tuple[str, str] | None:
        """The cell as a term and as a name, which is "" if the term needs a closer look."""
        if self.columns[at].is_missing(cell):
            return None
        if not has_name(self.header[at], "predicate") or len(cell) > limits.NAME_CHARACTERS:
            return self._term(at, cell, unit), ""
        if self.is_numeric[at] and not unit and cell.lstrip("-").replace(".", "", 1).isdecimal():
            return (value := self.columns[at].read(cell)), value  # the usual case
        term = self._term(at, cell, unit)
        is_sound = term not in MISSING and has_name(term) and len(term) <= limits.NAME_CHARACTERS
        return term, named([("", self.header[at], term)])[0][2] if is_sound else ""

    def _term(self, at: int, cell: str, unit: str) -> str:
        if _IRI.fullmatch(cell):  # a page's address must not be cut to its last part
            is_rdf = self.columns[self.subjects[0]].kind == "address" or _RESOURCE.match(cell)
            return cell if is_rdf or is_link("", self.header[at], cell) else literal(cell)
        value: Value = self.columns[at].read(tidy(without_markup(cell)))
        return literal(with_unit(value, unit))

    def records(self, cells: Sequence[Cell], where: str) -> Iterator[Record]:
        """The row's record, if it has facts."""
        reading = self.reading
        parts = (
            part for at in self.subjects for part in items_in(cells[at]) if part not in MISSING
        )
        if not (name := tidy(" ".join(parts))):
            reading.pass_over(where)
            return
        is_sum = name.lower() in ("total", "totals", "sum", "grand total")
        if is_sum and all(cells[at] in MISSING or self.is_numeric[at] for at in self.facts):
            reading.pass_over(where, "is a sum")
            return
        subject = name if (is_iri := _IRI.fullmatch(name)) else literal(name)
        triples, names = self._facts(cells, checked_part(subject, "subject", where), name, where)
        fields: dict[str, Any] = {}
        if self.id is not None and cells[self.id]:
            fields["id"] = str(self.columns[self.id].read(str(cells[self.id])))
        if triples and len(names) == len(triples) and not (is_iri or reading.selection.narrows):
            reading.require_room(len(triples), where)
            yield Record(fields | {"triples": triples}, where, tuple(dict.fromkeys(names)))
            return
        for _ in (triple for triple in triples if not triple[1]):
            reading.leave_out("in a column without a name", where)
        wanted = [fact for triple in triples if triple[1] and (fact := reading.fact(triple, where))]
        if not wanted and not reading.selection.entities:
            reading.pass_over(where, "has no fact to describe")
        yield from reading.records(fields, wanted, where)

    def _facts(
        self, cells: Sequence[Cell], subject: str, name: str, where: str
    ) -> tuple[list[list[str]], list[Triple]]:
        """A row's triples, and in names those that are sure to be sound."""
        triples, names = [], []
        for at in self.facts:
            if not (cell := cells[at]) or not self.is_allowed[at]:
                continue
            unit = "".join(items_in(cells[self.units[at]])) if at in self.units else ""
            unit = "" if unit in MISSING or unit == "NA" else unit
            for item in (cell,) if isinstance(cell, str) else cell:
                if found := self.value(at, item, unit):
                    triples.append([subject, self.header[at], found[0]])
                    if found[1]:
                        names.append((name, self.predicates[at], found[1]))
                    if (
                        self.is_numeric[at]
                        and not item[-1].isdigit()
                        and not any(map(str.isdigit, item))
                    ):
                        self.reading.remark(where, f"{self.header[at]} is not a number")
        return triples, names
