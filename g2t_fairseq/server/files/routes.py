"""The routes that the page uses."""

import asyncio
import re
import secrets
from collections.abc import AsyncIterator
from pathlib import PurePath
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import to_json
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.drafting.draft import drafted
from g2t_fairseq.server.bodies import answer, documented, parsed
from g2t_fairseq.server.capacity import Capacity
from g2t_fairseq.server.files import views
from g2t_fairseq.server.files.document import Document, Tally
from g2t_fairseq.server.files.options import Checking, Drafting, Editing, How, Listing, Run
from g2t_fairseq.server.files.rows import OUT_OF_ROOM
from g2t_fairseq.server.files.uploads import Uploads
from g2t_fairseq.server.models import Models
from g2t_fairseq.server.work import Unavailable, Workers

_COOKIE = "g2t_client"
_TICK = 0.25  # seconds between two lines of progress


def file_routes(
    models: Models, workers: Workers, uploads: Uploads, capacity: Capacity
) -> APIRouter:
    """All under /files."""
    router = APIRouter(prefix="/files")

    async def own(key: str, request: Request) -> Document:
        return uploads.get(key, request.cookies.get(_COOKIE, ""))

    async def own_and_read(document: Annotated[Document, Depends(own)]) -> Document:
        document.require_read()
        return document

    Own, Read = Depends(own), Depends(own_and_read)

    @router.post("", max_body_size=capacity.upload, status_code=201)
    async def upload(request: Request, name: str = Query("", max_length=255)) -> Response:
        """Keep the body as a file, whose `name` may show its format. The answer has its `key`, and
        sets a cookie without which nobody can use that key."""
        owner = request.cookies.get(_COOKIE, "")
        owner = owner if re.fullmatch("[0-9a-f]{32}", owner) else secrets.token_hex(16)
        key = await workers.until_closing(uploads.add(name, request.stream(), owner))
        response = answer({"key": key}, 201)
        response.set_cookie(_COOKIE, owner, httponly=True, samesite="strict")
        return response

    @router.get("/{key}")
    async def about(document: Document = Own) -> Response:
        """The file's `name` and `sheets`. Like any use, this keeps it from being deleted."""
        return answer({"name": document.upload.name, "sheets": document.sheets})

    @router.delete("/{key}", dependencies=[Own], status_code=204)
    async def delete(key: str) -> None:
        """Delete the file, with its texts and edits."""
        uploads.delete(key)

    @router.post("/{key}/read", openapi_extra=documented(How))
    async def read(request: Request, document: Document = Own) -> Response:
        """Read the file, and say how: its `format`, `columns`, `notes` and `warnings`."""
        _, how = parsed(await request.body(), How)
        return answer(await workers.answer(request, document.read, how))

    @router.post("/{key}/draft", openapi_extra=documented(Drafting))
    async def draft(request: Request, document: Document = Read) -> Response:
        """The `wording` that `g2t wording` drafts."""
        _, body = parsed(await request.body(), Drafting)

        def work() -> str:
            if not document.survey.rows:
                raise InputError("has too many predicates for a wording", document.upload)
            return drafted(document.survey, models.describer(body.model, ""))

        return answer({"wording": await workers.answer(request, work)})

    @router.post("/{key}/rows", openapi_extra=documented(Listing))
    async def rows(request: Request, document: Document = Read) -> Response:
        """Some `rows` with their facts and texts, how many were `found`, and the file's
        `counts`."""
        _, wanted = parsed(await request.body(), Listing)
        return answer(await workers.answer(request, views.listing, document, models, wanted))

    @router.post("/{key}/preview", openapi_extra=documented(Listing))
    async def preview(request: Request, document: Document = Read) -> Response:
        """The same `rows`, each with the `preview` that the pattern writer gives it."""
        _, wanted = parsed(await request.body(), Listing)
        return answer(await workers.answer(request, views.preview, document, models, wanted))

    @router.post("/{key}/describe", openapi_extra=documented(Run))
    async def describe(key: str, request: Request, document: Document = Read) -> Response:
        """Describe each row. The answer is a line of JSON now and then with the rows that are
        `done`. The last has `warnings`, or a `detail` if it failed. Hanging up stops the work."""
        _, run = parsed(await request.body(), Run)
        settings, tally = Settings(n=run.n), Tally()
        describer = await workers.answer(request, models.describer, run.model, run.wording)

        async def work() -> dict[str, Any]:
            async with workers.long_turn():
                warnings = await workers.run(document.describe, describer, settings, tally)
            unknown = () if describer.is_patterns else document.survey.fields
            return {"warnings": warnings + models.warnings.about(unknown)}

        async def lines() -> AsyncIterator[str]:
            task = asyncio.create_task(workers.while_wanted(request, work()))
            try:
                while not (await asyncio.wait([task], timeout=_TICK))[0]:
                    if key not in uploads:
                        return
                    await own(key, request)  # which counts as a use
                    yield to_json({"done": tally.done}) + "\n"
                last = task.result()
            except (InputError, Unavailable, *OUT_OF_ROOM) as error:
                last = {"detail": models.public(str(error))}
            finally:
                task.cancel()
            yield to_json({"done": tally.done} | last) + "\n"

        unbuffered = {"X-Accel-Buffering": "no"}  # by a proxy
        return StreamingResponse(lines(), headers=unbuffered, media_type="application/x-ndjson")

    @router.patch("/{key}/rows/{number}", openapi_extra=documented(Editing))
    async def edit(number: int, request: Request, document: Document = Read) -> Response:
        """Keep a person's text for a row, or sign the row off. It gives the `row` and `counts`."""
        _, change = parsed(await request.body(), Editing)

        def work() -> dict[str, Any]:
            document.rows.edit(number, change)
            row = views.shown(document, document.rows.row(number))
            return {"row": row, "counts": document.rows.counts()}

        return answer(await workers.run(work))

    @router.post("/{key}/rows/{number}/check", openapi_extra=documented(Checking))
    async def check(number: int, request: Request, document: Document = Read) -> Response:
        """The `findings` for a text about one row."""
        _, given = parsed(await request.body(), Checking)
        found = await workers.answer(request, views.findings, document, models, number, given)
        return answer(found)

    @router.get("/{key}/sheet")
    async def sheet(
        request: Request,
        kind: Literal["xlsx", "csv", "tsv", "parquet"] = "xlsx",
        document: Document = Read,
    ) -> Response:
        """The table with its descriptions and `needs_review`, as `g2t describe --out` writes it."""
        content = await workers.answer(request, document.sheet, kind)
        name = quote(f"{PurePath(document.upload.name).stem}-described.{kind}")
        headers = {"Content-Disposition": f"attachment; filename*=utf-8''{name}"}
        headers["Cache-Control"] = "no-store"
        return Response(content, headers=headers, media_type="application/octet-stream")

    return router
