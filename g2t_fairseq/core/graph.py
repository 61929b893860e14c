"""The graph that every model and checker reads: distinct facts, with names for RDF terms."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from g2t_fairseq.core.names import entity_name, is_verbatim, predicate_name
from g2t_fairseq.core.record import Record, Triple
from g2t_fairseq.core.values.value import rewritten


@dataclass(frozen=True)
class Graph:
    """Facts such as ("Ada Lovelace", "birth place", "London"). It knows no model's tokens."""

    facts: tuple[Triple, ...]

    @classmethod
    def of(cls, triples: Iterable[Triple]) -> "Graph":
        """The graph of triples as a user wrote them, such as Ada_Lovelace | birthPlace | London."""
        return cls(tuple(named(triples)))

    @classmethod
    def of_record(cls, record: Record) -> "Graph":
        """The graph of a record's triples."""
        return cls(record.names) if record.names else cls.of(record.triples)

    @cached_property
    def entities(self) -> list[str]:
        """The distinct subjects and objects, in the order in which they first occur."""
        return list(dict.fromkeys(str(name) for fact in self.facts for name in fact[::2]))


def is_qualified(fact: Triple) -> bool:
    """Whether it holds only at some time or under some condition, or is a part of a list."""
    meaning = getattr(fact[2], "meaning", None)
    return bool(meaning and (meaning.qualifiers or meaning.partial))


def named(triples: Iterable[Triple]) -> list[Triple]:
    """The distinct triples, with names in place of RDF terms."""
    triples = list(triples)
    links = {str(triple[2]) for triple in triples if is_verbatim(*triple)}

    def name(term: str) -> str:
        return term.strip().strip("<>") if str(term) in links else entity_name(term)

    return list(
        dict.fromkeys((name(s), predicate_name(p), rewritten(o, name(o))) for s, p, o in triples)
    )
