"""A codec's tokens, as fairseq's commands and its search expect them."""

from collections.abc import Callable
from typing import Any

import torch

from g2t_fairseq.models.codec import Codec


class TextDictionary:
    """Converts between ids and finished text, so that no --bpe or --post-process is needed.

    fairseq-generate takes the dictionary before it opens the checkpoint that holds the codec. So
    this gets a function that gives the codec later.
    """

    unk_word = "<unk>"

    def __init__(self, codec: Callable[[], Codec]) -> None:
        self._codec = codec

    def __len__(self) -> int:
        return self._codec().size

    def bos(self) -> int:
        """The id of a text's start."""
        return self._codec().bos

    def pad(self) -> int:
        """The id of padding."""
        return self._codec().pad

    def eos(self) -> int:
        """The id of a text's end, with which fairseq also starts the decoder."""
        return self._codec().eos

    def unk(self) -> int:
        """The id of an unknown word."""
        return self._codec().unk

    def unk_string(self, escape: bool = False) -> str:
        """What fairseq's --replace-unk looks for. No finished text has an unknown word."""
        return self.unk_word

    def string(self, tensor: Any, *_: Any, **__: Any) -> str:
        """The text of a row of ids, or a line for each row of a matrix."""
        if torch.is_tensor(tensor) and tensor.dim() == 2:
            return "\n".join(self.string(row) for row in tensor)
        return self._spelled([int(index) for index in tensor])

    def encode_line(self, line: str, *_: Any, append_eos: bool = True, **__: Any) -> torch.Tensor:
        """The ids of a finished text."""
        return torch.IntTensor(self._codec().text_ids(line)[: None if append_eos else -1])

    def _spelled(self, ids: list[int]) -> str:
        return self._codec().text_of(ids)


class GraphDictionary(TextDictionary):
    """The source side, which prints a graph as fairseq-interactive reads one."""

    def _spelled(self, ids: list[int]) -> str:
        return " ; ".join(" | ".join(fact) for fact in self._codec().graph_of(ids).facts)
