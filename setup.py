"""Packaging, with the two things that fairseq 0.12.2 needs from an installer (docs/install.md)."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from setuptools import find_packages, setup
from setuptools.command.build_py import build_py


class BuildWithStartupHook(build_py):
    """fairseq's commands import fairseq before any plugin, so its repairs load from a .pth file."""

    def run(self) -> None:
        super().run()
        install = self.get_finalized_command("install")
        root = Path(install.install_lib if self.editable_mode else self.build_lib)
        root.mkdir(parents=True, exist_ok=True)
        (root / "g2t_fairseq.pth").write_text("import g2t_fairseq.compat\n")


def require_compiler() -> None:
    compiler = shlex.split(os.environ.get("CXX") or sysconfig.get_config_var("CXX") or "c++")[0]
    if not shutil.which(compiler):
        sys.exit(
            f"fairseq is built from source and needs a C++ compiler, but {compiler} was not found."
            " Install one: `apt install g++`, `dnf install gcc-c++` or `xcode-select --install`."
        )
    if not Path(sysconfig.get_path("include"), "Python.h").exists():
        sys.exit(
            "fairseq is built from source and needs Python's headers."
            " Install them: `apt install python3-dev` or `dnf install python3-devel`."
        )


def repaired_omegaconf() -> str:
    """pip >= 24.1 rejects `PyYAML (>=5.1.*)`, which every omegaconf that fairseq accepts has."""
    from platformdirs import user_data_path

    try:  # `pip freeze` records where the wheel was, so that place must last
        folder = user_data_path("g2t_fairseq", ensure_exists=True)
        work = Path(tempfile.mkdtemp(dir=folder))
    except OSError:
        folder = Path(tempfile.mkdtemp())
        work = Path(tempfile.mkdtemp(dir=folder))
    wheel = folder / "omegaconf-2.0.6-1-py3-none-any.whl"

    def run(*words: object) -> None:
        dated = os.environ | {"SOURCE_DATE_EPOCH": "315532800"}  # the same hash each time
        subprocess.run([sys.executable, "-m", *map(str, words)], check=True, env=dated)

    try:
        if not wheel.exists():
            run("pip", "download", "--no-deps", "-d", work / "download", "omegaconf==2.0.6")
            run("wheel", "unpack", "-d", work, next((work / "download").glob("*.whl")))
            metadata = next(work.glob("omegaconf-*/*.dist-info/METADATA"))
            metadata.write_text(metadata.read_text().replace("5.1.*", "5.1"))
            run("wheel", "pack", "--build-number", "1", "-d", work, metadata.parent.parent)
            (work / wheel.name).replace(wheel)
    finally:
        shutil.rmtree(work)
    # With the hash that `pip freeze` adds, or pip would take the two for different packages.
    return f"omegaconf @ {wheel.as_uri()}#sha256={hashlib.sha256(wheel.read_bytes()).hexdigest()}"


if not (3, 10) <= sys.version_info[:2] <= (3, 12):
    sys.exit("g2t_fairseq runs on Python 3.10 to 3.12: install one of these and use its pip.")

requires = [
    "fairseq==0.12.2",
    "torch>=2.6",
    "torch-geometric>=2.5",
    "subword-nmt>=0.3.8",
    "sacrebleu>=2.4",
    "scipy>=1.11",
    "numpy",
    "defusedxml",
    "tqdm",
    "pyoxigraph>=0.5",
    "jinja2",
    "transformers>=4.56",
    "tokenizers",
    "safetensors",
    "huggingface-hub",
    "ctranslate2>=4.9.1",  # older ones convert T5 wrongly under Transformers 5, with no error
    "onnxruntime>=1.20",
    "onnxscript>=0.5",
    "babel>=2.12",
    "lemminflect==0.2.3",  # for its dictionary, which is read as a file
    "inflect>=5.6,<6",  # later ones take a second to import
    "py3langid>=0.4",
    "rapidfuzz>=3",
    "openpyxl>=3.1",
    "networkx>=3",
    "filelock",
    "platformdirs",
    "pymorphy3",
]
serve, ray = ["fastapi>=0.168", "uvicorn"], ["ray[data]>=2.61"]
if "dist_info" in sys.argv:  # an installer is resolving; built wheels never carry this path
    require_compiler()
    if "PIP_BUILD_TRACKER" in os.environ:  # the installer is pip; uv takes omegaconf as it is
        requires.append(repaired_omegaconf())

setup(
    name="g2t_fairseq",
    version="0.1.0",
    description="Several different, faithful descriptions of a knowledge graph: a fairseq plugin",
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="MIT",
    python_requires=">=3.10,<3.13",
    packages=find_packages(include=["g2t_fairseq", "g2t_fairseq.*"]),
    package_data={
        "g2t_fairseq": [
            "py.typed",
            "pretrained/*",
            "report/templates/*",
            "server/static/*",
            "wording/*.txt",
            "wording/vocabularies/*",
        ]
    },
    install_requires=requires,
    extras_require={
        "coherence": ["spacy>=3.8,<3.9", "natasha>=1.6", "scikit-learn>=1.3"],
        "plot": ["matplotlib"],
        "metrics": ["nltk>=3.9"],
        "parquet": ["pyarrow>=15"],
        "serve": serve,
        "chat": ["openai>=1.40"],
        "ray": ray,
        "dev": [
            "build",
            "setuptools",
            "pytest",
            "pytest-xdist",
            "hypothesis",
            "playwright",
            "ruff",
            "mypy",
            "import-linter",
            "pandas",
            "openai>=1.40",
            "rdflib>=7",
            *serve,
            *ray,
            "nltk>=3.9",
        ],
    },
    entry_points={"console_scripts": ["g2t = g2t_fairseq.cli.main:main"]},
    cmdclass={"build_py": BuildWithStartupHook},
)
