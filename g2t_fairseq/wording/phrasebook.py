"""A user's own sentences for predicates, from `--wording`."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Triple
from g2t_fairseq.english.booleans import truth_of
from g2t_fairseq.english.mentions import keys_of
from g2t_fairseq.english.plain import finished, listed, plain_sentence
from g2t_fairseq.english.values import plain_value

SUBJECT, OBJECT = "{subject}", "{object}"
_GAP = re.compile(r"(\{subject\}|\{object\})")
_NOUN = re.compile(
    r"(?:the (.+) of \{subject\}|\{subject\}['’]s (.+)) (?:is|are|was|were) \{object\}(.*)", re.I
)
# A longer text may do without these, as in "X, managed by Y" for "{subject} is managed by".
_DISPENSABLE = re.compile(r"^(?:(?:s|is|are|was|were|has|have)(?: |$))+| (?:is|are)$")

Key = tuple[str, str | None]  # a predicate, and a value if the line is for one alone


class Line(NamedTuple):
    """One line of the user's file."""

    predicate: str  # as it is written there
    template: str  # with no full stop
    where: str


def key_of(predicate: str, value: str | None = None) -> Key:
    """Both are names. Letter case does not count, and `false` is the same as `no`."""
    truth = None if value is None else truth_of(predicate, value)
    return predicate.casefold(), value and (value if truth is None else str(truth)).casefold()


@dataclass(frozen=True)
class Phrasebook:
    """How facts are put. One that has no line gets its plain sentence."""

    lines: Mapping[Key, Line] = field(default_factory=dict)

    @cached_property
    def digest(self) -> str:
        """What a signature calls it. Comments and the order of the lines do not count."""
        lines = sorted(repr((key, line.template)) for key, line in self.lines.items())
        return hashlib.sha256("".join(lines).encode()).hexdigest()[:8] if lines else "none"

    def sentence(self, fact: Triple, others: tuple[str, ...] = ()) -> str:
        """The sentence for a fact, and for `others` that are values of the same line."""
        if not (template := self.template(fact)):
            return plain_sentence(fact, others)
        values = [self._value((*fact[:2], value)) for value in (fact[2], *others)]
        names = {SUBJECT: fact[0], OBJECT: listed(values)}
        template = template[0].upper() + template[1:]
        return finished(_GAP.sub(lambda gap: names[gap[0]], template))

    def sentences(self, facts: Iterable[Triple]) -> dict[str, list[Triple]]:
        """A whole text that is true by construction: each sentence with the facts that it says."""
        groups: dict[tuple[object, ...], list[Triple]] = {}
        for fact in facts:
            template = self.template(fact)
            alone = OBJECT not in template if template else truth_of(*fact[1:]) is not None
            groups.setdefault((fact,) if alone else (*fact[:2], template), []).append(fact)
        said: dict[str, list[Triple]] = {}
        for first, *rest in groups.values():
            sentence = self.sentence(first, tuple(obj for _, _, obj in rest))
            said.setdefault(sentence, []).extend([first, *rest])
        return said

    def template(self, fact: Triple) -> str:
        """The user's line for a fact, or "". One for its value wins."""
        if not self.lines:
            return ""
        line = self.lines.get(key_of(*fact[1:])) or self.lines.get(key_of(fact[1]))
        return line.template if line else ""

    def reworded(self, fact: Triple) -> Triple:
        """The fact as a model should read it: with the line's words, and in its direction."""
        if not (template := self.template(fact)):
            return fact
        subject, value = fact[0], self._value(fact)
        if noun := _NOUN.fullmatch(template):
            return subject, noun[1] or noun[2], value + noun[3]
        pieces = _GAP.split(template)
        if pieces[:2] == ["", SUBJECT] and len(pieces) == 3 and len(pieces[2].split()) > 1:
            verb, rest = pieces[2].split(maxsplit=1)
            return subject, verb, rest
        if not pieces[0] and len(pieces) == 5 and (verb := pieces[2].strip()):
            if pieces[1] == OBJECT:
                subject, value = value, subject
            joined = re.fullmatch(r"(.* )(\S+)", pieces[2])  # as the $ of "costs ${object}"
            verb, value = (
                (joined[1].strip() or verb, joined[2] + value) if joined else (verb, value)
            )
            return subject, verb, value + pieces[4]
        words = " ".join(" ".join(pieces[::2]).split()) or fact[1]
        return subject, words, value if OBJECT in template else "yes"

    def for_model(self, graph: Graph) -> Graph:
        """The graph with each fact `reworded`."""
        return Graph(tuple(dict.fromkeys(map(self.reworded, graph.facts)))) if self.lines else graph

    def ignored(self, graph: Graph, text: str) -> Iterator[Triple]:
        """The facts that a text does not put in the words of their lines."""
        if not self.lines:
            return
        words = f" {' '.join(key for key in keys_of(text) if key not in ('the', 'a', 'an'))} "
        starts = {key for fact in graph.facts for key in keys_of(self._value(fact))[:2]}
        for fact in graph.facts:
            pieces = _GAP.split(re.sub(r"\bof (?=\{subject\})", "", self.template(fact)))
            for piece, gap in zip_longest(pieces[::2], pieces[1::2]):
                keys = " ".join(key for key in keys_of(piece) if key not in ("the", "a", "an"))
                run = _DISPENSABLE.sub("", keys)
                # Nothing may come between a verb's words and its value.
                is_tight = gap == OBJECT and keys.endswith(run)
                wanted = [f" {run} {key} " for key in starts] if is_tight else [f" {run} "]
                if run and not any(phrase in words for phrase in wanted):
                    yield fact

    def _value(self, fact: Triple) -> str:
        """The line's words also tell whether digits are an amount or a code."""
        words = f"{fact[1]} {self.template(fact)}" if fact[2].isdigit() else fact[1]
        return plain_value(words, fact[2])
