"""The study's models and rows, with the figures that Han, Beck and Cohn (2021) published."""

import shlex
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
LANGUAGES = {"en": "English", "ru": "Russian"}
METRICS = ("bleu", "chrf", "self_bleu", "ms_bleu", "ms_chrf")

RECIPE = shlex.split((HERE / "train.flags").read_text(), comments=True)
CODES = shlex.split((HERE / "codes.flags").read_text(), comments=True)
_RECIPE_FLAGS = dict(zip(RECIPE[::2], RECIPE[1::2], strict=True))
UPDATES = 4000  # of the paper's models; the recipe has more, since some go to augmentation
# The paper has no augmentation, and without it a model needs more dropout.
_PLAIN = "--augment 0 --dropout 0.15"
_ARCHITECTURES = {
    "cge": f"--arch cge {_PLAIN}",
    "vae": f"--arch cge_vae --posterior graph --latent-dim 64 --kl-threshold 10 {_PLAIN}",
}
_SET_BY_THE_STUDY = ("--max-update", "--arch", "--posterior", "--latent-dim", "--kl-threshold")


def training_flags(model: str, updates: int) -> list[str]:
    """fairseq-train's flags for a model such as `cge-2`, which is its kind and its seed."""
    kind, seed = model.split("-")
    if kind not in _ARCHITECTURES:
        flags = RECIPE + CODES * (kind == "codes")
        whole = int(dict(zip(flags[::2], flags[1::2], strict=True))["--max-update"])
        return [*flags, "--seed", seed, "--max-update", str(max(whole * updates // UPDATES, 1))]
    pairs = _RECIPE_FLAGS.items()
    shared = [word for pair in pairs if pair[0] not in _SET_BY_THE_STUDY for word in pair]
    return [*shared, *_ARCHITECTURES[kind].split(), "--seed", seed, "--max-update", str(updates)]


def is_the_papers(model: str) -> bool:
    """The paper's models do not get the Russian names that the corpus links to."""
    return model.partition("-")[0] in _ARCHITECTURES


def starts_from(model: str) -> str | None:
    """The model whose training this one continues."""
    return model.replace("codes", "recipe") if model.startswith("codes") else None


class Row(NamedTuple):
    """A row of the tables: which models write its texts, and by which strategy."""

    title: str
    models: tuple[str, ...]
    strategy: str


_CGE, _VAE = ("cge-1", "cge-2", "cge-3"), ("vae-1", "vae-2", "vae-3")
ROWS = {
    "beam": Row("Top-3 beam search", _CGE[:1], "beam"),
    "sample": Row("Total random sampling", _CGE[:1], "sample"),
    "top-k": Row("Top-3 random sampling", _CGE[:1], "top-k"),
    "dropout": Row("MC dropout", _CGE[:1], "dropout"),
    "ensemble": Row("Deterministic ensemble", _CGE, "ensemble"),
    "stochastic": Row("Stochastic, single model", _VAE[:1], "latent"),
    "stochastic-ensemble": Row("Stochastic ensemble", _VAE, "latent"),
    "plan-latent": Row("Ours: plan latent, one model", ("recipe-1",), "latent"),
    "select-one": Row("Ours: select, one model", ("recipe-1",), "select"),
    "codes-beam": Row("Ours: top-3 beam, one model with codes", ("codes-1",), "beam"),
    "codes-latent": Row("Ours: latent, one model with codes", ("codes-1",), "latent"),
    "codes-select": Row("Ours: select, one model with codes", ("codes-1",), "select"),
    "select-cge": Row("Ours: select, three deterministic", _CGE, "select"),
    "select-vae": Row("Ours: select, three stochastic", _VAE, "select"),
}

# The paper's Tables 1 and 2, in the order of METRICS.
PUBLISHED = {
    "en": {
        "beam": (62.69, 74.48, 86.72, 46.65, 71.45),
        "sample": (49.01, 66.35, 56.48, 40.47, 67.00),
        "top-k": (56.62, 71.16, 64.66, 45.15, 70.40),
        "dropout": (59.10, 71.57, 68.70, 46.90, 70.87),
        "ensemble": (63.31, 74.52, 81.31, 47.32, 71.52),
        "stochastic": (62.81, 74.12, 97.30, 43.25, 69.45),
        "stochastic-ensemble": (62.88, 74.25, 77.85, 47.61, 71.95),
    },
    "ru": {
        "beam": (52.50, 64.76, 76.50, 38.23, 61.58),
        "sample": (40.62, 57.06, 52.30, 31.37, 56.30),
        "top-k": (46.91, 61.45, 60.31, 35.61, 59.95),
        "dropout": (47.97, 61.41, 61.59, 36.14, 59.37),
        "ensemble": (53.60, 65.30, 75.70, 38.50, 61.71),
        "stochastic": (52.45, 64.43, 97.62, 33.53, 58.40),
        "stochastic-ensemble": (52.60, 64.38, 73.50, 38.86, 61.95),
    },
}
# Its Table 3: syntax or spelling, lack of information, redundancy.
PUBLISHED_MISTAKES = {
    "beam": (0.07, 0.14, 0.00),
    "sample": (0.54, 0.18, 0.20),
    "top-k": (0.18, 0.14, 0.49),
    "dropout": (0.18, 0.32, 0.20),
    "ensemble": (0.00, 0.09, 0.03),
    "stochastic-ensemble": (0.03, 0.13, 0.08),
}
