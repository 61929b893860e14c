"""The pronouns that a graph allows."""

import re
from collections.abc import Sequence

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Triple
from g2t_fairseq.english.lexicon import GENDERED

GENDERS = dict.fromkeys(("female", "f", "woman", "w", "girl", "she"), "she")
GENDERS |= dict.fromkeys(("male", "m", "man", "boy", "he"), "he")
_PRONOUNS = {"she": ("she", "her"), "he": ("he", "his", "him")}


def stated_pronouns(facts: Sequence[Triple]) -> frozenset[str]:
    """Those of the genders that the facts give."""
    values = (obj for _, predicate, obj in facts if re.search(r"(?i)\b(?:gender|sex)\b", predicate))
    words = re.findall(r"\w+", " ".join(values).lower())
    return frozenset().union(*(_PRONOUNS[GENDERS[word]] for word in words if word in GENDERS))


def words_for(gender: str) -> set[str]:
    """Those by which a text tells the gender that a value names, such as "her" and "woman"."""
    pronoun = GENDERS.get(gender.lower(), "")
    nouns = (word for word in GENDERS if GENDERS[word] == pronoun and len(word) > 1)
    return {*_PRONOUNS.get(pronoun, ()), *nouns}


def guessed_pronouns(graph: Graph) -> frozenset[str]:
    """In lower case. A word of a name is never one."""
    words = set(re.findall(r"\w+", " ".join(name for fact in graph.facts for name in fact).lower()))
    return GENDERED - words - stated_pronouns(graph.facts)
