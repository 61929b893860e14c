"""Beam search with CTranslate2 in int8, on a copy of the model that is converted once."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import ctranslate2
import numpy as np

from g2t_fairseq.core.settings import Settings
from g2t_fairseq.core.threads import thread_count
from g2t_fairseq.models.t5.encoding.prompter import EOS, Prompter, Runs, Source
from g2t_fairseq.models.texts import Sets, Text, length_penalty
from g2t_fairseq.planning.plans import Plan
from g2t_fairseq.storage.cache import cached, damaged, filled, sha256_of
from g2t_fairseq.storage.hub import read_tokenizer
from g2t_fairseq.storage.stored import CHECKPOINT

MANIFEST = "manifest.json"  # the codec's state, and the language
_PADDING = 64  # prompts are padded to a multiple of this
_ROWS = 32  # hypotheses in all running batches; more are no faster, and take a gigabyte more memory


class Translator:
    """A converted model. CTranslate2 takes tokens as strings, so each is named by its id."""

    def __init__(self, folder: Path) -> None:
        # A decoding step is too small to share well, so two batches run side by side.
        self._workers = min(thread_count(), 2)
        threads = {"inter_threads": self._workers, "intra_threads": thread_count() // self._workers}
        try:
            self.manifest = json.loads((folder / MANIFEST).read_bytes())
            about = (self.manifest[key] for key in ("language", "style", "codes"))
            self.prompter = Prompter(read_tokenizer(folder), *about)
            self._translator = ctranslate2.Translator(str(folder), **threads)
        except Exception:  # each library has kinds of its own
            raise damaged(folder) from None

    def beams(
        self,
        plans: Sequence[Plan],
        width: int,
        settings: Settings,
        forced: bool = True,
        barred: Runs = (),
    ) -> Sets:
        """For each plan, the `width` texts of a search, the best first. Unless it is `forced`, the
        model chooses the opening."""
        sources = [self.prompter.source(plan, barred=barred) for plan in plans]
        codes = [[self.prompter.code_ids[plan.opening]] * forced for plan in plans]
        alike = defaultdict(list)  # a batch has one padded length, and bans the same tokens for all
        for index, source in enumerate(sources):
            alike[source.banned, -(-len(source.ids) // _PADDING) * _PADDING].append(index)
        pending: dict[int, Any] = {}
        # The longest go first, so that the workers finish at about the same time.
        for (banned, length), indexes in sorted(alike.items(), key=lambda group: -group[0][1]):
            indexes.sort(key=lambda at: len(sources[at].ids))
            batches = -(-len(indexes) // max(_ROWS // self._workers // width, 1))
            if len(alike) == 1:
                batches = min(batches + -batches % self._workers, len(indexes))
            for batch in (part.tolist() for part in np.array_split(indexes, batches)[::-1]):
                # Rounding to int8 blows up the least change, even one in the amount of padding. A
                # filler that ends at once fixes that amount, so that no text depends on its batch.
                filler = Source([EOS] * length, banned)
                results = self._translator.translate_batch(
                    [*(_named(sources[at].ids) for at in batch), _named(filler.ids)],
                    [*(_named(codes[at]) for at in batch), _named([EOS])],
                    beam_size=width,
                    num_hypotheses=width,
                    length_penalty=0,
                    return_scores=True,
                    return_end_token=True,
                    suppress_sequences=[_named(run) for run in banned] or None,
                    max_input_length=0,
                    min_decoding_length=0,
                    max_decoding_length=min(filler.longest_text, settings.longest(length)),
                    asynchronous=True,
                )
                pending.update(zip(batch, results, strict=False))
        return [
            self._texts(pending[at].result(), plan, settings.length_penalty)
            for at, plan in enumerate(plans)
        ]

    def _texts(self, result: Any, plan: Plan, alpha: float) -> list[Text]:
        """CTranslate2 gives only the sum of the log-probabilities, so each token gets the mean."""
        texts = [
            Text(
                self.prompter.output([*map(int, tokens)], plan.facts),
                total / length_penalty(len(tokens), alpha),
                [total / len(tokens)] * len(tokens),
            )
            for tokens, total in zip(result.hypotheses, result.scores, strict=True)
        ]
        return sorted(texts, key=lambda text: -text.score)


def _named(ids: Sequence[int]) -> list[str]:
    return [str(index) for index in ids]


def has_gpu() -> bool:
    """Whether this machine has one, which torch might use."""
    return ctranslate2.get_cuda_device_count() > 0


def folder_of(checkpoint: Path) -> Path:
    """Where its converted copy belongs. Another CTranslate2 may convert otherwise."""
    return cached(f"int8-{CHECKPOINT.version}-{ctranslate2.__version__}", sha256_of(checkpoint))


_LOADED: WeakValueDictionary[Path, Translator] = WeakValueDictionary()


def translator_in(folder: Path, convert: Callable[[Path], object] = Path.rmdir) -> Translator:
    """The model in a folder, which `convert` fills if need be. Its users share one copy."""
    return _LOADED.get(folder) or _LOADED.setdefault(folder, Translator(filled(folder, convert)))
