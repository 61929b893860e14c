"""The routes. Each answers with the record that its command prints."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict, fields
from importlib.resources import files
from itertools import islice
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, JSONResponse

from g2t_fairseq import __version__
from g2t_fairseq.core.errors import InputError, ModelUnavailable
from g2t_fairseq.core.graph import Graph, named
from g2t_fairseq.core.record import DETAILS, Record, to_json, updated
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.describing import description
from g2t_fairseq.describing.describer import Describer
from g2t_fairseq.faithfulness import verdict
from g2t_fairseq.graphs.readers import FORMATS, records_in
from g2t_fairseq.graphs.reading import Reading
from g2t_fairseq.report.drawing import drawing_html
from g2t_fairseq.server.batcher import Batcher, QueueFull
from g2t_fairseq.server.bodies import (
    DESCRIBE_OPTIONS,
    REQUEST,
    CheckBody,
    Choice,
    DescribeBody,
    ReadBody,
    documented,
    parsed,
)
from g2t_fairseq.server.capacity import Capacity

_GRAPHS_SHOWN = 20
_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"description": "The request or its graph is too large"},
    422: {"description": "Bad input; `detail` gives the cause"},
}
_BUSY: dict[int | str, dict[str, Any]] = {503: {"description": "The queue is full; try again"}}
# The page may talk to this server alone.
_POLICY = "default-src 'none'; connect-src 'self'; img-src data:; " + "; ".join(
    f"{kind}-src 'unsafe-inline'" for kind in ("script", "style")
)


def create_app(describer: Describer, capacity: Capacity) -> FastAPI:
    """The application that serves this Describer."""
    batcher, page = Batcher(describer, capacity.queue), _page()
    checker = describer.asked_checker

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        worker = asyncio.create_task(batcher.run())
        yield
        worker.cancel()

    app = FastAPI(
        title="g2t",
        version=__version__,
        lifespan=lifespan,
        max_body_size=capacity.body,
        redoc_url=None,
    )

    @app.exception_handler(InputError)
    async def bad_input(_: Request, error: InputError) -> Response:
        return JSONResponse({"detail": str(error)}, 422)

    @app.exception_handler(ModelUnavailable)
    async def no_checker(_: Request, error: ModelUnavailable) -> Response:
        return JSONResponse({"detail": str(error)}, 503)

    @app.post("/describe", openapi_extra=documented(DescribeBody), responses=_REFUSALS | _BUSY)
    async def describe(request: Request) -> Response:
        """The record with its `descriptions`. Where facts were chosen, `triples` has those used."""
        given, body = parsed(await request.body(), DescribeBody)
        settings = Settings(**{field.name: getattr(body, field.name) for field in fields(Settings)})
        record = _record({k: v for k, v in given.items() if k not in DESCRIBE_OPTIONS}, body)
        if len(record.triples) > capacity.triples:
            cause = f"{len(record.triples):,} triples; this server's limit is {capacity.triples:,}"
            raise HTTPException(413, f"{cause}. entity and max_facts choose among them")
        try:
            texts = await batcher.describe(record.triples, settings)
        except QueueFull:
            raise HTTPException(503, "the queue is full", {"Retry-After": "1"}) from None
        added = description.record_fields(texts, describer.signature(settings))
        return _answer(record.with_fields(**added))

    @app.post("/check", openapi_extra=documented(CheckBody), responses=_REFUSALS, name="check")
    async def check_texts(request: Request) -> Response:
        """The record with `findings` and `faithfulness` for each of its `descriptions`."""
        record = _record(parsed(await request.body(), CheckBody)[0], Choice())
        record.require("descriptions")
        graphs, texts = [Graph.of(record.triples)], [record.descriptions]
        (verdicts,) = await run_in_threadpool(checker, graphs, texts)
        added = verdict.record_fields(verdicts, record.get("signature"), checker.about())
        return _answer(record.with_fields(**added))

    @app.post("/read", openapi_extra=documented(ReadBody), responses=_REFUSALS)
    async def read(request: Request) -> Response:
        """The first `records` in a file of any input format, with their `count` and `warnings`."""
        _, body = parsed(await request.body(), ReadBody)
        return _answer(await run_in_threadpool(_read, body))

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """The model's language, the number of requests that wait, and the limits."""
        about = {"status": "ok", "version": __version__, "language": describer.writer.language}
        return about | {"waiting": len(batcher), "limits": asdict(capacity)}

    @app.get("/", include_in_schema=False)
    async def index() -> Response:
        return HTMLResponse(page, headers={"Content-Security-Policy": _POLICY})

    return app


def _answer(fields: dict[str, Any]) -> Response:
    return Response(to_json(fields), media_type="application/json")


def _record(fields: dict[str, Any], choice: Choice) -> Record:
    """What is wanted of a request's graph. The facts of several entities stay one record."""
    reading = Reading(REQUEST, selection=choice.selection(), warn=lambda _: None)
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
    records = records_in(re.split(r"\r\n|[\r\n]", body.text.removeprefix("\ufeff")), reading)
    shown = [
        {"id": record.id, "triples": record.triples, "facts": named(record.triples)}
        | {key: value for key, value in record.with_fields().items() if key == DETAILS}
        for record in islice(records, _GRAPHS_SHOWN)
    ]
    return {"records": shown, "count": len(shown) + sum(1 for _ in records), "warnings": warnings}


def _page() -> str:
    html, style, script = (
        (files("g2t_fairseq.server") / "static" / name).read_text("utf-8")
        for name in ("page.html", "page.css", "page.js")
    )
    html = html.replace("<!-- formats -->", "".join(f"<option>{name}</option>" for name in FORMATS))
    inline = f"<style>{style}</style>\n{drawing_html()}\n<script>{script}</script>"
    return html.replace("<!-- style and scripts -->", inline)
