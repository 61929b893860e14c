"""The graph that every model and checker reads: distinct facts, with names for RDF terms."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from g2t_fairseq.core.names import entity_name, is_link, predicate_name
from g2t_fairseq.core.record import Triple


@dataclass(frozen=True)
class Graph:
    """Facts such as ("Ada Lovelace", "birth place", "London"). It knows no model's tokens."""

    facts: tuple[Triple, ...]

    @classmethod
    def of(cls, triples: Iterable[Triple]) -> "Graph":
        """The graph of triples as a user wrote them, such as Ada_Lovelace | birthPlace | London."""
        return cls(tuple(named(triples)))

    @cached_property
    def entities(self) -> list[str]:
        """The distinct subjects and objects, in the order in which they first occur."""
        return list(
            dict.fromkeys(name for subject, _, obj in self.facts for name in (subject, obj))
        )


def named(triples: Iterable[Triple]) -> list[Triple]:
    """The distinct triples, with names in place of RDF terms."""
    triples = list(triples)
    links = {triple[2] for triple in triples if is_link(*triple)}

    def name(term: str) -> str:
        return term.strip().strip("<>") if term in links else entity_name(term)

    return list(dict.fromkeys((name(s), predicate_name(p), name(o)) for s, p, o in triples))
