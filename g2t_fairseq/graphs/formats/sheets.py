"""Excel workbooks and Parquet files, as the lines that the readers of text take."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import IO, Any

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import text_of, to_json
from g2t_fairseq.core.text import tidy
from g2t_fairseq.graphs.originals import Formatted, cell_text
from g2t_fairseq.graphs.reading import Reading


def _line(cells: Iterable[str]) -> str:
    """One row is one line, so that a message names the row."""
    return "\t".join('"' + tidy(cell).replace('"', '""') + '"' if cell else "" for cell in cells)


def _require_size(packed: int, unpacked: int, reading: Reading) -> None:
    if unpacked > max(limits.INFLATION * packed, limits.ALWAYS_INFLATED):
        cause = f"expands to over {limits.INFLATION} times its size, which is the limit"
        raise InputError(f"{cause}; if that is meant, save it as CSV", reading.name)


def workbook_lines(stream: IO[bytes], reading: Reading) -> Iterator[str]:
    """The values that the cells show, of the sheet that the user names or of the only table."""
    import openpyxl  # slow to load

    try:
        parts = zipfile.ZipFile(stream).infolist()
        _require_size(sum(p.compress_size for p in parts), sum(p.file_size for p in parts), reading)
        sheet = _chosen(openpyxl.load_workbook(stream, read_only=True, data_only=True), reading)
        sheet.reset_dimensions()  # some programs state them wrongly
        for number, row in enumerate(sheet.iter_rows(), 1):
            limits.require_at_most(limits.SHEET_ROWS, number, "rows in a sheet", reading.name)
            last = max((at for at, cell in enumerate(row) if cell.value is not None), default=-1)
            limits.require_at_most(limits.COLUMNS, last + 1, "columns", reading.at(number))
            cells = list(map(_whole, row[: last + 1]))
            if reading.originals and cells:
                reading.originals.is_typed = True
                reading.originals.add(reading.at(number), cells)
            yield _line(map(cell_text, cells))
    except InputError:
        raise
    except Exception as error:  # the library has many kinds for a file that is not its own
        cause = f"not an Excel workbook, or a damaged or locked one ({error})"
        raise InputError(cause, reading.name) from None


def _chosen(book: Any, reading: Reading) -> Any:
    names = ", ".join(sheet.title for sheet in book.worksheets)
    if reading.sheet is not None:
        for sheet in book.worksheets:
            if sheet.title.strip().lower() == reading.sheet.strip().lower():
                return sheet
        raise InputError(f"no sheet {reading.sheet}; there are {names}", reading.name)
    shown = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
    # A sheet of notes has no row of two cells.
    tops = {sheet: sheet.iter_rows(max_row=100, values_only=True) for sheet in shown}
    filled = [s for s, top in tops.items() if any(len(row) - row.count(None) > 1 for row in top)]
    if len(filled) > 1:
        raise InputError(f"has several sheets; choose among {names} with --sheet", reading.name)
    return (filled or book.worksheets)[0]


def _whole(cell: Any) -> Any:
    is_text = isinstance(cell.value, str | None)
    return cell.value if is_text else Formatted(cell.value, cell.number_format, _shown(cell))


def _shown(cell: Any) -> str:
    """A format can carry meaning: a percentage, a currency, a unit, or a code's leading zeros."""
    value, form = cell.value, (cell.number_format or "").split(";")[0]
    if isinstance(value, datetime) and "y" in form.lower() and "d" not in form.lower():
        return value.isoformat()[: 7 if "m" in form.lower() else 4]
    if isinstance(value, time):
        return value.isoformat().removesuffix(":00")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return text_of(value) or ""
    number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)  # as Excel keeps it
    if re.fullmatch("00+", form) and number == int(number):
        return f"{int(number):0{len(form)}}"
    if "%" in re.sub(r'"[^"]*"|\\.', "", form):
        return f"{(100 * number).normalize():f}%"
    words = re.findall(r'\[\$([^-\]]+)|"([^"]+)"|(?<![\[_])([$€£¥₹%])', form)
    unit = "".join(words[0]).strip() if words and not re.search(r"[0#],+(?![0#])", form) else ""
    is_before = len(unit) == 1 and unit in "$€£¥₹"
    return f"{unit}{number:f}" if is_before else f"{number:f} {unit}".strip()


def parquet_lines(stream: IO[bytes], reading: Reading) -> Iterator[str]:
    """A flat table gives rows, and one with lists or structures gives JSON Lines."""
    try:
        import pyarrow.parquet
    except ImportError:
        cause = 'Parquet is an extra; install it with pip install ".[parquet]"'
        raise InputError(cause, reading.name) from None
    try:
        file = pyarrow.parquet.ParquetFile(stream)
        about, size = file.metadata, stream.seek(0, 2)
        groups = map(about.row_group, range(about.num_row_groups))
        cells = about.num_rows * about.num_columns  # a repeated value takes next to no room
        _require_size(size, max(sum(group.total_byte_size for group in groups), cells), reading)
        is_nested = any(pyarrow.types.is_nested(kind) for kind in file.schema_arrow.types)
        if not is_nested:
            yield _line(file.schema_arrow.names)
        if originals := reading.originals:
            originals.is_typed, originals.types = True, file.schema_arrow.types
            originals.header_place = reading.at(0) * is_nested
            originals.add(reading.at(0 if is_nested else 1), file.schema_arrow.names)
        unpacked = 0
        for batch in file.iter_batches(256, use_threads=False):
            _require_size(10 * size, unpacked := unpacked + batch.nbytes, reading)
            if originals:
                for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    originals.add(reading.at(originals.count + (not is_nested)), row)
            if is_nested:
                yield from (to_json(_plain(row)) for row in batch.to_pylist())
            else:
                yield from map(_line, zip(*map(_texts, batch.columns), strict=True))
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"not a Parquet file, or a damaged one ({error})", reading.name) from None


def _texts(column: Any) -> list[str]:
    """Arrow writes a float of 32 bits with the digits that it has: 0.1, and not 0.10000000149."""
    values = column.cast("string") if str(column.type) == "float" else column
    return [text_of(value) or "" for value in values.to_pylist()]


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return text_of(value) if isinstance(value, date | time | timedelta | Decimal | bytes) else value
