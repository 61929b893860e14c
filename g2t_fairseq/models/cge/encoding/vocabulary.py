"""The joint BPE codes and the symbols that they give, which spell any text."""

import io
from collections import Counter
from collections.abc import Iterable
from contextlib import redirect_stderr
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from subword_nmt.apply_bpe import encode as segment
from subword_nmt.learn_bpe import learn_bpe

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.text import tidy, tokenise
from g2t_fairseq.english.forms import FORMS
from g2t_fairseq.russian.cases import CASES

SPACE = "▁"
# The first four are fairseq's, though <unk> marks a new fact here (`marks`).
# <glue> stands before a slot that follows no space. Every layout starts with these.
_MARKS = ("<s>", "<pad>", "</s>", "<unk>", "<subject>", "<predicate>", "<object>", "<glue>")
BOS, PAD, EOS, UNK, SUBJECT, PREDICATE, OBJECT, GLUE = range(len(_MARKS))


@dataclass(frozen=True)
class Layout:
    """What the ids before and after the BPE pieces stand for. It is stored with the vocabulary, so
    that a new mark or form changes no trained model. The defaults are those of a new vocabulary."""

    marks: tuple[str, ...] = _MARKS
    forms: tuple[str, ...] = FORMS
    slots: int = 3 * limits.MODEL_TRIPLES

    @cached_property
    def first_byte(self) -> int:
        """The id of byte 0."""
        return len(self.marks) + len(self.forms)

    @cached_property
    def form_ids(self) -> dict[str, int]:
        """The id of each form."""
        return {form: index for index, form in enumerate(self.forms, len(self.marks))}

    @cached_property
    def form_names(self) -> dict[int, str]:
        """The form that each of those ids stands for."""
        return {index: form for form, index in self.form_ids.items()}

    @cached_property
    def has_cases(self) -> bool:
        """Whether a model with this layout declines Russian names."""
        return CASES.keys() <= self.form_ids.keys()


class Vocabulary:
    """Ids run: marks, forms, the 256 bytes, BPE pieces. Slot k has the id `len(vocabulary) + k`.

    A piece that training never saw is written as its bytes, so nothing is ever unknown.
    """

    def __init__(
        self,
        codes: list[str],
        pieces: list[str],
        layout: Layout | None = None,
        translations: dict[str, str] | None = None,
    ) -> None:
        """`translations` are what the slots of these entities write in place of their names."""
        self.codes, self.pieces, self.translations = codes, pieces, translations or {}
        self.layout = layout = layout or Layout()
        self.symbols = [
            *layout.marks,
            *(f"<{form}>" for form in layout.forms),
            *(f"<0x{byte:02X}>" for byte in range(256)),
            *pieces,
        ]
        self._ids = {piece: index for index, piece in enumerate(pieces, layout.first_byte + 256)}
        self._ranks = {tuple(code.split(" ")): rank for rank, code in enumerate(codes)}
        self._bytes = [b""] * layout.first_byte + [bytes([byte]) for byte in range(256)]
        self._bytes += [piece.replace(SPACE, " ").encode() for piece in pieces]
        self.encode_token = lru_cache(maxsize=1 << 16)(self._encode_token)

    @classmethod
    def learn(cls, texts: Iterable[str], merges: int) -> "Vocabulary":
        """The vocabulary of at most so many BPE merges over the texts."""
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
        return Vocabulary, (self.codes, self.pieces, self.layout, self.translations)

    def state(self) -> dict[str, Any]:
        """As plain values, for prepared data and checkpoints."""
        marks, forms, slots = self.layout.marks, self.layout.forms, self.layout.slots
        layout = {"marks": list(marks), "forms": list(forms), "slots": slots}
        translations = {"translations": self.translations} if self.translations else {}
        return {"codes": self.codes, "pieces": self.pieces, "layout": layout, **translations}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Vocabulary":
        """The reverse of `state`."""
        try:
            stored = state["layout"]
            layout = Layout(tuple(stored["marks"]), tuple(stored["forms"]), int(stored["slots"]))
            return cls(state["codes"], state["pieces"], layout, dict(state.get("translations", {})))
        except (KeyError, TypeError, ValueError, AttributeError):
            raise InputError("the stored vocabulary is damaged") from None

    def encode(self, text: str) -> list[int]:
        """The ids of a text's pieces."""
        return [index for token in tokenise(text) for index in self.encode_token(*token)]

    def decode(self, ids: Iterable[int]) -> str:
        """The reverse of `encode`."""
        return tidy(self.spell(ids).decode(errors="ignore"))

    def spell(self, ids: Iterable[int]) -> bytes:
        """The UTF-8 of bytes and pieces; marks and forms spell nothing."""
        return b"".join(self._bytes[index] for index in ids)

    def _segment(self, word: str) -> tuple[str, ...]:
        return segment(word, self._ranks, None, None, "", (0, 2), {})

    def _encode_token(self, spaced: bool, word: str) -> tuple[int, ...]:
        if word == SPACE:  # the text's own, which must not come back as a space
            return tuple(self.layout.first_byte + byte for byte in (" " * spaced + word).encode())
        ids: list[int] = []
        for piece in self._segment(SPACE * spaced + word):
            if piece in self._ids:
                ids.append(self._ids[piece])
            else:
                ids += [
                    self.layout.first_byte + byte for byte in piece.replace(SPACE, " ").encode()
                ]
        return tuple(ids)
