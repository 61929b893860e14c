"""What the page is told of a file's rows."""

from typing import Any

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.faithfulness.verdict import UNREAD
from g2t_fairseq.server.files.document import Document
from g2t_fairseq.server.files.options import Checking, Listing
from g2t_fairseq.server.files.rows import Row
from g2t_fairseq.server.models import Models
from g2t_fairseq.server.work import step
from g2t_fairseq.sheets.texts import by_patterns
from g2t_fairseq.storage.shipped import PATTERNS


def shown(document: Document, row: Row) -> dict[str, Any]:
    """A row with its facts and its texts."""
    place = row.source.place.removeprefix(document.upload.name).lstrip(", ")
    return {
        "number": row.number,
        "place": f"graph {row.number}" if place.isdecimal() else place,
        "name": row.name,
        "alike": row.alike,
        "facts": row.source.facts,
        "written": row.written,
        "texts": row.texts,
        "needs_review": row.review,
        "signed": row.is_signed,
    }


def listing(document: Document, models: Models, wanted: Listing) -> dict[str, Any]:
    """The rows that are wanted, less the facts that the wording leaves out."""
    book, (rows, found) = models.phrasebook(wanted.wording), document.rows.listed(wanted)
    listed = [shown(document, row) | {"facts": book.kept(row.source.facts)} for row in rows]
    return {"rows": listed, "found": found, "counts": document.rows.counts()}


def preview(document: Document, models: Models, wanted: Listing) -> dict[str, Any]:
    """The same rows, each with the text that the pattern writer gives it under a wording."""
    describer = models.describer(PATTERNS, wanted.wording)
    warnings = document.suit(describer.checker.phrasebook)
    rows, found = document.rows.listed(wanted)
    graphs = (("", Graph(tuple(row.source.facts))) for row in rows)
    previews = [
        shown(document, row)
        | {"preview": own.texts[0], "needs_review": row.source.note or own.review}
        for row, own in zip(rows, by_patterns(describer, graphs, Settings(n=1), step), strict=True)
    ]
    return {"rows": previews, "found": found, "warnings": warnings}


def findings(document: Document, models: Models, number: int, given: Checking) -> dict[str, Any]:
    """What the checker makes of a text for one row, and the facts that it was held against."""
    book = models.phrasebook(given.wording)
    if book.slots:
        document.suit(book)
    facts = book.kept(document.rows.row(number).source.facts)
    (verdict,) = models.verdicts(Graph(facts), [given.text], given.wording)
    return {"findings": verdict.findings, "is_checked": verdict != UNREAD, "facts": facts}
