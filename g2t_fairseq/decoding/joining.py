"""Putting a large graph's descriptions together from those of its pieces."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

PARAGRAPH_BREAK = "\n\n"


class _Piece(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def stilted(self) -> bool: ...


Piece = TypeVar("Piece", bound=_Piece)


def join_pieces(
    paragraphs: Sequence[Sequence[Sequence[Piece]]],
) -> list[tuple[str, list[list[Piece]]]]:
    """Each piece's first texts, then its second, and so on, each whole with its paragraphs. A
    stilted text gives way to its piece's best, unless the whole would then be a repeat."""

    def whole(rank: int, smooth: bool) -> tuple[str, list[list[Piece]]]:
        picked = [
            [texts[0 if smooth and texts[rank].stilted else rank] for texts in pieces]
            for pieces in paragraphs
        ]
        return PARAGRAPH_BREAK.join(" ".join(t.text for t in texts) for texts in picked), picked

    found: list[tuple[str, list[list[Piece]]]] = []
    for rank in range(len(paragraphs[0][0])):
        smooth = whole(rank, smooth=True)
        is_repeat = any(smooth[0] == earlier for earlier, _ in found)
        found.append(whole(rank, smooth=False) if is_repeat else smooth)
    return found
