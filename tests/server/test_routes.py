"""The routes for programs, over real connections."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import assert_refused, g2t, parse_records, write_records

from g2t_fairseq.server.models import Models

ADA = [["Ada_Lovelace", "birthPlace", "London"], ["Ada_Lovelace", "height", 1.65]]


def test_each_route_answers_with_what_its_command_prints(ask, tmp_path):
    record = {"id": "7", "note": "\u2028é", "triples": ADA}
    file = write_records(tmp_path / "a.jsonl", [record])
    flags = ["--model", "compact", "--format", "jsonl", "-n", 2, "--seed", 4, "--max-facts", 1]
    (described,) = parse_records(g2t("describe", file, *flags).stdout)
    assert described["triples"] == ADA[:1]
    assert ask("/describe", record | {"n": 2, "seed": 4, "max_facts": 1}) == (
        200,
        described,
    )

    wrong = record | {"descriptions": ["Ada Lovelace was born in Paris."]}
    (checked,) = parse_records(g2t("check", write_records(file, [wrong]), "--json").stdout)
    assert checked["findings"][0]
    assert ask("/check", wrong) == (200, checked)


def test_health_and_the_openapi_description(ask):
    status, health = ask("/health")
    assert (status, health["status"], health["limits"]["triples"]) == (200, "ok", 20)
    body = ask("/openapi.json")[1]["paths"]["/describe"]["post"]["requestBody"]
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
def test_bad_input(ask, route, body, status, cause):
    answer = ask(route, body)
    assert answer[0] == status and cause in str(answer[1]), answer


@pytest.mark.parametrize("strategy", ["select", "sample"])
def test_a_text_does_not_depend_on_who_else_is_asking(ask, models, strategy):
    graphs = [[[f"Town {number}a", "country", "Velmora"]] for number in range(8)]
    options = {"strategy": strategy, "pool": 4}
    with ThreadPoolExecutor(8) as clients:
        answers = clients.map(lambda g: ask("/describe", {"triples": g} | options), graphs)
    texts = [answer["descriptions"] for _, answer in answers]
    assert texts == [models.served.describe(graph, **options) for graph in graphs]


def test_warnings_reach_the_client(ask):
    triples = [ADA[0], ["Ada_Lovelace", "height", "N/A"]]
    _, answer = ask("/describe", {"triples": triples, "include": ["birthPlace", "height", "age"]})
    assert answer["warnings"] == [
        "the request: no fact has the predicate age",
        "the request: left out 1 fact (1 without a value)",
    ]
    russian = {"triples": ADA, "descriptions": ["Ада Лавлейс родилась в Лондоне, в Англии."]}
    assert "1 of 1 texts are not checked" in ask("/check", russian)[1]["warnings"][0]


def test_each_client_is_told_of_a_predicate_that_the_model_never_learned(serve):
    with serve(Models(["compact-ru"])) as ask:
        for predicate, count in ("wheelDiameter", 1), ("wheelDiameter", 1), ("birthPlace", 0):
            body = {"triples": [["Ada", predicate, "London"]], "n": 1, "pool": 1}
            warnings = ask("/describe", body)[1].get("warnings", [])
            assert sum('never learned "wheel diameter"' in line for line in warnings) == count


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9"}, 200),
        ({"Host": "[::1]:9", "Origin": "http://[::1]:9"}, 200),
        ({"Host": "texts.example", "Origin": "https://texts.example"}, 200),
        ({"Origin": "https://texts.example"}, 200),  # from a proxy that changes Host
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "[broken"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),  # another program on this machine
        ({"Origin": "null"}, 403),
    ],
    ids=str,
)
def test_foreign_hosts_and_origins_are_refused(proxied, headers, status):
    found, answer = proxied("/describe", {"triples": ADA}, **headers)
    assert found == status
    assert "descriptions" in answer if status == 200 else "--allow-host" in answer["detail"]


@pytest.fixture(scope="module")
def proxied(serve, patterns):
    with serve(patterns, ["Texts.example"]) as ask:
        yield ask


def test_a_port_in_use_is_reported():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert_refused(g2t("serve", "--port", taken.getsockname()[1]), "cannot listen on 127.0.0.1")
