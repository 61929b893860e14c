"""Finding a graph's English names in a Russian text by their consonants.

A translated name is not found, so this only compares texts of one graph with each other.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.text import fold
from g2t_fairseq.english.forms import DEFAULT, forms_of

_WORD = re.compile(r"\d+|[^\W\d_]+")
_SPELLINGS = {"дж": "g", "ph": "f", "ch": "s", "ce": "s", "ci": "s", "cy": "s", "x": "ks"}
# Vowels, h, v and w go: Russian spells each of them in several ways.
_LETTERS = dict(zip("бгджзклмнпрстфцчшщcjqz", "bgdgsklmnprstfsssskgks", strict=True))
_LETTERS |= {letter: letter for letter in "bdfgklmnprst"}
_ENDING = 1  # consonants that a case ending may add


@lru_cache(maxsize=1 << 16)
def _sound(word: str) -> str:
    if word.isdigit():
        return word.lstrip("0")
    word = fold(word)
    for spelling, sound in _SPELLINGS.items():
        word = word.replace(spelling, sound)
    return re.sub(r"(.)\1+", r"\1", "".join(_LETTERS.get(letter, "") for letter in word))


def _sounds(text: str) -> set[str]:
    """Less those of one consonant, which any text has."""
    sounds = map(_sound, _WORD.findall(text))
    return {sound for sound in sounds if len(sound) > 1 or sound.isdigit()}


def unheard(facts: Sequence[Triple], texts: Sequence[str]) -> list[float]:
    """For each text, how many entities it lacks; half of a name's words count as half."""
    entities = dict.fromkeys(name for subject, _, obj in facts for name in (subject, obj))
    names = [sounds for name in entities if (sounds := _sounds(forms_of(name)[DEFAULT]))]
    counts = []
    for text in texts:
        heard = _sounds(text)
        heard |= {sound[:-_ENDING] for sound in heard if not sound.isdigit()}
        counts.append(sum(len(name - heard) / len(name) for name in names))
    return counts
