"""A file's rows with their texts and a person's edits, in a database that has no name on disk."""

import json
import pickle
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice, zip_longest
from typing import Any, NamedTuple

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import predicate_name, slot_key
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.text import fold
from g2t_fairseq.graphs.originals import cell_text
from g2t_fairseq.server.files.options import Editing, Listing
from g2t_fairseq.server.files.shapes import Shapes
from g2t_fairseq.server.work import step
from g2t_fairseq.sheets.filling import CHANGED
from g2t_fairseq.sheets.ledger import mark

OUT_OF_ROOM = (OSError, sqlite3.OperationalError)  # what a full disk raises
_CHUNK = 500  # rows that are written or fetched at once
# `key` knows a row again when the file is read in another way, and `basis` is a hash of its facts.
_ROWS = "(number integer primary key, key, basis, rank, alike, name, note, filled, words, content)"
_JOINED = "from rows left join texts using (number) left join edits using (key)"
_REVIEW = """(case when edits.key is null then coalesce(review, note)
    else review_of(written, coalesce(review, note), typed, signed, rows.basis = edits.basis) end)"""
_SIGNED = """(case when signed is null then 0
    else signed = texts_of(written, typed) and rows.basis = edits.basis end)"""
_SHOWN = {
    "all": "1",
    "review": f"{_REVIEW} != ''",
    "shapes": "rank not null",
    "samples": "name != ''",  # every row that has facts, with one of each shape first
    "edited": "typed != '[]'",
    "signed": _SIGNED,
}
_FIELDS = f"number, name, alike, content, written, typed, {_REVIEW}, {_SIGNED}"


class Source(NamedTuple):
    """A row as it was read."""

    place: str
    cells: list[Any]
    facts: Sequence[Triple]
    note: str  # what its reader found wrong with it


class Row(NamedTuple):
    """A row as it stands now."""

    number: int
    name: str
    alike: int | None  # the rows of its shape, if it is the first of them
    source: Source
    written: list[str] | None  # None until it has been described
    texts: list[str]  # with a person's edits
    review: str
    is_signed: bool


def _folded(text: str) -> str:
    return text.lower() if text.isascii() else fold(text)  # which is much slower


def _texts_of(written: str | None, typed: str | None) -> str:
    pairs = zip_longest(json.loads(typed or "[]"), json.loads(written or "[]"), fillvalue="")
    return json.dumps([own or text for own, text in pairs])


def _review_of(written: str, review: str, typed: str, signed: str, is_same: bool) -> str:
    """Signing holds only for the very texts and facts that were read."""
    if not is_same:
        return CHANGED if typed != "[]" else review
    return "" if signed == _texts_of(written, typed) else review


