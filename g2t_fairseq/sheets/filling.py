"""Putting a table's rows, their new texts and a person's edits together."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import IO, Any, NamedTuple

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Record, Triple, to_json
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.describing.describer import Describer
from g2t_fairseq.graphs.originals import Originals, cell_text, new_columns, written_columns
from g2t_fairseq.graphs.readers import stored_rows
from g2t_fairseq.graphs.reading import Reading
from g2t_fairseq.sheets.edits import Edit, Edits, comparable, edited, text_mark
from g2t_fairseq.sheets.ledger import Ledger, mark
from g2t_fairseq.sheets.texts import Plan, Written, by_model, by_patterns
from g2t_fairseq.storage.spool import spooled

CHANGED = "edited by hand, and its facts have changed since"
GONE = "edited by hand, but the input no longer has this row"
UNKNOWN = "kept, since it may have been edited by hand; empty the cell to have it written again"


class Filled(NamedTuple):
    """One row of the sheet."""

    cells: list[Any]  # the input's
    added: list[str]
    place: str = ""
    facts: tuple[Triple, ...] = ()


def graphs_of_rows(records: Iterable[Record], reading: Reading) -> Iterator[tuple[str, Graph]]:
    """Once this returns, `reading.originals` is complete. Input that is no table of entities
    becomes one, with a row for each graph."""
    rest, given = iter(records), reading.originals
    records = chain(list(islice(rest, 1)), rest)
    if given and given.header_place:  # a table that has its columns has been read through
        records = records if reading.columns else spooled(records)
        return ((record.where, Graph.of_record(record)) for record in records)
    made = Originals()
    made.is_typed, made.key = True, [0, 1]
    made.add("header", ["id", "subject", "facts"])

    def rows() -> Iterator[tuple[str, Graph]]:
        for number, record in enumerate(records):
            graph = Graph.of_record(record)
            facts = "\n".join(" | ".join(fact) for fact in graph.facts)
            made.add(str(number), [record.id or "", graph.facts[0][0], facts])
            yield str(number), graph

    graphs = spooled(rows())
    if given:
        given.close()
    reading.originals = made
    return graphs


@dataclass
class Filling:
    """One run over a table. `header` and `added` name the columns of what `rows` gives."""

    given: Originals
    ledger: Ledger
    n: int
    earlier: Path | None = None  # the sheet that this run replaces
    counts: Counter[str] = field(default_factory=Counter)

    def __enter__(self) -> "Filling":
        self._all = self.given.table()[0]
        self._texts, self._review = written_columns(self._all)  # the input may be a sheet of ours
        ours = (*self._texts, self._review)
        self._own = [at for at in range(len(self._all)) if at not in ours]
        self.header = [self._all[at] for at in self._own]
        self.given.types = [kind for at, kind in enumerate(self.given.types) if at not in ours]
        with ExitStack() as stack:
            self._edits = stack.enter_context(closing(Edits()))
            if self.earlier and self.earlier.is_file():
                with closing(stored_rows(self.earlier)) as old:
                    if old.find_header():
                        self._edits.read(self.earlier, old, self.given, self._all, self.ledger)
            stack.pop_all()
        self._width = max(self.n, self._edits.width, len(self._texts))
        self.added = new_columns(self.header, self._width) + self._edits.added
        return self

    def __exit__(self, *_: object) -> None:
        self._edits.close()
        self.given.close()

    def written(
        self,
        describer: Describer,
        graphs: Iterable[tuple[str, Graph]],
        settings: Settings,
        plan: Plan,
    ) -> Iterator[Written]:
        """The texts of the graphs. A model is asked only for those that the ledger lacks."""
        if describer.is_patterns:
            return by_patterns(describer, graphs, settings, plan(self.given.count - 1, 0))
        return by_model(describer, graphs, settings, self.ledger.texts, plan)

    def rows(self, texts: Iterator[Written], notes: IO[str]) -> Iterator[Filled]:
        """Each row of the input. The ledger's new lines go to `notes`."""
        found, key_columns = next(texts, None), self.given.key
        notes.write(" ".join(mark("column", name) for name in self.header) + "\n")
        for where, cells in self.given.table()[1]:
            own = Written(where, (), [], "")
            while found and found.where == where:
                own, found = _joined(own, found) if own.facts else found, next(texts, None)
            key = " ".join([comparable(cells[at]) for at in key_columns])
            facts = mark(key, *[part for fact in own.facts for part in fact])
            marks = [text_mark(key, at, text) for at, text in enumerate(own.texts)]
            kept = f"\t{to_json({own.name: [own.texts, own.review]})}" if own.name else ""
            notes.write(f"{facts} {' '.join(marks)}{kept}\n")
            if kept:
                notes.flush()
            review = self.given.notes.pop(where, "")
            review = f"{review}; {own.review}" if review and own.review else review or own.review
            if own.texts == [""] * self.n and not review:
                review = "the wording leaves out all its facts"
            padded = [*own.texts, *[""] * (self._width - len(own.texts))]
            added = [*padded, review]
            edit = self._edits.of(key, where)
            if self._review is not None:
                typed = edited(key, (cells[at] for at in self._texts), self.ledger)
                added = self._with(
                    Edit(typed, cell_text(cells[self._review]), {}, True), added, facts
                )
                cells = [cells[at] for at in self._own]
            new = added[:-1]
            added = self._with(edit, added, facts) if edit else added
            is_kept = added[:-1] != padded
            is_old = self.ledger and all(one in self.ledger for one in marks)
            state = "unchanged" if is_old else "written"
            self.counts["edited" if is_kept else state if any(new) else "empty"] += 1
            self.counts["to review"] += bool(added[-1])
            added += [edit.cells[name] if edit else "" for name in self._edits.added]
            yield Filled(cells, added, where, own.facts)

    def _with(self, edit: Edit, added: list[str], facts: str) -> list[str]:
        """A row that a person has edited keeps its note too, until they clear it."""
        *texts, review = added
        pairs = zip_longest(texts, edit.texts[: len(texts)], fillvalue="")
        if (merged := [typed or text for text, typed in pairs]) == texts:
            return added
        if not self.ledger:
            review = UNKNOWN if edit.is_same else CHANGED
        else:
            review = CHANGED if facts not in self.ledger or edit.review == GONE else edit.review
        return [*merged, review]

    def lost_rows(self) -> Iterator[Filled]:
        """An edit whose row has gone is not thrown away."""
        for edit in self._edits.lost():
            self.counts.update(["edited", "to review"])
            texts = [*edit.texts, *[""] * self._width][: self._width]
            extra = [edit.cells[name] for name in self._edits.added]
            yield Filled([edit.cells.get(name, "") for name in self.header], [*texts, GONE, *extra])


def _joined(first: Written, second: Written) -> Written:
    """A row that gives several graphs."""
    texts = [f"{one} {other}" for one, other in zip(first.texts, second.texts, strict=True)]
    return Written(first.where, first.facts + second.facts, texts, first.review or second.review)
