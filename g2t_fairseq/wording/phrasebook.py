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
from g2t_fairseq.core.values.cells import TRUTHS
from g2t_fairseq.core.values.columns import truth_of, value_of
from g2t_fairseq.core.values.value import Value
from g2t_fairseq.english.mentions import keys_of
from g2t_fairseq.english.plain import (
    IS_A,
    OBJECT,
    SUBJECT,
    finished,
    listed,
    plain_frame,
    with_article,
)
from g2t_fairseq.english.qualifiers import in_tense, qualified, tense_of
from g2t_fairseq.english.values import for_copying, has_header_unit, plain_predicate, plain_value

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
    text = value and value.casefold()
    is_truth = value and (truth_of(predicate, value) is not None or text in ("yes", "no", "y", "n"))
    return predicate.casefold(), TRUTHS.get(text or "", text) if is_truth else text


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
        subject, predicate, obj = fact
        if template := self.template(fact):
            frame = template[0].upper() + template[1:]
            frame += ", among others" * value_of(predicate, obj).meaning.partial
            values = [self._value((subject, predicate, value)) for value in (obj, *others)]
        else:
            frame = plain_frame(predicate, obj, bool(others))
            values = [plain_value(predicate, value) for value in (obj, *others)]
            if plain_predicate(predicate, obj).lower() in IS_A:
                values = list(map(with_article, values))
        if others:
            values = [words + qualified(o) for words, o in zip(values, (obj, *others), strict=True)]
        names = {SUBJECT: subject, OBJECT: listed(values)}
        clause = _GAP.sub(lambda gap: names[gap[0]], in_tense(frame, tense_of(obj), SUBJECT))
        return finished(clause + ("" if others else qualified(obj)))

    def sentences(self, facts: Iterable[Triple]) -> dict[str, list[Triple]]:
        """A whole text that is true by construction: each sentence with the facts that it says."""
        groups: dict[tuple[object, ...], list[Triple]] = {}
        for fact in facts:
            template = self.template(fact)
            alone = OBJECT not in template if template else truth_of(*fact[1:]) is not None
            groups.setdefault(
                (fact,) if alone else (*fact[:2], template, tense_of(fact[2])), []
            ).append(fact)
        said: dict[str, list[Triple]] = {}
        for first, *rest in groups.values():
            sentence = self.sentence(first, tuple(obj for _, _, obj in rest))
            said.setdefault(sentence, []).extend([first, *rest])
        return said

    def template(self, fact: Triple) -> str:
        """The user's line for a fact, or "". One for its value wins."""
        if not self.lines:
            return ""
        _, predicate, obj = fact
        keys = (key_of(predicate, obj), key_of(predicate, str(obj)), key_of(predicate))
        line = next(filter(None, map(self.lines.get, keys)), None)
        return line.template if line else ""

    def reworded(self, fact: Triple) -> Triple:
        """The fact as a model should read it: with the line's words, and in its direction."""
        if not (template := self.template(fact)):
            return for_copying(fact)
        subject, predicate, obj = self._by_template(fact, template)
        meaning = value_of(*fact[1:]).meaning
        if obj == self._value(fact) and meaning.type == "number":
            is_bare = has_header_unit(*fact[1:])  # the line's own words give the unit
            return (
                subject,
                predicate,
                Value(obj, meaning._replace(unit="", currency="") if is_bare else meaning),
            )
        return subject, predicate, obj

    def _by_template(self, fact: Triple, template: str) -> Triple:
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
        return Graph(tuple(dict.fromkeys(map(self.reworded, graph.facts))))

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
        _, predicate, obj = fact
        if has_header_unit(predicate, obj):  # the line's own words give the unit
            return plain_value(predicate, value_of(predicate, obj).having(unit="", currency=""))
        return plain_value(
            f"{predicate} {self.template(fact)}" if obj.isdigit() else predicate, obj
        )
