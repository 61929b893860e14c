"""A graph and its references in this family's tokens, as `g2t prepare` stores them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import named
from g2t_fairseq.core.record import Record
from g2t_fairseq.core.values.value import Value
from g2t_fairseq.english.forms import FORMS
from g2t_fairseq.english.qualifiers import qualified
from g2t_fairseq.english.values import for_copying
from g2t_fairseq.models.cge.encoding.levi import Levi, from_facts
from g2t_fairseq.models.cge.encoding.slots import encode_texts
from g2t_fairseq.models.cge.encoding.translations import learn_translations
from g2t_fairseq.models.cge.encoding.vocabulary import Layout, Vocabulary
from g2t_fairseq.russian.cases import CASES

MERGES = 2000
# Names in another script are not copied but learned by heart, which is far easier in long pieces.
MERGES_OF_OTHER_SCRIPTS = 8000


@dataclass
class Pair:
    """A training pair: a graph with its texts."""

    graph: Levi
    references: list[str]
    targets: list[list[int]]  # the references as ids, with slots
    category: str = ""

    @classmethod
    def encode(cls, record: Record, vocabulary: Vocabulary) -> "Pair":
        """From a corpus's record."""
        facts = [  # this family reads only text, so what a reader knows of a value goes into it
            (s, p, for_copying((s, p, o))[2] + qualified(o) if isinstance(o, Value) else o)
            for s, p, o in named(record.triples)
        ]
        limits.require_at_most(limits.MODEL_TRIPLES, len(facts), "triples in a graph", record.where)
        graph = from_facts(facts, vocabulary)
        return cls(graph, record.references, encode_texts(record.references, graph, vocabulary))

    def stored(self) -> dict[str, Any]:
        """The fields that a prepared record gains."""
        graph = self.graph
        levi = {"names": graph.names, "subwords": graph.subwords, "triples": graph.triples}
        return {"levi": levi, "references": self.references, "targets": self.targets}

    @classmethod
    def from_stored(cls, record: Record) -> "Pair":
        """From a prepared record."""
        row = record.fields
        try:
            category = str(row.get("category", ""))
            return cls(Levi(**row["levi"]), row["references"], row["targets"], category)
        except (KeyError, TypeError):
            raise InputError("damaged; run `g2t prepare` again", record.where) from None


def learn_vocabulary(
    records: Sequence[Record], merges: int | None, russian_names: bool = False
) -> Vocabulary:
    """BPE over what a model reads and writes: the names, and the texts less what they copy.
    With `russian_names`, it copies and declines those of the graphs and of their links."""
    if merges is None:
        letters = [c for record in records for c in "".join(record.references) if c.isalpha()]
        is_latin = 2 * sum(map(str.isascii, letters)) >= len(letters)
        merges = MERGES if is_latin else MERGES_OF_OTHER_SCRIPTS
    layout = Layout(forms=(*FORMS, *CASES)) if russian_names else Layout()
    bare = Vocabulary([], [], layout, learn_translations(records) if russian_names else None)

    def texts() -> Iterator[str]:
        for pair in (Pair.encode(record, bare) for record in records):
            yield from pair.graph.names
            yield from (bare.decode(i for i in ids if i < len(bare)) for ids in pair.targets)

    learned = Vocabulary.learn(texts(), merges)
    return Vocabulary(learned.codes, learned.pieces, layout, bare.translations)
