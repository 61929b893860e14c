"""The entity grid, and the probabilities of its transitions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from g2t_fairseq.coherence.coreference import by_surface_form, resolved
from g2t_fairseq.coherence.sentences import ABSENT, OTHER, ROLE_MARKS, Sentence
from g2t_fairseq.core.errors import InputError

MAX_LENGTH = 6


@dataclass(frozen=True)
class GridSettings:
    """The published model's three switches, and how transitions are counted."""

    coreference: bool = True
    syntax: bool = True
    salience: bool = True
    length: int = 2  # of the transitions
    salient_from: int = 2  # mentions

    def __post_init__(self) -> None:
        if not (isinstance(self.length, int) and 1 <= self.length <= MAX_LENGTH):
            raise InputError(f"a transition's length must be from 1 to {MAX_LENGTH}")

    @property
    def marks(self) -> str:
        """The marks that a cell can hold: -XOS, or -X without syntax."""
        return ROLE_MARKS if self.syntax else ROLE_MARKS[: OTHER + 1]

    @property
    def lengths(self) -> range:
        """A ranker also sees the shorter transitions, which short texts have."""
        return range(min(2, self.length), self.length + 1)

    @property
    def name(self) -> str:
        """The name in the published tables, such as Coreference+Syntax+Salience-."""
        switches = {
            "Coreference": self.coreference,
            "Syntax": self.syntax,
            "Salience": self.salience,
        }
        return "".join(name + "-+"[on] for name, on in switches.items())


class Grid:
    """Sentences by entities. Only the cells that hold a role are kept, so that time and memory
    follow the text's length."""

    def __init__(self, rows: Iterable[Iterable[tuple[str, int]]]) -> None:
        """`rows` holds each sentence's mentions, as entity and role."""
        self.columns: dict[str, dict[int, int]] = {}
        self.mentions: Counter[str] = Counter()
        self.sentences = 0
        for row in rows:
            for entity, role in row:
                column = self.columns.setdefault(entity, {})
                column[self.sentences] = max(role, column.get(self.sentences, ABSENT))
                self.mentions[entity] += 1
            self.sentences += 1

    @classmethod
    def of(cls, sentences: Sequence[Sentence], coreference: bool) -> "Grid":
        """The grid of these sentences in this order."""
        return cls(resolved(sentences) if coreference else by_surface_form(sentences))

    def marks(self, entity: str, settings: GridSettings) -> str:
        """An entity's column, such as "SO-"."""
        column, last = self.columns[entity], len(settings.marks) - 1
        return "".join(ROLE_MARKS[min(column.get(n, ABSENT), last)] for n in range(self.sentences))

    def groups(self, settings: GridSettings) -> dict[str, list[str]]:
        """The entities whose transitions are counted together."""
        if not settings.salience:
            return {"all": list(self.columns)}
        groups: dict[str, list[str]] = {"salient": [], "other": []}
        for entity, count in self.mentions.items():
            groups["salient" if count >= settings.salient_from else "other"].append(entity)
        return groups

    def _codes(self, entities: list[str], length: int, base: int) -> Iterator[int]:
        """Each transition that is not all absent, with its roles as the digits of a number."""
        for entity in entities:
            codes: dict[int, int] = {}
            for sentence, role in self.columns[entity].items():
                digit = min(role, base - 1)
                for start in range(max(sentence - length + 1, 0), sentence + 1):
                    if start + length <= self.sentences:
                        place = base ** (start + length - 1 - sentence)
                        codes[start] = codes.get(start, 0) + digit * place
            yield from codes.values()

    def probabilities(self, entities: list[str], length: int, base: int) -> np.ndarray:
        """Of each code, among these entities' transitions. All zero if they have none."""
        total = len(entities) * max(self.sentences - length + 1, 0)
        codes = np.fromiter(self._codes(entities, length, base), dtype=int)
        counts = np.bincount(codes, minlength=base**length)
        counts[0] = total - len(codes)
        return counts / max(total, 1)

    def transitions(self, settings: GridSettings) -> dict[str, dict[str, float]]:
        """For each group, the probability of each transition of `settings.length`, such as "S-"."""
        names = ["".join(marks) for marks in product(settings.marks, repeat=settings.length)]
        found = {}
        for group, entities in self.groups(settings).items():
            values = self.probabilities(entities, settings.length, len(settings.marks))
            found[group] = dict(zip(names, values.tolist(), strict=True))
        return found

    def features(self, settings: GridSettings) -> np.ndarray:
        """The ranker's input: the probabilities of all transitions, group after group."""
        return np.concatenate(
            [
                self.probabilities(entities, length, len(settings.marks))
                for entities in self.groups(settings).values()
                for length in settings.lengths
            ]
        )

    def link_strengths(self) -> np.ndarray:
        """For each pair of neighbouring sentences, how much is carried across: each entity counts
        the product of its two roles, over the square of the distance between its mentions."""
        changes = np.zeros(self.sentences)
        for column in self.columns.values():
            for (first, role), (second, next_role) in pairwise(column.items()):
                strength = role * next_role / (second - first) ** 2
                changes[first] += strength
                changes[second] -= strength
        return changes.cumsum()[:-1].round(9)
