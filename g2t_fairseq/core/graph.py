"""The graph that every model and checker reads: distinct facts, with names for RDF terms."""

from collections.abc import Iterable

from g2t_fairseq.core.names import entity_name, predicate_name
from g2t_fairseq.core.record import Triple


def named(triples: Iterable[Triple]) -> list[Triple]:
    """The distinct triples, with names in place of RDF terms."""
    return list(
        dict.fromkeys((entity_name(s), predicate_name(p), entity_name(o)) for s, p, o in triples)
    )
