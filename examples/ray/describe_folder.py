"""Describe a folder of Parquet or JSON Lines records with Ray Data.

    python examples/ray/describe_folder.py GRAPHS OUT --workers 2 [--address auto]

A row with `triples` gets `descriptions`. A Parquet table without them has an entity in each row,
and gets `description` and `needs_review`. OUT has files of the same kind, with all other columns
as they were.
"""

import argparse
import json
import os
import site
import tempfile
from pathlib import Path
from typing import Any

import pyarrow


class Describe:
    """One worker. It loads the models once, and then describes batch after batch."""

    def __init__(self, describer: dict[str, Any], options: dict[str, Any], as_lines: bool) -> None:
        from g2t_fairseq import Describer

        self.describer, self.options, self.as_lines = Describer(**describer), options, as_lines

    def __call__(self, batch: pyarrow.Table) -> pyarrow.Table:
        """The rows with their descriptions."""
        if self.as_lines:  # Arrow would guess each key's type, and so change some values
            records = [json.loads(line) for line in batch["text"].to_pylist()]
            sets = self.describer.describe_all([r["triples"] for r in records], **self.options)
            added = (r | {"descriptions": texts} for r, texts in zip(records, sets, strict=True))
            return pyarrow.table({"text": [json.dumps(row, ensure_ascii=False) for row in added]})
        if "triples" not in batch.column_names:
            return self.described_table(batch)
        sets = self.describer.describe_all(batch["triples"].to_pylist(), **self.options)
        kept = [name for name in batch.column_names if name != "descriptions"]
        texts = pyarrow.array(list(sets), pyarrow.list_(pyarrow.string()))
        return batch.select(kept).append_column("descriptions", texts)

    def described_table(self, batch: pyarrow.Table) -> pyarrow.Table:
        """Only the new columns come back from pandas, which would change the others' types."""
        from g2t_fairseq import describe_table

        frame = batch.to_pandas(ignore_metadata=True, integer_object_nulls=True)
        frame = describe_table(frame, self.describer, **self.options)
        for name in frame.columns[-1 - self.options["n"] :]:
            batch = batch.drop_columns([name] if name in batch.column_names else [])
            batch = batch.append_column(name, pyarrow.array(frame[name], pyarrow.string()))
        return batch


def lines_of(file: dict[str, Any]) -> list[dict[str, str]]:
    """Ray's own reader of text would also end a line at U+2028."""
    lines = file["bytes"].splitlines()
    return [{"text": line.decode("utf-8-sig")} for line in lines if line.strip()]


def start_local_ray(workers: int, scratch: str) -> None:
    """Start a Ray that uses the loopback address and contacts nothing beyond this machine."""
    os.environ.setdefault("XDG_CACHE_HOME", os.path.expanduser("~/.cache"))  # downloaded models
    # Even with its usage statistics off, Ray asks the cloud providers' metadata addresses where it
    # is running, unless it finds this file at home. So it gets a home of its own.
    Path(scratch, "ray_bootstrap_config.yaml").write_text("{}")
    os.environ.update(
        PYTHONUSERBASE=site.getuserbase(),
        HOME=scratch,
        RAY_USAGE_STATS_ENABLED="0",
        RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",  # on Linux too, this means loopback only
    )
    import ray

    ray.init(
        "local",
        num_cpus=workers + 1,  # one more reads and writes
        include_dashboard=False,
        object_store_memory=200_000_000,
    )


def describe_folder(args: argparse.Namespace) -> None:
    """Read, describe and write, on the Ray that has been started or joined."""
    import ray.data
    from ray.data.datasource import BlockBasedFileDatasink

    class Lines(BlockBasedFileDatasink):
        def write_block_to_file(self, block: Any, file: Any) -> None:
            for line in block.to_arrow()["text"].to_pylist():
                file.write(f"{line}\n".encode())

    is_parquet = any(args.graphs.rglob("*.parquet"))
    if is_parquet:
        rows = ray.data.read_parquet(str(args.graphs), file_extensions=["parquet"])
    else:
        files = ray.data.read_binary_files(str(args.graphs), file_extensions=["jsonl"])
        rows = files.flat_map(lines_of)
    options = {"n": args.n or 3, "seed": args.seed}
    if is_parquet and "triples" not in rows.columns():
        if not args.subject_column:  # each batch might choose another
            raise SystemExit("a table without triples needs --subject-column")
        options |= {"n": args.n or 1, "subject_column": args.subject_column}
    describer = {"models": args.model, "wording": args.wording, "lang": args.lang}
    chat = {name: getattr(args, name) for name in ("endpoint", "instruction", "jobs")}
    describer |= {name: value for name, value in chat.items() if value is not None}
    described = rows.map_batches(
        Describe,
        fn_constructor_args=(describer, options, not is_parquet),
        compute=ray.data.ActorPoolStrategy(size=args.workers),
        batch_size=args.batch_size,
        batch_format="pyarrow",
        num_cpus=1,
    )
    if is_parquet:
        described.write_parquet(str(args.out))
    else:
        described.write_datasink(Lines(str(args.out), file_format="jsonl"))


def main() -> None:
    """Run on a cluster if one is named, and else on this machine."""
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("graphs", type=lambda path: Path(path).resolve())
    parser.add_argument("out", type=lambda path: Path(path).resolve())
    parser.add_argument("--address", help="of a running cluster, or auto on one of its machines")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--batch-size", type=int, default=128)
    parser.add_argument("--model", action="append", default=[])
    parser.add_argument("--wording", type=os.path.abspath, help="a file that each worker can read")
    parser.add_argument("--lang")
    parser.add_argument("--endpoint", help="of --model chat:NAME; each worker reads its own key")
    parser.add_argument("--instruction")
    parser.add_argument("--jobs", type=int, help="requests at a time, for each worker")
    parser.add_argument("--subject-column")
    parser.add_argument("-n", type=int, help="(default: 3, but 1 for a table)")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if not any(path.suffix in (".parquet", ".jsonl") for path in args.graphs.rglob("*")):
        parser.error(f"{args.graphs} is no folder of .parquet or .jsonl files")
    if args.out.exists() and (args.out.is_file() or any(args.out.iterdir())):
        parser.error(f"{args.out} must be a new or empty folder")
    with tempfile.TemporaryDirectory() as scratch:
        if not args.address:
            start_local_ray(args.workers, scratch)
        import ray  # only now, since it reads its settings as it is imported

        if args.address:
            ray.init(args.address)
        try:
            describe_folder(args)
        finally:
            ray.shutdown()


if __name__ == "__main__":
    main()
