"""Running the server until a signal ends it."""

import os
import signal
import socket
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from g2t_fairseq.server.app import create_app
from g2t_fairseq.server.capacity import Capacity
from g2t_fairseq.server.models import Models
from g2t_fairseq.server.origins import Address
from g2t_fairseq.server.work import Workers

_GRACE = 2  # seconds that a client gets to take its answer, once the server is stopping


class Server(uvicorn.Server):
    """When it stops, it does not wait for work, but tells each client that it is stopping."""

    def __init__(self, models: Models, capacity: Capacity, folder: Path, address: Address) -> None:
        self.workers = Workers(capacity.queue)
        app = create_app(models, self.workers, capacity, folder, address)
        super().__init__(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=_GRACE))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.workers.closing.set()
        await super().shutdown(sockets)


def serve(listener: socket.socket, models: Models, capacity: Capacity, address: Address) -> None:
    """Uploads are deleted however it is stopped, unless it is killed."""
    with TemporaryDirectory(prefix="g2t-", ignore_cleanup_errors=True) as folder:
        server = Server(models, capacity, Path(folder), address)

        def stop(*_: object) -> None:
            server.should_exit = True

        # uvicorn raises its signal again when it has stopped, which would skip the deleting.
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
                signal.signal(getattr(signal, name), stop)
        print(f"Serving at {address.url}", file=sys.stderr, flush=True)
        server.run([listener])
    if len(server.workers):  # a thread that is within a model's library would crash a usual exit
        os._exit(0)
