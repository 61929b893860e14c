"""WebNLG's XML."""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler

from defusedxml import DefusedXmlException
from defusedxml.expatreader import create_parser

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record
from g2t_fairseq.core.text import tidy
from g2t_fairseq.graphs.formats.lines import parse_triple
from g2t_fairseq.storage.files import Source, name_of, place

XML_START = re.compile(r"<(\?xml|!|(benchmark|entries|entry)[\s>])", re.IGNORECASE)
# The enriched corpus puts these into a <lex>, beside the <text> that is the reference.
_ANNOTATIONS = ("sortedtripleset", "references", "template", "lexicalization", "tree")
# The Russian corpus names its entities in these, as "New_Jersey | sameAs | Нью-Джерси".
_LINKS = ("link", "dbpedialink")


class _Entries(ContentHandler):
    """Collects a record for each <entry>. `line` is the line being parsed."""

    def __init__(self, source: Source, lang: str | None, for_references: bool) -> None:
        super().__init__()
        self.source, self.for_references = source, for_references
        self.lang = lang and _tag(lang)
        self.line = self.depth = self.annotation_depth = 0
        self.finished: list[Record] = []
        self.fields: dict[str, Any] = {}
        self.texts: list[tuple[str, str]] = []  # language and text
        self.languages: set[str] = set()  # of all texts so far
        self.content: list[str] = []
        self.entry_place = self.text_lang = ""

    def startElement(self, name: str, attrs: Any) -> None:
        self.depth += 1
        here = place(self.source, self.line)
        limits.require_at_most(limits.NESTING, self.depth, "levels of nesting", here)
        name = name.lower()
        if name == "entry":
            given = {"id": attrs.get("eid"), "category": attrs.get("category")}
            self.fields = {key: value for key, value in given.items() if value} | {"triples": []}
            self.texts, self.entry_place = [], here
        elif name in ("mtriple", "lex", *_LINKS):
            self.content = []
            self.text_lang = _tag(attrs.get("lang") or attrs.get("xml:lang", ""))
        elif name in _ANNOTATIONS:
            self.annotation_depth += 1

    def characters(self, content: str) -> None:
        if not self.annotation_depth:
            self.content.append(content)

    def endElement(self, name: str) -> None:
        self.depth -= 1
        name = name.lower()
        if name == "mtriple" and self.fields:
            triple = parse_triple("".join(self.content), place(self.source, self.line))
            self.fields["triples"].append(list(triple))
        elif name in _LINKS and self.fields:
            parts = [tidy(part) for part in "".join(self.content).split("|")]
            if len(parts) == 3 and all(parts):  # a link is only a hint, so a broken one is skipped
                self.fields.setdefault("name_links", []).append(parts[::2])
        elif name == "lex" and (text := "".join(self.content).strip()):
            self.texts.append((self.text_lang, text))
        elif name in _ANNOTATIONS:
            self.annotation_depth -= 1
        elif name == "entry":
            fields = self.fields | {"references": self._references()}
            self.finished.append(Record(fields, self.entry_place))
            self.fields = {}

    def _references(self) -> list[str]:
        """The entry's texts in the wanted language."""
        if not any(lang for lang, _ in self.texts):
            return [text for _, text in self.texts]
        # Beside its translations, a text without a language is WebNLG's English original.
        texts = [(lang or "en", text) for lang, text in self.texts]
        self.languages.update(lang for lang, _ in texts)
        wanted = self.lang or self._only_language()
        return [text for lang, text in texts if wanted in (lang, lang.partition("-")[0])]

    def _only_language(self) -> str:
        if self.languages == {"en", "ru"}:  # the Russian corpus holds the English originals too
            return "ru"
        if len(self.languages) == 1:
            return min(self.languages)
        if self.for_references:
            cause = f"references in several languages ({', '.join(sorted(self.languages))})"
            raise InputError(f"{cause}; choose one with --lang", self.entry_place)
        return "en"  # as the first release gave them

    def require_language(self) -> None:
        """Refuse a file whose references are all in other languages than the wanted one."""
        known = self.languages | {lang.partition("-")[0] for lang in self.languages}
        if self.for_references and self.lang and known and self.lang not in known:
            cause = f"no references in {self.lang}, only in {', '.join(sorted(self.languages))}"
            raise InputError(cause, name_of(self.source))


def _tag(lang: str) -> str:
    return lang.strip().lower().replace("_", "-")


def read_xml(
    lines: Iterable[str], source: Source, lang: str | None = None, *, for_references: bool = False
) -> Iterator[Record]:
    """Records with the references in `lang`, or by default in the file's one language.

    If that leaves the language open, the records have the English references. A caller that reads
    the file `for_references`, to score or to train, gets a message instead.
    """
    entries = _Entries(source, lang, for_references)
    parser = create_parser()
    parser.setContentHandler(entries)
    started = False
    blank = found = 0  # XML allows no blank lines before its declaration; people do
    try:
        for entries.line, line in enumerate(lines, 1):
            if not started and not line.strip():
                blank += 1
                continue
            parser.feed((line if started else line.lstrip()) + "\n")
            started = True
            found += len(entries.finished)
            yield from entries.finished
            entries.finished.clear()
        parser.close()
    except SAXParseException as error:
        number = min(blank + (error.getLineNumber() or 1), entries.line)
        raise InputError(f"broken XML: {error.getMessage()}", place(source, number)) from None
    except DefusedXmlException:
        cause = "the XML declares entities or refers to another file, which is not allowed"
        raise InputError(cause, place(source, entries.line)) from None
    yield from entries.finished
    if not found and not entries.finished:
        raise InputError("no <entry> in this XML; is it WebNLG's?", name_of(source))
    entries.require_language()
