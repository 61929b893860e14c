"""The file of `--wording`: lines such as `mgr | {subject} reports to {object}`."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import entity_name, predicate_name
from g2t_fairseq.core.record import Record
from g2t_fairseq.core.text import tidy
from g2t_fairseq.english.plain import OBJECT, SUBJECT
from g2t_fairseq.storage.files import ENCODING, Source, place, read_lines
from g2t_fairseq.wording.phrasebook import Key, Line, Phrasebook, key_of

_COMMENT = re.compile(r"""(?:^"?|\s)#(?!\{).*""")  # but not the # of an IRI, or of "#{object}"
_GAP = re.compile(r"\{+\s*(subject|object)\s*\}+", re.IGNORECASE)
_EXAMPLE = "mgr | {subject} reports to {object}"


def read_wording(source: Source | Phrasebook | None, encoding: str = ENCODING) -> Phrasebook:
    """The user's phrasebook, which is empty without a file. One that is read already stays."""
    if isinstance(source, Phrasebook):
        return source
    lines: dict[Key, Line] = {}
    width = 2
    for number, text in enumerate(read_lines(source, encoding) if source else (), 1):
        where = place(source or "", number)
        limits.require_at_most(limits.NAME_CHARACTERS, len(text), "characters", where)
        cells = _cells(_COMMENT.sub("", text).strip(), width > 2)
        is_header = not lines and cells[:1] and cells[0].lower() == "predicate" and "{" not in text
        if is_header:
            width = len(_cells(text.strip(), is_table=True))
        elif 2 < len(cells) <= width:  # further columns hold notes
            cells = cells[:2]
        if not cells or is_header:
            continue
        if len(cells) != 2:
            cause = f"a line needs a predicate and a sentence, as in `{_EXAMPLE}`"
            raise InputError(f"{cause}; a comment starts with #", where)
        key, line = _parsed(cells[0], cells[1], where)
        if (first := lines.setdefault(key, line)).template != line.template:
            raise InputError(f"{cells[0]} has another wording already ({first.where})", where)
    return Phrasebook(lines)


def _cells(text: str, is_table: bool) -> list[str]:
    """A spreadsheet saves the two columns with a tab, a semicolon or a comma."""
    before = text.partition("{")[0]
    mark = (
        "|"
        if "|" in text
        else "\t"
        if "\t" in before and "," not in before
        else ";"
        if ";" in before
        else ","
    )
    if (
        mark in ";," and '"' not in text and not is_table
    ):  # typed, so that the sentence may have the mark too
        cells = re.split(f"{mark}+", text.strip(mark), maxsplit=1)
    else:
        cells = next(csv.reader([text], delimiter=mark, skipinitialspace=True))
    return [tidy(cell) for cell in cells if tidy(cell)]


def _parsed(head: str, sentence: str, where: str) -> tuple[Key, Line]:
    predicate, sign, value = (part.strip() for part in head.partition("="))
    if not predicate_name(predicate) or (sign and not entity_name(value)):
        raise InputError("= needs a predicate before it and a value after it", where)
    template = _GAP.sub(lambda gap: f"{{{gap[1].lower()}}}", sentence).removesuffix(".").strip()
    if other := re.search(r"\{[^{}]*\}|[{}]", template.replace(SUBJECT, "").replace(OBJECT, "")):
        raise InputError(f"{other[0]} is neither {SUBJECT} nor {OBJECT}", where)
    if SUBJECT not in template:
        raise InputError(f"the sentence lacks {SUBJECT}", where)
    if OBJECT not in template and not sign:
        cause = f"the sentence lacks {OBJECT}; for one value alone, write `{predicate} = VALUE | …`"
        raise InputError(cause, where)
    key = key_of(predicate_name(predicate), entity_name(value) if sign else None)
    return key, Line(predicate, template, where)


def warning_of_unused(
    phrasebook: Phrasebook, records: Iterable[Record], warn: Callable[[str], None]
) -> Iterator[Record]:
    """The records. After the last, it warns of each line whose predicate none of them has."""
    unused = {predicate: line for (predicate, _), line in reversed(list(phrasebook.lines.items()))}
    for record in records:
        for _, predicate, _ in record.triples if unused else ():
            unused.pop(key_of(predicate_name(predicate))[0], None)
        yield record
    for line in reversed(unused.values()):
        warn(f"{line.where}: no graph has the predicate {line.predicate}")
