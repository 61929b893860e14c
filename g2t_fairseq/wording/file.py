"""Reading the file of `--wording`. docs/wording.md describes its lines."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import entity_name, predicate_name
from g2t_fairseq.core.text import tidy
from g2t_fairseq.storage.files import ENCODING, Source, place, read_lines
from g2t_fairseq.wording.phrasebook import EMPTY, Key, Line, Mention, Phrasebook, key_of
from g2t_fairseq.wording.slots import renamed, template_of

FORMAT = 2  # a file that states none is of format 1, all of whose lines are lines of format 2
LEAVE_OUT = "leave out"
PRONOUNS = ("it", "he", "she", "none")
_COMMENT = re.compile(r"""(?:^"?|\s)#(?!\{).*""")  # but not the # of an IRI, or of "#{object}"
_PREDICATE_SLOT = re.compile(r"(?i)\{(?![{\s]*(?:subject|object)\s*[}:])")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"(?:[,;\t][^{]*)?')  # a cell, and perhaps notes
_EXAMPLE = "mgr | {subject} reports to {object}"


def read_wording(source: Source | Phrasebook | None, encoding: str = ENCODING) -> Phrasebook:
    """The user's phrasebook, which is empty without a file. One that is read already stays."""
    if isinstance(source, Phrasebook):
        return source
    return wording_in(read_lines(source, encoding), source) if source else EMPTY


def wording_in(texts: Iterable[str], source: Source) -> Phrasebook:
    """The phrasebook of a file's lines."""
    book, width = _Book(), 2
    for number, text in enumerate(texts, 1):
        where = place(source, number)
        limits.require_at_most(limits.NAME_CHARACTERS, len(text), "characters", where)
        cells = _cells(_COMMENT.sub("", text).strip(), width > 2)
        if not book.mentions and cells and cells[0].lower() == "predicate" and "{" not in text:
            width = len(_cells(text.strip(), is_table=True))
        elif cells and len(cells) <= width:  # further columns under a header hold notes
            is_sentence = "{" in cells[0] and "|" not in text
            book.add(cells[: 1 if is_sentence else 2], where)
        elif cells:
            book.add(cells, where)
    lines = tuple(book.lines.values())
    return Phrasebook(lines, book.words, tuple(book.left_out), book.pronoun, book.mentions)


def _cells(text: str, is_table: bool) -> list[str]:
    """A spreadsheet saves the columns with a tab, a semicolon or a comma."""
    before = text.partition("{")[0]
    is_headed = re.search(r"(?i)\{\s*object\s*[}:]", text) or re.search("[=\t]", before)
    if "|" not in text and _PREDICATE_SLOT.search(text) and not is_headed:
        whole = text.strip(",;\t")
        if quoted := _QUOTED.fullmatch(whole):
            return [tidy(quoted[1].replace('""', '"'))]
        if not is_table:
            return [tidy(whole)]
        before = whole  # which holds the separator, since notes follow
    mark = "\t" if "\t" in before and "," not in before else ";" if ";" in before else ","
    mark = "|" if "|" in text else mark
    if mark in ";," and '"' not in text and not is_table:
        # It was typed, so the sentence may have the mark too.
        cells = re.split(f"{mark}+", text.strip(mark), maxsplit=1)
    elif mark == "|" and re.search(r'(?:^|\|) *"[^"]*"(?! *(?:\||$)|")', text):
        cells = text.split("|")  # the quotes are the sentence's own
    else:
        cells = next(csv.reader([text], delimiter=mark, skipinitialspace=True))
    return [tidy(cell) for cell in cells if tidy(cell)]


