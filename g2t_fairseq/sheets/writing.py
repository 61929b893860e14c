"""Writing rows as CSV, TSV, an Excel workbook or Parquet."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import IO, Any

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import is_missing
from g2t_fairseq.graphs.originals import Formatted, Originals, cell_text
from g2t_fairseq.storage.files import replacing
from g2t_fairseq.storage.shipped import FilePath

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
Write = Callable[[list[Any], list[str]], object]  # the input's cells, and then the added ones
_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_NUMBER = re.compile(r"(?=.{1,15}$)-?(?:0|[1-9]\d{0,10})(?:\.(\d+))?", re.ASCII)
_CELL_CHARACTERS = 32_767  # in Excel
_BATCH = 10_000


def is_sheet(path: FilePath | None) -> bool:
    """Whether a file of this name is written as a sheet."""
    return bool(path) and Path(path or "").suffix.lower() in SUFFIXES


def _escaped(text: str) -> str:
    """A spreadsheet takes what follows an apostrophe for text."""
    return f"'{text}" if text.startswith(_FORMULA) and not _NUMBER.fullmatch(text) else text


def unescaped(text: str) -> str:
    """The reverse."""
    return text[1:] if text[:1] == "'" and text[1:].startswith(_FORMULA) else text


@contextmanager
def sheet_writer(
    path: Path, header: list[str], added: list[str], given: Originals
) -> Iterator[Write]:
    """The file appears only once it is complete."""
    suffix = path.suffix.lower()
    with replacing(path, binary=suffix in (".xlsx", ".parquet")) as stream:
        if suffix == ".parquet":
            with _parquet(stream, path, header + added, given.types) as write:
                yield write
        elif suffix == ".xlsx":
            with _workbook(stream, path, given) as write:
                write(header, added)
                yield write
        else:
            write = _text(stream, "\t" if suffix == ".tsv" else ",", given)
            write(header, added)
            yield write


def _text(stream: IO[str], separator: str, given: Originals) -> Write:
    """The cells of a CSV file pass as they are, but what was text elsewhere must stay text."""
    add = csv.writer(stream, delimiter=separator).writerow

    def write(cells: list[Any], added: list[str]) -> None:
        if given.is_typed:
            cells = [_escaped(c) if isinstance(c, str) else cell_text(c) for c in cells]
        add([*cells, *map(_escaped, added)])

    return write


@contextmanager
def _workbook(stream: IO[bytes], path: Path, given: Originals) -> Iterator[Write]:
    import openpyxl  # slow to load
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    if given.count > limits.SHEET_ROWS:
        raise InputError(f"a workbook holds {limits.SHEET_ROWS:,} rows; write CSV or Parquet", path)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("described")
    sheet.freeze_panes = "A2"

    def as_text(text: str) -> Any:
        limits.require_at_most(_CELL_CHARACTERS, len(text), "characters in a cell", path)
        text = ILLEGAL_CHARACTERS_RE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
        if not text.startswith(("=", "#")):
            return text or None
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"
        return cell

    def as_cell(value: Any) -> Any:
        if not given.is_typed and (number := _NUMBER.fullmatch(value)):
            zeros = "0" * len(number[1] or "")
            value = Formatted(float(value), f"0.{zeros}", "") if zeros else int(value)
        if isinstance(value, Formatted):
            cell = WriteOnlyCell(sheet, value.value)
            cell.number_format = value.number_format
            return cell
        value = value.item() if hasattr(value, "item") else value
        if isinstance(value, int | float | Decimal) and not is_missing(value):
            return value if abs(float(value)) < 10**15 else str(value)  # Excel keeps 15 digits
        is_time = isinstance(value, date | time | timedelta) and not is_missing(value)
        return (
            value if is_time and not getattr(value, "tzinfo", None) else as_text(cell_text(value))
        )

    try:
        yield lambda cells, added: sheet.append([*map(as_cell, cells), *map(as_text, added)])
    finally:
        book.save(stream)  # which also deletes the library's own temporary file


@contextmanager
def _parquet(
    stream: IO[bytes], path: Path, names: list[str], types: Sequence[Any]
) -> Iterator[Write]:
    """A column that had no stated type holds strings."""
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError(
            'Parquet is an extra; install it with pip install ".[parquet]"', path
        ) from None
    kinds = [*types, *["string"] * (len(names) - len(types))]
    kinds = [pyarrow.type_for_alias(kind) if isinstance(kind, str) else kind for kind in kinds]
    schema, rows = pyarrow.schema(zip(names, kinds, strict=True)), list[list[Any]]()

    def column(cells: Sequence[Any], kind: Any) -> Any:
        if kind == pyarrow.string():
            return pyarrow.array([None if is_missing(c) else cell_text(c) for c in cells], kind)
        typed = (_parsed(c, kind) if isinstance(c, str) else c for c in cells)
        return pyarrow.array(list(typed), kind, from_pandas=True)

    def _parsed(text: str, kind: Any) -> Any:
        """The row of an edit that has outlived its input was kept as text."""
        if kind == pyarrow.large_string() or pyarrow.types.is_dictionary(kind):
            return text
        try:
            return pyarrow.scalar(text).cast(kind).as_py()
        except pyarrow.ArrowException:
            return None

    with pyarrow.parquet.ParquetWriter(stream, schema) as file:

        def flush() -> None:
            file.write_table(
                pyarrow.table(list(map(column, zip(*rows, strict=True), kinds)), schema=schema)
            )
            rows.clear()

        def write(cells: list[Any], added: list[str]) -> None:
            if len(rows) == _BATCH:
                flush()
            rows.append(cells + added)

        yield write
        if rows:
            flush()
