"""The joint BPE codes and the symbols that they give, which spell any text."""

import io
from collections import Counter
from collections.abc import Iterable
from contextlib import redirect_stderr
from functools import cached_property, lru_cache
from typing import Any

from subword_nmt.apply_bpe import encode as segment
from subword_nmt.learn_bpe import learn_bpe

from g2t_fairseq.core import limits
from g2t_fairseq.core.text import mostly_latin, tidy, tokenise
from g2t_fairseq.english.forms import FORMS

SPACE = "▁"
# The first four are fairseq's, though <unk> marks a new fact here (`models.cge.familiar`).
# <glue> stands before a slot that follows no space.
_MARKS = ("<s>", "<pad>", "</s>", "<unk>", "<subject>", "<predicate>", "<object>", "<glue>")
BOS, PAD, EOS, UNK, SUBJECT, PREDICATE, OBJECT, GLUE = range(len(_MARKS))
FIRST_FORM = len(_MARKS)
FIRST_BYTE = FIRST_FORM + len(FORMS)
FIRST_PIECE = FIRST_BYTE + 256
MAX_SLOTS = 3 * limits.MODEL_TRIPLES


class Vocabulary:
    """Ids run: marks, forms, the 256 bytes, BPE pieces. Slot k has the id `len(vocabulary) + k`.

    A piece that training never saw is written as its bytes, so nothing is ever unknown.
    """

    def __init__(self, codes: list[str], pieces: list[str]) -> None:
        self.codes, self.pieces = codes, pieces
        self.symbols = [
            *_MARKS,
            *(f"<{form}>" for form in FORMS),
            *(f"<0x{byte:02X}>" for byte in range(256)),
            *pieces,
        ]
        self._ids = {piece: index for index, piece in enumerate(pieces, FIRST_PIECE)}
        self._ranks = {tuple(code.split(" ")): rank for rank, code in enumerate(codes)}
        self._bytes = [b""] * FIRST_BYTE + [bytes([byte]) for byte in range(256)]
        self._bytes += [piece.replace(SPACE, " ").encode() for piece in pieces]
        self.encode_token = lru_cache(maxsize=1 << 16)(self._encode_token)

    @classmethod
    def learn(cls, texts: Iterable[str], merges: int) -> "Vocabulary":
        counts = Counter(
            SPACE * spaced + word
            for text in texts
            for spaced, word in tokenise(text)
            if word != SPACE
        )
        words = io.StringIO("".join(f"{word} {count}\n" for word, count in counts.items()))
        codes = io.StringIO()
        if any(len(word) > 1 for word in counts):
            with redirect_stderr(io.StringIO()):  # its progress bar cannot be turned off
                learn_bpe(words, codes, merges, is_dict=True)
        bare = cls(codes.getvalue().split("\n")[1:-1], [])
        pieces = {piece for word in counts for piece in bare._segment(word)}
        # A new word may need a merge's result that no training word was left with.
        pieces |= {code.replace(" ", "").removesuffix("</w>") for code in bare.codes}
        pieces |= {character for word in counts for character in word}
        return cls(bare.codes, sorted(pieces))

    def __len__(self) -> int:
        return len(self.symbols)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and self.state() == other.state()

    def __reduce__(self) -> tuple[Any, ...]:
        return Vocabulary, (self.codes, self.pieces)

    @cached_property
    def is_latin(self) -> bool:
        """Whether most of its words are in Latin letters."""
        return mostly_latin(piece[-1] for piece in self.pieces)

    def state(self) -> dict[str, list[str]]:
        """The arguments that make this vocabulary again."""
        return {"codes": self.codes, "pieces": self.pieces}

    def encode(self, text: str) -> list[int]:
        return [index for token in tokenise(text) for index in self.encode_token(*token)]

    def decode(self, ids: Iterable[int]) -> str:
        return tidy(self.spell(ids).decode(errors="ignore"))

    def spell(self, ids: Iterable[int]) -> bytes:
        """The UTF-8 of bytes and pieces; marks and forms spell nothing."""
        return b"".join(self._bytes[index] for index in ids)

    def _segment(self, word: str) -> tuple[str, ...]:
        return segment(word, self._ranks, None, None, "", (0, 2), {})

    def _encode_token(self, spaced: bool, word: str) -> tuple[int, ...]:
        if word == SPACE:  # the text's own, which must not come back as a space
            return tuple(FIRST_BYTE + byte for byte in (" " * spaced + word).encode())
        ids: list[int] = []
        for piece in self._segment(SPACE * spaced + word):
            if piece in self._ids:
                ids.append(self._ids[piece])
            else:
                ids += [FIRST_BYTE + byte for byte in piece.replace(SPACE, " ").encode()]
        return tuple(ids)
