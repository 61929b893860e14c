"""Finding what a person has typed into an earlier sheet, and the rows that it belongs to now."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.graphs.originals import Originals, cell_text, written_columns
from g2t_fairseq.sheets.ledger import Ledger, mark
from g2t_fairseq.sheets.writing import unescaped

_NUMBER = re.compile(r"0*(\d+?)(?:\.0+|(\.\d*?[1-9])0*)?")
_NAMESAKES = 200  # changed rows of one name among which the likest is sought


class Edit(NamedTuple):
    """One row of an earlier sheet."""

    texts: list[str]  # "" for each that nobody has changed
    review: str
    cells: dict[str, str]  # by their columns' names
    is_same: bool = False  # the input has this very row


def comparable(cell: Any) -> str:
    """Less what a spreadsheet program changes when it saves a file."""
    text = unescaped(cell_text(cell)).strip()
    number = _NUMBER.fullmatch(text) if text[:1].isdigit() else None
    return number[1] + (number[2] or "") if number else text


def text_mark(key: str, column: int, text: str) -> str:
    """Under which the ledger notes a text."""
    return mark(key, str(column), text.replace("\r\n", "\n").strip())


def edited(key: str, cells: Iterable[Any], ledger: Ledger) -> list[str]:
    """The texts that the ledger does not know, and "" for the others."""
    texts = (unescaped(cell_text(cell)) for cell in cells)
    return [
        t if t.strip() and text_mark(key, at, t) not in ledger else "" for at, t in enumerate(texts)
    ]


class Edits:
    """A person may have sorted the sheet, and the input may have lost or gained rows. So a row is
    known by its cells, and failing that by its id or name. All of it waits on disk."""

    def __init__(self) -> None:
        self.added: list[str] = []  # columns that a person has added
        self.width = 0  # the last column of texts that has an edit
        self._keys: set[int] = set()
        self._store = sqlite3.connect("")
        self._store.executescript(
            "create table old(key, cells, edit); create table new(key, cells, place);"
            " create table found(place primary key, edit); create table lost(edit);"
        )

    def read(
        self, path: Path, earlier: Originals, given: Originals, header: list[str], ledger: Ledger
    ) -> None:
        """`header` is that of the `given` input."""
        names, rows = earlier.table()
        texts, review = written_columns(names)
        assert review is not None
        unknown = (at for at, name in enumerate(names) if name not in header and at not in texts)
        added = [at for at in unknown if at != review and mark("column", names[at]) not in ledger]
        self.added = [names[at] for at in added]
        places = {at: names.index(name) for at, name in enumerate(header) if name in names}
        places = {at: old for at, old in places.items() if old != review and old not in texts}
        if not places.keys() >= set(given.key):
            cause = f"has no column {header[given.key[0]]}, so it describes another table"
            raise InputError(f"{cause}; choose another --out, or delete it", path)

        def old() -> Iterator[tuple[str, str, str | None]]:
            for _, row in rows:
                key = " ".join(comparable(row[places[at]]) for at in given.key)
                own, edit = edited(key, (row[at] for at in texts), ledger), None
                if any(own) or any(cell_text(row[at]) for at in added):
                    cells = dict(zip(names, map(cell_text, row), strict=True))
                    edit = json.dumps([own, unescaped(cell_text(row[review])), cells])
                    self._keys.add(hash(key))
                    self.width = max([self.width, *(at for at, t in enumerate(own, 1) if t)])
                yield key, json.dumps([cell_text(row[at]) for at in places.values()]), edit

        def new() -> Iterator[tuple[str, str, str]]:
            for place, row in given.table()[1] if self._keys else ():
                if hash(key := " ".join(comparable(row[at]) for at in given.key)) in self._keys:
                    yield key, json.dumps([cell_text(row[at]) for at in places]), place

        self._store.executemany("insert into old values (?, ?, ?)", old())
        self._store.executemany("insert into new values (?, ?, ?)", new())
        if self._keys:
            self._store.executescript("create index a on old(key); create index b on new(key);")
        for (key,) in self._store.execute("select distinct key from old where edit not null"):
            self._match(self._namesakes("edit", "old", key), self._namesakes("place", "new", key))

    def _namesakes(self, column: str, table: str, key: str) -> list[tuple[tuple[str, ...], Any]]:
        rows = self._store.execute(f"select cells, {column} from {table} where key = ?", [key])
        return [(tuple(map(comparable, json.loads(cells))), other) for cells, other in rows]

    def _match(self, old: Sequence[tuple[Any, Any]], new: Sequence[tuple[Any, str]]) -> None:
        waiting: dict[tuple[str, ...], list[str]] = {}
        for cells, place in reversed(new):
            waiting.setdefault(cells, []).append(place)
        changed = []
        for cells, edit in old:
            if waiting.get(cells):
                self._keep(waiting[cells].pop(), edit, is_same=True)
            else:
                changed.append((cells, edit))
        free = {place: cells for cells, places in waiting.items() for place in places}
        pairs = [
            (-sum(map(str.__eq__, cells, other)), at, place)
            for at, (cells, _) in enumerate(changed)
            for place, other in (free.items() if max(len(changed), len(free)) <= _NAMESAKES else ())
        ]
        left = dict(enumerate(changed))
        for _, at, place in sorted(pairs):
            if at in left and free.pop(place, None) is not None:
                self._keep(place, left.pop(at)[1], is_same=False)
        self._store.executemany("insert into lost values (?)", ([e] for _, e in left.values() if e))

    def _keep(self, place: str, edit: str | None, is_same: bool) -> None:
        if edit:
            stored = json.dumps([*json.loads(edit), is_same])
            self._store.execute("insert into found values (?, ?)", [place, stored])

    def of(self, key: str, place: str) -> Edit | None:
        """The edit of the input's row at this place."""
        if hash(key) not in self._keys:
            return None
        found = self._store.execute("select edit from found where place = ?", [place]).fetchone()
        return found and Edit(*json.loads(found[0]))

    def lost(self) -> Iterator[Edit]:
        """Those whose rows the input no longer has."""
        return (Edit(*json.loads(edit)) for (edit,) in self._store.execute("select * from lost"))

    def close(self) -> None:
        """Give up its file."""
        self._store.close()
