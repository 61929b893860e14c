"""Which words are ordinary English, and which are forms of one word."""

import gzip
import re
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

from g2t_fairseq.english.lexicon import FUNCTION_WORDS, word_set

# What the dictionary lacks. The list is model-written.
_MORE = FUNCTION_WORDS - word_set("de del la le el di da do du van von der den s i") | word_set(
    """per via into onto than not no non all any each other about above across after against among
    around before behind below between beyond during near off out over since through under until
    upon within without can may must should will website webpage runtime timezone timestamp username
    filename dataset database smartphone touchscreen bluetooth podcast app blog online offline taxon
    taxa drivetrain powertrain wheelbase roadster geolocation headcount lifespan homepage playlist
    firmware backend frontend wifi wi fi vegan gluten metro co ceo tv hydro biomass"""
)
_SPELLINGS = (
    ("our", "or"),
    ("ise", "ize"),
    ("isation", "ization"),
    ("tre", "ter"),
    ("ence", "ense"),
)
_PREFIX = re.compile(r"sub|non|pre|co|re|un|multi|inter|in|out|over|under|back|super|micro")
_SUFFIX = re.compile(r"(?:ship|ness|ity|ly|less|able|er|ed|y)$")


@cache
def _table() -> tuple[dict[str, str], set[str]]:
    """The lemmas and adjectives of LemmInflect.

    Importing the package would load spaCy and torch where they exist."""
    path = distribution("lemminflect").locate_file("lemminflect/resources/lemma_lu.csv.gz")
    found: dict[str, str] = {}
    adjectives = set()
    for line in gzip.decompress(Path(str(path)).read_bytes()).decode().splitlines():
        word, kind, lemmas = line.split(",")
        if word.islower():  # and so no name
            found[word] = f"{found.get(word, word)}/{lemmas}"
            if kind == "adj":
                adjectives.add(word)
    return found, adjectives


def is_adjective(word: str) -> bool:
    """Whether a word in lower case can be one."""
    return word in _table()[1]


@lru_cache(maxsize=1 << 14)
def lemmas_of(word: str) -> frozenset[str]:
    """The word, which is in lower case, and each word that it may be a form of."""
    found = {*_table()[0].get(word, word).split("/"), word.removesuffix("s") * (len(word) > 3)} - {
        ""
    }
    return frozenset(found | {re.sub(f"{a}$", b, w) for w in found for a, b in _SPELLINGS})


def is_ordinary(word: str) -> bool:
    """Whether a word in lower case is English, and so no abbreviation or term of art."""
    stems = {word, word.removesuffix("s")}
    stems |= {stem[found.end() :] for stem in stems if (found := _PREFIX.match(stem))}
    stems |= {_SUFFIX.sub(end, stem) for stem in stems for end in ("", "e")}
    known = (stem for stem in stems if len(stem) > 3 or stem == word)
    return any(stem in _MORE or stem in _table()[0] for stem in known)
