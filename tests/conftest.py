import os
from importlib import import_module
from types import SimpleNamespace

import pytest
from filelock import FileLock
from hypothesis import Phase, settings
from support import SAMPLE, TRAIN, g2t, run

from g2t_fairseq.models.cge.encoding.pairs import Pair
from g2t_fairseq.models.cge.encoding.vocabulary import Vocabulary
from g2t_fairseq.storage.prepared import Prepared

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    phases=[Phase.generate],
)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda") and not import_module("torch").cuda.is_available():
        pytest.skip("no GPU")


@pytest.fixture(scope="session")
def once(tmp_path_factory):
    """once(name, make) is a folder that `make` has filled, in this worker process or in another."""
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared

    def folder_of(name, make):
        folder = shared / name
        with FileLock(shared / f"{name}.lock"):
            if not (shared / f"{name}.done").exists():
                folder.mkdir(exist_ok=True)
                make(folder)
                (shared / f"{name}.done").touch()
        return folder

    return folder_of


@pytest.fixture(scope="session")
def data(once):
    """The built-in sample, prepared."""
    folder = once("data", lambda out: g2t("prepare", SAMPLE, "--out", out, "--merges", 300))
    prepared = Prepared(folder)
    return SimpleNamespace(
        folder=folder,
        vocabulary=Vocabulary.from_state(prepared.vocabulary),
        records=prepared.records,
        pairs=lambda split: [Pair.from_stored(record) for record in prepared.records(split)],
    )


@pytest.fixture(scope="session")
def trained(data, once):
    """A small model whose best checkpoint was chosen by Multi-Score."""

    def train(folder):
        done = run(
            "fairseq-train", data.folder, *TRAIN, "--max-update", 240, "--save-dir", folder,
            "--posterior", "text", "--latent-dim", 8, "--kl-threshold", 4, "--dropout", 0.1,
            "--best-checkpoint-metric", "ms_bleu", "--validate-interval", 10, "--save-interval", 10,
        )  # fmt: skip
        (folder / "log").write_text(done.stdout, "utf-8")

    folder = once("trained", train)
    log = (folder / "log").read_text("utf-8")
    return SimpleNamespace(path=folder / "checkpoint_last.pt", log=log)


@pytest.fixture(scope="session")
def narrower(data, once):
    """A second model, of another size and with the paper's posterior."""
    flags = ["--embed-dim", 32, "--posterior", "graph", "--max-update", 80]
    flags += ["--save-interval", 100, "--disable-validation", "--save-dir"]
    folder = once("narrower", lambda out: run("fairseq-train", data.folder, *TRAIN, *flags, out))
    return folder / "checkpoint_last.pt"
