"""Refusing requests that another web site has made a browser send."""

import socket
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Address(NamedTuple):
    """Where the server listens, and other names by which people reach it, as through a proxy."""

    url: str
    names: Sequence[str] = ()


def host_in(address: str) -> str:
    """The name in `name:port` or in a URL, or "" if there is none."""
    try:
        return urlsplit(address if "://" in address else f"//{address}").hostname or ""
    except ValueError:
        return ""


class OwnOrigin:
    """A site can send a request here, which shows in `Origin`. It can also point a name of its own
    at this machine and then read the answers, which shows in `Host`."""

    def __init__(self, app: ASGIApp, address: Address) -> None:
        self._app, self._names = app, set(map(host_in, address.names)) - {""}
        own = (*_LOOPBACK, socket.gethostname().lower(), host_in(address.url))
        self._hosts = {*own, *self._names} - {""}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (foreign := self._foreign(scope)):
            cause = f"this server does not answer {foreign}; g2t serve --allow-host adds a name"
            await JSONResponse({"detail": cause}, 403)(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _foreign(self, scope: Scope) -> str:
        headers, (address, _) = Headers(scope=scope), scope.get("server") or ("", 0)
        host, origin = headers.get("host", "localhost").lower(), headers.get("origin")
        if host_in(host) not in {*self._hosts, address.removeprefix("::ffff:")}:
            return f"to the name {host:.100}"
        is_own = origin is None or origin.lower().partition("://")[2] == host
        return "" if is_own or host_in(origin or "") in self._names else f"pages of {origin:.100}"
