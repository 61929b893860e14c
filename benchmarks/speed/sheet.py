"""A sheet by the pattern writer, side by side with a plain `csv` and format-string loop.

python -m benchmarks.speed.sheet [--rows 100000] [--rounds 3]
"""

import argparse
import csv
import os
import random
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

HEADER = "id name country capacity_mw fuel owner commissioned latitude longitude output_gwh"
WORDING = """\
{subject} is a {capacity_mw} MW {fuel:lower} plant in {country}.
owner | {subject} is owned by {object}
commissioned | {subject} was commissioned in {object}
It lies at {latitude}, {longitude}.
output_gwh | {subject} generates {object:,.0f} GWh a year
"""
LOOP = """\
import csv, sys
TEXT = ("{name} is a {capacity_mw} MW {fuel} plant in {country}. It is owned by {owner} and was"
        " commissioned in {commissioned}. It lies at {latitude}, {longitude}. It generates"
        " {output_gwh} GWh a year.")
with open(sys.argv[1], newline="") as given, open(sys.argv[2], "w", newline="") as out:
    writer = csv.writer(out)
    for row in csv.DictReader(given):
        writer.writerow([*row.values(), TEXT.format_map(row), ""])
"""


def write_table(path: Path, rows: int) -> None:
    """Invented plants. Half of the columns hardly ever repeat a cell, and three have gaps."""
    draw = random.Random(1)
    with open(path, "w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER.split())
        for n in range(rows):
            first = [n, f"Plant {n}", f"Country {draw.randrange(150)}", draw.randrange(9999) / 10]
            fuel = draw.choice(["Hydro", "Solar", "Wind", "Gas", "Oil"])
            owner, year = f"Owner {draw.randrange(5000)}", draw.randrange(1950, 2020)
            place = [f"{draw.uniform(-90, 90):.4f}", f"{draw.uniform(-180, 180):.4f}"]
            some = [v if draw.random() < 0.7 else "" for v in (owner, year, draw.random() * 999)]
            writer.writerow([*first, fuel, *some[:2], *place, some[2] and f"{some[2]:.3f}"])


def cost(*command: object) -> tuple[float, float]:
    """Seconds of processor time, and megabytes at the peak."""
    child = subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3


def main() -> None:
    """Print the figures of docs/sheets.md."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    with TemporaryDirectory() as name:
        folder, ratios = Path(name), []
        write_table(table := folder / "plants.csv", args.rows)
        (wording := folder / "plants.txt").write_text(WORDING)
        ours = [Path(sys.executable).with_name("g2t"), "describe", table, "--model", "patterns"]
        ours += ["--wording", wording, "--out"]
        for number in range(args.rounds):
            plain, _ = cost(sys.executable, "-c", LOOP, table, folder / "plain.csv")
            seconds, peak = cost(*ours, out := folder / f"{number}.csv")
            ratios.append(seconds / plain)
            print(f"loop {plain:.2f} s; g2t {seconds:.1f} s and {peak:.0f} MB", flush=True)
        print(f"g2t takes {median(ratios):.1f} times as long as the loop")
        print("a second run over its own sheet: {:.1f} s and {:.0f} MB".format(*cost(*ours, out)))


if __name__ == "__main__":
    main()
