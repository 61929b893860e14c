"""Reading one file of outputs or references, in any of the field's formats."""

import re
from itertools import groupby
from typing import Any, NamedTuple

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record, checked_texts
from g2t_fairseq.graphs.formats.records import JSON_START, read_json
from g2t_fairseq.graphs.formats.webnlg import XML_START, read_xml
from g2t_fairseq.graphs.readers import FORMATS, records_in
from g2t_fairseq.graphs.reading import Reading
from g2t_fairseq.storage.files import Source, name_of, place, read_lines, suffix_of
from g2t_fairseq.testsets.text_tables import (
    TABLE_SUFFIXES,
    find_header,
    missing_header,
    table_records,
)

_FAIRSEQ_LINE = re.compile(r"([DHS])-(\d+)\t(?:(?:-?[\d.]+(?:e[-+]?\d+)?|-?inf)(?:\t|$))?(.*)")
_FAIRSEQ_LOG = re.compile(r"\d{4}-\d\d-\d\d [\d:]+ \| [A-Z]+ \| fairseq")
_GRAPH_START = re.compile(r"@prefix |@base |<https?://\S+> <|(id.)?subject.predicate.object$", re.I)
_GEM_KEYS = {"descriptions": "generated", "references": "target"}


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


def read_column(source: Source, key: str, encoding: str, lang: str | None = None) -> Column:
    """`key` is the records' field to take: descriptions or references.

    A file of references may also be a file of graphs, whose entries then have no texts.
    """
    lines = list(read_lines(source, encoding))
    first = next((line.strip() for line in lines if line.strip()), "")
    name, suffix, of_references = name_of(source), suffix_of(source), key == "references"
    if suffix == ".xml" or XML_START.match(first):
        records = list(read_xml(lines, source, lang, for_references=of_references))
    elif suffix in (".json", ".jsonl") or JSON_START.match(first):
        records = _json_records(lines, source, key, lang)
        if of_references and records and not any(r.references or r.triples for r in records):
            records = list(records_in(lines, Reading(source)))  # such as DART
    elif any(_FAIRSEQ_LINE.match(line) or _FAIRSEQ_LOG.match(line) for line in lines):
        if of_references:
            raise InputError("fairseq's output has only one reference; give the split's file", name)
        return Column(name, _fairseq_entries(lines, source), plain=False)
    elif header := find_header(lines, key, suffix):
        records = table_records(lines, header, key, source)
    elif of_references and _holds_graphs(lines, first, suffix):
        try:
            notes: list[str] = []
            records = list(records_in(lines, Reading(source, note=notes.append)))
            if notes and all(len(record.triples) == 1 for record in records):
                raise InputError("it has two columns, as a table of texts does")
        except InputError as error:
            if suffix not in TABLE_SUFFIXES:
                raise
            raise InputError(f"{missing_header(key)}; nor is it a graph ({error})", name) from None
    elif suffix in TABLE_SUFFIXES:
        raise InputError(missing_header(key), place(source, 1))
    else:
        places = [place(source, number) for number in range(1, len(lines) + 1)]
        texts = zip(lines, places, strict=True)
        return Column(name, [Entry(None, checked_texts(t, key, at), at) for t, at in texts], True)
    if not of_references:
        for record in records:
            record.require(key)
    return Column(name, [Entry(r.id, getattr(r, key), r.where, r) for r in records], plain=False)


def in_groups(column: Column) -> Column:
    """A plain file read another way: a graph's texts stand together, up to a blank line."""
    runs = groupby(column.entries, lambda entry: bool(entry.texts[0].strip()))
    entries = []
    for group in (list(run) for filled, run in runs if filled):
        where = group[0].where
        texts = checked_texts([entry.texts[0] for entry in group], "references", where)
        entries.append(Entry(None, texts, where))
    return Column(column.name, entries, plain=False)


def _holds_graphs(lines: list[str], first: str, suffix: str) -> bool:
    """Stricter than the readers' own detection, since a reference may hold any character."""
    filled = [line for line in lines if line.strip() and not line.startswith("#")]
    return bool(
        (suffix != ".txt" and any(suffix in known.suffixes for known in FORMATS.values()))
        or _GRAPH_START.match(first)
        or (filled and all(line.count("|") >= 2 for line in filled))
    )


def _json_records(lines: list[str], source: Source, key: str, lang: str | None) -> list[Record]:
    """Our own records, or those of GEM-metrics' JSON: an object with a list of `values`."""
    records = list(read_json(lines, source))
    gem = _gem_task(records[0]) if len(records) == 1 else None
    if gem is None:
        return [_with_texts(record, key) for record in records]
    name, language = name_of(source), str(gem.get("language", lang))
    if lang and language.lower() != lang.lower():
        raise InputError(f"its language is {language}, not {lang}", name)
    keys = gem.get("keys")
    if keys is not None and not (isinstance(keys, list) and len(keys) == len(gem["values"])):
        raise InputError('"keys" must be a list as long as "values"', name)
    found = []
    for index, value in enumerate(gem["values"]):
        fields = value if isinstance(value, dict) else {key: [value] if value == "" else value}
        record = Record(
            fields | ({"id": keys[index]} if keys else {}), f"{name}, value {index + 1}"
        )
        found.append(_with_texts(record, key))
    return found


def _gem_task(record: Record) -> dict[str, Any] | None:
    task = record.fields
    if isinstance(tasks := record.get("tasks"), dict):  # a submission to GEM's leaderboard
        if len(tasks) != 1:
            raise InputError(f"holds {len(tasks)} tasks; give a file with one", record.where)
        (task,) = tasks.values()
    return task if isinstance(task, dict) and isinstance(task.get("values"), list) else None


def _with_texts(record: Record, key: str) -> Record:
    """The record, with what it has under GEM's names also under ours."""
    more = {}
    if not getattr(record, key) and (texts := record.get(_GEM_KEYS[key])) is not None:
        more[key] = [texts] if isinstance(texts, str) else texts
    if record.id is None and record.get("gem_id") is not None:
        more["id"] = record.get("gem_id")
    return Record(record.with_fields(**more), record.where) if more else record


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
