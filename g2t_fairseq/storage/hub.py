"""Finding and fetching a pretrained model on which our own weights build."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from tokenizers import Tokenizer

from g2t_fairseq.core.errors import InputError, ModelUnavailable
from g2t_fairseq.storage.cache import sha256_of

_SMALL_FILES = ("config.json", "tokenizer.json")
_PATTERNS = [*_SMALL_FILES, "*.safetensors", "*.safetensors.index.json"]
_PATIENCE = 60  # seconds for Hugging Face's first answer; the download itself has no bound
# The commits of the models that are used by default, so that a change there changes nothing here.
REVISIONS = {
    "google/flan-t5-base": "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2",
    "cross-encoder/nli-deberta-v3-xsmall": "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    "FacebookAI/roberta-large": "722cf37b1afa9454edce342e7895e588b6ff1d59",
    "google-bert/bert-base-multilingual-cased": "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
}


class Pretrained:
    """A model by its name on Hugging Face or its folder. Nothing is read until it is needed."""

    model_type: ClassVar[str]  # as its config.json has it

    def __init__(self, name: str, sha256: str | None = None, revision: str | None = None) -> None:
        """With `sha256`, weights that have another hash are refused."""
        self.name, self._expected, self._revision = name, sha256, revision or REVISIONS.get(name)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.name, self._expected, self._revision)

    @property
    def revision(self) -> str | None:
        """Its commit on Hugging Face, or None for a folder. A new model gets the latest."""
        if self._revision or self._expected or Path(self.name).is_dir():
            return self._revision
        return self.folder.name

    @cached_property
    def folder(self) -> Path:
        """Where its files are, after a download if that is needed."""
        is_local = Path(self.name).is_dir()
        folder = Path(self.name) if is_local else _from_the_hub(self.name, self._revision)
        if not _is_complete(folder):
            cause = "a backbone needs config.json, tokenizer.json and weights as safetensors"
            raise InputError(cause, self.name)
        return folder

    @cached_property
    def config(self) -> dict[str, Any]:
        """Its config.json."""
        try:
            config = json.loads((self.folder / "config.json").read_bytes())
        except json.JSONDecodeError as error:
            raise InputError(f"broken config.json: {error.msg}", self.name) from None
        if (kind := config.get("model_type")) != self.model_type:
            raise InputError(f"not a {self.model_type.title()} model, but {kind}", self.name)
        return config

    @cached_property
    def tokenizer(self) -> Tokenizer:
        """Its tokenizer."""
        return read_tokenizer(self.folder)

    @property
    def sha256(self) -> str:
        """The hash that its weights have, or must have."""
        return self._expected or self._actual_sha256

    @cached_property
    def _actual_sha256(self) -> str:
        return sha256_of(*sorted(self.folder.glob("*.safetensors")))

    def verify(self) -> None:
        """Refuse weights that do not have the expected hash."""
        if self._actual_sha256 != self.sha256:
            cause = f"these are not the weights that the checkpoint was trained on ({self.sha256})"
            raise InputError(cause, self.name)


def read_tokenizer(folder: Path) -> Tokenizer:
    """The tokenizer in a model's folder, which pads and cuts nothing."""
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def _is_complete(folder: Path) -> bool:
    return all((folder / name).is_file() for name in _SMALL_FILES) and any(
        folder.glob("*.safetensors")
    )


def _from_the_hub(name: str, revision: str | None) -> Path:
    """The cached copy if there is one, so that no network is touched after the first download."""
    import huggingface_hub as hub

    try:
        cached = hub.try_to_load_from_cache(name, "config.json", revision=revision)
    except ValueError:
        raise InputError("neither a folder nor a model's name on Hugging Face", name) from None
    if isinstance(cached, str) and _is_complete(Path(cached).parent):
        return Path(cached).parent
    try:
        # The download itself would wait for ever on a hub that never answers.
        address = hub.hf_hub_url(name, "config.json", revision=revision)
        hub.get_hf_file_metadata(address, timeout=_PATIENCE)
        return Path(hub.snapshot_download(name, revision=revision, allow_patterns=_PATTERNS))
    except Exception as error:  # each HTTP library has kinds of its own
        raise ModelUnavailable(name, str(error).strip().partition("\n")[0]) from None
