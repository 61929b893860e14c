"""Checking a table that has a text in each row, and writing it out with what was found."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record, updated
from g2t_fairseq.faithfulness.verdict import UNREAD, Verdict, explain, rounded
from g2t_fairseq.graphs.originals import Originals, cell_text, written_columns
from g2t_fairseq.sheets.writing import sheet_writer, unescaped

_ADDED = ("findings", "faithfulness")


def with_texts(records: Iterable[Record], given: Originals, name: str | None) -> Iterator[Record]:
    """Each row's record, with the text of the column of that name, or else with those that g2t has
    written. `given` must be complete."""
    header, rows = given.table()
    names = [cell.strip().lower() for cell in header]
    if name is None and not written_columns(header)[0]:
        raise InputError("say with --text-column which column has the texts", given.header_place)
    if name is not None and name.strip().lower() not in names:
        raise InputError(f"no column {name}; there are {', '.join(header)}", given.header_place)
    columns = [names.index(name.strip().lower())] if name else written_columns(header)[0]
    texts = {where: [unescaped(cell_text(cells[at])) for at in columns] for where, cells in rows}
    earlier = {header[at] for at in _earlier(header)}
    for record in records:
        if triples := [triple for triple in record.triples if triple[1] not in earlier]:
            fields = updated(record.fields, triples=triples, descriptions=texts[record.where])
            yield Record(fields, record.where)


def write_findings(path: Path, given: Originals, found: Mapping[str, Sequence[Verdict]]) -> None:
    """Every row and column, and then `findings` and `faithfulness`, which is the lowest of a row's
    texts. Those of an earlier check give way."""
    header, rows = given.table()
    kept = [at for at in range(len(header)) if at not in _earlier(header)]
    names = [header[at].strip().lower() for at in kept]
    added = ["g2t_" * (not set(names).isdisjoint(_ADDED)) + name for name in _ADDED]
    given.types = given.types and [given.types[at] for at in kept]
    with sheet_writer(path, [header[at] for at in kept], added, given) as write:
        for where, cells in rows:
            write([cells[at] for at in kept], _cells(found.get(where, [UNREAD])))


def _earlier(header: Sequence[str]) -> Sequence[int]:
    last = tuple(name.removeprefix("g2t_") for name in header[-2:])
    return range(len(header) - 2, len(header)) if last == _ADDED else ()


def _cells(verdicts: Sequence[Verdict]) -> list[str]:
    lines = [
        f"text {number}, " * (len(verdicts) > 1) + words
        for number, verdict in enumerate(verdicts, 1)
        for words in (["not checked"] if verdict == UNREAD else map(explain, verdict.findings))
    ]
    rated = [verdict.faithfulness for verdict in verdicts if verdict.faithfulness is not None]
    return ["\n".join(lines), str(rounded(min(rated))) if rated else ""]
