"""`g2t serve`, over real connections."""

import http.client
import json
import signal
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import BIN, assert_refused, g2t, parse_records, write_records

from g2t_fairseq.describing.description import Description

ADA = [["Ada_Lovelace", "birthPlace", "London"], ["Ada_Lovelace", "height", 1.65]]


def ask(address, route, body=None):
    """The status and the JSON of the answer."""
    connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=120)
    content = json.dumps(body) if isinstance(body, dict | list) else body
    connection.request("GET" if body is None else "POST", route, content)
    response = connection.getresponse()
    is_json = response.headers.get_content_type() == "application/json"
    answer = json.load(response) if is_json else {"detail": response.read().decode()}
    connection.close()
    return response.status, answer


def test_each_route_answers_with_what_its_command_prints(address, tmp_path):
    record = {"id": "7", "note": "\u2028é", "triples": ADA}
    file = write_records(tmp_path / "a.jsonl", [record])
    flags = ["--model", "compact", "--format", "jsonl", "-n", 2, "--seed", 4, "--max-facts", 1]
    (described,) = parse_records(g2t("describe", file, *flags).stdout)
    assert described["triples"] == ADA[:1]
    assert ask(address, "/describe", record | {"n": 2, "seed": 4, "max_facts": 1}) == (
        200,
        described,
    )

    wrong = record | {"descriptions": ["Ada Lovelace was born in Paris."]}
    (checked,) = parse_records(g2t("check", write_records(file, [wrong]), "--json").stdout)
    assert checked["findings"][0]
    assert ask(address, "/check", wrong) == (200, checked)


def test_health_and_the_openapi_description(address):
    status, health = ask(address, "/health")
    assert (status, health["status"], health["limits"]["triples"]) == (200, "ok", 20)
    body = ask(address, "/openapi.json")[1]["paths"]["/describe"]["post"]["requestBody"]
    options = body["content"]["application/json"]["schema"]["properties"]
    assert (options["n"]["default"], "triples" in options, "entity" in options) == (3, True, True)


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("/describe", {"triples": ADA, "exclude": "hieght"}, 422, "did you mean height?"),
        ("/describe", {"triples": [["a", "b"]]}, 422, "a triple has three parts"),
        ("/describe", {"id": 1}, 422, 'has no "triples"'),
        ("/describe", [ADA], 422, "one JSON object"),
        ("/describe", b'{"triples": ', 422, "broken JSON"),
        ("/describe", b"\xff", 422, "not UTF-8"),
        ("/describe", b"[" * 999, 422, "nested deeper"),
        ("/describe", {"triples": [["a", "b", "\ud800"]]}, 422, "broken JSON"),
        ("/describe", {"triples": ADA, "n": 101}, 422, "from 1 to 100"),
        ("/describe", {"triples": ADA, "n": "3"}, 422, "n: Input should be a valid integer"),
        ("/describe", {"triples": ADA, "entity": "Zed"}, 422, "no fact has the subject Zed"),
        ("/describe", {"triples": ADA, "strategy": "ensemble"}, 422, "3 texts need 3 models"),
        ("/describe", {"triples": ADA * 11}, 413, "limit is 20"),
        ("/describe", {"triples": ADA, "note": "x" * 20_000}, 413, "Too Large"),
        ("/check", {"triples": ADA}, 422, 'has no "descriptions"'),
        ("/read", {"text": "a | b"}, 422, "the text, line 1: a triple has three parts"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_bad_input(address, route, body, status, cause):
    answer = ask(address, route, body)
    assert answer[0] == status and cause in answer[1]["detail"], answer


@pytest.mark.parametrize("strategy", ["select", "sample"])
def test_a_text_does_not_depend_on_who_else_is_asking(address, describer, strategy):
    graphs = [[[f"Town {number}a", "country", "Velmora"]] for number in range(8)]
    options = {"strategy": strategy, "pool": 4}
    with ThreadPoolExecutor(8) as clients:
        answers = clients.map(lambda g: ask(address, "/describe", {"triples": g} | options), graphs)
    texts = [answer["descriptions"] for _, answer in answers]
    assert texts == [describer.describe(graph, **options) for graph in graphs]


def test_requests_are_batched_and_a_full_queue_refuses(serve, describer, monkeypatch):
    busy, release, batches = threading.Event(), threading.Event(), []

    def held(graphs, **_):
        batches.append(len(graphs))
        busy.set()
        assert release.wait(60)
        return [[Description(graph[0][0], 1, plain=False)] for graph in graphs]

    monkeypatch.setattr(describer, "describe_checked", held)
    with serve(describer, queue=3) as address, ThreadPoolExecutor(4) as clients:

        def describe(name):
            return ask(address, "/describe", {"triples": [[name, "is", "here"]]})

        answers = [clients.submit(describe, "a")]
        assert busy.wait(60)
        answers += [clients.submit(describe, name) for name in "bcd"]
        for _ in range(600):
            if ask(address, "/health")[1]["waiting"] == 3:
                break
            time.sleep(0.05)
        assert describe("e") == (503, {"detail": "the queue is full"})
        release.set()
        assert [answer.result()[1]["descriptions"] for answer in answers] == [[n] for n in "abcd"]
    assert batches == [1, 3]


def test_the_command_serves_on_the_loopback_and_stops_quietly():
    command = [BIN / "g2t", "serve", "--port", "0", "--model", "compact"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = server.stderr.readline().split()[-1].rstrip("/")
            assert address.startswith("http://127.0.0.1:")
            _, answer = ask(address, "/describe", {"triples": ADA[:1]})
            assert answer["descriptions"][0] == "Ada Lovelace was born in London."
        finally:
            server.send_signal(signal.SIGINT)
        assert server.communicate(timeout=60)[1] == ""


def test_a_port_in_use_is_reported():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert_refused(g2t("serve", "--port", taken.getsockname()[1]), "cannot listen on 127.0.0.1")
