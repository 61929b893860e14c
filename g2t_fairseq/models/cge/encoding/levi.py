"""The Levi graph: a node for each distinct entity, and one for each triple's predicate."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from g2t_fairseq.core.record import Triple
from g2t_fairseq.models.cge.encoding.vocabulary import EOS, OBJECT, PREDICATE, SUBJECT, Vocabulary


@dataclass
class Levi:
    """Nodes are numbered entities first. At token level each subword is a node, and every
    subword of a relation is joined to every subword of its two ends (`models.cge.batch`)."""

    names: list[str]
    subwords: list[list[int]]
    triples: list[list[int]]  # the nodes of subject, relation and object
    # The forms of predicates that a text does not write by their names (`marks`).
    wordings: dict[str, dict[str, str]] = field(default_factory=dict)

    @property
    def entities(self) -> int:
        """How many of the nodes are entities."""
        return len(self.names) - len(self.triples)

    @property
    def facts(self) -> list[Triple]:
        """The triples by their names."""
        return [(self.names[s], self.names[p], self.names[o]) for s, p, o in self.triples]

    @cached_property
    def slot_names(self) -> list[str]:
        """What a text can copy: each entity, then each distinct predicate."""
        return self.names[: self.entities] + list(dict.fromkeys(self.names[self.entities :]))

    @cached_property
    def node_slots(self) -> list[int]:
        """The slot of each node."""
        count = self.entities
        relations = [self.slot_names.index(name, count) for name in self.names[count:]]
        return [*range(count), *relations]

    def linearised(self) -> list[int]:
        """The graph as one row of ids, which `from_linearised` reads back."""
        ids: list[int] = []
        for triple in self.triples:
            for mark, node in zip((SUBJECT, PREDICATE, OBJECT), triple, strict=True):
                ids += [mark, *self.subwords[node]]
        return [*ids, EOS]


def from_linearised(ids: Iterable[int], vocabulary: Vocabulary) -> Levi:
    """The graph whose `linearised` ids these are."""
    runs = groupby(ids, lambda index: index > OBJECT)
    names = [vocabulary.decode(run) for is_name, run in runs if is_name]
    return from_facts(list(zip(names[::3], names[1::3], names[2::3], strict=True)), vocabulary)


def from_facts(facts: Sequence[Triple], vocabulary: Vocabulary) -> Levi:
    """`facts` are distinct and hold names. They are sorted, so that their order changes nothing."""
    facts = sorted(facts)
    entities = dict.fromkeys(name for s, _, o in facts for name in (s, o))
    node = {name: index for index, name in enumerate(entities)}
    names = [*entities, *(predicate for _, predicate, _ in facts)]
    triples = [[node[s], len(node) + index, node[o]] for index, (s, _, o) in enumerate(facts)]
    return Levi(names, [vocabulary.encode(name) for name in names], triples)
