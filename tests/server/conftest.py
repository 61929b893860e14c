import socket
import threading
from contextlib import contextmanager

import pytest
import uvicorn

from g2t_fairseq import Describer
from g2t_fairseq.server.app import create_app
from g2t_fairseq.server.capacity import Capacity


@contextmanager
def serving(describer, **limits):
    """The address of a server that runs in this process, on a free port of the loopback."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        app = create_app(describer, Capacity(**limits))
        server = uvicorn.Server(uvicorn.Config(app, log_level="critical"))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join(60)


@pytest.fixture(scope="session")
def serve():
    return serving


@pytest.fixture(scope="session")
def describer():
    return Describer("compact")


@pytest.fixture(scope="session")
def address(describer):
    with serving(describer, body=20_000, triples=20) as address:
        yield address
