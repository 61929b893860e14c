from types import SimpleNamespace

import pytest
from hypothesis import Phase, settings
from support import SAMPLE, TRAIN, g2t, run

from g2t_fairseq.io.prepared import Prepared

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    phases=[Phase.generate],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """The built-in sample, prepared."""
    folder = tmp_path_factory.mktemp("data")
    assert g2t("prepare", SAMPLE, "--out", folder, "--merges", 300).returncode == 0
    return Prepared(folder)


@pytest.fixture(scope="session")
def trained(data, tmp_path_factory):
    """A small model whose best checkpoint was chosen by Multi-Score."""
    folder = tmp_path_factory.mktemp("model")
    done = run(
        "fairseq-train", data.folder, *TRAIN, "--max-update", 240, "--save-dir", folder,
        "--posterior", "text", "--latent-dim", 8, "--kl-threshold", 4, "--dropout", 0.1,
        "--best-checkpoint-metric", "ms_bleu", "--validate-interval", 10, "--save-interval", 10,
    )  # fmt: skip
    return SimpleNamespace(path=folder / "checkpoint_last.pt", log=done.stdout)


@pytest.fixture(scope="session")
def narrower(data, tmp_path_factory):
    """A second model, of another size and with the paper's posterior."""
    folder = tmp_path_factory.mktemp("narrower")
    run(
        "fairseq-train", data.folder, *TRAIN, "--max-update", 80, "--save-dir", folder,
        "--embed-dim", 32, "--posterior", "graph", "--save-interval", 100, "--disable-validation",
    )  # fmt: skip
    return folder / "checkpoint_last.pt"
