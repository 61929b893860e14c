"""Lining up systems' outputs with the references and the graphs, across files."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import named
from g2t_fairseq.core.record import Triple
from g2t_fairseq.storage.files import ENCODING, Source, name_of
from g2t_fairseq.testsets.text_files import Column, Entry, in_groups, read_column

_log = logging.getLogger(__name__)


@dataclass
class AlignedTexts:
    """Lists with an item for each graph. What no file gives is an empty list, or None."""

    systems: dict[str, list[list[str]]]
    references: list[list[str]]
    triples: list[list[Triple]]
    ids: list[str | None]
    categories: list[str | None]

    @property
    def fewest(self) -> int:
        """The number of outputs that every system has for every graph."""
        return min(len(texts) for sets in self.systems.values() for texts in sets)

    def first_texts(self) -> "AlignedTexts":
        """The same, with only as many outputs as every system has for every graph."""
        count = self.fewest
        cut = {name: [texts[:count] for texts in sets] for name, sets in self.systems.items()}
        return replace(self, systems=cut)

    def unevenness(self) -> str:
        """What to tell the user if a system's number of outputs varies, which no metric takes."""
        counts = {name: {*map(len, sets)} for name, sets in self.systems.items()}
        uneven = [f"{name} has {min(n)} to {max(n)}" for name, n in counts.items() if len(n) > 1]
        if not uneven:
            return ""
        first = "text is" if self.fewest == 1 else f"{self.fewest} texts are"
        return (
            f"{' and '.join(uneven)} texts for a graph, so only each graph's first {first} scored"
        )


def read_test_set(
    systems: Mapping[str, Sequence[Source]],
    reference_files: Sequence[Source],
    *,
    lang: str | None = None,
    grouped: bool = False,
    partial: bool = False,
    encoding: str = ENCODING,
) -> AlignedTexts:
    """Each named system's outputs, which are the texts of all its files together.

    Graphs and references come from `reference_files`, or else from the systems' own records. Plain
    references are `grouped` if blank lines part the graphs. Unless the set may be `partial`,
    either every graph has a reference or none has, and a system has the same number of outputs for
    each graph: where it has not, a lone system is refused, and several keep their first texts.
    """
    given = [read_column(file, "references", encoding, lang) for file in reference_files]
    given = [in_groups(column) if grouped and column.plain else column for column in given]
    produced = [
        read_column(file, "descriptions", encoding) for files in systems.values() for file in files
    ]
    try:
        # A system's own files go together line by line; several systems follow the references.
        alone = len(systems) == 1 and not partial
        aligned = align([*given, *produced], first=produced if alone else ())
        found = _shared_parts(aligned, len(given), partial)
    except InputError as error:
        graphs = _needed_length(produced[0])
        if any(column.plain and len(in_groups(column).entries) == graphs for column in given):
            hint = "if blank lines part each graph's references, add --ref-groups"
            raise InputError(f"{error}; {hint}") from None
        raise
    for row in () if alone else zip(*aligned, strict=True):
        _require_one_graph(row)
    columns = iter(aligned[len(given) :])
    for name, files in systems.items():
        found.systems[name] = _output_sets([next(columns) for _ in files], even=alone)
    if note := found.unevenness():
        _log.warning("warning: %s", note)
    return found.first_texts() if note and not partial else found


def _shared_parts(aligned: list[list[Entry]], reference_files: int, partial: bool) -> AlignedTexts:
    """All but the outputs. The first columns are the references'."""
    found = AlignedTexts({}, [], [], [], [])
    has_references = any(entry.texts for column in aligned[:reference_files] for entry in column)
    for row in zip(*aligned, strict=True):
        records = [entry.record for entry in row if entry.record]
        if has_references:
            texts = [text for entry in row[:reference_files] for text in entry.texts]
        else:
            texts = next((record.references for record in records if record.references), [])
        found.references.append([text for text in texts if text.strip()])
        found.triples.append(next((record.triples for record in records if record.triples), []))
        found.ids.append(next((entry.id for entry in row if entry.id is not None), None))
        found.categories.append(next((str(c) for r in records if (c := r.get("category"))), None))
    if not partial and (has_references or any(found.references)):
        for references, entry in zip(found.references, aligned[0], strict=True):
            if not references:
                raise InputError("this graph has no reference in any file", entry.where)
    return found


def _require_one_graph(row: Sequence[Entry]) -> None:
    """A system may describe a part of a graph's facts, but not altogether different ones."""
    records = [entry.record for entry in row if entry.record and entry.record.triples]
    for record in records[1:]:
        same = record.triples == records[0].triples
        if not same and set(named(record.triples)).isdisjoint(named(records[0].triples)):
            raise InputError(f"another graph than that of {records[0].where}", record.where)


def _output_sets(columns: list[list[Entry]], even: bool) -> list[list[str]]:
    sets: list[list[str]] = []
    for row in zip(*columns, strict=True):
        sets.append([text for entry in row for text in entry.texts])
        if even and len(sets[-1]) != len(sets[0]):
            cause = f"{len(sets[-1])} descriptions, but the first graph has {len(sets[0])}"
            raise InputError(cause, row[0].where)
    return sets


def system_names(files: Sequence[Source]) -> list[str]:
    """A different name for each file: its stem, or where those clash its whole path."""
    paths = [name_of(file) for file in files]
    stems = [PurePath(path.removesuffix(".gz")).stem for path in paths]
    numbered = [f"{stem} ({number})" for number, stem in enumerate(stems, 1)]
    return next(names for names in (stems, paths, numbered) if len(set(names)) == len(names))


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


def align(columns: Sequence[Column], first: Sequence[Column] = ()) -> list[list[Entry]]:
    """Each file's entries, in one order: by id where files have ids, and else by position.

    The order is that of the first file with ids, which is sought in `first` before the rest."""
    keyed = next(filter(_has_ids, [*first, *columns]), None)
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
