"""Triples as people type them, `subject | predicate | object`, and as Markdown tables."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import PARTS, Record, Triple, checked_triple
from g2t_fairseq.graphs.formats.rows import read_entity_rows
from g2t_fairseq.graphs.formats.tables import (
    HEADER_LINES,
    RULE,
    markdown_cells,
    names_a_predicate,
    short_lines,
    triple_columns,
)
from g2t_fairseq.graphs.formats.triples import USE_ROWS
from g2t_fairseq.graphs.reading import Reading
from g2t_fairseq.storage.files import suffix_of

MARKDOWN = (".md", ".markdown")


def split_unquoted(text: str, separator: str) -> list[str]:
    """Split at the separator, except inside a value that starts with a double quote."""
    parts = [""]
    for piece in re.findall(r'(?<![^\s|;])"(?:[^"\\]|\\.)*"|[^"|;]+|.', text, re.DOTALL):
        if piece == separator:
            parts.append("")
        else:
            parts[-1] += piece
    return [part.strip() for part in parts]


def is_typed(head: Sequence[str]) -> bool:
    """Whether one of these first lines has a bar outside quotes."""
    return any(len(split_unquoted(line, "|")) > 1 for line in head)


def parse_graph(line: str, where: str) -> list[Triple]:
    """A whole graph on one line, its triples parted by semicolons."""
    return [parse_triple(part, where) for part in split_unquoted(line, ";") if part]


def parse_triple(text: str, where: str) -> Triple:
    """One `subject | predicate | object`."""
    return checked_triple(split_unquoted(text, "|"), where)


def _is_comment(line: str, parts: list[str]) -> bool:
    """A comment, or the fence around a pasted block. `#1 Crush | artist | Garbage` is a fact."""
    return line.startswith(("# ", "##", "```")) or (
        line.startswith("#") and len(parts) != len(PARTS)
    )


def _unframed(parts: list[str]) -> list[str]:
    """The parts, less the empty ones that a bar at the line's start or end leaves."""
    if len(parts) <= len(PARTS) or parts[-1]:
        return parts
    return parts[1:-1] if len(parts) > len(PARTS) + 1 and not parts[0] else parts[:-1]


def _holds_triples(header: list[str]) -> bool:
    return bool(triple_columns(header)) or (
        len(header) == len(PARTS) and names_a_predicate(header[1])
    )


def _header_columns(parts: list[str], is_table: bool, where: str) -> list[int] | None:
    """Where the three parts stand, if this line is a header. A Markdown table's always is."""
    columns = triple_columns(parts)
    if not is_table:  # `s | p | o` is as likely to be someone's first try
        return columns if len(parts) == len(PARTS) and len(parts[0]) > 1 else None
    if not _holds_triples(parts):
        cause = "the table's header does not say subject, predicate, object"
        raise InputError(f"{cause}; {USE_ROWS}", where)
    return columns or [0, 1, 2]


def read_typed(lines: Iterable[str], reading: Reading) -> Iterator[Record]:
    """A triple on each line, and a blank line between graphs.

    A header may give the three parts in another order. Comments that start with `#` are passed
    over, and so is the prose around the tables of a Markdown file.
    """
    lines = chain(head := list(islice(lines := iter(lines), HEADER_LINES)), lines)
    headers = [
        markdown_cells(one) for one, other in pairwise(head) if RULE.fullmatch(other.strip())
    ]
    if headers and not reading.input_format and not _holds_triples(headers[0]):
        yield from read_entity_rows(lines, reading)
        return
    facts: list[Triple] = []
    start, columns, width, in_table = "", [0, 1, 2], len(PARTS), False
    is_markdown = suffix_of(reading.source) in MARKDOWN
    stripped = chain((line.strip() for line in short_lines(lines, reading)), ["", ""])
    for number, (line, following) in enumerate(pairwise(stripped), 1):
        where = reading.at(number)
        if not line or (is_markdown and "|" not in line):
            yield from reading.records({}, facts, start)
            facts, in_table = [], False
            if width != len(PARTS):
                columns, width = [0, 1, 2], len(PARTS)
            continue
        is_header = not facts and not in_table and bool(RULE.fullmatch(following))
        parts = _unframed(split_unquoted(line, "|"))
        if (is_header or in_table) and line.startswith("|") and not re.search(r'\|\s*"', line):
            parts = markdown_cells(line)
        if not line.strip("|-: ") or _is_comment(line, parts):
            continue
        if header := _header_columns(parts, is_header, where):
            columns, width, in_table = header, len(parts), is_header
            continue
        if len(parts) == width:
            parts = [parts[column] for column in columns]
        if fact := reading.fact(parts, where):
            start = start if facts else where
            facts.append(fact)
            if not reading.selection.narrows:
                reading.require_room(len(facts), where)