class Rows:
    """Threads may share it."""

    def __init__(self) -> None:
        self._store = sqlite3.connect("", check_same_thread=False)
        self._lock, self._stages = threading.RLock(), count()
        self._store.create_function("texts_of", 2, _texts_of)
        self._store.create_function("review_of", 5, _review_of)
        self._store.executescript(
            f"pragma journal_mode = off; create table rows{_ROWS};"
            " create table texts(number integer primary key, written, review);"
            " create table edits(key primary key, basis, typed, signed);"
        )

    def _run(self, statement: str, *values: Any) -> list[Any]:
        with self._lock:
            return self._store.execute(statement, values).fetchall()

    def _run_many(self, statement: str, values: Iterable[Sequence[Any]]) -> None:
        rest = iter(values)
        while chunk := list(islice(rest, _CHUNK)):
            with self._lock:
                self._store.executemany(statement, chunk)
            step()

    def replace(self, sources: Iterable[Source], slots: frozenset[str]) -> None:
        """Take these rows in place of the old ones, but only if all of them can be read. The facts
        that are there only for a wording's `slots` make no row a changed one."""
        stage, shapes = f"stage{next(self._stages)}", Shapes()

        def stored(number: int, source: Source) -> tuple[Any, ...]:
            cells = list(map(cell_text, source.cells))
            facts = [fact for fact in source.facts if slot_key(fact[1]) not in slots]
            shapes.see(number, facts)
            key, basis = mark(str(number), *cells), mark(*(part for f in facts for part in f))
            name, words = str(facts[0][0]) if facts else "", " ".join(map(_folded, cells))
            columns = f"|{'|'.join({slot_key(fact[1]) for fact in facts})}|"
            return number, key, basis, name, source.note, columns, words, pickle.dumps(source)

        self._run(f"create table {stage}{_ROWS}")
        try:
            self._run_many(
                f"insert into {stage} values (?, ?, ?, null, null, ?, ?, ?, ?, ?)",
                (stored(number, source) for number, source in enumerate(sources, 1)),
            )
            self._run_many(
                f"update {stage} set rank = ?, alike = ? where number = ?",
                ((rank, alike, number) for rank, (number, alike) in enumerate(shapes.ranked())),
            )
            with self._lock:
                self._run("drop table rows")
                self._run(f"alter table {stage} rename to rows")
        finally:
            self._run(f"drop table if exists {stage}")

    def forget_texts(self) -> None:
        """What a person has typed stays."""
        self._run("delete from texts")

    def add_texts(self, number: int, texts: list[str], review: str) -> None:
        """Keep what was written for a row."""
        self._run("replace into texts values (?, ?, ?)", number, json.dumps(texts), review)

    def edit(self, number: int, change: Editing) -> None:
        """Keep a person's text for a row, or that they have signed it off."""
        with self._lock:
            old = self.row(number)
            fields = f"select key, rows.basis, edits.basis, written, typed, signed {_JOINED}"
            ((key, basis, earlier, written, typed, signed),) = self._run(
                f"{fields} where number = ?", number
            )
            own = json.loads(typed or "[]")
            if change.text is not None:
                if change.index >= max(len(old.texts), 1):
                    raise InputError(f"row {number} has no text with the index {change.index}")
                own += [""] * (change.index + 1 - len(own))
                is_new = [change.text] != (old.written or [])[change.index :][:1]
                own[change.index] = change.text if is_new and change.text.strip() else ""
            typed = json.dumps(own if any(own) else [])
            signed = signed if change.signed is None and basis == earlier else None
            signed = _texts_of(written, typed) if change.signed else signed
            self._run("replace into edits values (?, ?, ?, ?)", key, basis, typed, signed)

    def _rows(self, clauses: str, *values: Any) -> Iterator[Row]:
        for found in self._run(f"select {_FIELDS} {_JOINED} {clauses}", *values):
            number, name, alike, content, written, typed, review, is_signed = found
            texts, source = json.loads(_texts_of(written, typed)), pickle.loads(content)
            written = written and json.loads(written)
            yield Row(number, name, alike, source, written, texts, review, bool(is_signed))

    def row(self, number: int) -> Row:
        """Rows are counted from 1."""
        if not 0 < number < 2**31 or not (found := list(self._rows("where number = ?", number))):
            raise InputError(f"the file has no row {number}")
        return found[0]

    def __iter__(self) -> Iterator[Row]:
        for start in count(0, _CHUNK):
            found = list(self._rows(f"where number > ? order by number limit {_CHUNK}", start))
            if not found:
                return
            yield from found
            step()

    def listed(self, wanted: Listing) -> tuple[list[Row], int]:
        """Some of the rows that are wanted, and how many there are. A search ignores case and
        accents, and puts the rows of that name first."""
        words = _folded(wanted.search).split()
        where = " and ".join([f"where {_SHOWN[wanted.show]}", *["instr(words, ?)"] * len(words)])
        order = (
            "lower(name) = lower(?) desc, instr(lower(name), lower(?)) = 0, instr(filled, ?) = 0"
        )
        order += ", rank is null, rank" * (wanted.show in ("shapes", "samples")) + ", number"
        name = wanted.search.strip() or None  # which is equal to nothing
        column = f"|{slot_key(predicate_name(wanted.column))}|" if wanted.column else None
        with self._lock:
            # Sorting the numbers alone spares it the rows' content.
            query = f"select number {_JOINED} {where} order by {order}"
            numbers = self._run(query, *words, name, name, column)
            return [self.row(n) for (n,) in numbers[wanted.start :][: wanted.count]], len(numbers)

    def counts(self) -> dict[str, int]:
        """How many rows each choice of `Listing.show` gives, and how many are `described`."""
        tests = _SHOWN | {"described": "written not null"}
        sums = ", ".join(f"coalesce(sum({test}), 0)" for test in tests.values())
        return dict(zip(tests, self._run(f"select {sums} {_JOINED}")[0], strict=True))

    def most_texts(self) -> int:
        """The most that any row has."""
        lengths = (f"coalesce(max(json_array_length({name})), 0)" for name in ("written", "typed"))
        return max(self._run(f"select {', '.join(lengths)} {_JOINED}")[0])
