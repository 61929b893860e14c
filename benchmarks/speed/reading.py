"""The time and memory that picking one entity out of a million N-Triples takes.

    python -m benchmarks.speed.reading [--model compact]

It also reads a table of a million rows, and parses
the first 50,000 lines with pyoxigraph and with rdflib, side by side.
"""

import argparse
import os
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import pyoxigraph
import rdflib

ENTITIES = 100_000  # with a label, four links and five numbers each
INTEGER = "<http://www.w3.org/2001/XMLSchema#integer>"


def write_graph(path: Path) -> None:
    """A million triples about towns."""
    with open(path, "w", encoding="utf-8") as file:
        for number in range(ENTITIES):
            town = f"<http://example.org/resource/Q{number}>"
            file.write(f'{town} <{rdflib.RDFS.label}> "Town {number}"@en .\n')
            for k in range(9):
                link = f"<http://example.org/resource/Q{(7 * number + k) % ENTITIES}>"
                value = link if k % 2 else f'"{number * k}"^^{INTEGER}'
                file.write(f"{town} <http://example.org/ontology/feature{k}> {value} .\n")


def write_table(path: Path) -> None:
    """A million rows about towns."""
    with open(path, "w", encoding="utf-8") as file:
        file.write("id,name,region,population,area_km2,founded\n")
        for n in range(10 * ENTITIES):
            file.write(
                f"{n},Town {n},Region {n % 50},{7 * n % 90_001},{n % 997}.5,{1200 + n % 800}\n"
            )


def report(name: str, *command: object) -> None:
    """Run a command, and print its processor time and peak memory."""
    child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    print(f"{name}: {usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1e3:.0f} MB")


def main() -> None:
    """Print the figures of docs/large-jobs.md."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="compact")
    model = parser.parse_args().model
    with TemporaryDirectory() as folder:
        write_graph(file := Path(folder, "towns.nt"))
        code = f"import g2t_fairseq as g; list(g.read_graphs({str(file)!r}, entity='Town 777'))"
        report("read_graphs(entity=...)", sys.executable, "-c", code)
        write_table(table := Path(folder, "towns.csv"))
        code = f"import g2t_fairseq as g; sum(1 for _ in g.read_graphs({str(table)!r}))"
        report("every row of the table", sys.executable, "-c", code)
        flags = ["--entity", "Town 777", "--max-facts", 8, "--model", model]
        report(
            "g2t describe --entity", Path(sys.executable).with_name("g2t"), "describe", file, *flags
        )
        with open(file, encoding="utf-8") as lines:
            text = "".join(islice(lines, 50_000))
    started = time.process_time()
    list(pyoxigraph.parse(text, pyoxigraph.RdfFormat.TRIG, lenient=True))
    between = time.process_time()
    rdflib.Graph().parse(data=text, format="nt")
    ratio = (time.process_time() - between) / (between - started)
    print(f"rdflib takes {ratio:.0f} times as long as pyoxigraph")


if __name__ == "__main__":
    main()
