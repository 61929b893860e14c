"""What `select` holds against this family's candidates."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.language import ENGLISH
from g2t_fairseq.core.record import Triple
from g2t_fairseq.english.booleans import contradicts, truth_of
from g2t_fairseq.english.lexicon import FUNCTION_WORDS, word_set
from g2t_fairseq.english.mentions import keys_of
from g2t_fairseq.english.usage import Use, wording
from g2t_fairseq.english.values import plain_value
from g2t_fairseq.faithfulness.exactness import inexact_names
from g2t_fairseq.models.penalties import unfaithful, unfinished
from g2t_fairseq.models.protocol import Penalty, Sets

FAULT_COST = 400.0  # so that a text with a fault loses to any without
_LATER_PLACE_COST = 30.0
_PHRASE = 4  # words
_INVENTED = 3  # words
_GRAMMAR = word_set("has have had also both not no does do can will but while into per its being")
_BARE_BOOLEAN = re.compile(r"\b(?:true|false|yes|Y|N)\b(?![.-]\w)|\bno[.,]", re.IGNORECASE)


def faults(language: str, has_own_style: bool = False) -> list[Penalty]:
    """The penalties that a sound text does not pay."""
    in_any_language = [unfinished, unfaithful(language, FAULT_COST)]
    if language != ENGLISH:
        return in_any_language
    return [*in_any_language, _slips] if has_own_style else [*in_any_language, _slips, _inventions]


def later_place(_: Sequence[Graph], sets: Sets) -> list[list[float]]:
    """Candidates stand in the order in which they were found sound, which is to be kept."""
    return [[_LATER_PLACE_COST * place for place in range(len(texts))] for texts in sets]


def _slips(graphs: Sequence[Graph], sets: Sets) -> list[list[float]]:
    """What the checker lets pass, since people's texts have it for good reasons and T5's do not."""
    return [
        [FAULT_COST * _count_slips(graph, text.text) for text in texts]
        for graph, texts in zip(graphs, sets, strict=True)
    ]


def _inventions(graphs: Sequence[Graph], sets: Sets) -> list[list[float]]:
    sources = (" ".join(f"{s} {p} {o} {plain_value(p, o)}" for s, p, o in g.facts) for g in graphs)
    return [
        [FAULT_COST * _invents(text.text, source) for text in texts]
        for source, texts in zip(map(keys_of, sources), sets, strict=True)
    ]


def _count_slips(graph: Graph, text: str) -> float:
    """One for what may make the text false, and a half for what makes it clumsy."""
    facts = graph.facts
    booleans = [(p, truth) for _, p, obj in facts if (truth := truth_of(p, obj)) is not None]
    false = [
        *(contradicts(text, predicate, truth) for predicate, truth in booleans),
        *(_reverses(text, fact, graph) for fact in facts),
        len(inexact_names(graph, text)),
    ]
    clumsy = [
        any(_is_singular(text, *values) for values in graph.value_pairs),
        bool(booleans and _BARE_BOOLEAN.search(text)),
        len(_doubled(text) - _doubled(" / ".join(graph.entities))),
        _loops(keys_of(text), keys_of(" ".join(name for fact in facts for name in fact))),
    ]
    return sum(false) + sum(clumsy) / 2


def _is_singular(text: str, predicate: str, one: str, other: str) -> bool:
    """As in "its inflow is the Sele and the Torvo"."""
    predicate, one, other = map(re.escape, (predicate, one, other))
    both = rf"\b{predicate} (?:is|was) (?:an? |the )?{one}(?:,| and) (?:an? |the )?{other}"
    return bool(re.search(both, text, re.IGNORECASE))


def _doubled(text: str) -> set[str]:
    return set(re.findall(r"\b(\w+) \1\b", text.lower()))


def _reverses(text: str, fact: Triple, graph: Graph) -> bool:
    """Whether it has "reports to S" for S | reports to | O, or "is a supplier of O" for S |
    supplier | O, which turn the fact round."""
    subject, predicate, obj = fact
    if not obj[0].isupper() or truth_of(predicate, obj) is not None:
        return False
    alike = [(s, o) for s, p, o in graph.facts if p == predicate]
    words, use = re.escape(predicate), wording(predicate.lower(), obj).use
    if use is Use.NOUN and obj not in (s for s, _ in alike):
        pattern = rf"(?:\bis|\bwas|,) (?:an?|the) {words} (?:of|for) (?:the )?{re.escape(obj)}"
    elif (
        use in (Use.VERB, Use.PASSIVE) and " " in predicate and subject not in (o for _, o in alike)
    ):
        pattern = rf"\b{words} (?:the )?{re.escape(subject)}"
    else:
        return False
    return bool(re.search(pattern, text, re.IGNORECASE))


def _invents(text: str, source: Sequence[str]) -> bool:
    """Whether it has several words in a row that are no part of the graph and of no grammar."""
    stems = {word[:4] for word in source} | FUNCTION_WORDS | _GRAMMAR
    for phrase in re.split(r"[^\w -]|\band\b", text):
        is_new = (not (w.isdigit() or w in stems or w[:4] in stems) for w in keys_of(phrase))
        if any(new and len(list(run)) >= _INVENTED for new, run in groupby(is_new)):
            return True
    return False


def _loops(words: Sequence[str], source: Sequence[str]) -> bool:
    """Whether a phrase comes more often than the graph has any of its words."""
    phrases = Counter(zip(*(words[start:] for start in range(_PHRASE)), strict=False))
    given = Counter(source)
    return any(
        count > max(1, min(given[w] or 99 for w in phrase)) for phrase, count in phrases.items()
    )
