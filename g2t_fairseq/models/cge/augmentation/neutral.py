"""Finding the references that say nothing which only their names gave away.

"Bionico is a dessert from Mexico" is no way to describe `country` for an unknown subject.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from g2t_fairseq.english.forms import PARTIAL_FORMS
from g2t_fairseq.english.lexicon import GENDERED
from g2t_fairseq.models.cge.encoding.levi import Levi
from g2t_fairseq.models.cge.encoding.pairs import Pair
from g2t_fairseq.models.cge.encoding.slots import decode_text
from g2t_fairseq.models.cge.encoding.vocabulary import Vocabulary

_TOKEN = re.compile(r"\{\d+\}|\w+|[.{}]")
_DETERMINERS = ("a", "an", "the", "this")
_NOUN_SHARE = 0.3  # of a noun's uses follow a determiner
_RARE = 1e-5  # of all words; rarer ones are mostly slips


class Reference(NamedTuple):
    """One text of a training pair."""

    pair: Pair
    target: list[int]
    text: str  # with {0}, {1} and so on for the graph's entities


def neutral_references(
    pairs: Sequence[Pair], vocabulary: Vocabulary, english: bool
) -> list[Reference]:
    """They copy every entity, and have no name, number or noun that the graph lacks."""
    partial = {vocabulary.layout.form_ids[form] for form in PARTIAL_FORMS}
    determiners, gendered = (_DETERMINERS, GENDERED) if english else ((), frozenset())
    references = [
        Reference(pair, target, decode_text(target, _numbered(pair.graph), vocabulary, english))
        for pair in pairs
        for target in pair.targets
        if partial.isdisjoint(target)
    ]
    uses: Counter[str] = Counter()
    determined: Counter[str] = Counter()
    for reference in references:
        # "The {0} journal" has its noun one word later.
        for before, word in _bigrams(re.sub(r"(?<=the )\{\d+\} ", "", reference.text.lower())):
            uses[word] += 1
            determined[word] += before in determiners
    least = _RARE * uses.total()
    barred = {word for word, count in uses.items() if count < least} | gendered | {"{", "}"}
    nouns = {word for word, count in uses.items() if determined[word] >= _NOUN_SHARE * count}

    def is_neutral(graph: Levi, text: str) -> bool:
        given = {w[:4] for name in graph.names[graph.entities :] for w in name.lower().split()}
        for before, word in _bigrams(text):
            if word.lower() in barred:
                return False
            if re.fullmatch(r"\{\d+\}", word) or word.lower()[:4] in given:
                continue
            if word.lower() in nouns or word[0].isdigit():
                return False
            if before.lower() in determiners or (word[0].isupper() and before != "."):
                return False
        return all(f"{{{node}}}" in text for node in range(graph.entities))

    return [found for found in references if is_neutral(found.pair.graph, found.text)]


def _numbered(graph: Levi) -> Levi:
    names = [f"{{{node}}}" for node in range(graph.entities)] + graph.names[graph.entities :]
    return Levi(names, graph.subwords, graph.triples)


def _bigrams(text: str) -> Iterator[tuple[str, str]]:
    words = _TOKEN.findall(text)
    return zip([".", *words], words, strict=False)
