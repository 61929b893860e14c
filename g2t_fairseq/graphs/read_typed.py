"""Triples as people type them: `subject | predicate | object`."""

import re

from g2t_fairseq.graphs.record import Triple, checked_triple


def split_unquoted(text: str, separator: str) -> list[str]:
    """Split at the separator, except inside a value that starts with a double quote."""
    parts = [""]
    for piece in re.findall(r'(?<![^\s|;])"(?:[^"\\]|\\.)*"|[^"|;]+|.', text, re.DOTALL):
        if piece == separator:
            parts.append("")
        else:
            parts[-1] += piece
    return [part.strip() for part in parts]


def parse_graph(line: str, where: str) -> list[Triple]:
    """A whole graph on one line, its triples parted by semicolons."""
    return [parse_triple(part, where) for part in split_unquoted(line, ";") if part]


def parse_triple(text: str, where: str) -> Triple:
    return checked_triple(split_unquoted(text, "|"), where)
