"""Records as JSON Lines, as a JSON array, or as objects that each span several lines."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record, to_json
from g2t_fairseq.storage.files import Source, place

JSON_START = re.compile(r'\{\s*(["\']|$)|\[\s*(\{|\[|$)')
EXPECTED = 'expected a record such as {"triples": [["s", "p", "o"]], "references": ["…"]}'
_BRACKETS = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|[][{}]')


class _Decimal(float):
    """A number that remembers how it was written, so that 4.50 is not described as 4.5."""

    written: str

    def __str__(self) -> str:
        return self.written


def _decimal(text: str) -> float:
    number = float(text)
    if repr(number) != text:
        number = _Decimal(text)
        number.written = text
    return number


def _without_duplicate_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise ValueError("a key is given twice")
    return fields


_DECODER = json.JSONDecoder(object_pairs_hook=_without_duplicate_keys, parse_float=_decimal)


def _values(lines: Iterable[str], source: Source, start: int) -> Iterator[tuple[int, str]]:
    """The text of each top-level value with its first line, one value in memory at a time."""
    held: list[str] = []
    depth = 0
    for number, line in enumerate(lines, start):
        if not held and not line.strip():
            continue
        if not held:
            first = number
        elif depth == 1 and held[0].lstrip()[0] == "{" and line.startswith("{"):
            break  # the next record of JSON Lines begins, so this one is broken
        held.append(line)
        for found in _BRACKETS.finditer(line):
            depth += (found[0] in "[{") - (found[0] in "]}")
            if depth > limits.NESTING:
                cause = f"JSON is nested deeper than the limit of {limits.NESTING}"
                raise InputError(cause, place(source, number))
        if depth <= 0:
            yield first, "\n".join(held)
            held, depth = [], 0
    if held:
        yield first, "\n".join(held)


def _decode(text: str, first: int, source: Source) -> Any:
    try:
        value = _DECODER.decode(text)
        if "\\ud" in text or "\\uD" in text:
            to_json(value).encode()  # half a surrogate pair could never be written out
    except json.JSONDecodeError as error:
        cause = f"broken JSON at column {error.colno}: {error.msg}"
        raise InputError(cause, place(source, first + error.lineno - 1)) from None
    except ValueError as error:
        raise InputError(f"broken JSON: {error}", place(source, first)) from None
    return value


def _item_lines(text: str, first: int) -> Iterator[int]:
    """The line on which each object or array within an array starts."""
    depth = 0
    for number, line in enumerate(text.split("\n"), first):
        for mark in _BRACKETS.findall(line):
            depth += (mark in "[{") - (mark in "]}")
            if mark in "[{" and depth == 2:
                yield number


def json_items(lines: Iterable[str], source: Source, start: int = 1) -> Iterator[tuple[str, Any]]:
    """Each top-level value with its place. An array of objects or of arrays gives its items."""
    for first, text in _values(lines, source, start):
        value = _decode(text, first, source)
        if isinstance(value, list) and all(isinstance(item, dict | list) for item in value):
            for number, item in zip(_item_lines(text, first), value, strict=True):
                yield place(source, number), item
        else:
            yield place(source, first), value


def read_json(lines: Iterable[str], source: Source, start: int = 1) -> Iterator[Record]:
    """The records in these lines, the first of which is line `start` of the file."""
    for where, item in json_items(lines, source, start):
        if not isinstance(item, dict):
            raise InputError(EXPECTED, where)
        yield Record(item, where)
