"""Which words are ordinary English, and which are forms of one word."""

import gzip
import re
from collections.abc import Iterator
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


def _rows(name: str) -> Iterator[list[str]]:
    """A table of LemmInflect, less its names. Importing the package would load spaCy and torch."""
    path = distribution("lemminflect").locate_file(f"lemminflect/resources/{name}_lu.csv.gz")
    lines = gzip.decompress(Path(str(path)).read_bytes()).decode().splitlines()
    return (line.split(",") for line in lines if line[0].islower())


@cache
def _table() -> tuple[dict[str, str], dict[str, str]]:
    """Each word's lemmas, and its parts of speech."""
    found: dict[str, str] = {}
    kinds: dict[str, str] = {}
    for word, kind, lemmas in _rows("lemma"):
        found[word] = f"{found.get(word, word)}/{lemmas}"
        kinds[word] = f"{kinds.get(word, '')} {kind}"
    return found, kinds


@cache
def _verb_forms() -> dict[str, str]:
    found: dict[str, str] = {}
    for _, kind, *forms in _rows("infl"):
        if kind == "verb" and len(forms) == 4:
            named = (
                ("past", forms[0]),
                ("participle", forms[1] or forms[0]),
                ("present", forms[3]),
            )
            found |= {word: name for name, words in named for word in words.split("/")}
    return found


def kinds_of(word: str) -> list[str]:
    """Which of "noun", "verb", "adj" and "adv" a word in lower case can be."""
    return _table()[1].get(word, "").split()


def verb_form(word: str) -> str:
    """ "present", "past" or "participle" for an inflected verb that is never a noun, or ""."""
    kinds = kinds_of(word)
    if not kinds and re.fullmatch(r"[a-z]{3,}(?:izes|ifies)", word):
        return "present"
    is_inflected = "verb" in kinds and word not in _table()[0][word].split("/")[1:]
    is_inflected |= "adj" in kinds and "verb" in kinds  # an adjective is its own lemma
    return _verb_forms().get(word, "") if is_inflected and "noun" not in kinds else ""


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
