"""Entries of the DART corpus, whose triples were taken from the rows of tables."""

from typing import Any

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import three_parts, updated

_TABLE, _TITLE = "[TABLECONTEXT]", "[TITLE]"


def dart_fields(entry: dict[str, Any], where: str) -> dict[str, Any]:
    """The entry as a record. The table's title takes the place of the node for the table."""
    fields = dict(entry)
    given = fields.pop("tripleset")
    if not isinstance(given, list):
        raise InputError('"tripleset" must be a list of [subject, predicate, object]', where)
    triples = [list(three_parts(triple, where)) for triple in given]
    title = next((o for s, p, o in triples if (s, p) == (_TABLE, _TITLE)), None)
    facts = [
        [(title or "The entry") if s == _TABLE else s, "listed in" if p == _TITLE else p, o]
        for s, p, o in triples
        if (s, p) != (_TABLE, _TITLE)
    ]
    if title and not any(title in fact for fact in facts):
        facts.append([facts[0][0] if facts else "The entry", "listed in", title])
    notes = fields.get("annotations")
    if isinstance(notes, list):
        texts = [note["text"] for note in notes if isinstance(note, dict) and note.get("text")]
        fields = updated(fields, references=texts)
    return updated(fields, triples=facts)
