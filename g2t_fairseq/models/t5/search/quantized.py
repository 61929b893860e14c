"""Beam search with CTranslate2 in int8, on a copy of the model that is converted once."""

import hashlib
import os
import shutil
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from filelock import FileLock
from platformdirs import user_cache_path

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.models.fairseq_search import Hypothesis, length_penalty
from g2t_fairseq.models.t5.encoding.codec import Source, T5Codec
from g2t_fairseq.models.t5.network.weights import Weights

_FORMAT = "int8-1"  # in the name of each converted folder
_KEPT = 6  # converted models, of 250 MB each for flan-t5-base; the least recently used go
_PADDING = 64  # prompts are padded to a multiple of this
_ROWS = 32  # hypotheses in all running batches; more are no faster, and take a gigabyte more memory


class Translator:
    """A converted model. CTranslate2 takes tokens as strings, so each is named by its id."""

    def __init__(self, weights: Weights) -> None:
        import ctranslate2

        folder, threads = converted(weights), torch.get_num_threads()
        # A decoding step is too small to share well, so two batches run side by side.
        self._workers = min(threads, 2)
        try:
            self._translator = ctranslate2.Translator(
                str(folder), inter_threads=self._workers, intra_threads=threads // self._workers
            )
        except RuntimeError:
            raise InputError("this converted model is damaged; delete the folder", folder) from None
        torch.set_num_threads(threads)  # CTranslate2 has just set its own number for torch too

    def beams(
        self, sources: Sequence[Source], codes: Sequence[int | None], width: int, alpha: float
    ) -> list[list[Hypothesis]]:
        """For each source, the `width` texts of a search that starts with its code, best first."""
        alike = defaultdict(list)  # a batch has one padded length, and bans the same tokens for all
        for index, source in enumerate(sources):
            alike[source.banned, -(-len(source.ids) // _PADDING) * _PADDING].append(index)
        pending: dict[int, Any] = {}
        # The longest go first, so that the workers finish at about the same time.
        for (banned, length), indexes in sorted(alike.items(), key=lambda group: -group[0][1]):
            indexes.sort(key=lambda at: len(sources[at].ids))
            batches = -(-len(indexes) // max(_ROWS // self._workers // width, 1))
            if len(alike) == 1 and len(indexes) * width >= _ROWS // 4:
                batches = min(batches + -batches % self._workers, len(indexes))
            for batch in (part.tolist() for part in np.array_split(indexes, batches)[::-1]):
                # Rounding to int8 blows up the least change, even one in the amount of padding. A
                # filler that ends at once fixes that amount, so that no text depends on its batch.
                filler = Source([T5Codec.eos] * length, banned)
                results = self._translator.translate_batch(
                    [*(_named(sources[at].ids) for at in batch), _named(filler.ids)],
                    [
                        *([] if codes[at] is None else [str(codes[at])] for at in batch),
                        [str(T5Codec.eos)],
                    ],
                    beam_size=width,
                    num_hypotheses=width,
                    length_penalty=0,
                    return_scores=True,
                    return_end_token=True,
                    suppress_sequences=[_named(run) for run in banned] or None,
                    max_input_length=0,
                    min_decoding_length=0,
                    max_decoding_length=filler.longest_text,
                    asynchronous=True,
                )
                pending.update(zip(batch, results, strict=False))
        found = []
        for result in (pending[at].result() for at in range(len(sources))):
            pairs = zip(result.hypotheses, result.scores, strict=True)
            texts = [_hypothesis(tokens, total, alpha) for tokens, total in pairs]
            found.append(sorted(texts, key=lambda text: -text.score))
        return found


def _named(ids: Sequence[int]) -> list[str]:
    return [str(index) for index in ids]


def _hypothesis(tokens: list[str], total: float, alpha: float) -> Hypothesis:
    """CTranslate2 gives only the sum of the tokens' log-probabilities, so each gets the mean."""
    log_probs = [total / len(tokens)] * len(tokens)
    return Hypothesis([*map(int, tokens)], log_probs, total / length_penalty(len(tokens), alpha))


def converted(weights: Weights) -> Path:
    """The folder of these weights in CTranslate2's format, which is made if the cache lacks it.

    The folder gets its name only once it is complete, and one process converts at a time. So a
    killed process leaves nothing that counts, and a second one waits and then finds it done.
    """
    digest = hashlib.sha256(weights.backbone.sha256.encode())
    for _, trained in sorted(weights.state_dict().items()):
        digest.update(trained.float().cpu().numpy().tobytes())
    cache = Path(os.environ.get("G2T_CACHE") or user_cache_path("g2t_fairseq"))
    folder = cache / f"{_FORMAT}-{digest.hexdigest()[:24]}"
    try:
        if not folder.is_dir():
            cache.mkdir(parents=True, exist_ok=True)
            with FileLock(cache / "converting.lock"):
                if not folder.is_dir():
                    _convert(weights, cache / "converting")
                    (cache / "converting").rename(folder)
                    _drop_least_used(cache)
        elif os.access(folder, os.W_OK):
            folder.touch()
    except OSError as error:
        cause = (
            f"cannot hold the converted model ({error.strerror}); set G2T_CACHE to another folder"
        )
        raise InputError(cause, cache) from None
    return folder


def _drop_least_used(cache: Path) -> None:
    for folder in sorted(cache.glob(f"{_FORMAT}-*"), key=os.path.getmtime)[:-_KEPT]:
        shutil.rmtree(folder.rename(cache / "converting"))


def _convert(weights: Weights, folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter
    from tokenizers import Tokenizer
    from tokenizers.models import WordLevel
    from transformers import PreTrainedTokenizerFast, logging

    logging.set_verbosity_error()

    class InMemory(TransformersConverter):
        def load_model(self, *_: Any, **__: Any) -> Any:
            return weights.merged()

        def load_tokenizer(self, *_: Any, **__: Any) -> Any:
            ids = {str(index): index for index in range(weights.backbone.config["vocab_size"])}
            names = {"pad_token": "0", "eos_token": "1", "unk_token": "2"}
            return PreTrainedTokenizerFast(tokenizer_object=Tokenizer(WordLevel(ids, "2")), **names)

    InMemory(str(weights.backbone.folder)).convert(str(folder), quantization="int8", force=True)
