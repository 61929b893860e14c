"""Tidying, folding and tokenising text, in any language."""

import re
import unicodedata
from functools import lru_cache

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and ideographs, written without spaces
_TOKEN = re.compile(rf"( ?)([^\W\d{_UNSPACED}]+|\d+|\S)")
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_COLOURS = re.compile(r"\x1b\[[\d;]*m")  # of a terminal
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# The space between two sentences. An initial or a title such as "St." ends none.
SENTENCE_GAP = re.compile(
    r"""(?:(?<=[.!?])|(?<=[.!?]["'”)]))(?<!\b[A-Z]\.)(?<!\b(?:St|Dr|Mr|Ms|Mt)\.)"""
    r""" +(?=["'“(]?[^\Wa-z])|\n+"""
)
_LOOKALIKES = str.maketrans("–—‐‑’‘“”ıłøđ", "----''\"\"ilod")


def tidy(text: str) -> str:
    """The text on one line, with single spaces and composed accents. This is all that
    tokenising loses."""
    return _BLANKS.sub(" ", unicodedata.normalize("NFC", _COLOURS.sub("", text))).strip()


def tokenise(text: str) -> list[tuple[bool, str]]:
    """Words, numbers and single marks, each with whether a space (or the start) precedes it."""
    return [(bool(space), word) for space, word in _TOKEN.findall(" " + tidy(text))]


def is_finished(text: str) -> bool:
    """Whether it ends as a sentence does."""
    return text.rstrip("\"'”»)").endswith((".", "!", "?", "。"))


def harmless(message: str) -> str:
    """With its control characters spelled out, so that a terminal shows them and obeys none."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), message)


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """A word less its case, its accents and its kind of dash or quote."""
    letters = unicodedata.normalize("NFKD", word.lower().translate(_LOOKALIKES))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
