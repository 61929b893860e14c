"""The pronouns that a text may not use, because the graph states nobody's gender."""

import re

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.english.lexicon import GENDERED


def guessed_pronouns(graph: Graph) -> frozenset[str]:
    """In lower case. There are none if a fact gives a gender, and a word of a name is never one."""
    words = set(re.findall(r"\w+", " ".join(name for fact in graph.facts for name in fact).lower()))
    return GENDERED - words if words.isdisjoint(("gender", "sex")) else frozenset()
