"""BERTScore (Zhang et al., 2020): F1 of the best cosine matches between two texts' tokens.

The `bert_score` package is no longer kept up, and with current Transformers it tokenises otherwise
than it did for the published figures. So this calls Transformers itself.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.metrics.statistics import Sets
from g2t_fairseq.storage.hub import REVISIONS

# The models and layers that its authors chose.
ENGLISH = "FacebookAI/roberta-large:17"
MULTILINGUAL = "google-bert/bert-base-multilingual-cased:9"
_GRAPHS_AT_ONCE, _BATCH, _MOST_TOKENS = 32, 16, 512


class BertScore:
    """A Hugging Face encoder, named as MODEL:LAYER, that scores outputs against references."""

    def __init__(self, model_and_layer: str) -> None:
        name, _, layer = model_and_layer.rpartition(":")
        if not (name and layer.isdecimal()):
            raise InputError(f"--bertscore-model takes a model and a layer, such as {ENGLISH}")
        import transformers

        # Leaving out the upper layers is intended, so the report of unused weights is noise.
        verbosity = transformers.logging.get_verbosity()
        transformers.logging.set_verbosity_error()
        try:
            options: dict[str, Any] = {"trust_remote_code": False, "revision": REVISIONS.get(name)}
            config = transformers.AutoConfig.from_pretrained(name, **options)
            if not 1 <= int(layer) <= config.num_hidden_layers:
                raise ValueError(f"it has layers 1 to {config.num_hidden_layers}")
            config.num_hidden_layers = int(layer)
            self._model = transformers.AutoModel.from_pretrained(name, config=config, **options)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot be used for BERTScore: {error}", model_and_layer) from None
        finally:
            transformers.logging.set_verbosity(verbosity)
        self._model.eval().requires_grad_(False)
        if transformers.utils.is_torch_cuda_available():
            self._model.cuda()
        # RoBERTa marks a word's start by the space before it, which the first word needs too.
        self._prefix = " " if config.model_type == "roberta" else ""

    def pairs(self, outputs: Sets, references: Sets) -> Iterator[np.ndarray]:
        """For each graph, the F1 from 0 to 1 of each output (rows) with each reference."""
        for start in range(0, len(outputs), _GRAPHS_AT_ONCE):
            part = slice(start, start + _GRAPHS_AT_ONCE)
            vectors = self._embed(
                [t for sets in (outputs, references) for g in sets[part] for t in g]
            )
            for produced, given in zip(outputs[part], references[part], strict=True):
                yield np.array([[_f1(vectors[a], vectors[b]) for b in given] for a in produced])

    def _embed(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        """Each text's unit vectors, (tokens, width), with the two special tokens at its ends."""
        vectors = {text: np.empty((0, 0)) for text in texts}
        by_length = sorted(filter(str.strip, vectors), key=len)
        for start in range(0, len(by_length), _BATCH):
            batch = by_length[start : start + _BATCH]
            inputs = self._tokenizer(
                [self._prefix + text.strip() for text in batch],
                padding=True,
                truncation=True,
                max_length=min(self._tokenizer.model_max_length, _MOST_TOKENS),
                return_tensors="pt",
            ).to(self._model.device)
            states = self._model(**inputs).last_hidden_state.float()
            states = states / states.norm(dim=-1, keepdim=True)
            for text, state, mask in zip(batch, states, inputs.attention_mask, strict=True):
                vectors[text] = state[mask.bool()].cpu().numpy()
        return vectors


def _f1(output: np.ndarray, reference: np.ndarray) -> float:
    if min(len(output), len(reference)) <= 2:
        return 0.0
    # A special token can be a word's best match, but seeks no match itself.
    cosines = output @ reference.T
    precision, recall = cosines[1:-1].max(1).mean(), cosines[:, 1:-1].max(0).mean()
    return float(2 * precision * recall / (precision + recall))
