"""Choosing an English article once the word after it is known."""

import re
from functools import lru_cache
from typing import Any

import inflect

from g2t_fairseq.core.text import fold

GRAMMAR: Any = inflect.engine()
_WITH_THE = re.compile(
    r"USA|UK|UAE|USSR|EU|Philippines|Netherlands|Bahamas|Gambia|Maldives|Seychelles|Comoros"
    r"|United (?:States(?: of America)?|Kingdom(?: of .+)?|Arab Emirates|Nations)"
    r"|(?:[A-Z][\w'’.-]+ ){1,3}(?:Republic|Islands|Empire|Union|Federation)"
    r"|(?:(?:[A-Z][\w'’]+ ){0,2}Republic|Kingdom|Duchy|Principality|University|City|Isle|Gulf|Vale"
    r"|Ministry|Department) of [^,]+"
)


def indefinite(phrase: str) -> str:
    """ "a" or "an", by how the phrase is spoken."""
    word = re.findall(r"\d+(?:,\d{3})*|[^\W\d_]+|$", phrase[:30])[0]
    return _before_word(word)


@lru_cache(maxsize=1 << 14)
def _before_word(word: str) -> str:
    if word[:1].isdecimal():
        is_year = re.fullmatch(r"1[1-9]\d\d", word)  # eighteen hundred
        word = GRAMMAR.number_to_words(int(word[:2] if is_year else word.replace(",", "")))
    elif word.isupper() and len(word) <= 4:  # spelled out, as HR is
        return "a" if word[0] == "U" else GRAMMAR.a(word).split()[0]
    return GRAMMAR.a(fold(word)).split()[0] if fold(word).isascii() and word else "a"


def article_before(name: str, article: str) -> str:
    """`article` as it must stand before `name`: "a" may become "an", and "the" is not doubled.

    Any other word comes back as it is.
    """
    if article in ("the", "The") and name.startswith("The "):
        return ""
    return article[0] + indefinite(name)[1:] if article in ("a", "an", "A", "An") else article


def takes_the(name: str) -> bool:
    """As "Philippines" and "Kingdom of Italy" do. The list is model-written."""
    return bool(_WITH_THE.fullmatch(name)) and not name.startswith("The ")
