"""Declining Russian names, so that a model can copy one in the case that its sentence needs."""

import re
from functools import cache, lru_cache
from typing import Any

# Our name for each case, and pymorphy3's.
CASES = {
    "genitive": "gent",
    "prepositional": "loct",
    "instrumental": "ablt",
    "accusative": "accs",
    "dative": "datv",
}
_GOVERNING = {
    "genitive": "из от для у до около",
    "prepositional": "в во на о об при",
    "instrumental": "с со под над между является являются являлся стал",
    "dative": "к по",
}
CASE_AFTER = {word: case for case, words in _GOVERNING.items() for word in words.split()}
_WORD = re.compile(r"[а-яё]+(?:-[а-яё]+)*", re.IGNORECASE)
_PERSON = {"Name", "Surn", "Patr"}


def is_russian(name: str) -> bool:
    """Whether a name starts with a Russian word."""
    return bool(_WORD.match(name))


@lru_cache(maxsize=1 << 14)
def declined(name: str) -> dict[str, str]:
    """A name in each of `CASES`. Only its first noun and the adjectives before that change, or
    every part of a person's name: "Международный аэропорт Агра" keeps its Агра."""
    words = name.split(" ")
    changing = _changing(words)
    return {
        case: " ".join([*_in_case(words, changing, tag), *words[len(changing) :]])
        for case, tag in CASES.items()
    }


def _changing(words: list[str]) -> list[Any]:
    """The readings of the leading words that decline, where None is one that stays."""
    readings = []
    for word in words:
        if not _WORD.fullmatch(word) or word.isupper():
            break
        readings.append([r for r in _analyser().parse(word) if r.tag.case == "nomn"])
    given = next((r for r in readings[0] if "Name" in r.tag), None) if readings else None
    if given and len(readings) == len(words) > 1 and all(word[0].isupper() for word in words):
        return [given, *(_family_name(of_word, given.tag.gender) for of_word in readings[1:])]
    adjectives: list[Any] = []
    for at, of_word in enumerate(readings):
        adjective = next((r for r in of_word if r.tag.POS in ("ADJF", "PRTF")), None)
        noun = next((r for r in of_word if r.tag.POS == "NOUN"), None)
        if adjective and at + 1 < len(readings):
            adjectives.append(adjective)
        elif noun and adjectives:
            return [*adjectives, noun]
        elif noun:
            # In "Атлантик Сити" the first word is only half of a foreign name.
            is_half = words[1:2] and words[1].istitle() and not noun.is_known
            return [] if is_half else [noun]
        else:
            break
    return []


def _family_name(readings: list[Any], gender: str) -> Any:
    """A woman's family name stays as it is unless it ends as a Russian woman's does."""
    alike = [r for r in readings if r.tag.gender == gender and r.tag.number == "sing"]
    return next((r for r in alike if _PERSON & r.tag.grammemes), alike[0] if alike else None)


def _in_case(words: list[str], readings: list[Any], tag: str) -> list[str]:
    # The accusative of an adjective depends on whether its noun is alive.
    alive = {readings[-1].tag.animacy} - {None} if readings and readings[-1] else set()
    changed = []
    for word, reading in zip(words, readings, strict=False):
        form = reading and (reading.inflect({tag} | alive) or reading.inflect({tag}))
        changed.append(_like(form.word, word) if form else word)
    return changed


def _like(form: str, word: str) -> str:
    """pymorphy3 writes in lower case and with ё, so the word's own letters replace its."""
    form = form if "ё" in word.lower() else form.replace("ё", "е")
    kept = [old if old.lower() == new else new for old, new in zip(word, form, strict=False)]
    return "".join(kept) + form[len(kept) :]


@cache
def _analyser() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()
