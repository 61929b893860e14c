"""Converting a trained model, once, to the folder that `quantized` runs."""

import json
import shutil
from pathlib import Path
from typing import Any

from ctranslate2.converters import TransformersConverter
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from transformers import PreTrainedTokenizerFast, logging

from g2t_fairseq.models.t5.network.weights import Weights
from g2t_fairseq.models.t5.search.quantized import MANIFEST


def convert(weights: Weights, manifest: dict[str, Any], folder: Path) -> None:
    """Write the merged weights in 8 bits, with the tokenizer and the manifest."""
    logging.set_verbosity_error()

    class InMemory(TransformersConverter):
        def load_model(self, *_: Any, **__: Any) -> Any:
            return weights.merged()

        def load_tokenizer(self, *_: Any, **__: Any) -> Any:
            ids = {str(index): index for index in range(weights.backbone.config["vocab_size"])}
            names = {"pad_token": "0", "eos_token": "1", "unk_token": "2"}
            return PreTrainedTokenizerFast(tokenizer_object=Tokenizer(WordLevel(ids, "2")), **names)

    InMemory(str(weights.backbone.folder)).convert(str(folder), quantization="int8", force=True)
    shutil.copyfile(weights.backbone.folder / "tokenizer.json", folder / "tokenizer.json")
    (folder / MANIFEST).write_text(json.dumps(manifest), "ascii")
