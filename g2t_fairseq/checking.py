"""Checking texts from Python."""

import logging
import os
from collections.abc import Sequence

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import checked_texts, checked_triples
from g2t_fairseq.faithfulness.checker import Checker
from g2t_fairseq.faithfulness.verdict import UNCHECKED, UNREAD, Finding, unread_note
from g2t_fairseq.wording.file import read_wording

_log = logging.getLogger(__name__)


def check(
    triples: Sequence[Sequence[str]],
    descriptions: Sequence[str],
    *,
    checker: str | None = None,
    wording: str | os.PathLike[str] | None = None,
    lang: str | None = None,
    ignore: Sequence[str] | str = (),
) -> list[list[Finding]]:
    """The findings of each description of one graph. docs/faithfulness.md gives their keys."""
    graph = Graph.of(checked_triples(triples, ""))
    texts = checked_texts(descriptions, "descriptions", "")
    kinds = frozenset([ignore] if isinstance(ignore, str) else ignore)
    asked = Checker(checker or "model", read_wording(wording), lang, ignored=kinds)
    (verdicts,) = asked([graph], [texts])
    if unread := verdicts.count(UNREAD):
        _log.warning("warning: %s", unread_note(unread, len(texts)))
    return [[dict(UNCHECKED)] if v == UNREAD else v.findings for v in verdicts]
