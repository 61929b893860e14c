"""The clause that a predicate's own words make, by the rules of English grammar."""

import re

from babel.lists import format_list

from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.core.values.value import Value
from g2t_fairseq.english.articles import GRAMMAR, indefinite
from g2t_fairseq.english.lexicon import word_set
from g2t_fairseq.english.usage import Use, is_participle, is_plural, is_verb, wording
from g2t_fairseq.english.values import plain_predicate

SUBJECT, OBJECT = "{subject}", "{object}"
IS_A = ("type", "rdf type", "instance of", "is a", "is an", "a")
_MODALS = word_set("can may must will should")
_NEGATIVE = word_set("no not non never")
_STATES = word_set(
    """active inactive available public private open free online offline valid optional mandatory
    eligible safe friendly proof ready compliant vegan vegetarian organic remote overdue complete
    urgent present native extinct toxic alive paid"""
)
_PARTIES = ("bill to", "ship to", "deliver to", "remit to", "ship from")
_MASSES = word_set(
    "wifi wi-fi fi internet access water power electricity insurance gps bluetooth gluten sugar"
    " meat milk alcohol caffeine storage support stock data"
)
_OPTIONS = word_set("allowed permitted included required accepted provided enabled available")


def plain_frame(predicate: str, obj: str, is_list: bool) -> str:
    """The clause for a predicate of such values, with the gaps `SUBJECT` and `OBJECT`."""
    meaning = value_of(predicate, obj).meaning
    predicate = re.sub(r"(?<=\w)\(s\)", "", _in_lower_case(plain_predicate(predicate, obj)))
    predicate = predicate.replace("{", "(").replace("}", ")")
    if meaning.type == "truth":
        return _boolean(SUBJECT, predicate, meaning.value == "true")
    look = obj  # by which `wording` tells a count or a date
    if meaning.type == "date":
        look = "2000-01-01" if meaning.precision in ("day", "time") else "2000"
    elif meaning.type in ("number", "duration"):
        look = (
            "0.5"
            if meaning.unit or meaning.currency or meaning.type == "duration"
            else meaning.value
        )
        if isinstance(obj, Value) and look.isdecimal() and len(look) > 2:
            look = "20"  # its column has shown that it is no year
    elif meaning.type == "code" and look[0].isdigit():
        look = "0.5"  # version 3.0 counts nothing
    use, words, _ = wording(predicate, look)
    if predicate in _PARTIES:
        use, words = Use.NOUN, predicate.replace(" ", "-") + " party"
    elif re.match(r"no (?!of )", predicate):  # the "no votes" of a ballot
        use, words = Use.NOUN, f"“{predicate}” value"
    elif predicate in ("from", "to") and meaning.type == "date":
        verb = "starts" if predicate == "from" else "ends"
        return f"{SUBJECT} {verb} {'on' if look[4:] else 'in'} {OBJECT}"
    elif look[0].isdigit() and _is_dangling(use, words, predicate):
        return f"For {SUBJECT}, “{predicate}” is {OBJECT}"
    if use is not Use.VERB:
        words = re.sub(r"^(?:an?|the) ", "", words)
    is_word = len(words.rpartition(" ")[2]) > 3  # and not the "pos" of a position
    if use is Use.COUNT and not is_list and meaning.type != "date" and is_word:
        return f"{SUBJECT} has {OBJECT} {words}"
    if use in (Use.VERB, Use.PASSIVE):
        return f"{SUBJECT} {words} {OBJECT}" + ", among others" * meaning.partial
    is_several = is_list and not any(key == "at" for key, _ in meaning.qualifiers)
    if (
        (is_several or meaning.partial)
        and use is Use.NOUN
        and re.fullmatch(r"[a-z]+(?: [a-z]+)*", words)
    ):
        words = words if is_plural(words) else GRAMMAR.plural_noun(words)
        return f"The {words} of {SUBJECT} {'include' if meaning.partial else 'are'} {OBJECT}"
    verb = "include" if use is Use.PLURAL else "includes" if meaning.partial else "is"
    is_amounts = is_word and is_plural(words) and " of " not in words
    if meaning.type in ("number", "coordinates") and is_amounts and not meaning.partial:
        verb = "are"
    return f"The {words} of {SUBJECT} {verb} {OBJECT}"


def _is_dangling(use: Use, words: str, predicate: str) -> bool:
    """As "rent from" is before a number, and "employed" before a count."""
    is_bare = use is Use.VERB and " " not in words and is_participle(predicate)
    return is_bare or (words.startswith("is ") and not any(map(is_participle, words.split())))


def listed(values: list[str]) -> str:
    """A, B and C."""
    return values[0] if len(values) == 1 else format_list(values, locale="en_GB")


def finished(clause: str) -> str:
    """With a full stop. A name at its start keeps its own case."""
    return clause if clause.endswith((".", "!", "?", ".”")) else f"{clause.rstrip(',;')}."


def _in_lower_case(predicate: str) -> str:
    return re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), predicate)


def _boolean(subject: str, predicate: str, truth: bool) -> str:
    """Where the predicate's grammar is not certain, it is quoted."""
    words, no = predicate.rstrip("?").split() or [predicate], "" if truth else "not "
    first, rest, last = words[0], " ".join(words[1:]), words[-1]
    if _NEGATIVE.isdisjoint(words):
        if rest and first in ("is", "was", *_MODALS):
            return f"{subject} {first} {no}{rest}".replace(" can not ", " cannot ")
        if rest and first == "has":
            if is_participle(words[1]) or words[1] == "been":
                return f"{subject} has {no}{rest}"
            is_mass = is_plural(last) or last.endswith("ing") or last in _MASSES
            article = "no " if not truth else "" if is_mass else f"{indefinite(rest)} "
            return f"{subject} has {article}{rest.removeprefix('a ').removeprefix('an ')}"
        if rest and is_verb(first):
            return (
                f"{subject} {first} {rest}"
                if truth
                else f"{subject} does not {GRAMMAR.plural_verb(first)} {rest}"
            )
        if rest and last in _OPTIONS:
            verb = "are" if is_plural(words[-2]) else "is"
            return f"For {subject}, {' '.join(words[:-1])} {verb} {no}{last}"
        is_state = last in _STATES or (last.endswith(("able", "ible")) and len(last) > 6)
        if is_state or (not rest and is_participle(first)) or (rest and first in ("in", "on")):
            return f"{subject} is {no}{' '.join(words)}"
    return f"For {subject}, “{predicate}” is {'true' if truth else 'false'}"
