"""Examples whose facts are marked as new, made from the training examples alone.

Some are neutral references. The rest, in English, are texts composed for graphs whose facts never
occurred together, with some predicates reduced to their use.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from g2t_fairseq.core.record import Triple
from g2t_fairseq.english.composer import Composer
from g2t_fairseq.english.frames import by_use, kind_of
from g2t_fairseq.english.usage import Use, Wording
from g2t_fairseq.models.cge.augmentation.corpus_frames import CorpusFrames
from g2t_fairseq.models.cge.augmentation.disguise import Disguiser
from g2t_fairseq.models.cge.augmentation.neutral import neutral_references
from g2t_fairseq.models.cge.encoding import levi
from g2t_fairseq.models.cge.encoding.known import Known
from g2t_fairseq.models.cge.encoding.marks import marked
from g2t_fairseq.models.cge.encoding.pairs import Pair
from g2t_fairseq.models.cge.encoding.slots import encode_texts
from g2t_fairseq.models.cge.encoding.vocabulary import Vocabulary

_COMPOSED = 0.85  # of the examples
_NEW = 0.9  # of a reference's facts are marked
_SIZES = (5, 5, 6, 5, 3, 1, 0.5)  # weights of graphs of 1, 2, … triples
_USES: dict[str, dict[Use, float]] = {
    "name": {Use.NOUN: 5, Use.PLURAL: 1, Use.VERB: 3, Use.PASSIVE: 1.5},
    "number": {Use.NOUN: 5, Use.COUNT: 2, Use.VERB: 1},
    "measure": {Use.NOUN: 5, Use.VERB: 1},
    "date": {Use.NOUN: 3, Use.VERB: 1},
}
_LITERALS = 0.25  # of the objects of made-up predicates


class Augmenter:
    """Called with a count and a source of random numbers, it makes so many pairs."""

    def __init__(
        self,
        pairs: Sequence[Pair],
        vocabulary: Vocabulary,
        known: Known,
        largest_graph: int,
        english: bool,
    ) -> None:
        self.vocabulary, self.known, self.largest_graph = vocabulary, known, largest_graph
        self.disguise = Disguiser(pairs, vocabulary, english)
        self.references = neutral_references(pairs, vocabulary, english)
        self.frames = CorpusFrames(self.references if english else [], vocabulary.layout)
        self.with_article = _names_with_article(pairs, self.disguise.definite, len(vocabulary))

        facts = sorted({fact for pair in pairs for fact in pair.graph.facts})
        self.subjects = sorted({subject for subject, _, _ in facts})
        self.objects: dict[str, list[str]] = defaultdict(list)
        self.by_kind: dict[str, list[str]] = defaultdict(list)
        for _, predicate, obj in facts:
            self.objects[predicate].append(obj)
            self.by_kind[kind_of(obj)].append(obj)
        # Rare predicates need practice too.
        self.predicates = [
            p for p, objects in self.objects.items() for _ in range(int(len(objects) ** 0.6))
        ]
        # A corpus of new facts itself shows how to describe its own predicates.
        self.shows_new_facts = facts[0] not in (known.facts or ())

    def __call__(self, count: int, random: Random) -> list[Pair]:
        made = []
        for _ in range(count):
            composes = self.known.predicates is not None
            if composes and (not self.references or random.random() < _COMPOSED):
                made.append(self.disguise(*self._composed(random), random))
            elif self.references:
                pair, target, _ = random.choice(self.references)
                new = [random.random() < _NEW for _ in pair.graph.triples]
                graph = marked(
                    pair.graph, new if any(new) else [True] * len(new), {}, self.vocabulary.layout
                )
                made.append(self.disguise(graph, target, random))
        return made

    def _composed(self, random: Random) -> tuple[levi.Levi, list[int]]:
        wordings: dict[str, Wording] = {}
        facts = self._facts(wordings, random)
        frames = {
            (s, p, o): by_use(wordings[p], o) if p in wordings else self.frames.of(p, o)
            for s, p, o in facts
        }
        text = Composer(frames, self.objects, self.with_article, random).text()
        graph = levi.from_facts(facts, self.vocabulary)
        used = sorted(wordings.keys() & {p for _, p, _ in facts})
        random.shuffle(used)
        graph = marked(
            graph, [True] * len(facts), {p: wordings[p] for p in used}, self.vocabulary.layout
        )
        return graph, encode_texts([text], graph, self.vocabulary)[0]

    def _facts(self, wordings: dict[str, Wording], random: Random) -> list[Triple]:
        """A connected graph, shaped as real ones are. Made-up predicates go into `wordings`."""
        sizes = _SIZES[: self.largest_graph]
        (size,) = random.choices(range(1, len(sizes) + 1), sizes)
        made_up = random.choice((0, 0.3, 0.6, 1))
        root = random.choice(self.subjects)
        facts: list[Triple] = []
        while len(facts) < size:
            names = [o for _, _, o in facts if re.fullmatch(r"[A-Z]\D+", o)]
            subject = random.choice(names) if names and random.random() < 0.4 else root
            if random.random() < made_up or (self.shows_new_facts and not facts):
                predicate, obj = self._made_up(wordings, random)
            else:
                predicate = random.choice(self.predicates)
                obj = random.choice(self.objects[predicate])
            if names and kind_of(obj) == "name":
                draw = random.random()
                if draw < 0.15:  # one predicate twice, mostly of the same subject
                    earlier, predicate, _ = random.choice([f for f in facts if f[2] in names])
                    subject = earlier if draw < 0.11 else subject
                elif draw < 0.22:  # two facts with one object
                    obj = random.choice(names)
                elif draw < 0.27:  # a second main subject
                    subject, obj = random.choice(self.subjects), random.choice([root, *names])
            size -= (subject, predicate, obj) in facts or (subject == obj and bool(facts))
            if len(facts) < size and (subject, predicate, obj) not in facts:
                facts.append((subject, predicate, obj))
        return facts

    def _made_up(self, wordings: dict[str, Wording], random: Random) -> tuple[str, str]:
        """A predicate and its object. The model never reads its words, so any will do."""
        literals = [kind for kind in self.by_kind if kind != "name"]
        is_literal = literals and (random.random() < _LITERALS or "name" not in self.by_kind)
        kind = random.choice(literals) if is_literal else "name"
        (use,) = random.choices(list(_USES[kind]), list(_USES[kind].values()))
        name = "zq" + "x" * len(wordings)
        wordings[name] = Wording(use, name, f"{name}z" * (use is Use.PASSIVE))
        return name, random.choice(self.by_kind[kind])


def _names_with_article(pairs: Sequence[Pair], articles: set[int], words: int) -> set[str]:
    lead: Counter[str] = Counter()
    for pair in pairs:
        for target in pair.targets:
            for before, index in zip([None, *target], target, strict=False):
                if 0 <= index - words < pair.graph.entities:
                    lead[pair.graph.names[index - words]] += 1 if before in articles else -1
    return {name for name, count in lead.items() if count > 0 and re.fullmatch(r"[A-Z]\D+", name)}
