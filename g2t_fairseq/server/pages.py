"""Serving the page, the description of the interface, and their scripts and styles."""

from importlib.resources import files
from pathlib import PurePath

from fastapi import APIRouter, HTTPException, Response

_SHARED = ("base.css", "drawing.css", "dagre.min.js", "drawing.js", "elements.js")  # the report's
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {
    # The pages run only these scripts, talk only to this server, and cannot be framed.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self';"
    " connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none';"
    " frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def page_routes() -> APIRouter:
    """/, /docs and /static."""
    router = APIRouter(include_in_schema=False)
    found = [*(files("g2t_fairseq.server") / "static").iterdir()]
    found += [files("g2t_fairseq.report") / "templates" / name for name in _SHARED]
    contents = {file.name: file.read_bytes() for file in found if file.name.endswith((*_TYPES,))}

    @router.get("/static/{name}")
    async def static(name: str) -> Response:
        if name not in contents:
            raise HTTPException(404)
        return Response(contents[name], headers=_HEADERS, media_type=_TYPES[PurePath(name).suffix])

    @router.get("/")
    async def page() -> Response:
        return await static("page.html")

    @router.get("/docs")
    async def docs() -> Response:
        return await static("docs.html")

    return router
