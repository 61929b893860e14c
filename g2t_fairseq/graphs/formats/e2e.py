"""The E2E challenge's meaning representations: `name[The Eagle], food[French]`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record
from g2t_fairseq.graphs.formats.tables import loose_cells, read_rows, short_lines, under_header
from g2t_fairseq.graphs.reading import Reading

_SLOT = re.compile(r"[\s,;]*(\w[\w ]{0,80})\[([^][]*)\]")


def _slots(text: str) -> list[tuple[str, str]]:
    """The attributes and their values; none unless the whole text consists of such."""
    text, slots, end = text.strip(' ",;\t'), [], 0
    while slot := _SLOT.match(text, end):
        slots.append((slot[1].strip(), slot[2].strip()))
        end = slot.end()
    return slots if end == len(text) else []


def _is_header(cells: list[str]) -> bool:
    return "mr" in (cell.lower() for cell in cells)


def is_e2e(head: Sequence[str]) -> bool:
    """Whether these first lines are meaning representations, or a table with a column of them."""
    has_header = any(_is_header(cells) for line in head for cells in loose_cells(line))
    return bool(_slots(head[0])) or (has_header and any("]" in line for line in head))


def _rows(lines: Iterable[str], reading: Reading) -> Iterator[tuple[str, str, str]]:
    """Each meaning representation with its place and its reference."""
    rest, head = short_lines(lines, reading), []
    for line in rest:
        head.append(line)
        if "[" in line:
            break
    if any(_is_header(cells) for line in head for cells in loose_cells(line)):
        first, more = read_rows(chain(head, rest), reading)
        index = next((n for n, (_, cells) in enumerate(first) if _is_header(cells)), 0)
        names = [name.lower() for name in first[index][1]]
        for where, cells in under_header(names, chain(first[index + 1 :], more)):
            row = dict(zip(names, cells, strict=False))
            yield where, row.get("mr", ""), row.get("ref", "")
    else:
        for number, line in enumerate(chain(head, rest), 1):
            if line.strip() and not line.startswith("#"):
                yield reading.at(number), line, ""


def read_e2e(lines: Iterable[str], reading: Reading) -> Iterator[Record]:
    """A graph for each; the corpus repeats one on the next rows for each further reference."""
    for (text, _), group in groupby(
        _rows(lines, reading), lambda row: (row[1], None if row[2] else row[0])
    ):
        rows = list(group)
        where, slots = rows[0][0], _slots(text)
        if not slots:
            raise InputError(f"expected name[value], name[value], but found {text!r:.80}", where)
        subject = next((value for key, value in slots if key.lower() == "name"), "The venue")
        triples = [[subject, key, value] for key, value in slots if key.lower() != "name"]
        references = [reference for _, _, reference in rows if reference][: limits.TEXTS]
        fields = {"triples": triples} | ({"references": references} if references else {})
        yield from reading.selected(fields, where)
