"""Running the real commands, and small models and graphs to run them on."""

import contextlib
import io
import json
import logging
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest

from g2t_fairseq.cli.main import main

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
SAMPLE = ROOT / "examples" / "webnlg" / "sample"
DATA = Path(os.environ.get("G2T_DATA", "/nonexistent"))
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="G2T_DATA is not set")

PLUGIN = ["--user-dir", "g2t_fairseq"]
TRAIN = [
    *PLUGIN,
    *("--task", "graph_to_text", "--arch", "cge_vae"),
    *("--criterion", "kl_threshold_cross_entropy", "--optimizer", "muon", "--lr", "0.01"),
    *("--embed-dim", "48", "--ffn-dim", "96", "--encoder-layers", "1", "--decoder-layers", "2"),
    *("--lr-scheduler", "trapezoid", "--max-tokens", "400", "--num-workers", "0"),
    *("--log-format", "json", "--no-epoch-checkpoints"),
]


def run(command, *words, check=True, env=None, **options):
    done = subprocess.run(
        [str(BIN / command), *map(str, words)],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"OMP_NUM_THREADS": "1"} | (env or {}),
        timeout=600,
        **options,
    )
    assert not check or done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return done


def g2t(*words):
    """The `g2t` command, in this process."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(word) for word in words])
    return SimpleNamespace(returncode=status, stdout=out.getvalue(), stderr=err.getvalue())


def fairseq(command, *words):
    """One of fairseq's commands in this process, which saves importing torch again.
    Bad input raises InputError."""
    out = io.StringIO()
    handler = logging.StreamHandler(out)
    handler.setFormatter(logging.Formatter("| %(name)s | %(message)s"))
    with (
        mock.patch.multiple(sys, argv=[command, *map(str, words)], excepthook=sys.excepthook),
        mock.patch.object(logging.root, "handlers", [handler]),
        contextlib.redirect_stdout(out),
    ):
        level = logging.root.level
        logging.root.setLevel(logging.INFO)
        try:
            import_module(f"fairseq_cli.{command}").cli_main()
        finally:
            logging.root.setLevel(level)
    return SimpleNamespace(stdout=out.getvalue())


def assert_refused(done, *phrases):
    assert done.returncode != 0
    assert "Traceback" not in done.stderr, done.stderr
    for phrase in phrases:
        assert str(phrase) in done.stderr, done.stderr


def read_records(path):
    return parse_records(path.read_text(encoding="utf-8"))


def parse_records(text):
    return [json.loads(line) for line in text.splitlines()]


def write_records(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def generated(output):
    """fairseq's D- lines, as a list of texts for each graph."""
    texts = {}
    for line in output.split("\n"):
        if line.startswith("D-"):
            name, _, text = line.split("\t")
            texts.setdefault(int(name[2:]), []).append(text)
    return [texts[index] for index in sorted(texts)]


def logged(output, channel):
    mark = f"| {channel} | "
    return [json.loads(line.split(mark)[1]) for line in output.split("\n") if mark + "{" in line]


def cge_codec(vocabulary, language="en", known=None):
    from g2t_fairseq.models.cge.codec import CgeCodec
    from g2t_fairseq.models.cge.encoding.known import Known

    return CgeCodec(language, vocabulary, known or Known(), largest_graph=7)


def levi_of(triples, vocabulary):
    from g2t_fairseq.core.graph import named
    from g2t_fairseq.models.cge.encoding.levi import from_facts

    return from_facts(named(triples), vocabulary)


def random_model(vocabulary, seed=0, arch="cge_vae", **options):
    import torch

    from g2t_fairseq.models.families import ARCHITECTURES

    torch.manual_seed(seed)
    model = ARCHITECTURES[arch]
    cfg = model.config_class(**{"embed_dim": 32, "ffn_dim": 48} | options)
    return model(cfg, cge_codec(vocabulary)).eval()
