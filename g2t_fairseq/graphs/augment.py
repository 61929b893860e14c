"""Extra training examples with unfamiliar names, so that a model copies rather than recites.

Each is made from training examples alone: one reference with the names that it copies disguised,
or several of these joined into a graph whose facts never occurred together.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from random import Random

from g2t_fairseq.graphs.levi import Levi
from g2t_fairseq.graphs.prepared import Example
from g2t_fairseq.graphs.vocabulary import EOS, FIRST_PIECE, Vocabulary

_WORD = re.compile(r"[^\W\d_]{2,}")
# These show how a predicate is used: "founded by", "is part of", "has part".
_GRAMMAR = frozenset(
    {"by", "of", "in", "on", "at", "to", "as", "for", "from", "with", "the", "and"}
)
_GRAMMAR |= {"is", "was", "has"}
_GENDERED = re.compile(r"\b(?:he|his|him|she|her)\b", re.IGNORECASE)
_COMMON = 0.55  # of the predicates
_DISGUISED = 0.8  # of the names that a text copies
_JOINED = 0.35  # of the examples
_INVENTED, _FOREIGN = 0.5, 0.04  # of the new words
_SCRIPTS = ((0x430, 32), (0x3B1, 24), (0x4E00, 2000), (0xE0, 23), (0x627, 20))


class Augmenter:
    def __init__(self, examples: Sequence[Example], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.pairs = [(e.graph, target) for e in examples for target in e.targets]
        self.largest = max(len(example.graph.triples) for example in examples)
        self.articles = {ids[0] for ids in map(vocabulary.encode, ("the", "The")) if len(ids) == 1}
        self.common = self._common_tokens()
        self.weights = [self._weight(*pair) for pair in self.pairs]
        small = [index for index, (graph, _) in enumerate(self.pairs) if len(graph.triples) <= 2]
        self.small = [self.pairs[index] for index in small]
        self.small_weights = [self.weights[index] for index in small]
        words = {
            word.lower()
            for example in examples
            for text in example.references + example.graph.names
            for word in _WORD.findall(text)
        }
        self.words = sorted(words - _GRAMMAR) or ["word"]

    def __call__(self, count: int, random: Random) -> list[Example]:
        pairs = random.choices(self.pairs, self.weights, k=count)
        spares = random.choices(self.small, self.small_weights, k=2 * count) if self.small else []
        examples = []
        for graph, target in pairs:
            if spares and random.random() < _JOINED:
                for other in (spares.pop() for _ in range(random.randint(1, 2))):
                    if len(graph.triples) + len(other[0].triples) <= self.largest:
                        graph, target = self._joined(graph, target, *other, random)
            examples.append(self._disguised(graph, target, random))
        return examples

    def _copied(self, target: list[int]) -> set[int]:
        words = len(self.vocabulary)
        return {index - words for index in target if index >= words}

    def _common_tokens(self) -> set[int]:
        """Those that occur with many predicates, and so belong to no one domain."""
        predicates = defaultdict(set)
        for graph, target in self.pairs:
            for index in set(target):
                predicates[index].update(graph.names[graph.entities :])
        return {i for i, seen in predicates.items() if len(seen) >= _COMMON * len(predicates[EOS])}

    def _weight(self, graph: Levi, target: list[int]) -> float:
        """High for a text that copies its predicates, and says nothing that only its names gave
        away: that the subject is a dish, or a man. Such texts show what to do with a new graph."""
        copied = self._copied(target)
        relations = graph.node_slots[graph.entities :]
        reworded = sum(slot not in copied for slot in relations)
        pieces = [index for index in target if FIRST_PIECE <= index < len(self.vocabulary)]
        surplus = max(sum(index not in self.common for index in pieces) - reworded, 0)
        surplus += 4 * len(_GENDERED.findall(self.vocabulary.decode(pieces)))
        return (0.1 + (1 - reworded / len(relations)) ** 2) * 0.4**surplus * len(relations) + 1e-9

    def _joined(
        self, graph: Levi, target: list[int], other: Levi, more: list[int], random: Random
    ) -> tuple[Levi, list[int]]:
        """`other`'s subject becomes an entity of `graph`, and its text follows."""
        subject = other.triples[0][0]
        named = [node for node in sorted(self._copied(target)) if node < graph.entities]
        if not named or subject not in self._copied(more) or set(other.names) & set(graph.names):
            return graph, target
        main = max(named, key=lambda node: sum(s == node for s, _, _ in graph.triples))
        shared = main if random.random() < 0.75 else random.choice(named)

        nodes = [(0, node) for node in range(len(graph.names))]
        nodes += [(1, node) for node in range(len(other.names)) if node != subject]
        parts = (graph, other)
        nodes.sort(key=lambda each: each[1] >= parts[each[0]].entities)
        new = {node: index for index, node in enumerate(nodes)}
        new[1, subject] = new[0, shared]
        joined = Levi(
            [parts[part].names[node] for part, node in nodes],
            [parts[part].subwords[node] for part, node in nodes],
            [[new[n, node] for node in t] for n, part in enumerate(parts) for t in part.triples],
        )
        words = len(self.vocabulary)
        ids = []
        for number, text in enumerate((target[:-1], more)):
            slots = {
                words + slot: words + joined.node_slots[new[number, node]]
                for node, slot in enumerate(parts[number].node_slots)
            }
            ids += [slots.get(index, index) for index in text]
        return joined, ids

    def _disguised(self, graph: Levi, target: list[int], random: Random) -> Example:
        """Only the subwords change: the names still say which nodes share a slot."""
        disguises = {}
        for slot in sorted(self._copied(target)):
            if random.random() >= _DISGUISED:
                continue
            name, kind, token = graph.slot_names[slot], "", len(self.vocabulary) + slot
            articles = [at for at in range(len(target) - 1) if target[at + 1] == token]
            articles = [at for at in articles if target[at] in self.articles]
            # "The" needs a reason that the model can see, such as a final "Airport".
            if articles and slot < graph.entities:
                if " " in name and random.random() < 0.5:
                    name, _, kind = name.rpartition(" ")
                else:
                    target = [index for at, index in enumerate(target) if at not in articles]
            name = _WORD.sub(lambda word: self._other(word[0], random), name)
            disguises[slot] = self.vocabulary.encode(f"{name} {kind}")
        pairs = zip(graph.node_slots, graph.subwords, strict=True)
        subwords = [disguises.get(slot, own) for slot, own in pairs]
        return Example(Levi(graph.names, subwords, graph.triples), [], [target])

    def _other(self, word: str, random: Random) -> str:
        """Another word of the same case, and a participle for a participle."""
        if word in _GRAMMAR:
            return word
        new, chance = random.choice(self.words), random.random()
        if chance < _FOREIGN and not word.islower():
            first, size = random.choice(_SCRIPTS)
            new = "".join(chr(first + random.randrange(size)) for _ in range(random.randint(2, 5)))
        elif chance < _INVENTED:
            new = new[: len(new) // 2 + 1] + random.choice(self.words)[-3:]
        if word.islower():
            return new.removesuffix("ed") + "ed" * word.endswith("ed") or word
        return new[: len(word)].upper() if word.isupper() else new.capitalize()
