"""The clause that a predicate's own words make, by the rules of English grammar."""

import re

from babel.lists import format_list

from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.core.values.value import Value
from g2t_fairseq.english.articles import GRAMMAR, indefinite
from g2t_fairseq.english.dictionary import kinds_of, verb_form
from g2t_fairseq.english.flags import flag_clause
from g2t_fairseq.english.usage import Use, is_participle, is_plural, is_verb, wording
from g2t_fairseq.english.values import plain_predicate

SUBJECT, OBJECT = "{subject}", "{object}"
IS_A = ("type", "rdf type", "instance of", "is a", "is an", "a")
_PARTIES = ("bill to", "ship to", "deliver to", "remit to", "ship from")


def plain_frame(predicate: str, obj: str, is_list: bool) -> str:
    """The clause for a predicate of such values, with the gaps `SUBJECT` and `OBJECT`."""
    meaning = value_of(predicate, obj).meaning
    predicate = re.sub(r"(?<=\w)\(s\)", "", _in_lower_case(plain_predicate(predicate, obj)))
    predicate = predicate.replace("{", "(").replace("}", ")")
    if meaning.type == "truth":
        clause = flag_clause(SUBJECT, predicate, meaning.value == "true")
        return clause or f"For {SUBJECT}, “{predicate}” is {meaning.value}"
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
    elif (former := re.fullmatch(r"no longer (\w+).*", predicate)) and is_verb(former[1]):
        use, words = Use.VERB, predicate
    elif meaning.type == "date" and (period := _period(predicate)):
        return f"{SUBJECT} {period} {OBJECT}"
    elif use is Use.PLURAL and (noun := _before_verb(predicate)):
        return f"The {noun} of {SUBJECT} {predicate.removeprefix(noun).lstrip()} {OBJECT}"
    elif re.match(r"no (?!of )", predicate):  # the "no votes" of a ballot
        use, words = Use.NOUN, f"“{predicate}” value"
    elif predicate in ("from", "to") and meaning.type == "date":
        verb = "starts" if predicate == "from" else "ends"
        return f"{SUBJECT} {verb} {'on' if look[4:] else 'in'} {OBJECT}"
    elif look[0].isdigit() and _is_dangling(use, words, predicate):
        return f"For {SUBJECT}, “{predicate}” is {OBJECT}"
    if use is not Use.VERB:
        words = re.sub(r"^(?:an?|the) ", "", words)
    is_word = len(words.rpartition(" ")[2]) > 3 or words == "men"  # and not the "pos" of a position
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
        is_done = any(map(is_plural, words.split()))  # as "states affected" is
        words = words if is_done else GRAMMAR.plural_noun(words)
        return f"The {words} of {SUBJECT} {'include' if meaning.partial else 'are'} {OBJECT}"
    verb = "include" if use is Use.PLURAL else "includes" if meaning.partial else "is"
    is_amounts = is_word and is_plural(words) and " of " not in words
    is_range = meaning.type == "name" and re.match(r"-?\d(?!\d?:)", obj)  # or "92 × 73 cm"
    is_amounts &= meaning.type in ("number", "coordinates") or bool(is_range)
    if is_amounts and not meaning.partial:
        verb = "are"
    return f"The {words} of {SUBJECT} {verb} {OBJECT}"


def _period(predicate: str) -> str:
    """What leads up to a date, for such predicates as "member since" and "valid until"."""
    state, _, last = predicate.rpartition(" ")
    kinds = kinds_of(state)
    is_state = "adj" in kinds or state in ("online", "offline") or state.startswith("in ")
    if last == "since" and not is_participle(state) and (is_state or kinds == ["noun"]):
        return f"has been {'' if is_state else f'{indefinite(state)} '}{predicate}"
    return f"is {predicate}" if is_state and last in ("from", "until", "to") else ""


def _before_verb(predicate: str) -> str:
    """The noun of "rent excludes", or ""."""
    noun, _, last = predicate.rpartition(" ")
    return noun if verb_form(last) == "present" and "noun" in kinds_of(noun) else ""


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
