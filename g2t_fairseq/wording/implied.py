"""The facts that another fact says too, and that a text therefore says once."""

import re
from collections.abc import Sequence
from functools import lru_cache

from g2t_fairseq.core.graph import is_qualified
from g2t_fairseq.core.names import slot_key
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.english.labels import without_form
from g2t_fairseq.wording.forms import form_of
from g2t_fairseq.wording.phrasebook import Phrasebook

_TIME = re.compile(r"\b(?:year|date|of)\b")
_NAME_PART = re.compile(r"(?:given|family|first|last) name|surname|name|title|label")


def implied(book: Phrasebook, facts: Sequence[Triple]) -> set[Triple]:
    """A birth year beside the birth date, a country's code beside its name, and a part of the
    subject's own name. What the user's wording mentions is theirs to say."""
    candidates = book.rewords and _candidates(book, tuple([fact[1] for fact in facts]))
    found = set()
    for at, others in candidates or ():
        subject, _, obj = fact = facts[at]
        rivals = (facts[other] for other in others if facts[other][0] == subject)
        is_named = not others and f" {obj} " in f" {subject} "
        if (is_named or any(_says(rival, fact) for rival in rivals)) and not is_qualified(fact):
            found.add(fact)
    # A subject keeps a fact, and a person keeps what shows that they are one.
    cues: dict[str, set[str]] = {}
    for fact in set(facts) - found if found else ():
        cues.setdefault(fact[0], set()).update(form_of(book, *fact[1:]).cue.split())
    told = (fact for fact in found if fact[0] in cues)
    return {fact for fact in told if cues[fact[0]].issuperset(form_of(book, *fact[1:]).cue.split())}


def needed(book: Phrasebook, facts: Sequence[Triple]) -> tuple[Triple, ...]:
    """Less those that are left out or implied."""
    kept = book.kept(facts)
    spare = implied(book, kept)
    return tuple(fact for fact in kept if fact not in spare) if spare else kept


@lru_cache(maxsize=1 << 10)
def _candidates(book: Phrasebook, predicates: tuple[str, ...]) -> list[tuple[int, list[int]]]:
    """By the predicates alone: each fact that may be implied, with those that may imply it."""
    fuller: dict[str, list[int]] = {}
    found = []
    for at, predicate in enumerate(map(str.lower, predicates)):
        noun = without_form(predicate)
        if noun != predicate or re.search(r"\bdate\b", predicate):
            fuller.setdefault(_topic(noun), []).append(at)
    for at, predicate in enumerate(map(str.lower, predicates)):
        if slot_key(predicate) in book.mentions:
            continue
        if _NAME_PART.fullmatch(predicate):
            found.append((at, list[int]()))
        elif without_form(predicate) == predicate and not re.search(r"\bdate\b", predicate):
            found += [(at, others[:5]) for others in [fuller.get(_topic(predicate))] if others]
    return found


def _topic(predicate: str) -> str:
    return " ".join(_TIME.sub("", predicate).split())


def _says(full: Triple, short: Triple) -> bool:
    meaning, other = value_of(*full[1:]).meaning, value_of(*short[1:]).meaning
    if "year" in short[1].lower():
        is_exact = meaning.type == other.type == "date" and not (meaning.bound or other.bound)
        return full[2] == short[2] or (is_exact and meaning.value[:4] == other.value)
    return short[2].isupper() and len(short[2]) <= 3 < len(full[2]) and "date" not in full[1]
