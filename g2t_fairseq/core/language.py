"""A corpus's language. `g2t prepare` settles it once, and data and checkpoints then state it."""

import re
from collections.abc import Iterable

from g2t_fairseq.core.errors import InputError

ENGLISH, RUSSIAN, UNDETERMINED = "en", "ru", "und"
_COMMON = re.compile("the|of|and|is|was|are|has|by|with|from|to|at|it|its|which")
# These are a quarter of English words. Dutch, which shares "is" and "was", stays under a tenth.
_ENGLISH_SHARE = 0.11


def language_code(given: str) -> str:
    """The language of a tag such as `PT` or `en-GB`, as a code in lower case."""
    tag = re.fullmatch(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*", given.lower())
    if not tag:
        raise InputError(f"the language must be a code such as en, ru or pt, not {given}")
    return tag[1]


def guess_language(texts: Iterable[str]) -> str:
    """English, Russian, or else undetermined: for a corpus whose user names no language."""
    words = [word for text in texts for word in re.findall(r"[^\W\d_]+", text.lower())]
    if 2 * sum("а" <= word[0] <= "я" for word in words) > len(words):
        return RUSSIAN
    common = sum(bool(_COMMON.fullmatch(word)) for word in words)
    return ENGLISH if common > _ENGLISH_SHARE * len(words) else UNDETERMINED
