"""Triples as people type them: `subject | predicate | object`."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from g2t_fairseq.core import limits
from g2t_fairseq.core.record import PARTS, Record, Triple, checked_triple
from g2t_fairseq.io.files import Source, place


def split_unquoted(text: str, separator: str) -> list[str]:
    """Split at the separator, except inside a value that starts with a double quote."""
    parts = [""]
    for piece in re.findall(r'(?<![^\s|;])"(?:[^"\\]|\\.)*"|[^"|;]+|.', text, re.DOTALL):
        if piece == separator:
            parts.append("")
        else:
            parts[-1] += piece
    return [part.strip() for part in parts]


def is_typed(line: str) -> bool:
    """Whether the line has the three parts of a typed triple."""
    return len(split_unquoted(line, "|")) >= len(PARTS)


def parse_graph(line: str, where: str) -> list[Triple]:
    """A whole graph on one line, its triples parted by semicolons."""
    return [parse_triple(part, where) for part in split_unquoted(line, ";") if part]


def parse_triple(text: str, where: str) -> Triple:
    """One `subject | predicate | object`."""
    return checked_triple(split_unquoted(text, "|"), where)


def read_typed(lines: Iterable[str], source: Source) -> Iterator[Record]:
    """A triple on each line, and a blank line between graphs.

    Comments that start with `#` and a Markdown table's frame are passed over. A header may give
    the three parts in another order.
    """
    triples: list[list[str]] = []
    start, columns = "", list(PARTS)
    for number, line in enumerate(chain(lines, [""]), 1):
        line, where = line.strip(), place(source, number)
        parts = split_unquoted(line, "|")
        if len(parts) > len(PARTS) and not parts[-1]:
            parts = parts[1:-1] if len(parts) > len(PARTS) + 1 and not parts[0] else parts[:-1]
        if not line and triples:
            yield Record({"triples": triples}, start)
            triples = []
        is_comment = line.startswith("#") and len(parts) != len(PARTS)
        if sorted(part.lower() for part in parts) == sorted(PARTS):
            columns = [part.lower() for part in parts]
        elif line.strip("|-: ") and not is_comment:
            if len(parts) == len(PARTS):
                parts = [parts[columns.index(part)] for part in PARTS]
            start = start if triples else where
            triples.append(list(checked_triple(parts, where)))
            limits.require_at_most(limits.TRIPLES, len(triples), "triples in a graph", where)
