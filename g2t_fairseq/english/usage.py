"""How an English sentence can use a predicate, judged by the predicate's name alone.

The word lists are model-written. A name that fits no other rule is taken for a noun.
"""

import re
from enum import IntEnum
from typing import NamedTuple

from g2t_fairseq.english.dictionary import verb_form
from g2t_fairseq.english.lexicon import word_set


class Use(IntEnum):
    """Models read these numbers, so they are part of the checkpoint's format."""

    NOUN = 0  # The *mouth* of S is O.
    PLURAL = 1  # The *products* of S include O.
    COUNT = 2  # S has O *beds*.
    VERB = 3  # S *is a member of* O.
    PASSIVE = 4  # S *was founded by* O, and so O *founded* S.


class Wording(NamedTuple):
    """A predicate's words in a sentence, and for a passive its active verb too."""

    use: Use
    text: str
    active: str = ""


PREPOSITIONS = word_set(
    """of by in on at to for from with as into onto through over under near between within against
    about after before during since until via than upon around across along above below behind"""
)
_AUXILIARIES = word_set("is are was were can could may might must will should does did had")
_IRREGULAR = word_set(
    """born built made known written given held found shown sold set taken drawn grown spoken sung
    won taught bought led shot run kept seen sent begun chosen driven flown worn eaten beaten"""
)
_PASTS = word_set("wrote drew sang began ran became gave took met left lost fought flew grew spoke")
# These end in -ed, and are nouns all the same.
_NOT_PARTICIPLES = word_set("speed breed seed feed bed shed creed need deed weed hundred watershed")
# Participles that tell how things stand, and so go with "is".
_STATES = word_set(
    """located situated based known owned operated maintained managed used related associated
    affiliated connected headquartered married spoken made composed bordered surrounded governed
    powered found contained included involved interested linked licensed required caused treated
    employed led run served followed preceded named called classified listed sponsored attached
    dedicated derived supported administered covered crossed eaten grown sold regulated"""
)
# A subject does these itself, whatever follows.
_INTRANSITIVE = word_set(
    """died lived worked studied graduated appeared starred acted competed participated retired
    resided collaborated moved emigrated originated occurred happened started ended premiered
    debuted belonged contributed specialized specialised opened closed stood slept"""
)
_INTRANSITIVE_WITH = {
    "played": ("for", "in", "with", "at", "against"),
    "served": ("in", "as", "on"),
    "performed": ("with",),
    "taught": ("at",),
}
_VERBS = word_set(
    """knows likes loves owns uses contains includes crosses borders produces makes manufactures
    develops publishes sells employs manages operates leads follows precedes succeeds replaces
    treats causes prevents inhibits activates affects requires supports provides offers serves
    speaks teaches studies writes plays eats hunts orbits depicts describes cites mentions
    implements extends imports exports regulates encodes binds targets connects joins covers holds
    hosts houses represents governs controls creates runs needs attends visits directs supervises
    enables generates emits consumes supplies funds sponsors maintains influences involves defines
    measures stores carries protects feeds pollinates overlaps touches accepts calls trains
    allows permits takes ships delivers excludes blocks owes supersedes references monitors
    processes handles lacks sends receives rents leases insures guarantees approves amends
    complements contradicts collects exhibits grows hires mentors coaches opposes prohibits
    adjoins administers admits advises alters appraises assembles attracts audits bans brings builds
    buys cancels catalyzes certifies cleans commemorates concerns conducts converts corrects defends
    denies destroys detects discourages dislikes distributes explains fits forbids installs
    interprets introduces investigates invokes modifies narrates notifies opens overlooks
    overrides oversees performs promotes raises reads recommends refuses refutes rejects relieves
    removes repeals resells restricts separates spans stimulates suppresses transports unlocks
    upregulates downregulates"""
)
_ADJECTIVES = word_set("north south east west northeast northwest southeast southwest capable part")
_ONE_OF_MANY = word_set(
    """member type kind subclass subtype instance student citizen resident friend child parent
    sibling subsidiary tributary example variant symptom component graduate employee alumnus
    colleague neighbour neighbor native fan cause division branch descendant ancestor ingredient"""
)
_SINGULAR = re.compile(r".*(?:ss|us|is|ics|series|species|news|headquarters|alias|gas|lens|atlas)")
_YEAR, _DATE = re.compile(r"-?\d{3,4}|\d{4}-\d\d"), re.compile(r"\d{4}-\d\d-\d\d")
_SEVERAL = re.compile(r"(?!1$)\d[\d,]*(?:\.0)?")


