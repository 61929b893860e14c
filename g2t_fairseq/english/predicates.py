"""The part that a fact can play in a text, judged by its predicate's words and its value's look.

The word lists are model-written.
"""

import re
from enum import Enum, auto

from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.english.lexicon import FUNCTION_WORDS, word_set


class Role(Enum):
    """What a fact tells of its subject."""

    KIND = auto()  # what it is
    AGENT = auto()  # who made, owns or leads it
    TIME = auto()  # when it began
    PLACE = auto()  # where it is
    DETAIL = auto()  # a code or an address
    OTHER = auto()


_KIND = re.compile(
    r"(?:rdf |\w+ )?type|instance of|is an?|category|class|kind|occupation|profession"
)
_AGENTS = word_set(
    """author writer director founder owner operator manager creator developer designer architect
    builder manufacturer maker publisher producer editor composer artist sculptor painter coach host
    chair chairperson chairman president ceo mayor leader head captain principal curator conductor
    instructor teacher supervisor organizer organiser sponsor supplier contractor maintainer
    inventor customer carrier landlord brand agent physician doctor"""
)
_BEGINNINGS = re.compile(
    r"\b(?:found|establish|built|open|inception|release|publi|launch|creat|birth|born|complet"
    r"|issue|hire|form|introduc|plac|sign|construct|made|discover)"
)
_PLACES = re.compile(
    r"\b(?:locat|headquarter|based|situated|city$|town$|^country$|birth ?place|place of birth)"
)
_CODES = re.compile(r"\b(?:id|identifier|\w*code|\w*phone|tel|fax|isbn|issn|sku|serial|doi)\b")
_DULL = word_set("date number count name place year total has per usd eur gbp")


def role_of(predicate: str, obj: str) -> Role:
    """Both are names (`core.names`)."""
    kind, predicate = value_of(predicate, obj).meaning.type, predicate.lower()
    if kind == "truth":
        return Role.OTHER
    if _KIND.fullmatch(predicate) and len(obj) > 3:  # a blood type is no kind
        return Role.KIND
    if _CODES.search(predicate) or kind in ("address", "coordinates"):
        return Role.DETAIL
    if kind == "date" or re.fullmatch(r"\d{4}", obj):
        return Role.TIME if _BEGINNINGS.search(predicate) else Role.OTHER
    if kind in ("number", "duration") or not obj[0].isalpha() or obj[0].islower():
        return Role.OTHER
    last = predicate.rpartition(" ")[2]
    if last == "by" or last.removesuffix("s") in _AGENTS:
        return Role.AGENT
    return Role.PLACE if _PLACES.search(predicate) else Role.OTHER


def topic_words(predicate: str) -> set[str]:
    """The words by which two predicates are about the same thing."""
    return set(re.findall(r"[a-z]{3,}", predicate.lower())) - FUNCTION_WORDS - _DULL
