"""The writers that a server offers: the one that it was started with, and the pattern writer."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import ChatOptions
from g2t_fairseq.describing.describer import Describer
from g2t_fairseq.faithfulness.verdict import Verdict
from g2t_fairseq.server.bodies import lines_in
from g2t_fairseq.server.predicate_warnings import PredicateWarnings
from g2t_fairseq.server.slicing import Sliced
from g2t_fairseq.server.work import Stepping
from g2t_fairseq.storage.shipped import DEFAULT, PATTERNS
from g2t_fairseq.wording.file import wording_in
from g2t_fairseq.wording.phrasebook import Phrasebook
from g2t_fairseq.writers.writer import Writer

WORDING = "the wording"  # what a message calls one


@lru_cache(maxsize=16)
def phrasebook_of(text: str) -> Phrasebook:
    """The same object for the same text, since the pattern writer keeps its layouts by it."""
    return wording_in(lines_in(text), WORDING)


class Models:
    """`wording` is the text of the server's own wording, and `options` are a Describer's."""

    def __init__(self, names: Sequence[str], wording: str = "", **options: Any) -> None:
        self._names, self._options, self.wording = list(names), options, wording
        self.served = Describer(names, wording=phrasebook_of(wording), **options)
        jobs = options.get("jobs", ChatOptions.jobs)
        self.served.writer = cast(Writer, Sliced(self.served.writer, jobs))
        self._digest = phrasebook_of(wording).digest
        self._worded = lru_cache(maxsize=8)(self._loaded)
        self._loading, self.warnings = threading.Lock(), PredicateWarnings()
        logging.getLogger("g2t_fairseq.writers").addHandler(self.warnings)
        files = [*map(str, self.served.files), *filter(lambda name: Path(name).is_file(), names)]
        self._private = {file: Path(file).name for file in files}
        if self.served.endpoint:
            self._private[self.served.endpoint.address] = "the chat model's server"
        if Path.home().name:  # where downloads are kept
            self._private[str(Path.home())] = "~"
        self.name = " + ".join(self._private.get(name, name) for name in names) or DEFAULT

    def _loaded(self, book: Phrasebook) -> Describer:
        """It shares the served one's writer, and so its memory and its limit of requests."""
        describer = Describer(self._names, wording=book, **self._options)
        describer.writer, describer.endpoint = self.served.writer, self.served.endpoint
        return describer

    def offered(self) -> list[str]:
        """What the page may choose among."""
        return list(dict.fromkeys([PATTERNS, self.name]))

    def describer(self, name: str, wording: str | None) -> Describer:
        """One of these. With no `wording` it has the server's own."""
        if name not in self.offered():
            raise InputError(f"no model {name:.100}; this server has {', '.join(self.offered())}")
        book = self.phrasebook(wording)
        if name == PATTERNS:
            lang = self._options.get("lang") if self.served.is_patterns else None
            return Describer(PATTERNS, wording=book, lang=lang)
        with self._loading:
            return self.served if book.digest == self._digest else self._worded(book)

    def phrasebook(self, wording: str | None) -> Phrasebook:
        """That of a client's wording, or else the server's own."""
        return phrasebook_of(self.wording if wording is None else wording)

    def verdicts(
        self, graph: Graph, texts: Sequence[str], wording: str | None = None
    ) -> list[Verdict]:
        """What `g2t check` says of a graph's texts."""
        checker = replace(self.served.asked_checker, phrasebook=self.phrasebook(wording))
        return checker([graph], [Stepping(texts)])[0]

    def hide(self, private: str) -> None:
        """Keep this out of messages too."""
        self._private[private] = ""

    def public(self, message: str) -> str:
        """A message as a client may read it, without the server's paths and addresses."""
        for private in sorted(self._private, key=len, reverse=True):
            message = message.replace(private, self._private[private])
        return message
