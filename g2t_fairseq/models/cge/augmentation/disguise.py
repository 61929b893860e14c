"""Giving a training example's entities names that no model has seen."""

import re
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from g2t_fairseq.english.lexicon import FUNCTION_WORDS
from g2t_fairseq.models.cge.encoding.levi import Levi
from g2t_fairseq.models.cge.encoding.pairs import Pair
from g2t_fairseq.models.cge.encoding.vocabulary import Vocabulary

_WORD = re.compile(r"[^\W\d_]{2,}")
_SUBJECTS, _OBJECTS = 0.85, 0.6  # are disguised
_INVENTED, _FOREIGN = 0.5, 0.04  # of the new words
_SCRIPTS = ((0x430, 32), (0x3B1, 24), (0x4E00, 2000), (0xE0, 23), (0x627, 20))


class Disguiser:
    """Called with a graph and its target, it gives the same pair under other names."""

    def __init__(self, pairs: Sequence[Pair], vocabulary: Vocabulary, english: bool) -> None:
        self.vocabulary, self.lower = vocabulary, vocabulary.layout.form_ids["lower"]
        self.definite = self._ids("the", "The") if english else set()
        self.indefinite = self._ids("a", "an") if english else set()
        texts = {text for pair in pairs for text in pair.references + pair.graph.names}
        words = {word.lower() for text in texts for word in _WORD.findall(text)}
        self.words = sorted(words - FUNCTION_WORDS) or ["word"]

    def _ids(self, *words: str) -> set[int]:
        return {ids[0] for ids in map(self.vocabulary.encode, words) if len(ids) == 1}

    def __call__(self, graph: Levi, target: list[int], random: Random) -> Pair:
        """Only the subwords change, and only of names that the text copies."""
        subwords, subjects = list(graph.subwords), {s for s, _, _ in graph.triples}
        for node, name in enumerate(graph.names[: graph.entities]):
            places = [at for at, index in enumerate(target) if index == len(self.vocabulary) + node]
            if not places or random.random() >= (_SUBJECTS if node in subjects else _OBJECTS):
                continue
            # Neither "the" nor lower case may stay without a reason that the model can see.
            dropped = {at - 1 for at in places if target[at - 1] in self.definite}
            head, tail = "", ""
            if dropped and " " in name and random.random() < 0.6:
                if " of " in name:
                    head, name = name.split(" of ", 1)
                    head += " of"
                else:
                    name, _, tail = name.rpartition(" ")
                dropped = set()
            dropped |= {
                at + 1
                for at in places
                if target[at + 1] == self.lower and target[at - 1] not in self.indefinite
            }
            target = [index for at, index in enumerate(target) if at not in dropped]
            name = _WORD.sub(lambda word: self._other(word[0], random), name)
            subwords[node] = self.vocabulary.encode(f"{head} {name} {tail}")
        return Pair(replace(graph, subwords=subwords), [], [target])

    def _other(self, word: str, random: Random) -> str:
        """Another word of the same case."""
        if word in FUNCTION_WORDS or word == "The":
            return word
        new, draw = random.choice(self.words), random.random()
        if draw < _FOREIGN and not word.islower():
            first, size = random.choice(_SCRIPTS)
            new = "".join(chr(first + random.randrange(size)) for _ in range(random.randint(2, 5)))
        elif draw < _INVENTED:
            new = new[: len(new) // 2 + 1] + random.choice(self.words)[-3:]
        if word.islower():
            return new
        return new[: len(word)].upper() if word.isupper() else new.capitalize()
