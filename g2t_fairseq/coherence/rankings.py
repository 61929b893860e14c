"""Pairs of texts of which one is known to be the more coherent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from math import factorial
from random import Random

from g2t_fairseq.coherence.documents import (
    Document,
    documents_of,
    parse_documents,
    read_records,
    sentence_list,
)
from g2t_fairseq.coherence.sentences import Sentence
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record
from g2t_fairseq.storage.files import Source, name_of

SHUFFLES = 20


@dataclass
class Ranking:
    """One text, and those that it is better than. Rankings of one `group` are not independent."""

    better: list[Sentence]
    worse: list[list[Sentence]]
    group: str
    is_ordering: bool
    id: str | None  # of its record

    def without_first_sentence(self) -> "Ranking":
        """The same ranking, with the better text's first sentence taken out of every text."""
        first, rest = self.better[0], self.better[1:]
        others = [[sentence for sentence in text if sentence is not first] for text in self.worse]
        return replace(self, better=rest, worse=[text for text in others if text != rest])


def shuffles(count: int, seed: int = 0) -> list[list[int]]:
    """Up to SHUFFLES distinct orders, other than the true one."""
    if count < 5 and factorial(count) - 1 <= SHUFFLES:
        return [list(order) for order in permutations(range(count))][1:]
    random, found = Random(seed), {tuple(range(count)): None}
    while len(found) <= SHUFFLES:
        found[tuple(random.sample(range(count), count))] = None
    return [list(order) for order in found][1:]


def read_rankings(sources: Sequence[Source], lang: str | None, encoding: str) -> list[Ranking]:
    """Records with `better` and `worse`; or texts in their true order, against their
    `permutations` or else against shuffles."""
    rankings: list[Ranking] = []
    for source in sources:
        records, _ = read_records(source, encoding)
        texts = [_texts_of(record) for record in records]
        parsed = iter(parse_documents([text for documents in texts for text in documents], lang))
        found: list[Ranking] = []
        for record, documents in zip(records, texts, strict=True):
            found += _rankings(record, [next(parsed) for _ in documents], seed=len(found))
        if not any(ranking.worse for ranking in found):
            raise InputError("no text has two sentences, so nothing can be ranked", name_of(source))
        rankings += [ranking for ranking in found if ranking.worse]
    return rankings


def _is_pair(record: Record) -> bool:
    return record.get("better") is not None or record.get("worse") is not None


def _texts_of(record: Record) -> list[Document]:
    if not _is_pair(record):
        return list(documents_of(record))
    return [
        Document(sentence_list(record.get(key), key, record.where), where=record.where)
        for key in ("better", "worse")
    ]


def _rankings(record: Record, texts: list[list[Sentence]], seed: int) -> list[Ranking]:
    if _is_pair(record):
        # DUC's ids start with the cluster of articles that both summaries are of.
        cluster = record.id.split(".")[0] if record.id and ">" in record.id else record.where
        return [Ranking(texts[0], [texts[1]], cluster, is_ordering=False, id=record.id)]
    rankings = []
    for text in texts:
        true, orders = list(range(len(text))), record.get("permutations")
        if orders is None:
            orders = shuffles(len(text), seed)
        if not isinstance(orders, list) or not all(_is_order(order, true) for order in orders):
            cause = (
                f"a permutation must hold each of 0 to {len(text) - 1} once; blanks do not count"
            )
            raise InputError(cause, record.where)
        worse = [[text[index] for index in order] for order in orders if order != true]
        rankings.append(Ranking(text, worse, record.where, is_ordering=True, id=record.id))
    return rankings


def _is_order(order: object, true: list[int]) -> bool:
    return isinstance(order, list) and all(type(n) is int for n in order) and sorted(order) == true
