"""Facts whose value is true or false, which a text says by the predicate's words alone."""

from collections.abc import Iterable, Sequence

from g2t_fairseq.english.lexicon import FUNCTION_WORDS
from g2t_fairseq.english.mentions import keys_of


def stems_of(predicate: str) -> list[str]:
    """The first two to four letters of the predicate's telling words, the longest word first."""
    telling = sorted((w for w in keys_of(predicate) if w not in FUNCTION_WORDS), key=len)[::-1]
    return [word.removesuffix("s")[:4] for word in telling if len(word) > 2 and word != "has"]


def stems_in(words: Iterable[str]) -> set[str]:
    """Every stem for which `places_of` would find a place, to test many predicates at once."""
    return {form[:n] for w in words for form in (w, w.removeprefix("un")) for n in (2, 3, 4)}


def places_of(predicate: str, words: Sequence[str]) -> list[int]:
    """Where a text's `words` have those of the predicate, the longest first, with any ending."""
    starts = [(stem, f"un{stem}") for stem in stems_of(predicate)]
    return [at for start in starts for at, word in enumerate(words) if word.startswith(start)]
