"""Putting the routes together, and turning what goes wrong into answers."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.requests import ClientDisconnect

from g2t_fairseq import __version__
from g2t_fairseq.core.errors import InputError, ModelUnavailable
from g2t_fairseq.graphs.readers import FORMATS
from g2t_fairseq.server.batcher import Batcher
from g2t_fairseq.server.bodies import answer
from g2t_fairseq.server.capacity import Capacity
from g2t_fairseq.server.files.routes import file_routes
from g2t_fairseq.server.files.rows import OUT_OF_ROOM
from g2t_fairseq.server.files.uploads import Uploads
from g2t_fairseq.server.models import Models
from g2t_fairseq.server.origins import Address, OwnOrigin
from g2t_fairseq.server.pages import page_routes
from g2t_fairseq.server.record_routes import record_routes
from g2t_fairseq.server.work import Unavailable, Workers

_REFUSALS: dict[int | str, dict[str, Any]] = {
    403: {"description": "The request names another host, or comes from another site's page"},
    413: {"description": "The request, its graph or its file is too large"},
    422: {"description": "Bad input; `detail` gives the cause"},
    503: {"description": "The server is full or stopping, or a model cannot be had"},
}


def create_app(
    models: Models, workers: Workers, capacity: Capacity, folder: Path, address: Address
) -> FastAPI:
    """Uploads go into `folder`."""
    batcher, uploads = Batcher(models.served, workers, capacity.queue), Uploads(folder, capacity)
    models.hide(f"{folder}/")

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(batcher.run()), asyncio.create_task(uploads.sweep())]
        yield
        for task in tasks:
            task.cancel()

    app = FastAPI(
        title="g2t",
        version=__version__,
        lifespan=lifespan,
        max_body_size=capacity.body,
        responses=_REFUSALS,
        docs_url=None,  # its viewer comes from the web
        redoc_url=None,
    )
    app.add_middleware(OwnOrigin, address=address)

    async def refuse(_: Request, error: Exception) -> Response:
        cause = str(error)
        if isinstance(error, RequestValidationError):
            first = error.errors()[0]
            cause = f"{first['loc'][-1]}: {first['msg']}"
        is_ours = isinstance(error, (Unavailable, ModelUnavailable, *OUT_OF_ROOM))
        response = answer({"detail": models.public(cause)}, 503 if is_ours else 422)
        response.headers.update({"Retry-After": "1"} if isinstance(error, Unavailable) else {})
        return response

    for kind in (InputError, RequestValidationError, ClientDisconnect, Unavailable, *OUT_OF_ROOM):
        app.add_exception_handler(kind, refuse)

    app.include_router(record_routes(models, workers, batcher, capacity))

    @app.get("/health")
    async def health() -> dict[str, Any]:
        """The `models` and their `language`, the input `formats`, the requests that are `waiting`
        and `working`, and the `limits`."""
        return {
            "status": "ok",
            "version": __version__,
            "language": models.served.writer.language,
            "models": models.offered(),
            "formats": list(FORMATS),
            "waiting": len(batcher) + workers.waiting,
            "working": len(workers),
            "limits": asdict(capacity),
        }

    @app.get("/wording")
    async def wording() -> dict[str, str]:
        """The `wording` that the server was started with, from which the page starts."""
        return {"wording": models.wording}

    app.include_router(file_routes(models, workers, uploads, capacity))
    app.include_router(page_routes())
    return app
