"""Describing each row of a table, from a file or a DataFrame."""

import io
import os
from collections.abc import Callable
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Any

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.describing.describer import Describer, Progress
from g2t_fairseq.describing.pace import warn_if_long
from g2t_fairseq.graphs.originals import Originals
from g2t_fairseq.graphs.readers import READING_OPTIONS, opened_input
from g2t_fairseq.graphs.reading import Reading
from g2t_fairseq.sheets.filling import Filled, Filling, graphs_of_rows
from g2t_fairseq.sheets.ledger import HEAD, Ledger, ledger_file, noting
from g2t_fairseq.sheets.writing import SUFFIXES, is_sheet, sheet_writer
from g2t_fairseq.storage.outputs import checked_output, require_untouched
from g2t_fairseq.storage.shipped import FilePath
from g2t_fairseq.wording.mistakes import matched

_ATTRIBUTE = "g2t"  # under which a DataFrame's attrs hold its ledger


def describe_table(
    table: FilePath | Any,
    describer: Describer,
    out: FilePath | None = None,
    n: int = 1,
    **options: Any,
) -> Any:
    """Add `description` and `needs_review` to a table, which is a file or a DataFrame.

    A DataFrame gives a new one. A file needs `out`, and gives the number of rows that were
    `written`, `unchanged`, `edited` by a person, left `empty`, and `to review`. The options are
    those of `read_graphs` and `Describer.describe`. docs/sheets.md says what a second run keeps.
    """
    chosen = {name: options.pop(name) for name in READING_OPTIONS if name in options}
    reading, records = opened_input(table, **chosen)
    return fill(table, reading, records, describer, out, Settings(n=n, **options))


def fill(
    table: FilePath | Any,
    reading: Reading,
    records: Any,
    describer: Describer,
    out: FilePath | None,
    settings: Settings,
    meter: Callable[[int], Progress] = lambda total: lambda _: None,
) -> Any:
    """The same, for `records` of which none has been read yet. `meter` makes a progress bar."""
    is_file, book = isinstance(table, str | os.PathLike), describer.checker.phrasebook
    if not is_sheet(out) and (out or not hasattr(table, "iloc")):
        raise InputError(f"out must name a file that ends in one of {', '.join(SUFFIXES)}")
    path = checked_output(out, [table] * is_file) if out else None
    require_untouched([ledger_file(path)] if path else [], [table] * is_file)
    reading.originals, reading.slots = Originals(), book.slots
    records = matched(book, records, reading.warn, reading.columns, describer.is_patterns)
    graphs = graphs_of_rows(records, reading)
    own = ledger_file(Path(table)) if is_file else getattr(table, "attrs", {}).get(_ATTRIBUTE, "")

    def plan(rows: int, facts: int) -> Progress:
        warn_if_long(describer, facts, settings.n, reading.warn)
        return meter(rows)

    with ExitStack() as stack:
        ledger = Ledger([own, *([ledger_file(path)] if path else [])])
        notes = stack.enter_context(noting(path) if path else io.StringIO())
        filling = stack.enter_context(Filling(reading.originals, ledger, settings.n, path))
        rows = filling.rows(filling.written(describer, graphs, settings, plan), notes)
        frame = None
        if hasattr(table, "iloc"):
            frame = _frame(table, filling, kept := list(rows))
            frame.attrs[_ATTRIBUTE] = (
                HEAD + notes.getvalue() if isinstance(notes, io.StringIO) else ""
            )
            rows = iter(kept)
        if path:
            with sheet_writer(path, filling.header, filling.added, filling.given) as write:
                for row in chain(rows, filling.lost_rows()):
                    write(row.cells, row.added)
                notes.flush()
    if frame is not None and path:
        frame.attrs[_ATTRIBUTE] = ledger_file(path).read_text("utf-8")
    return filling.counts if frame is None else frame


def _frame(table: Any, filling: Filling, rows: list[Filled]) -> Any:
    """The user's own columns keep their types, and the rows their index."""
    if filling.given.header_place:
        frame = table.loc[:, [str(name) in filling.header for name in table.columns]].copy()
    else:
        frame = type(table)([row.cells for row in rows], columns=filling.header)
    for at, name in enumerate(filling.added):
        frame[name] = [row.added[at] for row in rows]
    return frame