@dataclass
class _Book:
    lines: dict[frozenset[Key], Line] = field(default_factory=dict)
    words: dict[Key, str] = field(default_factory=dict)
    left_out: dict[Key, str] = field(default_factory=dict)
    pronoun: str | None = None
    mentions: dict[str, Mention] = field(default_factory=dict)

    def add(self, cells: list[str], where: str) -> None:
        if "{" in cells[0] and not re.search(r"(?i)\{\s*object\s*[}:]", cells[0]):
            self._sentences(None, cells, where)
        else:
            self._headed(cells, where)
        self._require_sense(where)

    def _headed(self, cells: list[str], where: str) -> None:
        if len(cells) < 2 or not all("{" in cell for cell in cells[2:]):
            cause = f"a line needs a predicate and a sentence, as in `{_EXAMPLE}`"
            raise InputError(f"{cause}; a comment starts with #", where)
        head, text = cells[0], cells[1].lower().removesuffix(".")
        if head.lower() == "wording format" and "{" not in text:
            if text not in ("1", str(FORMAT)):
                raise InputError(f"format {text} needs a later version of g2t", where)
        elif head.lower() == "pronoun" and "{" not in text and text != LEAVE_OUT:
            if text not in PRONOUNS:
                raise InputError(f"the pronoun is one of {', '.join(PRONOUNS)}", where)
            self.pronoun = text
        elif text.replace("left", "leave") == LEAVE_OUT:
            self.left_out[self._key(head, where)] = where
        elif "=" in head and "{" not in text:
            if self.words.setdefault(self._key(head, where), cells[1]) != cells[1]:
                raise InputError(f"{head} has other words already", where)
        else:
            self._sentences(self._key(head, where), cells[1:], where)

    def _key(self, head: str, where: str) -> Key:
        predicate, sign, value = (part.strip() for part in head.partition("="))
        if not predicate_name(predicate) or (sign and not entity_name(value)):
            raise InputError("= needs a predicate before it and a value after it", where)
        key = key_of(predicate_name(predicate), entity_name(value) if sign else None)
        self.mentions.setdefault(key[0], Mention(predicate, where, is_slot=False))
        return key

    def _sentences(self, head: Key | None, sentences: list[str], where: str) -> None:
        found: dict[frozenset[Key], Line] = {}
        for sentence in sentences:
            says, template = self._sentence(head, sentence, where)
            line = found.get(frozenset(says), Line(says, (), where))
            found[frozenset(says)] = line._replace(templates=(*line.templates, template))
        for keys, line in found.items():
            first = self.lines.setdefault(keys, line)
            if head and first.templates != line.templates:
                cause = f"{self.mentions[head[0]].written} has another wording already"
                raise InputError(f"{cause} ({first.where}); a | parts alternatives", where)
            templates = tuple(dict.fromkeys(first.templates + line.templates))
            self.lines[keys] = first._replace(templates=templates)

    def _sentence(self, head: Key | None, text: str, where: str) -> tuple[tuple[Key, ...], str]:
        template, written = template_of(text, where)
        if head and "subject" not in written:
            cause = f"the sentence lacks {{subject}}; to say nothing, write `… | {LEAVE_OUT}`"
            raise InputError(cause, where)
        if head and head[1] is None and not {"object", head[0]} & (written.keys() - {"subject"}):
            name = self.mentions[head[0]].written
            cause = (
                f"the sentence lacks {{object}}; for one value alone, write `{name} = VALUE | …`"
            )
            raise InputError(cause, where)
        own = ("subject", "object", head[0]) if head else ("subject",)
        others = [key for key in written if key not in own]
        for key in others:
            self.mentions[key] = self.mentions.get(
                key, Mention(written[key], where, True)
            )._replace(is_slot=True)
        says = (*([head] if head else []), *((key, None) for key in others))
        if not says:
            raise InputError(f"a line needs a predicate and a sentence, as in `{_EXAMPLE}`", where)
        is_first = says[0][0] != "subject" and (head or len(says) == 1)
        return says, renamed(template, {says[0][0]: "object"}) if is_first else template

    def _require_sense(self, where: str) -> None:
        for key, at in self.left_out.items():
            if key[1] is None and self.mentions[key[0]].is_slot:
                cause = f"{self.mentions[key[0]].written} is left out ({at}), but has a slot"
                raise InputError(cause, where)
