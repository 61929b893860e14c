"""A text as sentences that know their facts, so that one can be replaced and the rest kept."""

from collections.abc import Collection, Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from g2t_fairseq.core.record import Triple
from g2t_fairseq.models.texts import Text
from g2t_fairseq.planning.plans import Plan, sentences_of


class Sentence(NamedTuple):
    """One sentence, or a few that have no fact of their own."""

    text: str  # with the space that follows it
    facts: tuple[Triple, ...]  # as the writer reads them
    plan: Plan | None  # under which it was written; None for a plain sentence
    faults: tuple[str, ...] = ()  # why it fails, in words

    @property
    def gap(self) -> str:
        """The space that follows it."""
        return self.text[len(self.text.rstrip()) :]

    def followed_by(self, gap: str) -> "Sentence":
        """With this space after it."""
        return self._replace(text=self.text.rstrip() + gap)


class Draft(NamedTuple):
    """A text, and what the checker has made of it so far."""

    sentences: tuple[Sentence, ...]
    sureness: float = 0.0  # the writer's mean log-probability of a token
    doubted: Collection[Triple] = ()
    faithfulness: float | None = None

    @classmethod
    def of(cls, text: Text, plan: Plan) -> "Draft":
        """What a writer wrote under a plan."""
        found = sentences_of(f"{text.text} ", plan)
        sentences = tuple(Sentence(words, facts, plan) for words, facts in found)
        return cls(sentences, fmean(text.log_probs or [0]) - text.stilted)

    @property
    def text(self) -> str:
        """As it is printed."""
        return "".join(sentence.text for sentence in self.sentences).rstrip()

    @property
    def plain(self) -> int:
        """How many of its facts stand in plain sentences."""
        return sum(len(sentence.facts) for sentence in self.sentences if not sentence.plan)

    @property
    def stilted(self) -> bool:
        """As a piece of a longer text, it is good only for want of others."""
        return self.plain > 0

    @property
    def failed(self) -> list[Sentence]:
        """The sentences that the checker objects to."""
        return [sentence for sentence in self.sentences if sentence.faults]

    def spans(self) -> Iterator[tuple[int, int]]:
        """Where each sentence stands in the text."""
        end = 0
        for sentence in self.sentences:
            yield end, (end := end + len(sentence.text))

    def patched(self, patches: Sequence[Sequence[Sentence]]) -> "Draft":
        """With these in place of the sentences that failed. It has to be checked again."""
        rest, sentences = iter(patches), []
        for sentence in self.sentences:
            *most, last = next(rest) if sentence.faults else [sentence]
            sentences += [*most, last.followed_by(sentence.gap)]
        return Draft(tuple(sentences), self.sureness)
