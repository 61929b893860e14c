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
from g2t_fairseq.io.files import Source, name_of, place
from g2t_fairseq.io.read_typed import parse_triple

XML_START = re.compile(r"<(\?xml|!|(benchmark|entries|entry)[\s>])", re.IGNORECASE)


class _Entries(ContentHandler):
    """Collects a record for each <entry>. `line` is the line being parsed."""

    def __init__(self, source: Source, lang: str | None) -> None:
        super().__init__()
        self.source, self.lang = source, lang
        self.line = self.depth = 0
        self.finished: list[Record] = []
        self.fields: dict[str, Any] = {}
        self.texts: list[tuple[str, str]] = []  # language and text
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
        elif name in ("mtriple", "lex"):
            self.content, self.text_lang = [], attrs.get("lang", "").lower()

    def characters(self, content: str) -> None:
        self.content.append(content)

    def endElement(self, name: str) -> None:
        self.depth -= 1
        name = name.lower()
        if name == "mtriple" and self.fields:
            triple = parse_triple("".join(self.content), place(self.source, self.line))
            self.fields["triples"].append(list(triple))
        elif name == "lex":
            self.texts.append((self.text_lang, "".join(self.content).strip()))
        elif name == "entry":
            # The Russian corpus holds the English originals too.
            lang = self.lang or next((lang for lang, _ in self.texts if lang == "ru"), "en")
            texts = [text for given, text in self.texts if given in (lang, "") and text]
            self.finished.append(Record(self.fields | {"references": texts}, self.entry_place))
            self.fields = {}


def read_xml(lines: Iterable[str], source: Source, lang: str | None = None) -> Iterator[Record]:
    """Records with the references in `lang`: by default Russian where there is any."""
    entries = _Entries(source, lang)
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
