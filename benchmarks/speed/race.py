"""How much sooner than stock does our recipe reach the dev BLEU that stock has after 30 minutes?

Every run is a real `fairseq-train` on one thread, with its schedule fitted to its time, and is
timed whole in processor seconds. Stock's learning rate is tuned by dev loss on runs a sixth as
long. Finished runs are kept in --work, so the race can be stopped and started again.
"""

import argparse
import json
import os
import re
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch

from benchmarks.speed import sides
from g2t_fairseq import score

STOCK_RATES = (0.001, 0.002, 0.004)
OUR_SHARES = (1 / 10, 1 / 6, 1 / 4, 1 / 3, 1 / 2, 1)  # of stock's time, tried until one is enough
QUIET = ["--disable-validation", "--no-epoch-checkpoints", "--log-format", "simple", "--cpu"]
QUIET += ["--save-interval", "1000", "--save-interval-updates", "0"]


def remembered(path: Path, compute: Callable[[], dict[str, float]]) -> dict[str, float]:
    if not path.exists():
        path.write_text(json.dumps(compute()))
    return json.loads(path.read_text())


def fairseq(command: str, *flags: object) -> str:
    words = [sys.executable, "-m", f"fairseq_cli.{command}", *map(str, flags)]
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    return subprocess.run(words, env=environment, check=True, stdout=-1, text=True).stdout


def pace(side: sides.Side) -> dict[str, float]:
    side.train(0, 2)
    start = time.process_time()
    side.train(2, 20)
    return {"seconds_an_update": (time.process_time() - start) / 20}


def dev_bleu(work: Path, data: sides.Data, name: str, checkpoint: Path) -> float:
    """Of the best text of fairseq's own beam search, for both sides."""
    flags = ["--user-dir", "g2t_fairseq"] if name == "ours" else ["--dataset-impl", "raw"]
    printed = fairseq(
        "generate", work / name, *flags, "--path", checkpoint, "--gen-subset", "valid", "--cpu",
        "--batch-size", 32, "--max-len-b", 150,
    )  # fmt: skip
    rows = [line.split("\t") for line in printed.split("\n") if line.startswith("D-")]
    texts = [row[2] for row in sorted(rows, key=lambda row: int(row[0][2:]))]
    if name == "stock":
        texts = [data.vocabulary.decode(map(int, filter(str.isdigit, t.split()))) for t in texts]
    return score([[text] for text in texts], [e.references for e in data.pairs("dev")]).bleu


def stock_dev_loss(work: Path, checkpoint: Path) -> float:
    flags = ["--dataset-impl", "raw", "--max-tokens", 3000, "--cpu", "--log-format", "json"]
    printed = fairseq(
        "validate", work / "stock", "--task", "translation", "--path", checkpoint, *flags
    )
    return float(re.findall(r'"valid_nll_loss": "([\d.]+)"', printed)[-1])


def run(
    folder: Path, flags: list[str], name: str, measure: Callable[[Path], float]
) -> dict[str, float]:
    checkpoint = folder / "checkpoint_last.pt"

    def train() -> dict[str, float]:
        checkpoint.unlink(missing_ok=True)
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        fairseq("train", *flags, *QUIET, "--save-dir", folder)
        return {"minutes": (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) / 60}

    result = remembered(folder / "time.json", train)
    result |= remembered(folder / f"{name}.json", lambda: {name: measure(checkpoint)})
    print(
        f"{folder.name:<20}{result['minutes']:6.1f} minutes, {name} {result[name]:.2f}", flush=True
    )
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--minutes", type=float, default=30)
    args = parser.parse_args()
    work = args.work
    torch.set_num_threads(1)
    data = sides.prepare_both(work)

    def updates(name: str, build: Callable[[Path, sides.Data], sides.Side], share: float) -> int:
        each = remembered(work / f"{name}-pace.json", lambda: pace(build(work, data)))
        return round(60 * args.minutes * share / each["seconds_an_update"])

    def stock(share: float, rate: float, name: str, measure: Any) -> dict[str, float]:
        count = updates("stock", sides.stock_side, share)
        flags = sides.stock_flags(work, count, rate)
        return run(work / f"stock-{count}-{rate}", flags, name, measure)

    loss = partial(stock_dev_loss, work)
    rate = min(STOCK_RATES, key=lambda rate: stock(1 / 6, rate, "loss", loss)["loss"])
    goal = stock(1, rate, "bleu", partial(dev_bleu, work, data, "stock"))
    for share in OUR_SHARES:
        count = updates("ours", sides.our_side, share)
        flags, bleu = sides.our_flags(work, count), partial(dev_bleu, work, data, "ours")
        ours = run(work / f"ours-{count}", flags, "bleu", bleu)
        if ours["bleu"] >= goal["bleu"]:
            print(f"{goal['minutes'] / ours['minutes']:.1f} times sooner")
            return
    print("not reached in stock's time")


if __name__ == "__main__":
    main()
