"""Time and peak memory at ten times the graphs, and at ten times a graph's size.

Each case runs in a process of its own on one thread, and its time leaves out starting up.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from typing import Any

SIZES = {"base": (64, 4), "10 times the graphs": (640, 4), "10 times a graph": (64, 40)}
JOBS = ("train", "describe", "score")


def records(graphs: int, triples: int) -> list[dict[str, Any]]:
    random = Random(1)
    found = []
    for _ in range(graphs):
        names = [f"Town {number}" for number in random.sample(range(10_000), triples + 1)]
        facts = [[names[n // 3], "is part of", names[n + 1]] for n in range(triples)]
        texts = [
            " ".join(f"{' '.join(f)}." for f in random.sample(facts, triples)) for _ in range(3)
        ]
        found.append({"triples": facts, "references": texts})
    return found


def ready(job: str, rows: list[dict[str, Any]], work: Path) -> Any:
    """The job as a function, with everything loaded."""
    import g2t_fairseq as g2t

    if job == "score":
        texts, score = [row["references"] for row in rows], g2t.score
        return lambda: score(texts, texts)
    if job == "describe":
        describer = g2t.Describer("compact")
        return lambda: list(describer.describe_all(row["triples"] for row in rows))

    import sides

    import g2t_fairseq.models.cge.network.message_passing

    for split in ("train", "dev"):
        (work / f"{split}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    g2t.export("compact", work / "model.pt")
    g2t.prepare(work, work / "ours", model=work / "model.pt")
    side = sides.our_side(work, sides.Data(work / "ours"), "--augment", "0")
    return lambda: side.train(0, len(side.batches))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--case", nargs=2, help=argparse.SUPPRESS)
    if case := parser.parse_args().case:
        with tempfile.TemporaryDirectory() as work:
            job = ready(case[0], records(*SIZES[case[1]]), Path(work))
            start = time.process_time()
            job()
        print(
            time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        )
        return
    for name in JOBS:
        for size in SIZES:
            command = [
                "env",
                "OMP_NUM_THREADS=1",
                sys.executable,
                "-m",
                __spec__.name,
                "--case",
                name,
                size,
            ]
            done = subprocess.run(command, check=True, capture_output=True, text=True)
            seconds, megabytes = map(float, done.stdout.split()[-2:])
            print(f"{name:<10}{size:<22}{seconds:7.2f} s{megabytes:7.0f} MB", flush=True)


if __name__ == "__main__":
    main()
