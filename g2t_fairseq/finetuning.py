"""Teaching a pretrained model a user's style from a few of their pairs, in one call."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tqdm import tqdm

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record, to_json
from g2t_fairseq.graphs.readers import read_graphs
from g2t_fairseq.preparation import prepare
from g2t_fairseq.storage.files import ENCODING, Source
from g2t_fairseq.storage.outputs import checked_output
from g2t_fairseq.storage.shipped import FilePath, model_file
from g2t_fairseq.tasks.checkpoint import export, read_checkpoint

# Small batches and a low rate: the model should take the style, and keep what it knows.
_BATCH = 4
_FLAGS = f"""--user-dir g2t_fairseq --arch t5_vae --criterion kl_threshold_cross_entropy
    --label-smoothing 0 --optimizer adam --adam-betas (0.9,0.98) --lr 0.0002 --clip-norm 1
    --lr-scheduler trapezoid --warmup-share 0.1 --batch-size {_BATCH} --num-workers 0
    --disable-validation --no-epoch-checkpoints --no-save-optimizer-state --save-interval 100000
    --log-format simple --log-interval 1 --learn-plans --guard own-words"""
_LEAST_UPDATES = 30


def finetune(
    pairs: Source,
    out: FilePath,
    *,
    model: FilePath = "prose",
    passes: int | None = None,
    encoding: str = ENCODING,
) -> None:
    """Write to `out` a copy of `model` that has learned from a file of graphs with references.

    By default training passes over the pairs twice, or more often if there are very few.
    """
    start = os.path.abspath(model_file(model))
    checked_output(out, [pairs, start])
    if passes is not None and not 1 <= passes <= 100:
        raise InputError(f"the number of passes must be from 1 to 100, not {passes}")
    checkpoint = read_checkpoint(model_file(model))
    if checkpoint.options["_name"] != "t5_vae":
        raise InputError("is no t5_vae model; docs/training.md shows how to fine-tune it", model)
    records = list(read_graphs(pairs, encoding=encoding))
    for record in records:
        record.require("references")
    batches = -(-len(records) // _BATCH)
    updates = passes * batches if passes else max(2 * batches, _LEAST_UPDATES)
    with tempfile.TemporaryDirectory() as work:
        rows = [
            to_json(Record({"triples": r.triples, "references": r.references}).with_fields()) + "\n"
            for r in records
        ]
        for split in ("train", "dev"):  # nothing is validated, but prepared data has both
            Path(work, f"{split}.jsonl").write_text("".join(rows), ENCODING)
        prepare(work, Path(work, "data"), lang=checkpoint.codec.language, merges=1)
        flags = [*_FLAGS.split(), "--finetune-from-model", start, "--save-dir", work]
        flags.append(f"--adapter-rank={checkpoint.options['adapter_rank']}")
        _train([os.path.join(work, "data"), *flags], updates)
        export(Path(work, "checkpoint_last.pt"), out)


def _train(flags: list[str], updates: int) -> None:
    """Runs fairseq-train, and shows its log as a progress bar."""
    command = [sys.executable, "-m", "fairseq_cli.train", *flags, "--max-update", str(updates)]
    last = ""
    with (
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
        ) as process,
        tqdm(total=updates, unit="update", disable=None) as progress,
    ):
        for last in process.stdout or ():
            progress.update("| train_inner |" in last)
    if process.returncode:
        raise InputError(f"training failed: {last.strip().removeprefix('error: ')}")
