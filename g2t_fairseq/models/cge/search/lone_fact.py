"""Candidates for a graph of one new fact.

A model knows one or two ways to say such a fact. Pressed for more, it reverses or garbles it. So
only its sure texts are kept, and the frames for the predicate's use make up the number.
"""

from g2t_fairseq.english.forms import DEFAULT
from g2t_fairseq.english.frames import by_use
from g2t_fairseq.english.usage import Use, wording
from g2t_fairseq.models.cge.encoding.known import Known
from g2t_fairseq.models.cge.encoding.levi import Levi
from g2t_fairseq.models.cge.encoding.slots import slot_forms
from g2t_fairseq.models.cge.encoding.vocabulary import Vocabulary
from g2t_fairseq.models.texts import Text

SURE = -1.3  # the least log-probability of a sure text's tokens


def is_lone_new_fact(graph: Levi, known: Known) -> bool:
    """Only an English model has known predicates, and so only that gets the English frames."""
    if known.facts is None or known.predicates is None:
        return False
    return len(graph.triples) == 1 and graph.facts[0] not in known.facts


def candidates(graph: Levi, vocabulary: Vocabulary, best: Text, others: list[Text]) -> list[Text]:
    """The model's `best` text, those of its `others` that it is sure of, and the frames."""
    ((_, predicate, obj),) = graph.facts
    ((subject_node, _, object_node),) = graph.triples
    worded, forms = wording(predicate, obj), slot_forms(graph, vocabulary)
    name, objects = forms[subject_node][DEFAULT], forms[object_node]
    sure = [
        text
        for text in others
        if predicate not in graph.wordings
        and min(text.log_probs) > SURE
        and (worded.use in (Use.NOUN, Use.PLURAL) or text.text.startswith(name))
    ]
    framed = []
    for frame in by_use(worded, obj):
        clause = frame.text[0].upper() + frame.text[1:]
        clause = clause.format(s=name, o=objects.get(frame.forms[0], obj))
        framed.append(Text(clause.removesuffix(".") + ".", 0.0, [0.0], frame.alone))
    return [best, *sure, *framed]
