"""Putting a large graph's descriptions together from those of its pieces."""

from collections.abc import Callable, Sequence

from g2t_fairseq.models.protocol import Sets, Text

PARAGRAPH_BREAK = "\n\n"


def join_pieces(paragraphs: Sequence[Sets]) -> list[str]:
    """Each piece's first texts, then its second, and so on. A stilted text gives way to its
    piece's best, unless the whole would then repeat an earlier one."""

    def whole(pick: Callable[[list[Text], int], Text], rank: int) -> str:
        return PARAGRAPH_BREAK.join(
            " ".join(pick(texts, rank).text for texts in pieces) for pieces in paragraphs
        )

    joined: list[str] = []
    for rank in range(len(paragraphs[0][0])):
        smooth = whole(lambda texts, at: texts[0 if texts[at].stilted else at], rank)
        joined.append(whole(list.__getitem__, rank) if smooth in joined else smooth)
    return joined
