"""Reading the systems of a report, and lining up their graphs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import named
from g2t_fairseq.core.record import Record
from g2t_fairseq.io.files import Source, name_of
from g2t_fairseq.io.readers import read_graphs
from g2t_fairseq.io.text_sets import Column, Entry, align, read_column, require_equal_sets


@dataclass
class System:
    """A system's name, and its texts for each graph."""

    name: str
    outputs: list[list[str]]


def read_systems(
    files: Sequence[Source], graphs_file: Source | None, encoding: str
) -> tuple[list[Record], list[System]]:
    """The graphs and references come from `graphs_file`, or else from the first system's file."""
    columns = [read_column(file, "descriptions", encoding) for file in files]
    if graphs_file is None:
        if any(entry.record is None or not entry.record.triples for entry in columns[0].entries):
            raise InputError("has no triples; give the graphs' file with --ref", columns[0].name)
        graphs = columns[0]
    else:
        records = read_graphs(graphs_file, encoding=encoding)
        entries = [Entry(record.id, [], record.where, record) for record in records]
        graphs = Column(name_of(graphs_file), entries, plain=False)
    first, *aligned = align([graphs, *columns])
    shown = [entry.record for entry in first if entry.record]

    systems = []
    for name, produced in zip(_names(columns), aligned, strict=True):
        for graph, entry in zip(shown, produced, strict=True):
            given = entry.record.triples if entry.record else []
            if given and set(named(given)) != set(named(graph.triples)):
                raise InputError(f"another graph than that of {graph.where}", entry.where)
        systems.append(System(name, [entry.texts for entry in produced]))
        require_equal_sets(systems[-1].outputs, produced)
    return shown, systems


def _names(columns: Sequence[Column]) -> list[str]:
    stems = [PurePath(column.name.removesuffix(".gz")).stem for column in columns]
    return stems if len(set(stems)) == len(stems) else [column.name for column in columns]
