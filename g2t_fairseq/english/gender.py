"""The pronouns that a graph allows."""

import re
from collections.abc import Sequence

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Triple
from g2t_fairseq.english.lexicon import GENDERED

_SHE, _HE = frozenset({"she", "her"}), frozenset({"he", "his", "him"})
_PRONOUNS = dict.fromkeys(("female", "f", "woman", "w", "girl", "she"), _SHE)
_PRONOUNS |= dict.fromkeys(("male", "m", "man", "boy", "he"), _HE)


def stated_pronouns(facts: Sequence[Triple]) -> frozenset[str]:
    """Those of the genders that the facts give."""
    values = (obj for _, predicate, obj in facts if re.search(r"(?i)\b(?:gender|sex)\b", predicate))
    words = re.findall(r"\w+", " ".join(values).lower())
    return frozenset().union(*(_PRONOUNS.get(word, ()) for word in words))


def guessed_pronouns(graph: Graph) -> frozenset[str]:
    """In lower case. A word of a name is never one."""
    words = set(re.findall(r"\w+", " ".join(name for fact in graph.facts for name in fact).lower()))
    return GENDERED - words - stated_pronouns(graph.facts)
