"""Marking the facts of a graph that a model did not meet in training.

Left to itself, a model assumes that a new subject is like the old ones, and that a new predicate
means what a similar name did. The marks tell it to assume nothing (see `augmentation`).
"""

from collections.abc import Mapping, Sequence

from g2t_fairseq.english.forms import DEFAULT
from g2t_fairseq.english.usage import Wording, wording
from g2t_fairseq.models.cge.encoding.known import Known
from g2t_fairseq.models.cge.encoding.levi import Levi
from g2t_fairseq.models.cge.encoding.vocabulary import UNK, Layout

_FIRST_NUMBER = 128  # bytes from here on are no text on their own


def with_new_facts_marked(graph: Levi, known: Known, layout: Layout) -> Levi:
    """The graph as a model that knows `known` is to read it."""
    if known.facts is None:
        return graph
    wordings: dict[str, Wording] = {}
    for _, predicate, obj in filter(known.has_new_predicate, graph.facts):
        wordings.setdefault(predicate, wording(predicate, obj))
    return marked(graph, [fact not in known.facts for fact in graph.facts], wordings, layout)


def marked(
    graph: Levi, new: Sequence[bool], wordings: Mapping[str, Wording], layout: Layout
) -> Levi:
    """A `new` fact's predicate starts with <unk>. Of a predicate in `wordings`, the model reads
    only its use and a number, and copies the wording."""
    numbers = {predicate: number for number, predicate in enumerate(wordings, _FIRST_NUMBER)}
    subwords = list(graph.subwords)
    for (_, node, _), is_new in zip(graph.triples, new, strict=True):
        name = graph.names[node]
        if name in wordings:
            codes = wordings[name].use, numbers[name]
            subwords[node] = [UNK, *(layout.first_byte + code for code in codes)]
        elif is_new:
            subwords[node] = [UNK, *subwords[node]]
    forms = {
        name: {DEFAULT: worded.text, "capital": worded.text[:1].upper() + worded.text[1:]}
        | ({"stem": worded.active} if worded.active else {})
        for name, worded in wordings.items()
    }
    return Levi(graph.names, subwords, graph.triples, forms)
