"""Reading an uploaded file as `g2t describe` would, but with a guess where that would refuse."""

import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.names import predicate_name
from g2t_fairseq.core.record import Record, Triple
from g2t_fairseq.core.values.columns import Column, value_of
from g2t_fairseq.core.values.value import Value
from g2t_fairseq.graphs.readers import detected_format, records_of
from g2t_fairseq.graphs.reading import Reading
from g2t_fairseq.server.files.options import How
from g2t_fairseq.server.work import step
from g2t_fairseq.storage.files import opened, read_lines, suffix_of

_WORKBOOKS = (".xlsx", ".xlsm")


@dataclass(frozen=True)
class Upload(os.PathLike[str]):
    """Readers open its `path`, but their messages and their choice of format go by its `name`."""

    path: Path
    name: str
    limit: int  # bytes, also once it is unpacked

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        return self.name


class Said(NamedTuple):
    """What a reader says of a file."""

    warnings: list[str]
    notes: list[str]  # how it was understood


class _SlicedReading(Reading):
    def at(self, line: int) -> str:
        step()  # readers name each line or row as they come to it
        return super().at(line)


def require_room(upload: Upload) -> None:
    """Refuse a compressed file that unpacks to more than may be uploaded."""
    size = 0
    with suppress(OSError, EOFError, zlib.error), opened(upload) as stream:  # its reader says why
        while chunk := stream.read(1 << 20):
            if (size := size + len(chunk)) > upload.limit:
                raise InputError(f"unpacks to over {upload.limit:,} bytes, the limit", upload)
            step()


def opened_upload(
    upload: Upload, how: How, slots: frozenset[str], said: Said
) -> tuple[Reading, Iterator[Record]]:
    """The records, of which none has been read yet."""
    reading = _SlicedReading(
        upload,
        how.input_format,
        how.subject_column,
        how.selection(),
        said.warnings.append,
        how.sheet,
        said.notes.append,
        slots,
    )
    return reading, _retyped(records_of(reading, how.encoding), how)


def _retyped(records: Iterable[Record], how: How) -> Iterator[Record]:
    """A value keeps its text when it is typed, so it can be read again as another kind."""
    columns = {}
    for name, kind in how.types.items():
        columns[predicate_name(name)] = column = Column(predicate_name(name), is_alone=True)
        column.kind = kind

    @lru_cache(maxsize=1 << 14)
    def read(predicate: str, text: str) -> Value:
        return columns[predicate].read(text)

    def retyped(fact: Triple) -> Triple:
        if fact[1] not in columns:
            return fact
        old, new = value_of(*fact[1:]).meaning, read(fact[1], str(fact[2]))
        # What the reader knew besides the text still holds.
        known = ["qualifiers", "partial", *["unit", "currency"] * (new.meaning.type == "number")]
        kept = {name: getattr(old, name) for name in known if getattr(old, name)}
        return (*fact[:2], new.having(**kept))

    for record in records:
        step()
        if columns:
            record.names = tuple(map(retyped, Graph.of_record(record).facts))
        yield record


def guessed(upload: Upload, how: How, error: InputError) -> tuple[How, str] | None:
    """Another way to read a file that was refused, with the warning that says so. The page shows
    the result and lets it be changed, so it can try what a command must ask for."""
    cause = str(error)
    if not how.input_format and "--input-format table" in cause:
        change, words = {"input_format": "rows"}, "its first row is taken for the column names"
        words += ". If each row is a subject, a predicate and an object, choose the format “table”"
    elif not how.sheet and "with --sheet" in cause:
        if not (tables := sheets_in(upload, only_tables=True)):
            return None  # the message only quotes these words from the file
        change = {"sheet": tables[0]}
        words = f"it has several sheets, and only “{tables[0]}” is read"
    else:
        return None
    return how.model_copy(update=change), f"{upload}: {words}"


def sheets_in(upload: Upload, only_tables: bool = False) -> list[str]:
    """Those of a workbook that its reader has accepted."""
    if suffix_of(upload) not in _WORKBOOKS:
        return []
    import openpyxl  # slow to load

    with opened(upload) as stream, closing(openpyxl.load_workbook(stream, read_only=True)) as book:
        return [
            sheet.title
            for sheet in book.worksheets
            if not only_tables or (sheet.sheet_state == "visible" and _is_table(sheet))
        ]


def _is_table(sheet: Any) -> bool:
    rows = sheet.iter_rows(max_row=100, values_only=True)
    return any(len(row) - row.count(None) > 1 for row in rows)


def format_of(upload: Upload, how: How, is_table: bool) -> str:
    """The format in which the file was read."""
    if how.input_format or is_table:
        return how.input_format or "rows"
    if suffix_of(upload) in (*_WORKBOOKS, ".parquet"):
        return "table"
    return detected_format(upload, read_lines(upload, how.encoding))[0]
