"""The server's rate with 16 clients against the batch rate, and whether its memory grows.

    python -m benchmarks.speed.server [--requests 2000] [--model compact] [--large N]

Both sides describe the same graphs in alternating rounds, so that a busy machine slows both alike.
The graphs are those of own_graphs.txt, with a number added to each first subject so that no two
requests are the same. Rates are per second of processor time, the server's being its own.

`--large N` instead asks for N texts of a graph of 200 triples, and times small requests beside that
one, the end of its work once its client has hung up, and the server's end under SIGTERM.
"""

import argparse
import http.client
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from statistics import median

import psutil

from g2t_fairseq import Describer, read_graphs

OWN_GRAPHS = Path(__file__).parents[1] / "data" / "own_graphs.txt"
CLIENTS, ROUND = 16, 256


def graphs(count: int) -> list[list[list[str]]]:
    """So many different graphs."""
    samples = [record.triples for record in read_graphs(OWN_GRAPHS)]
    made = []
    for number in range(count):
        sample = samples[number % len(samples)]
        renamed = {sample[0][0]: f"{sample[0][0]} {number}"}
        made.append([[renamed.get(term, term) for term in triple] for triple in sample])
    return made


def ask(port: int, triples: list[list[str]]) -> list[str] | None:
    """The server's texts, or None if it refused."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=600)
    connection.request("POST", "/describe", json.dumps({"triples": triples}))
    answer = json.load(connection.getresponse())
    connection.close()
    return answer.get("descriptions")


def measure(server: psutil.Process, port: int, args: argparse.Namespace) -> None:
    """Print each round's memory, and then the rates."""
    describer, inputs = Describer(args.model), graphs(args.requests)
    describer.describe(inputs[0])
    ask(port, inputs[0])
    served = batched = served_wall = batched_wall = 0.0
    lost = compared = differing = 0
    with ThreadPoolExecutor(CLIENTS) as clients:
        for number, start in enumerate(range(0, len(inputs), ROUND)):
            some = inputs[start : start + ROUND]
            before, wall = sum(server.cpu_times()[:2]), time.monotonic()
            answers = list(clients.map(lambda triples: ask(port, triples), some))
            lost += answers.count(None)
            print(f"{start + len(some):5} requests: {server.memory_info().rss / 1e6:.0f} MB")
            if number % args.compare_every:
                continue
            served += sum(server.cpu_times()[:2]) - before
            served_wall += time.monotonic() - wall
            before, wall = time.process_time(), time.monotonic()
            texts = list(describer.describe_all(some))
            batched += time.process_time() - before
            batched_wall += time.monotonic() - wall
            compared += len(some)
            differing += sum(a != b for a, b in zip(answers, texts, strict=True))
    print(f"batch {compared / batched:.1f} graphs/s, server {compared / served:.1f} graphs/s")
    print(f"ratio {batched / served:.0%}; by the clock {batched_wall / served_wall:.0%}")
    print(
        f"lost {lost} of {len(inputs)}; other texts than the batch's for {differing} of {compared}"
    )


def working(port: int) -> int:
    """How much work the server is doing."""
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=600)) as connection:
        connection.request("GET", "/health")
        return json.load(connection.getresponse())["working"]


def beside_large(server: subprocess.Popen[str], port: int, n: int) -> None:
    """Print the times, by the clock."""
    some = graphs(200)
    body = json.dumps({"triples": [triple for graph in some for triple in graph][:200], "n": n})

    def small() -> str:
        times = []
        for triples in some[:8]:
            start = time.monotonic()
            assert ask(port, triples[:2])
            times.append(time.monotonic() - start)
            time.sleep(1.5)
        return f"median {median(times):.1f} s, longest {max(times):.1f} s"

    def large() -> http.client.HTTPConnection:
        connection = http.client.HTTPConnection("127.0.0.1", port)
        connection.request("POST", "/describe", body)
        time.sleep(2)
        return connection

    ask(port, some[0])
    print("a small request alone:", small())
    with closing(large()):
        print("beside the large one:", small())
        assert working(port), "the large request has ended already; ask for more texts"
    start = time.monotonic()
    while working(port):
        time.sleep(0.05)
    print(f"its work ends {time.monotonic() - start:.1f} s after its client has hung up")
    with closing(large()):
        start = time.monotonic()
        server.terminate()
        server.wait()
    print(f"the server ends {time.monotonic() - start:.1f} s after SIGTERM")


def main() -> None:
    """Start a server on a free port of this machine, measure it, and stop it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=2000)
    parser.add_argument("--model", default="compact")
    parser.add_argument("--compare-every", type=int, default=3, help="rounds")
    parser.add_argument("--large", type=int, metavar="N", help="texts of a large request")
    args = parser.parse_args()
    g2t = Path(sys.executable).with_name("g2t")
    command = [g2t, "serve", "--port", "0", "--model", args.model]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            line = next(line for line in server.stderr if line.startswith("Serving"))
            port = int(line.rpartition(":")[2].strip("/\n"))
            if args.large:
                beside_large(server, port, args.large)
            else:
                measure(psutil.Process(server.pid), port, args)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
