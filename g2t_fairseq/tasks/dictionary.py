"""The vocabulary as fairseq's commands expect it."""

from typing import Any

import torch
from fairseq.data import Dictionary

from g2t_fairseq.models.cge import levi
from g2t_fairseq.models.cge.vocabulary import MAX_SLOTS, SUBJECT, Vocabulary


class TextDictionary(Dictionary):
    """Converts between ids and finished text, so that no --bpe or --post-process is needed."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        slots = [f"<slot{slot}>" for slot in range(MAX_SLOTS)]
        for symbol in vocabulary.symbols[self.nspecial :] + slots:
            self.add_symbol(symbol)

    def string(self, tensor: Any, *_: Any, **__: Any) -> str:
        if torch.is_tensor(tensor) and tensor.dim() == 2:
            return "\n".join(self.string(row) for row in tensor)
        ids = [int(index) for index in tensor]
        if ids[:1] != [SUBJECT]:
            return self.vocabulary.decode(index for index in ids if index < len(self.vocabulary))
        return " ; ".join(map(" | ".join, levi.from_linearised(ids, self.vocabulary).facts))

    def encode_line(self, line: str, *_: Any, append_eos: bool = True, **__: Any) -> torch.Tensor:
        return torch.IntTensor(self.vocabulary.encode(line) + [self.eos()] * append_eos)
