"""The clause for a fact that is true or false. The word lists are model-written."""

import re

from g2t_fairseq.english.articles import GRAMMAR, indefinite
from g2t_fairseq.english.dictionary import kinds_of
from g2t_fairseq.english.lexicon import word_set
from g2t_fairseq.english.usage import PREPOSITIONS, is_participle, is_plural, is_verb

_MODALS = word_set("can may must will should")
_NEGATIVE = word_set("no not non never")
_STATES = word_set(
    """active inactive available public private open free online offline valid optional mandatory
    eligible safe friendly proof ready compliant vegan vegetarian organic remote overdue complete
    urgent present native extinct toxic alive paid resistant tolerant sensitive halal kosher
    for-profit non-profit nonprofit low-cost open-source operational annual secret"""
)
_MASSES = word_set(
    """wifi wi-fi fi internet access water power electricity insurance gps bluetooth gluten sugar
    meat milk alcohol caffeine storage support stock data admission entry"""
)
# A subject has these, where it might be, win or mention some other noun.
_FITTINGS = word_set(
    """wifi wi-fi fi internet parking pool lift elevator garden garage balcony terrace gym sauna spa
    kitchen toilet toilets restroom restrooms shower showers conditioning heating lighting access
    bluetooth gps warranty playground dishwasher fireplace heater roof ramp sensor camera
    touchscreen backup steering basement"""
)
_OPTIONS = word_set("allowed permitted included required accepted provided enabled available")


def flag_clause(subject: str, predicate: str, truth: bool) -> str:
    """It is "" where the predicate's grammar is not certain."""
    words, no = predicate.rstrip("?").split() or [predicate], "" if truth else "not "
    first, rest, last = words[0], " ".join(words[1:]), words[-1]
    if not _NEGATIVE.isdisjoint(words):
        return ""
    if rest and first in ("is", "was", *_MODALS):
        return f"{subject} {first} {no}{rest}".replace(" can not ", " cannot ")
    if rest and first == "has":
        is_perfect = (is_participle(words[1]) and words[1] not in _STATES) or words[1] == "been"
        return f"{subject} has {no}{rest}" if is_perfect else _having(subject, rest, truth)
    if rest and is_verb(first):
        return f"{subject} {first if truth else f'does not {GRAMMAR.plural_verb(first)}'} {rest}"
    if rest and last in _OPTIONS:
        verb = "are" if is_plural(words[-2]) else "is"
        return f"For {subject}, {' '.join(words[:-1])} {verb} {no}{last}"
    if _is_state(words):
        return f"{subject} is {no}{' '.join(words)}"
    is_noun_phrase = PREPOSITIONS.isdisjoint(words) and not any(map(is_plural, words[:-1]))
    is_fitting = last.lower() in _FITTINGS and is_noun_phrase and not first.endswith("ing")
    is_fitting |= not rest and last.lower() in _FITTINGS
    return _having(subject, " ".join(words), truth) if is_fitting else ""


def _having(subject: str, thing: str, truth: bool) -> str:
    last = thing.rpartition(" ")[2].lower()
    is_mass = is_plural(last) or last.endswith("ing") or last in _MASSES
    article = "no " if not truth else "" if is_mass else f"{indefinite(thing)} "
    return f"{subject} has {article}{thing.removeprefix('a ').removeprefix('an ')}"


def _is_state(words: list[str]) -> bool:
    """As "tidal", "slip resistant", "under warranty" and "safe to drink" are."""
    if len(words) > 2 and words[1] in PREPOSITIONS and words[0] != "built":  # built-in GPS
        return is_participle(words[0]) or _is_adjective(words[0])
    if len(words) > 1 and words[0] in ("in", "on", "under", "above", "below"):
        return True
    if len(words) == 1 and (is_participle(words[0]) or _is_adjective(words[0])):
        return True
    last = words[-1].rpartition("-")[2]
    return last in _STATES or bool(re.fullmatch(r"\w{3,}(?:able|ible|less|proof)", last))


def _is_adjective(word: str) -> bool:
    kinds = kinds_of(word)
    is_sure = "adj" in kinds and {"noun", "verb"}.isdisjoint(kinds)
    return is_sure or word in _STATES or bool(re.fullmatch(r"\w{3,}[ai]ble", word))
