"""Plain sentences, which say one fact in its own words and so are true by construction.

The learned checker was trained on these sentences as its claims, so a change here calls for a new
run of benchmarks/quality/checker.py.
"""

import re

from babel.lists import format_list

from g2t_fairseq.core.record import Triple
from g2t_fairseq.english.articles import GRAMMAR, indefinite
from g2t_fairseq.english.booleans import truth_of
from g2t_fairseq.english.lexicon import word_set
from g2t_fairseq.english.usage import Use, is_participle, is_plural, is_verb, wording
from g2t_fairseq.english.values import plain_predicate, plain_value, with_unit

_IS_A = ("type", "rdf type", "instance of", "is a", "is an", "a")
_MODALS = word_set("can may must will should")
_NEGATIVE = word_set("no not non never")
_STATES = word_set(
    """active inactive available public private open free online offline valid optional mandatory
    eligible safe friendly proof ready compliant vegan vegetarian organic remote overdue complete
    urgent present native extinct toxic alive paid"""
)
_PARTIES = ("bill to", "ship to", "deliver to", "remit to", "ship from")
_OPTIONS = word_set("allowed permitted included required accepted provided enabled available")


def plain_sentence(fact: Triple, others: tuple[str, ...] = ()) -> str:
    """One sentence for a fact of names, and for any `others` that are values of its predicate."""
    subject, predicate, obj = fact
    predicate = _in_lower_case(plain_predicate(predicate, obj))
    predicate = re.sub(r"(?<=\w)\(s\)", "", predicate)
    if (truth := truth_of(predicate, obj)) is not None:
        return finished(_boolean(subject, predicate, truth))
    values = [plain_value(predicate, value) for value in (obj, *others)]
    if not others:
        predicate, values[0] = with_unit(predicate, values[0])
    if predicate in _IS_A:
        return finished(f"{subject} is {listed([_with_article(value) for value in values])}")
    use, words, _ = wording(predicate, obj)
    if predicate in _PARTIES:
        use, words = Use.NOUN, predicate.replace(" ", "-") + " party"
    elif re.match(r"no (?!of )", predicate):  # the "no votes" of a ballot
        use, words = Use.NOUN, f"“{predicate}” value"
    elif (
        obj[0].isdigit() and words.startswith("is ") and not any(map(is_participle, words.split()))
    ):
        return finished(f"For {subject}, “{predicate}” is {listed(values)}")  # as "rent from"
    if use is not Use.VERB:
        words = re.sub(r"^(?:an?|the) ", "", words)
    if use is Use.COUNT and not others:
        return finished(f"{subject} has {values[0]} {words}")
    if use in (Use.VERB, Use.PASSIVE):
        return finished(f"{subject} {words} {listed(values)}")
    if others and use is Use.NOUN and re.fullmatch(r"[a-z]+(?: [a-z]+)*", words):
        return finished(f"The {GRAMMAR.plural_noun(words)} of {subject} are {listed(values)}")
    verb = "include" if use is Use.PLURAL else "is"
    return finished(f"The {words} of {subject} {verb} {listed(values)}")


def listed(values: list[str]) -> str:
    """A, B and C."""
    return format_list(values, locale="en_GB")


def finished(clause: str) -> str:
    """With a full stop. A name at its start keeps its own case."""
    return clause if clause.endswith((".", "!", "?")) else f"{clause}."


def _in_lower_case(predicate: str) -> str:
    return re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), predicate)


def _with_article(kind: str) -> str:
    if re.match(r"(?i)(?:an?|the) ", kind):
        return kind
    return f"{indefinite(kind)} {kind}"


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
            return f"{subject} has {'' if truth else 'no '}{rest}"
        if rest and is_verb(first):
            return (
                f"{subject} {predicate}"
                if truth
                else f"{subject} does not {GRAMMAR.plural_verb(first)} {rest}"
            )
        if rest and last in _OPTIONS:
            verb = "are" if is_plural(words[-2]) else "is"
            return f"For {subject}, {' '.join(words[:-1])} {verb} {no}{last}"
        is_state = last in _STATES or (last.endswith(("able", "ible")) and len(last) > 6)
        if is_state or (not rest and is_participle(first)) or (rest and first in ("in", "on")):
            return f"{subject} is {no}{predicate}"
    return f"For {subject}, “{predicate}” is {'true' if truth else 'false'}"
