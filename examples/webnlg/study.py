"""Trains the models that the study's rows need, and writes each row's texts once it can.

`run.sh --study` calls this. Started again, it goes on where it stopped.
"""

import argparse
import gzip
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from rows import LANGUAGES, ROWS, UPDATES, is_the_papers, starts_from, training_flags

from g2t_fairseq import read_graphs
from g2t_fairseq.core.record import to_json
from g2t_fairseq.storage.files import ENCODING, replacing
from g2t_fairseq.testsets.text_files import read_column

_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",  # so that a run's figures do not depend on the number of cores
    "PYTHONUTF8": "1",
    # Otherwise glibc returns the logits' memory at each step, and faults it in again.
    "MALLOC_MMAP_THRESHOLD_": str(2**30),
    "MALLOC_TRIM_THRESHOLD_": str(2**30),
}


class Study:
    """One language's models and results in a work folder."""

    def __init__(self, work: Path, lang: str, updates: int) -> None:
        self.work, self.data, self.updates = work, work / "data", updates
        self.results = work / "results" / lang
        self.split = "test_seen" if (self.data / "test_seen.jsonl").exists() else "test"

    def result(self, row: str) -> Path:
        """The file of a row's texts."""
        return self.results / f"{row}.jsonl.gz"

    def data_of(self, model: str) -> Path:
        """The prepared data that a model works with."""
        unlinked = self.work / "unlinked"
        return unlinked if is_the_papers(model) and unlinked.exists() else self.data

    def is_trained(self, model: str) -> bool:
        """Whether a model's training has run to its end."""
        return (self.work / model / "finished").exists()

    def train(self, model: str) -> None:
        """Train a model, or go on from its last checkpoint."""
        if self.is_trained(model):
            return
        folder = self.work / model
        folder.mkdir(exist_ok=True)
        flags = [*training_flags(model, self.updates), "--save-dir", folder]
        flags += ["--validate-interval", "5", "--no-epoch-checkpoints", "--log-format", "simple"]
        if start := starts_from(model):
            flags += ["--finetune-from-model", self.work / start / "checkpoint_last.pt"]
        command = ["fairseq-train", self.data_of(model), *flags]
        _run(f"training {model}", command, folder / "train.log", "a")
        (folder / "finished").touch()

    def train_in_turn(self, models: list[str]) -> None:
        """Train models of which each continues the one before."""
        for model in models:
            self.train(model)

    def generate(self, name: str) -> None:
        """Write a row's texts for the test graphs. Its models must be trained."""
        row, out = ROWS[name], self.work / f"{name}.out"
        paths = [str(self.work / model / "checkpoint_last.pt") for model in row.models]
        flags = ["--user-dir", "g2t_fairseq", "--path", os.pathsep.join(paths)]
        flags += ["--gen-subset", self.split, "--strategy", row.strategy, "--nbest", "3"]
        _run(f"row {name}", ["fairseq-generate", self.data_of(row.models[0]), *flags], out, "w")
        records = read_graphs(self.data / f"{self.split}.jsonl")
        entries = read_column(out, "descriptions", ENCODING).entries
        lines = [
            to_json({"id": record.id, "descriptions": entry.texts}) + "\n"
            for record, entry in zip(records, entries, strict=True)
        ]
        self.results.mkdir(parents=True, exist_ok=True)
        with replacing(self.result(name), binary=True) as stream:
            stream.write(gzip.compress("".join(lines).encode(), mtime=0))


def _run(what: str, command: list[str | Path], log: Path, mode: str) -> None:
    sys.stderr.write(f"{time.strftime('%H:%M')} {what}, into {log}\n")  # whole, between threads
    with open(log, mode) as stream:
        process = subprocess.Popen(
            command,
            stdout=stream,
            stderr=subprocess.STDOUT,
            env=os.environ | _ENVIRONMENT,
        )
        _, status, used = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{what} failed; see {log}")
        print(f"{(used.ru_utime + used.ru_stime) / 60:.1f} processor minutes", file=stream)


def main() -> None:
    """Train models side by side, and generate each row as soon as its models are ready."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="with prepared data in data/")
    parser.add_argument("--lang", choices=LANGUAGES, required=True)
    parser.add_argument("--updates", type=int, default=UPDATES)
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="models to train at once")
    parser.add_argument("--rows", default=",".join(ROWS), help="with commas between")
    args = parser.parse_args()
    wanted = [name.strip() for name in args.rows.lower().split(",") if name.strip()]
    if not wanted or not set(wanted) <= ROWS.keys():
        parser.error(f"--rows takes any of {', '.join(ROWS)}")
    study = Study(args.work, args.lang, args.updates)
    rows = [name for name in wanted if not study.result(name).exists()]

    models = dict.fromkeys(model for name in rows for model in ROWS[name].models)
    starts = [starts_from(model) for model in models]
    chains = [[s, m] if s else [m] for m, s in zip(models, starts, strict=True) if m not in starts]
    pool = ThreadPoolExecutor(args.jobs)
    try:
        for done in as_completed([pool.submit(study.train_in_turn, chain) for chain in chains]):
            done.result()
            for name in rows:
                if (
                    all(map(study.is_trained, ROWS[name].models))
                    and not study.result(name).exists()
                ):
                    study.generate(name)
    finally:
        pool.shutdown(cancel_futures=True)


if __name__ == "__main__":
    main()
