"""Choosing an English article once the word after it is known."""

import re

# Before h and u, and before a capital that may be spelled out, the letter does not tell the sound.
_SOUNDS_AS_SPELLED = re.compile("(?!one|eu)[a-gi-tv-z][a-z]")


def article_before(name: str, article: str) -> str:
    """`article` as it must stand before `name`: "a" may become "an", and "the" is not doubled.

    Any other word comes back as it is.
    """
    if article in ("the", "The") and name.startswith("The "):
        return ""
    if article in ("a", "an", "A", "An") and _SOUNDS_AS_SPELLED.match(name):
        return article[0] + "n" * (name[0] in "aeio")
    return article
