"""Varying the training pairs on each pass, so that a model learns to read and not to recall."""

import re
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.values.value import rewritten
from g2t_fairseq.english.qualifiers import qualified

# The shares of the pairs that get each change, under --augment 1.
_RENAMED, _REWORDED, _JOINED = 0.2, 0.15, 0.06
_SMALL = 4  # facts in each of two graphs that are joined
_NAME_WORD = re.compile(r"\b[A-Z][a-z]{3,}\b")


class Pair(NamedTuple):
    """A graph's facts with its references."""

    facts: Sequence[Triple]
    references: list[str]
    style: str


class Augmenter:
    """Called with a source of random numbers, it gives every pair once, some of them changed."""

    def __init__(self, pairs: Sequence[Pair], rate: float) -> None:
        self.pairs, self.rate = pairs, rate
        texts = " ".join(text for pair in pairs for text in pair.references)
        # A word that also occurs in lower case means something, as the Lake of Lake Ombra does.
        self.meaningful = set(re.findall(r"\b[a-z]+\b", texts))
        self.words = sorted(
            {w for w in _NAME_WORD.findall(texts) if w.lower() not in self.meaningful}
        )

    def __call__(self, random: Random) -> list[Pair]:
        pairs, waiting = [], dict[tuple[str, int], Pair]()
        for pair in random.sample(self.pairs, len(self.pairs)):
            if random.random() < _RENAMED * self.rate:
                pair = self._renamed(pair, random)
            if random.random() < _REWORDED * self.rate:
                pair = pair._replace(facts=_respelled(pair.facts, random))
            kind = pair.style, len(pair.references)
            if len(pair.facts) > _SMALL or random.random() >= _JOINED * self.rate:
                pairs.append(pair)
            elif kind in waiting:
                pairs.append(_joined(waiting.pop(kind), pair))
            else:
                waiting[kind] = pair
        return pairs + list(waiting.values())

    def _renamed(self, pair: Pair, random: Random) -> Pair:
        """Invents new words for the subjects' names, where every reference has them as they are."""
        texts = pair.references
        words = {word for subject, _, _ in pair.facts for word in _NAME_WORD.findall(subject)}
        words -= set(_NAME_WORD.findall("".join(qualified(obj) for _, _, obj in pair.facts)))
        new = {
            word: word[: len(word) // 2]
            + random.choice(self.words)[-random.randint(3, 4) :].lower()
            for word in sorted(words)
            if word.lower() not in self.meaningful
            and all(set(re.findall(rf"\b{word[:4]}\w*", text)) == {word} for text in texts)
        }

        def renamed(text: str) -> str:
            return _NAME_WORD.sub(lambda found: new.get(found[0], found[0]), text)

        facts = [(renamed(s), p, rewritten(o, renamed(o))) for s, p, o in pair.facts]
        return Pair(facts, [renamed(text) for text in texts], pair.style)


def _respelled(facts: Sequence[Triple], random: Random) -> list[Triple]:
    """Predicates as other databases spell them: with or without "has" and "is", or in capitals."""

    def respelled(predicate: str) -> str:
        if bare := re.fullmatch(r"is (\w+ (?:of|in|by|to))", predicate):
            return bare[1]
        if re.fullmatch(r"(?:part|member|capital|located|based|owned) (?:of|in|by)", predicate):
            return f"is {predicate}"
        return re.sub(r"^number of ", random.choice(("num ", "no. of ", "nb ")), predicate)

    case = random.choice((str, str.upper))
    spellings = {predicate: case(respelled(predicate)) for _, predicate, _ in facts}
    return [(subject, spellings[predicate], obj) for subject, predicate, obj in facts]


def _joined(first: Pair, second: Pair) -> Pair:
    """Two graphs as one, which teaches a model to keep each fact with its subject."""
    if len(second.facts) > len(first.facts):
        first, second = second, first
    texts = [f"{a} {b}" for a, b in zip(first.references, second.references, strict=True)]
    return Pair([*first.facts, *second.facts], texts, first.style)