def wording(predicate: str, obj: str) -> Wording:
    """Both are names (`core.names`). The object tells a count or a date from other things."""
    first, _, rest = predicate.partition(" ")
    last = predicate.rpartition(" ")[2]
    if predicate in ("type", "a", "is a", "is an"):
        return Wording(Use.NOUN, "type")
    if first in ("has", "have") and rest:
        is_phrase = last in PREPOSITIONS or is_participle(last)
        return Wording(Use.VERB, f"has {rest}") if is_phrase else wording(rest, obj)
    if first in ("is", "was") and last in PREPOSITIONS:
        return _with_copula(first, rest)
    is_past = first in _PASTS or verb_form(first) == "past"
    is_present = is_verb(first) and not (_SEVERAL.fullmatch(obj) or rest.startswith("per "))
    if first in _AUXILIARIES or is_past or is_present:
        return Wording(Use.VERB, predicate)
    if last in PREPOSITIONS:
        return _before_preposition(predicate, first, last)
    if not rest and is_participle(first):
        if _YEAR.fullmatch(obj) or _DATE.fullmatch(obj):
            return wording(f"{first} {'in' if _YEAR.fullmatch(obj) else 'on'}", obj)
        if first in ("born", "died", "located", "based", "headquartered"):
            return wording(f"{first} in", obj)
        return Wording(Use.VERB, f"is {first}" if first in ("named", "called") else first)
    return _noun(predicate, obj)


def is_verb(word: str) -> bool:
    """Whether it is surely a verb in the third person, such as "owns"."""
    return word in _VERBS or (verb_form(word) == "present" and word not in ("is", "has"))


def is_participle(word: str) -> bool:
    """Whether it is a past participle, such as "built"."""
    if word.endswith("ed"):
        return word not in _NOT_PARTICIPLES
    return word in _IRREGULAR or verb_form(word) == "participle"


def is_plural(word: str) -> bool:
    """Whether it looks like a noun's plural."""
    return word in ("children", "people", "men", "women") or (
        word.endswith("s") and word.islower() and not _SINGULAR.fullmatch(word)
    )


def _before_preposition(predicate: str, first: str, last: str) -> Wording:
    acts = (first in _INTRANSITIVE and last != "by") or last in _INTRANSITIVE_WITH.get(first, ())
    is_present = is_plural(first) and first.endswith("s")
    if acts or (is_present and (last != "of" or first in ("consists", "dies"))):
        return Wording(Use.VERB, predicate)
    participles = [word for word in predicate.split() if is_participle(word)]
    return _with_copula("was" if participles and participles[0] not in _STATES else "is", predicate)


def _with_copula(copula: str, phrase: str) -> Wording:
    words = phrase.split()
    if copula == "was" and words[1:] == ["by"] and words[0].endswith("ed"):
        return Wording(Use.PASSIVE, f"was {phrase}", words[0])
    bare = words[0] in ("a", "an", "the", *_ADJECTIVES, *PREPOSITIONS)
    if words[-1] == "of" and not bare and not any(map(is_participle, words)):
        article = ("an" if phrase[0] in "aeio" else "a") if words[-2] in _ONE_OF_MANY else "the"
        phrase = f"{article} {phrase}"
    elif phrase == "same as":
        phrase = "the same as"
    return Wording(Use.VERB, f"{copula} {phrase}")


def _noun(predicate: str, obj: str) -> Wording:
    counted = re.sub(r"^(?:number|num|no)(?: of)? ", "", predicate)
    # The head of "country of origins" is its first noun.
    head = re.split(r" (?:of|in|at|for|per|\()", counted)[0].rpartition(" ")[2]
    if is_plural(head) and _SEVERAL.fullmatch(obj):
        return Wording(Use.COUNT, counted)
    is_list = is_plural(head) and counted == predicate and not obj[:1].isdigit()
    return Wording(Use.PLURAL if is_list else Use.NOUN, predicate)
