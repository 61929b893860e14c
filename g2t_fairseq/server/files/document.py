"""What can be done with one uploaded file. Each method is work for a thread."""

import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.names import predicate_name, slot_key
from g2t_fairseq.core.record import Record
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.describing.describer import Describer
from g2t_fairseq.drafting.survey import Survey
from g2t_fairseq.graphs.originals import Originals, new_columns
from g2t_fairseq.graphs.reading import Reading
from g2t_fairseq.server.files.opening import (
    Said,
    Upload,
    format_of,
    guessed,
    opened_upload,
    require_room,
    sheets_in,
)
from g2t_fairseq.server.files.options import How
from g2t_fairseq.server.files.rows import Rows, Source
from g2t_fairseq.server.work import Stepping, step
from g2t_fairseq.sheets.filling import Filling, graphs_of_rows
from g2t_fairseq.sheets.ledger import Ledger
from g2t_fairseq.sheets.texts import Written
from g2t_fairseq.sheets.writing import sheet_writer
from g2t_fairseq.wording.mistakes import matched
from g2t_fairseq.wording.phrasebook import Phrasebook

_UNDESCRIBED = "not described yet"
_SURVEYED = 20_000  # rows after which only those of a new shape are looked at, as by `g2t wording`


@dataclass
class Tally:
    """How far describing has come."""

    done: int = 0  # rows


