"""The routes for programs. Each answers with the record that its command prints."""

from collections.abc import Callable
from dataclasses import fields, replace
from itertools import islice
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response

from g2t_fairseq.core.graph import Graph, named
from g2t_fairseq.core.record import DETAILS, Record, updated
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.describing import description
from g2t_fairseq.faithfulness import verdict
from g2t_fairseq.graphs.readers import records_in
from g2t_fairseq.graphs.reading import Reading
from g2t_fairseq.server.batcher import Batcher
from g2t_fairseq.server.bodies import (
    DESCRIBE_OPTIONS,
    REQUEST,
    CheckBody,
    Choice,
    DescribeBody,
    ReadBody,
    answer,
    documented,
    lines_in,
    parsed,
)
from g2t_fairseq.server.capacity import Capacity
from g2t_fairseq.server.models import Models
from g2t_fairseq.server.work import Stepping, Workers

_GRAPHS_SHOWN = 20


def record_routes(
    models: Models, workers: Workers, batcher: Batcher, capacity: Capacity
) -> APIRouter:
    """/describe, /check and /read."""
    router, describer = APIRouter(), models.served

    @router.post("/describe", openapi_extra=documented(DescribeBody))
    async def describe(request: Request) -> Response:
        """The record with its `descriptions`, and with `warnings` if there are any. Where facts
        were chosen, `triples` has those used."""
        given, body = parsed(await request.body(), DescribeBody)
        settings = Settings(**{field.name: getattr(body, field.name) for field in fields(Settings)})
        warnings: list[str] = []
        own = {key: value for key, value in given.items() if key not in DESCRIBE_OPTIONS}
        record = _record(own, body, warnings.append)
        if len(record.triples) > capacity.triples:
            cause = f"{len(record.triples):,} triples; this server's limit is {capacity.triples:,}"
            raise HTTPException(413, f"{cause}. entity and max_facts choose among them")
        texts = await workers.while_wanted(request, batcher.describe(record.triples, settings))
        graph = Graph.of_record(record)
        warnings += models.warnings.about([predicate for _, predicate, _ in graph.facts])
        if not describer.is_guarded(settings.strategy) and texts[0].faithfulness != 1:
            ((best,),) = replace(describer.checker, name="rules")([graph], [[texts[0].text]])
            omitted = (found["triple"] for found in best.findings if found["kind"] == "omission")
            warnings += [f"the best description omits {' | '.join(fact)}" for fact in omitted]
        added = description.record_fields(texts, describer.signature(settings))
        return _answer(record, added, warnings)

    @router.post("/check", openapi_extra=documented(CheckBody), name="check")
    async def check_texts(request: Request) -> Response:
        """The record with `findings` and `faithfulness` for each of its `descriptions`, and with
        `warnings` if there are any."""
        warnings: list[str] = []
        record = _record(parsed(await request.body(), CheckBody)[0], Choice(), warnings.append)
        record.require("descriptions")
        graph, texts = Graph.of(record.triples), record.descriptions
        verdicts = await workers.answer(request, models.verdicts, graph, texts)
        if unread := verdicts.count(verdict.UNREAD):
            warnings.append(verdict.unread_note(unread, len(texts)))
        about = describer.asked_checker.about()
        added = verdict.record_fields(verdicts, record.get("signature"), about)
        return _answer(record, added, warnings)

    @router.post("/read", openapi_extra=documented(ReadBody))
    async def read(request: Request) -> Response:
        """The first 20 `records` in a text of any input format, their `count` and `warnings`."""
        _, body = parsed(await request.body(), ReadBody)
        return answer(await workers.answer(request, _read, body))

    return router


def _answer(record: Record, added: dict[str, Any], warnings: list[str]) -> Response:
    return answer(record.with_fields(**added, **({"warnings": warnings} if warnings else {})))


def _record(fields: dict[str, Any], choice: Choice, warn: Callable[[str], object]) -> Record:
    """What is wanted of a request's graph. The facts of several entities stay one record."""
    reading = Reading(REQUEST, selection=choice.selection(), warn=warn)
    first, *more = reading.finished(reading.selected(fields, REQUEST))
    if not more:
        return first
    triples = [list(triple) for record in (first, *more) for triple in record.triples]
    fields = {key: value for key, value in fields.items() if key != DETAILS}
    return Record(updated(fields, triples=triples), REQUEST)


def _read(body: ReadBody) -> dict[str, Any]:
    warnings: list[str] = []
    name = body.name or "the text"  # it is only a label, and never opened
    reading = Reading(
        name,
        body.input_format,
        body.subject_column,
        body.selection(),
        warnings.append,
        note=warnings.append,
    )
    records = records_in(Stepping(lines_in(body.text)), reading)
    shown = [
        {"id": record.id, "triples": record.triples, "facts": named(record.triples)}
        | {key: value for key, value in record.with_fields().items() if key == DETAILS}
        for record in islice(records, _GRAPHS_SHOWN)
    ]
    return {"records": shown, "count": len(shown) + sum(1 for _ in records), "warnings": warnings}
