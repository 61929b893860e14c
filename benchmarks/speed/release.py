"""The default `g2t describe` beside that of an earlier commit: see docs/speed.md.

Both run as whole commands, in turns, after each has converted its models.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.data.corpora import shared_data

ROOT = Path(__file__).parents[2]
DESCRIBE = [Path(sys.executable).with_name("g2t"), "describe"]
EVERYDAY = ROOT / "examples" / "prose" / "data" / "dev.jsonl"


class Cost(NamedTuple):
    seconds: float
    core_seconds: float
    gigabytes: float


def cost_of(command: list[object], source: Path) -> Cost:
    """Of a command that imports the package from the folder `source`."""
    env, start = os.environ | {"PYTHONPATH": str(source)}, time.perf_counter()
    child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, env=env)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e6)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default="d34abaa", metavar="COMMIT")
    parser.add_argument("--every", type=int, default=4, help="take only each nth real graph")
    args = parser.parse_args()
    real = (shared_data() / "real" / "graphs.jsonl").read_bytes().splitlines(True)[:: args.every]
    with TemporaryDirectory() as work:
        archive = subprocess.check_output(["git", "archive", args.against, "g2t_fairseq"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", work], input=archive, check=True)
        sides, file = {"now": ROOT, args.against: Path(work)}, Path(work, "graphs.jsonl")
        ratios: dict[str, list[float]] = {name: [] for name in sides}
        for at, graph in enumerate(EVERYDAY.read_bytes().splitlines()[::20]):
            file.write_bytes(graph)
            importing = cost_of([sys.executable, "-c", "import torch, fairseq"], ROOT).seconds
            for name, source in sides.items():
                if not at:  # converts, and fills the disk's cache
                    cost_of([*DESCRIBE, file], source)
                ratios[name].append(cost_of([*DESCRIBE, file], source).seconds / importing)
        for name, found in ratios.items():
            spread = f"{median(found):.2f} ({min(found):.2f} to {max(found):.2f})"
            print(f"{name}: one graph takes {spread} times as long as importing torch and fairseq")
        everyday = EVERYDAY.read_bytes().splitlines(True)[:: args.every]
        for kind, graphs, n in (("real", real, 1), ("everyday", everyday, 3)):
            file.write_bytes(b"".join(graphs))
            costs = {name: cost_of([*DESCRIBE, file, "-n", n], at) for name, at in sides.items()}
            for name, cost in costs.items():
                print(
                    f"{name}: {len(graphs)} {kind} graphs, {cost.core_seconds / len(graphs):.2f}"
                    f" core-seconds each, {len(graphs) / cost.seconds:.2f} a second,"
                    f" at most {cost.gigabytes:.2f} GB"
                )


if __name__ == "__main__":
    main()
