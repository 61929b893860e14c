"""A codec stands between a family's network and everything else.

It turns a graph into the network's input, and the network's output into text. Its state is stored
in the checkpoint, so that one file is enough to describe a graph.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any, ClassVar, NamedTuple, Protocol

from g2t_fairseq.core import limits
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.policy import Policy
from g2t_fairseq.core.record import Record, Triple
from g2t_fairseq.core.values.value import Meaning, Value
from g2t_fairseq.planning import orders
from g2t_fairseq.planning.plans import Plan


class Corpus(Protocol):
    """Prepared data, as far as a codec reads it."""

    language: str
    vocabulary: dict[str, Any]  # of subwords, for a family that brings none

    def records(self, split: str) -> list[Record]:
        """The records of train, dev or test."""


class Example(NamedTuple):
    """One graph with its references, as a batch is made of them."""

    row: list[int]  # the graph as `graph_ids` gives it
    source: Any  # the network's input, for `batch`
    length: int  # of that input, in tokens
    targets: list[list[int]]  # the references as the network writes them, each ending in `eos`
    references: list[str]


class Codec:
    """The base of each family's codec. As it stands, it spells graphs and texts as UTF-8 bytes."""

    family: ClassVar[str] = "bytes"  # names the codec in checkpoints
    bos, pad, eos, unk = range(4)
    first_byte = 4
    size = first_byte + 256  # of the network's output
    largest_graph = limits.MODEL_TRIPLES  # facts that the model describes well in one text
    policy: Policy | None = None  # with one, `describe` holds the texts to the checker by default

    def __init__(self, language: str) -> None:
        self.language = language

    # Making and storing it.

    @classmethod
    def learn(cls, corpus: Corpus, cfg: Any, augment: float, earlier: Any) -> "Codec":
        """For training with the model options `cfg`, from an `earlier` codec's model or anew."""
        return cls(corpus.language)

    @classmethod
    def from_state(cls, state: dict[str, Any], language: str) -> "Codec":
        """The codec whose `state` this is."""
        return cls(language)

    def state(self) -> dict[str, Any]:
        """Everything but the language, as plain values."""
        return {}

    @property
    def dictionary(self) -> object:
        """Equal for two codecs whose token ids mean the same, so that their models can team up."""
        return self.family

    @property
    def corpus_vocabulary(self) -> dict[str, Any] | None:
        """The vocabulary that prepared data must have to serve this codec, or None for any."""
        return None

    # From a graph to the network, and from the network to text.

    def split(self, graph: Graph, largest: int) -> list[list[Graph]]:
        """Paragraphs of pieces, each of at most `largest` facts, to be described in this order."""
        facts = graph.facts
        return [[Graph(facts[at : at + largest]) for at in range(0, len(facts), largest)]]

    def plans(self, facts: Sequence[Triple]) -> list[Plan]:
        """The plans for a piece, the best first."""
        return orders.plans(facts)

    def unknown_predicates(self, graph: Graph) -> set[str]:
        """Those that the model has no way to put into words."""
        return set()

    def example(self, graph: Graph) -> Example:
        """A graph to describe."""
        row = self.graph_ids(graph)
        return Example(row, row, len(row), [], [])

    def examples(self, records: Sequence[Record]) -> list[Example]:
        """Prepared records, with their references."""
        return [
            self.example(Graph.of(record.triples))._replace(
                targets=[self.text_ids(text) for text in record.references],
                references=record.references,
            )
            for record in records
        ]

    def epochs(
        self, records: Sequence[Record], augment: float
    ) -> Callable[[Random], list[Example]]:
        """A function that draws an epoch's training examples, made-up ones included."""
        examples = self.examples(records)
        return lambda _: examples

    def batch(self, sources: Sequence[Any]) -> Any:
        """The examples' sources as one input, in containers that fairseq can move to a GPU."""
        return list(sources)

    def output(self, ids: list[int], graph: Graph) -> str:
        """The finished text for what the network wrote about `graph`."""
        return self.text_of(ids)

    # fairseq's commands pass graphs and print texts as rows of ids. These lose nothing.

    def text_ids(self, text: str) -> list[int]:
        """A finished text as ids, ending in `eos`."""
        return [*(self.first_byte + byte for byte in text.encode()), self.eos]

    def text_of(self, ids: Iterable[int]) -> str:
        """The reverse of `text_ids`."""
        spelled = bytes(index - self.first_byte for index in ids if index >= self.first_byte)
        return spelled.decode(errors="ignore")

    def graph_ids(self, graph: Graph) -> list[int]:
        """A graph as ids, ending in `eos`."""
        rows = [[*f, f[2].meaning.stored()] if isinstance(f[2], Value) else f for f in graph.facts]
        return Codec.text_ids(self, json.dumps(rows, ensure_ascii=False))

    def graph_of(self, ids: Iterable[int]) -> Graph:
        """The reverse of `graph_ids`."""
        rows = json.loads(Codec.text_of(self, ids))
        typed = ((s, p, Value(o, Meaning().updated(m[0], "")) if m else o) for s, p, o, *m in rows)
        return Graph(tuple(typed))
