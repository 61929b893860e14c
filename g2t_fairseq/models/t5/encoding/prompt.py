"""A graph as the line of text that T5 reads.

    Prose: [ Ada King] birth place: London [ London] country: England. [ Ada King] child: Ann; Ben

The facts stand in the order of a plan, with a full stop between its sentences. Each value
stands beside its predicate, which keeps it from moving to another. The first word names a style, so
that one model can learn from corpora that word things differently.
"""

from collections.abc import Sequence
from itertools import groupby

from g2t_fairseq.core.record import Triple
from g2t_fairseq.english.qualifiers import qualified
from g2t_fairseq.english.values import plain_predicate, plain_value
from g2t_fairseq.planning.plans import Plan


def prompt(plan: Plan, style: str, english: bool) -> str:
    """The line that the encoder reads. In English, it has values as a sentence would."""
    subjects = {subject for subject, _, _ in plan.facts}

    def plain(subject: str, predicate: str, obj: str) -> Triple:
        if obj in subjects:
            return subject, plain_predicate(predicate, obj), obj + qualified(obj)
        return (
            subject,
            plain_predicate(predicate, obj),
            plain_value(predicate, obj) + qualified(obj),
        )

    sentences = [[plain(*fact) if english else fact for fact in facts] for facts in plan.sentences]
    return f"{style}: " + ". ".join(map(_sentence, sentences))


def _sentence(facts: Sequence[Triple]) -> str:
    """A subject or predicate is not repeated for its next fact."""
    parts = []
    for subject, group in groupby(facts, lambda fact: fact[0]):
        listed = (
            f"{predicate}: {'; '.join(obj for _, _, obj in alike)}"
            for predicate, alike in groupby(group, lambda fact: fact[1])
        )
        # The space lets the name's first word have the tokens that it has in a text.
        parts += [f"[ {subject}]", " | ".join(listed)]
    return " ".join(parts)
