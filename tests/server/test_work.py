"""Sharing the model among clients, and dropping work. A gate stands in for time."""

import os
import signal
import subprocess

import pytest
from support import BIN

from g2t_fairseq import Describer
from g2t_fairseq.server import slicing
from g2t_fairseq.server.models import Models

QUICK = {"n": 1, "pool": 1}
# Its parts are not connected, so each is a step.
LARGE = {"triples": [[f"Slow {at}a", "country", f"Land {at}a"] for at in range(18)]} | QUICK


def small(name):
    return {"triples": [[name, "birthPlace", "London"]]} | QUICK


def test_a_small_request_passes_a_large_one_which_is_dropped_with_its_client(ask, gate):
    large = ask.start("/describe", LARGE)
    ask.wait(lambda: gate.steps)
    assert "Ada" in ask("/describe", small("Ada"))[1]["descriptions"][0]
    large.close()
    ask("/describe", small("Ben"))  # by now the server has seen it hang up
    gate.allow(18)
    ask.until(working=0)
    assert [name[:4] for name in gate.steps] == ["Slow", "Ada", "Ben"]


def test_a_full_queue_refuses_and_a_client_that_leaves_makes_room(serve, models, gate, monkeypatch):
    describe, batches = models.served.describe_checked, []

    def counted(graphs, **options):
        batches.append([graph[0][0] for graph in graphs])
        return describe(graphs, **options)

    monkeypatch.setattr(models.served, "describe_checked", counted)
    with serve(models, queue=3) as ask:
        waiting = {"Slow": ask.start("/describe", small("Slow"))}
        ask.wait(lambda: gate.steps)
        for count, name in enumerate(["Ben", "Cat", "Dan"], 1):
            waiting[name] = ask.start("/describe", small(name))
            ask.until(waiting=count)
        assert ask("/describe", small("Eve")) == (503, {"detail": "the queue is full"})
        waiting.pop("Cat").close()
        ask.until(waiting=2)
        gate.allow()
        for name, connection in waiting.items():
            assert ask.answer(connection)[1]["descriptions"][0].count(name) == 1
    assert batches == [["Slow"], ["Ben", "Dan"]]


def test_slices_do_not_change_the_default_models_texts(monkeypatch):
    monkeypatch.setattr(slicing, "_FACTS", 1)
    graph = [["Ada_Lovelace", "birthPlace", "London"], ["London", "country", "England"]]
    assert Models([]).served.describe(graph) == Describer().describe(graph)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_the_command_amid_its_work_and_uploads_go(stop, client_of, tmp_path):
    command = [BIN / "g2t", "serve", "--port", "0", "--model", "patterns", "--checker", "rules"]
    env = os.environ | {"TMPDIR": str(tmp_path)}
    table = "name,a,b,c\n" + "".join(f"Inn {at},{at},2,3\n" for at in range(400_000))
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env) as server:
        try:
            ask = client_of(server.stderr.readline().split()[-1].rstrip("/"))
            assert ask.url.startswith("http://127.0.0.1:")
            key = ask("/files?name=inns.csv", table)[1]["key"]
            reading = ask.start(f"/files/{key}/read", {})
            ask.until(working=1)
            assert [path.name for path in tmp_path.glob("g2t-*/*")] == [key]
        finally:
            server.send_signal(stop)
        assert ask.answer(reading) == (503, {"detail": "the server is stopping"})
        assert server.communicate(timeout=60)[1] == ""
    assert (server.returncode, list(tmp_path.iterdir())) == (0, [])