class Document:
    """`read` comes first."""

    def __init__(self, upload: Upload) -> None:
        self.upload, self.rows, self.survey = upload, Rows(), Survey()
        self._how: How | None = None
        self._given: Originals  # for what it says of the columns; its rows are in `rows`
        self._header: list[str] = []  # the sheet's, less the added columns
        self._unsaid = frozenset[str]()  # columns, such as ids, that are facts only for a slot
        self._slots = frozenset[str]()  # those of them that `rows` has as facts
        self.columns: list[str] = []  # a table's
        self.sheets: list[str] = []  # a workbook's, even if the first of them is refused
        self._known: dict[str, Any] = {}  # a model's texts, so that it writes none twice
        self._reading, self._writing = threading.Lock(), threading.Lock()

    def require_read(self) -> How:
        """The way in which it was last read."""
        if self._how is None:
            raise InputError("has not been read yet", self.upload)
        return self._how

    def read(self, how: How) -> dict[str, Any]:
        """Read the file in this way, and say how that went. Edits stay, and other texts go."""
        guesses: list[str] = []
        require_room(self.upload)
        with _holding(self._writing), _holding(self._reading):
            while True:
                try:
                    said = self._read(how)
                    break
                except InputError as error:
                    if not (guess := guessed(self.upload, how, error)):
                        raise
                    how = guess[0]
                    guesses.append(guess[1])
                    self.sheets = sheets_in(self.upload) if how.sheet else []
        self.sheets = self.sheets or sheets_in(self.upload)
        is_table = bool(self._given.header_place)
        return {
            "name": self.upload.name,
            "how": how.model_dump(),
            "format": format_of(self.upload, how, is_table),
            "is_table": is_table,
            "sheets": self.sheets,
            "header": self.columns,
            "columns": [
                {"name": field.written, "type": field.type, "examples": list(field.values)[:3]}
                for field in self.survey.fields.values()
            ],
            "counts": self.rows.counts(),
            "notes": said.notes,
            "warnings": guesses + said.warnings,
        }

    def _read(self, how: How) -> Said:
        said, sample = Said([], []), Stepping[Record]()
        reading, records = opened_upload(self.upload, how, frozenset(), said)
        self._store(reading, _sampled(records, sample))
        self.rows.forget_texts()
        self._how, self.columns, self.survey = how, reading.columns, Survey()
        try:
            self.survey = Survey.of(sample, reading.columns)
        except InputError as error:  # it can be described all the same
            said.warnings.append(f"no wording can be drafted: {error}")
        keys = {slot_key(predicate_name(column)) for column in self.columns}
        self._unsaid = frozenset(keys - set(map(slot_key, self.survey.fields)))
        return said

    def _store(self, reading: Reading, records: Iterable[Record]) -> None:
        with _filling(reading, records, 1) as (filling, graphs), _nowhere() as notes:
            unwritten = (Written(place, graph.facts, [], "") for place, graph in graphs)
            rows = filling.rows(unwritten, notes)
            sources = (Source(row.place, row.cells, row.facts, row.added[-1]) for row in rows)
            self.rows.replace(sources, reading.slots)
        self._given, self._header, self._slots = filling.given, filling.header, reading.slots

    def suit(self, book: Phrasebook) -> list[str]:
        """Refuse a wording that does not fit the file, or give the warnings about it. From now on
        the rows have the facts that its slots ask for."""
        how, warnings = self.require_read(), list[str]()
        every = [["it", field.written, "there"] for field in self.survey.fields.values()]
        records = (Record({"triples": [triple]}) for triple in every)
        deque(matched(book, records, warnings.append, self.columns, is_strict=True), maxlen=0)
        with _holding(self._reading):
            if (slots := book.slots & self._unsaid) != self._slots and how is self._how:
                self._store(*opened_upload(self.upload, how, slots, Said([], [])))
        return warnings

    def describe(self, describer: Describer, settings: Settings, tally: Tally) -> list[str]:
        """Write each row's texts, and give the warnings about the wording. Rows that are finished
        stay, even if this is stopped."""
        book, warnings = describer.checker.phrasebook, list[str]()

        def remembered(texts: Iterable[Written]) -> Iterator[Written]:
            for found in texts:
                if found.name:
                    self._known[found.name] = [found.texts, found.review]
                yield found

        with _holding(self._writing), _nowhere() as notes:
            self.rows.forget_texts()
            reading, records = opened_upload(
                self.upload, self.require_read(), book.slots, Said([], [])
            )
            records = matched(
                book, records, warnings.append, reading.columns, describer.is_patterns
            )
            with _filling(reading, records, settings.n) as (filling, graphs):
                filling.ledger.texts = self._known.copy()
                texts = remembered(filling.written(describer, graphs, settings, lambda *_: step))
                for number, row in enumerate(filling.rows(texts, notes), 1):
                    step()
                    self.rows.add_texts(number, row.added[:-1], row.added[-1])
                    tally.done = number
        return warnings

    def sheet(self, suffix: str) -> bytes:
        """The sheet of `g2t describe --out`, with a person's edits."""
        with TemporaryDirectory(dir=self.upload.path.parent) as folder:
            path = Path(folder, f"sheet.{suffix}")
            try:
                self._write(path)
            except InputError as error:
                raise InputError(str(error).replace(str(path), "the sheet")) from None
            return path.read_bytes()

    def _write(self, path: Path) -> None:
        width = max(self.rows.most_texts(), 1)
        added = new_columns(self._header, width)
        with sheet_writer(path, self._header, added, self._given) as write:
            for row in self.rows:
                is_left = row.written is None and not (any(row.texts) or row.is_signed)
                review = row.review or _UNDESCRIBED * is_left
                write(row.source.cells, [*row.texts, *[""] * (width - len(row.texts)), review])


def _sampled(records: Iterable[Record], sample: list[Record]) -> Iterator[Record]:
    shapes = set[frozenset[str]]()
    for number, record in enumerate(records):
        shape = frozenset(predicate for _, predicate, _ in record.triples)
        if number < _SURVEYED or (shape not in shapes and len(shapes) < _SURVEYED):
            shapes.add(shape)
            sample.append(record)
        yield record


@contextmanager
def _filling(
    reading: Reading, records: Iterable[Record], n: int
) -> Iterator[tuple[Filling, Iterator[tuple[str, Graph]]]]:
    with closing(given := Originals()):
        reading.originals = given
        graphs = graphs_of_rows(records, reading)
        with Filling(reading.originals, Ledger([]), n) as filling:
            yield filling, graphs


def _nowhere() -> IO[str]:
    """The page knows its edits, and so keeps no ledger."""
    return open(os.devnull, "w", encoding="utf-8")


@contextmanager
def _holding(lock: threading.Lock) -> Iterator[None]:
    while not lock.acquire(timeout=0.05):
        step()
    try:
        yield
    finally:
        lock.release()
