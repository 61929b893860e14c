"""Holding the predicates that a wording names against those that the input has."""

from collections.abc import Callable, Collection, Iterable, Iterator

from rapidfuzz.distance import OSA

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import predicate_name, slot_key
from g2t_fairseq.core.record import Record
from g2t_fairseq.wording.phrasebook import Phrasebook

_SLIP = 0.7  # the likeness from which one name is taken for a slip for another


def matched(
    book: Phrasebook,
    records: Iterable[Record],
    warn: Callable[[str], object],
    columns: Collection[str] = (),
    is_strict: bool = False,
) -> Iterator[Record]:
    """The records. `columns` fills with a table's header once the first is read, and then the
    wording is judged at once. For other input that has to wait for the last."""
    rest, met = iter(records), dict[str, None]()
    for record in rest:
        if columns or not book.mentions:
            _judge(book, columns, warn, is_strict, is_table=True)
            yield record
            yield from rest
            return
        met.update((predicate, None) for _, predicate, _ in record.triples)
        yield record
    _judge(book, met, warn, is_strict, is_table=False)


def _judge(
    book: Phrasebook,
    predicates: Iterable[str],
    warn: Callable[[str], object],
    is_strict: bool,
    is_table: bool,
) -> None:
    """One file may serve several inputs, so a spare line for one predicate is no mistake in
    itself. It is one if it looks like a slip, and either `is_strict` or it leaves something out."""
    names = {slot_key(predicate_name(predicate)): predicate for predicate in predicates}
    for key, mention in book.mentions.items():
        if key in names or not names:
            continue
        likeness = {name: OSA.normalized_similarity(key, name) for name in names}
        nearest = max(names, key=lambda name: (likeness[name], name not in book.mentions))
        is_slip = likeness[nearest] >= _SLIP and nearest not in book.mentions
        is_private = any(key == predicate for predicate, _ in book.left_out)
        cause = f"no graph has the predicate {mention.written}; the nearest is {names[nearest]}"
        if (is_table or is_slip) if mention.is_slot else is_slip and (is_strict or is_private):
            raise InputError(cause, mention.where)
        warn(f"{mention.where}: {cause}")
