"""Making a training graph's names look new, so that the model learns to copy and not to recite."""

import numpy as np

from g2t_fairseq.graphs.prepared import Example
from g2t_fairseq.graphs.vocabulary import FIRST_BYTE, FIRST_PIECE, Vocabulary
from g2t_fairseq.models.batch import GraphArrays

_NAMES = 0.7  # of a chosen graph's copied names
_BYTES = 0.05  # of the new subwords, as names in other scripts have


class Disguise:
    """In a share of the graphs, swaps the letters of names that the texts copy for random ones."""

    def __init__(self, vocabulary: Vocabulary, share: float) -> None:
        self.share, self.words = share, len(vocabulary)
        self.lettered = np.array(
            [
                index >= FIRST_PIECE and symbol[-1].isalpha()
                for index, symbol in enumerate(vocabulary.symbols)
            ]
        )
        self.choices = np.flatnonzero(self.lettered)

    def __call__(
        self, arrays: GraphArrays, example: Example, random: np.random.Generator
    ) -> GraphArrays:
        if random.random() >= self.share or not len(self.choices):
            return arrays
        slots = len(example.graph.slot_names)
        copies = np.zeros(slots)
        for target in example.targets:
            copies[[index - self.words for index in set(target) if index >= self.words]] += 1
        # A name that most texts put in other words could not be guessed once it is disguised.
        chosen = (copies > len(example.targets) / 2) & (random.random(slots) < _NAMES)
        size = len(arrays.tokens)
        others = np.where(
            random.random(size) < _BYTES,
            random.integers(FIRST_BYTE + 128, FIRST_PIECE, size),
            random.choice(self.choices, size),
        )
        swap = chosen[arrays.slots] & self.lettered[arrays.tokens]
        return arrays._replace(tokens=np.where(swap, others, arrays.tokens))
