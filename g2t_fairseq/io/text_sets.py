"""Reading each graph's outputs and references from files, and pairing them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record, Triple, checked_texts
from g2t_fairseq.io.files import Source, name_of, place, read_lines, suffix_of
from g2t_fairseq.io.read_json import JSON_START, read_json
from g2t_fairseq.io.read_xml import XML_START, read_xml

_FAIRSEQ_LINE = re.compile(r"([DHS])-(\d+)\t(?:(?:-?[\d.]+(?:e[-+]?\d+)?|-?inf)(?:\t|$))?(.*)")
_FAIRSEQ_LOG = re.compile(r"\d{4}-\d\d-\d\d [\d:]+ \| [A-Z]+ \| fairseq")


class Entry(NamedTuple):
    """One graph's texts in one file."""

    id: str | None
    texts: list[str]
    where: str
    record: Record | None = None


class Column(NamedTuple):
    """One file's entries."""

    name: str
    entries: list[Entry]
    plain: bool  # a text a line, in which case blank lines at the end may mean nothing


def read_column(source: Source, key: str, encoding: str) -> Column:
    """`key` is the records' field to take: descriptions or references."""
    lines = list(read_lines(source, encoding))
    first = next((line.strip() for line in lines if line.strip()), "")
    name = name_of(source)
    if suffix_of(source) == ".xml" or XML_START.match(first):
        records = read_xml(lines, source)
    elif suffix_of(source) in (".json", ".jsonl") or JSON_START.match(first):
        records = read_json(lines, source)
    elif any(_FAIRSEQ_LINE.match(line) or _FAIRSEQ_LOG.match(line) for line in lines):
        if key != "descriptions":
            raise InputError("fairseq's output has only one reference; give the split's file", name)
        return Column(name, _fairseq_entries(lines, source), plain=False)
    else:
        places = [place(source, number) for number in range(1, len(lines) + 1)]
        texts = zip(lines, places, strict=True)
        return Column(name, [Entry(None, checked_texts(t, key, at), at) for t, at in texts], True)
    entries = []
    for record in records:
        record.require(key)
        entries.append(Entry(record.id, getattr(record, key), record.where, record))
    return Column(name, entries, plain=False)


def _fairseq_entries(lines: list[str], source: Source) -> list[Entry]:
    """The D- lines, or failing those the H- lines, in the order of the split."""
    found = [(n, m) for n, line in enumerate(lines, 1) if (m := _FAIRSEQ_LINE.match(line))]
    kind = "D" if any(match[1] == "D" for _, match in found) else "H"
    entries: dict[int, Entry] = {}
    for number, match in found:
        if match[1] == kind:
            entry = entries.setdefault(int(match[2]), Entry(None, [], place(source, number)))
            entry.texts.append(match[3])
    for index in range(len(entries) or 1):
        if index not in entries:
            raise InputError(f"no D-{index} line; did fairseq-generate finish?", name_of(source))
    return [entries[index] for index in range(len(entries))]


def _has_ids(column: Column) -> bool:
    return bool(column.entries) and all(entry.id is not None for entry in column.entries)


def _by_id(column: Column) -> dict[str | None, Entry]:
    entries: dict[str | None, Entry] = {}
    for entry in column.entries:
        if entries.setdefault(entry.id, entry) is not entry:
            raise InputError(f"id {entry.id} is used twice", entry.where)
    return entries


def _in_order_of(column: Column, model: Column) -> list[Entry]:
    if [entry.id for entry in column.entries] == [entry.id for entry in model.entries]:
        return column.entries
    present, wanted = _by_id(column), _by_id(model)
    for entries, others, name in ((present, wanted, model.name), (wanted, present, column.name)):
        for entry in entries.values():
            if entry.id not in others:
                raise InputError(f"id {entry.id} is not in {name}", entry.where)
    return [present[key] for key in wanted]


def _needed_length(column: Column) -> int:
    if not column.plain:
        return len(column.entries)
    filled = (n for n, entry in enumerate(column.entries, 1) if entry.texts[0].strip())
    return max(filled, default=0)


def align(columns: Sequence[Column]) -> list[list[Entry]]:
    """Each file's entries, in one order: by id where files have ids, and else by position."""
    keyed = next(filter(_has_ids, columns), None)
    longest = max(columns, key=_needed_length)
    count = _needed_length(longest)
    if not count:
        raise InputError("no texts", columns[0].name)
    aligned = []
    for column in columns:
        entries = _in_order_of(column, keyed) if keyed and _has_ids(column) else column.entries
        if len(entries) < count:
            unit = "lines" if column.plain else "graphs"
            cause = f"this has no partner: {column.name} ends after {len(entries)} {unit}"
            where = longest.entries[len(entries)].where
            raise InputError(f"{cause}, and this file has {count}", where)
        aligned.append(entries[:count])
    return aligned


def read_aligned(
    output_files: Sequence[Source], reference_files: Sequence[Source], encoding: str
) -> tuple[list[list[str]], list[list[str]], list[list[Triple]]]:
    """For each graph: the texts of all output files, those of all reference files, and its triples
    if any file has them."""
    columns = [read_column(file, "descriptions", encoding) for file in output_files]
    columns += [read_column(file, "references", encoding) for file in reference_files]
    outputs: list[list[str]] = []
    references = []
    graphs: list[list[Triple]] = []
    aligned = align(columns)
    for row in zip(*aligned, strict=True):
        produced, given = row[: len(output_files)], row[len(output_files) :]
        outputs.append([text for entry in produced for text in entry.texts])
        references.append([text for entry in given for text in entry.texts if text.strip()])
        graphs.append(next((e.record.triples for e in row if e.record and e.record.triples), []))
        if not references[-1]:
            raise InputError("this graph has no reference in any file", given[0].where)
    require_equal_sets(outputs, aligned[0])
    return outputs, references, graphs


def require_equal_sets(outputs: list[list[str]], entries: list[Entry]) -> None:
    """Refuse outputs unless every graph has the same number of them."""
    for texts, entry in zip(outputs, entries, strict=True):
        if len(texts) != len(outputs[0]):
            cause = f"{len(texts)} descriptions, but the first graph has {len(outputs[0])}"
            raise InputError(cause, entry.where)
