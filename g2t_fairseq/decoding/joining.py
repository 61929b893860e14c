"""Putting a large graph's descriptions together from those of its pieces."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from g2t_fairseq.faithfulness.verdict import rounded
from g2t_fairseq.models.protocol import Sets, Text

PARAGRAPH_BREAK = "\n\n"


class Description(NamedTuple):
    """A text of a whole graph."""

    text: str
    faithfulness: float | None  # None if it was not checked
    plain: bool  # some of it is a plain sentence, and not the model's

    @classmethod
    def of(cls, text: str, parts: Sequence[Text], sizes: Sequence[int]) -> "Description":
        """From the texts of its pieces, and their numbers of facts."""
        rated = [part.faithfulness for part in parts if part.faithfulness is not None]
        mean = float(np.average(rated, weights=sizes)) if len(rated) == len(parts) else None
        return cls(text, rounded(mean), any(part.plain for part in parts))


def record_fields(descriptions: Sequence[Description]) -> dict[str, list[Any]]:
    """What `describe` adds to a record."""
    columns = zip(*descriptions, strict=True)
    return dict(zip(("descriptions", "faithfulness", "plain"), map(list, columns), strict=True))


def join_pieces(paragraphs: Sequence[Sets]) -> list[tuple[str, list[Text]]]:
    """Each piece's first texts, then its second, and so on, each whole with its parts. A stilted
    text gives way to its piece's best, unless the whole would then repeat an earlier one."""

    def whole(rank: int, smooth: bool) -> tuple[str, list[Text]]:
        picked = [
            [texts[0 if smooth and texts[rank].stilted else rank] for texts in pieces]
            for pieces in paragraphs
        ]
        joined = PARAGRAPH_BREAK.join(" ".join(text.text for text in texts) for texts in picked)
        return joined, [text for texts in picked for text in texts]

    found: list[tuple[str, list[Text]]] = []
    for rank in range(len(paragraphs[0][0])):
        smooth = whole(rank, smooth=True)
        is_repeat = any(smooth[0] == earlier for earlier, _ in found)
        found.append(whole(rank, smooth=False) if is_repeat else smooth)
    return found
