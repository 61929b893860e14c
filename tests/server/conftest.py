import http.client
import json
import socket
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest

from g2t_fairseq.server.capacity import Capacity
from g2t_fairseq.server.models import Models
from g2t_fairseq.server.origins import Address
from g2t_fairseq.server.running import Server


class Client:
    """Real connections to one server. It keeps its cookie, as a browser does."""

    def __init__(self, url, folder=None):
        self.url, self.folder, self.headers = url, folder, {}

    def another(self):
        return Client(self.url, self.folder)

    def start(self, route, body=None, method=None, **headers):
        """The connection, with the request sent. Closing it hangs up."""
        connection = http.client.HTTPConnection(self.url.removeprefix("http://"), timeout=120)
        content = json.dumps(body) if isinstance(body, dict | list) else body
        method = method or ("GET" if body is None else "POST")
        connection.request(method, route, content, self.headers | headers)
        return connection

    def answer(self, connection):
        """The status, and the JSON or else the bytes."""
        response = connection.getresponse()
        content = response.read()
        connection.close()
        if cookie := response.headers["Set-Cookie"]:
            self.headers["Cookie"] = cookie.partition(";")[0]
        is_json = response.headers.get_content_type() == "application/json"
        return response.status, json.loads(content) if is_json and content else content

    def __call__(self, *given, **headers):
        return self.answer(self.start(*given, **headers))

    def until(self, **wanted):
        """Wait for /health to say this."""
        self.wait(lambda: wanted.items() <= self("/health")[1].items())

    @staticmethod
    def wait(is_done):
        end = time.monotonic() + 120
        while not is_done():
            assert time.monotonic() < end
            time.sleep(0.02)


@contextmanager
def serving(models, names=(), **limits):
    """A client of a server that runs in this process, on a free port of the loopback."""
    with socket.create_server(("127.0.0.1", 0)) as listener, TemporaryDirectory() as folder:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = Server(models, Capacity(**limits), Path(folder), Address(url, names))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield Client(url, Path(folder))
        finally:
            server.should_exit = True
            thread.join(60)


@pytest.fixture(scope="session")
def serve():
    return serving


@pytest.fixture(scope="session")
def client_of():
    return Client


@pytest.fixture(scope="session")
def models():
    return Models(["compact"])


@pytest.fixture(scope="session")
def patterns():
    return Models(["patterns"], checker="rules")


@pytest.fixture(scope="session")
def ask(models):
    with serving(models, body=20_000, triples=20, upload=200_000, files=500) as client:
        yield client


@pytest.fixture
def gate(models, monkeypatch):
    """The compact model writes a graph a step. It takes a step for a graph whose subject starts
    with "Slow" only once `allow` lets it, and `steps` lists the subjects that it has begun."""
    writer = models.served.writer._writer
    generate, permits, steps = writer.generate, threading.Semaphore(0), []

    def gated(graphs, settings, position):
        for at, graph in enumerate(graphs):
            steps.append(graph.facts[0][0])
            assert not steps[-1].startswith("Slow") or permits.acquire(timeout=120)
            for step in generate([graph], settings, position):
                yield [(at, texts) for _, texts in step]

    monkeypatch.setattr(writer, "generate", gated)
    yield SimpleNamespace(steps=steps, allow=permits.release)
    permits.release(1000)
