"""Finding and fetching a pretrained model on which our own weights build."""

import hashlib
import json
import threading
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from tokenizers import Tokenizer

from g2t_fairseq.core.errors import InputError, ModelUnavailable

_SMALL_FILES = ("config.json", "tokenizer.json")
_PATTERNS = [*_SMALL_FILES, "*.safetensors", "*.safetensors.index.json"]
_PATIENCE = 4  # seconds for Hugging Face to answer


class Pretrained:
    """A model by its name on Hugging Face or its folder. Nothing is read until it is needed."""

    model_type: ClassVar[str]  # as its config.json has it

    def __init__(self, name: str, sha256: str | None = None) -> None:
        """With `sha256`, weights that have another hash are refused."""
        self.name, self._expected = name, sha256

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.name, self._expected)

    @cached_property
    def folder(self) -> Path:
        """Where its files are, after a download if that is needed."""
        folder = Path(self.name) if Path(self.name).is_dir() else _from_the_hub(self.name)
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
        """Its tokenizer, which pads and cuts nothing."""
        tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        tokenizer.no_truncation()
        tokenizer.no_padding()
        return tokenizer

    @property
    def sha256(self) -> str:
        """The hash that its weights have, or must have."""
        return self._expected or self._actual_sha256

    @cached_property
    def _actual_sha256(self) -> str:
        digest = hashlib.sha256()
        for file in sorted(self.folder.glob("*.safetensors")):
            with open(file, "rb") as stream:
                while block := stream.read(1 << 20):
                    digest.update(block)
        return digest.hexdigest()

    def verify(self) -> None:
        """Refuse weights that do not have the expected hash."""
        if self._actual_sha256 != self.sha256:
            cause = f"these are not the weights that the checkpoint was trained on ({self.sha256})"
            raise InputError(cause, self.name)


def _is_complete(folder: Path) -> bool:
    return all((folder / name).is_file() for name in _SMALL_FILES) and any(
        folder.glob("*.safetensors")
    )


def _from_the_hub(name: str) -> Path:
    """The cached copy if there is one, so that no network is touched after the first download."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(name, "config.json")
    except ValueError:
        raise InputError("neither a folder nor a model's name on Hugging Face", name) from None
    if isinstance(cached, str) and _is_complete(Path(cached).parent):
        return Path(cached).parent
    if _answers(name):
        try:
            return Path(snapshot_download(name, allow_patterns=_PATTERNS))
        except Exception as error:  # each HTTP library has kinds of its own
            raise ModelUnavailable(f"{name} could not be downloaded: {error}") from None
    raise ModelUnavailable(f"{name} is not downloaded yet, and Hugging Face does not give it now")


def _answers(name: str) -> bool:
    """Asks in a thread, since neither a name look-up nor the hub's retries heed a timeout."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    answers = []

    def ask() -> None:
        try:
            answers.append(get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=_PATIENCE))
        except Exception:
            return

    thread = threading.Thread(target=ask, daemon=True)
    thread.start()
    thread.join(_PATIENCE)
    return bool(answers)
