"""Processor seconds of the coherence commands, parsing included, as the documents double."""

import contextlib
import io
import tempfile
import time
from pathlib import Path
from random import Random

from benchmarks.data.corpora import shared_data
from g2t_fairseq.cli.main import main as g2t

COUNTS = (25, 50, 100)


def seconds(*words: object) -> float:
    """The processor time of one `g2t coherence` command."""
    start = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()):
        if g2t(["coherence", *map(str, words)]):
            raise SystemExit(1)
    return time.process_time() - start


def main() -> None:
    """Print a Markdown row for each number of documents."""
    documents = (shared_data() / "coherence" / "accidents.train.jsonl").read_bytes().splitlines()
    Random(1).shuffle(documents)
    with tempfile.TemporaryDirectory() as work:
        file, model = Path(work, "documents.jsonl"), Path(work, "model.json")
        jobs = {
            "score": ["score", file],
            "train": ["train", file, "--out", model],
            "train --combined": ["train", file, "--out", model, "--combined"],
        }
        file.write_bytes(b"\n".join(documents[:2]))
        seconds(*jobs["train --combined"])  # loads the parser and the libraries
        print(f"| Documents | {' | '.join(jobs)} |")
        for count in COUNTS:
            file.write_bytes(b"\n".join(documents[:count]))
            cells = [f"{seconds(*words):.1f} s" for words in jobs.values()]
            print(f"| {count} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
