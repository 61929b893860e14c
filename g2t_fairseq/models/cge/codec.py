"""From a graph to a Levi graph of subwords, and from subwords and slots back to text."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.language import ENGLISH
from g2t_fairseq.core.record import Record
from g2t_fairseq.models.cge.augmentation.augmenter import Augmenter
from g2t_fairseq.models.cge.encoding import pieces
from g2t_fairseq.models.cge.encoding.batch import (
    GraphArrays,
    GraphBatch,
    batch_graphs,
    graph_arrays,
)
from g2t_fairseq.models.cge.encoding.known import Known
from g2t_fairseq.models.cge.encoding.levi import Levi, from_facts, from_linearised
from g2t_fairseq.models.cge.encoding.marks import with_new_facts_marked
from g2t_fairseq.models.cge.encoding.pairs import Pair
from g2t_fairseq.models.cge.encoding.slots import decode_text
from g2t_fairseq.models.cge.encoding.vocabulary import EOS, Vocabulary
from g2t_fairseq.models.codec import Codec, Corpus, Example


class CgeCodec(Codec):
    """A vocabulary with its token layout, and what the model met in training."""

    family = "cge"

    def __init__(
        self, language: str, vocabulary: Vocabulary, known: Known, largest_graph: int
    ) -> None:
        super().__init__(language)
        self.vocabulary, self.known, self.largest_graph = vocabulary, known, largest_graph
        self.size = len(vocabulary) + vocabulary.layout.slots
        self.is_english = language == ENGLISH

    @classmethod
    def learn(
        cls, corpus: Corpus, cfg: Any, augment: float, earlier: "CgeCodec | None"
    ) -> "CgeCodec":
        graphs = [Pair.from_stored(record).graph for record in corpus.records("train")]
        facts = [fact for graph in graphs for fact in graph.facts]
        before = earlier.known if earlier else None
        known = Known.after_training(facts, augment > 0, corpus.language == ENGLISH, before)
        largest = max(earlier.largest_graph if earlier else 0, *(len(g.triples) for g in graphs))
        return cls(corpus.language, Vocabulary.from_state(corpus.vocabulary), known, largest)

    @classmethod
    def from_state(cls, state: dict[str, Any], language: str) -> "CgeCodec":
        vocabulary, known = Vocabulary.from_state(state["vocabulary"]), Known.from_state(state)
        # Format 1 kept the predicates of an English model that was fine-tuned on another language.
        known = known if language == ENGLISH else Known(known.facts)
        return cls(language, vocabulary, known, int(state["largest_graph"]))

    def state(self) -> dict[str, Any]:
        vocabulary = self.vocabulary.state()
        return {"vocabulary": vocabulary, "largest_graph": self.largest_graph, **self.known.state()}

    @property
    def dictionary(self) -> Vocabulary:
        return self.vocabulary

    @property
    def corpus_vocabulary(self) -> dict[str, Any]:
        return self.vocabulary.state()

    def split(self, graph: Graph, largest: int) -> list[list[Graph]]:
        parts = pieces.split(graph.facts, largest, self.known.facts)
        return [[Graph(tuple(sorted(part))) for part in parts]]

    def unknown_predicates(self, graph: Graph) -> set[str]:
        """In English, rules word any predicate."""
        if self.is_english or not self.known.facts:
            return set()
        return {predicate for _, predicate, _ in graph.facts if not self.known.facts_of[predicate]}

    def levi(self, graph: Graph) -> Levi:
        """The graph in subwords, without marks."""
        return from_facts(graph.facts, self.vocabulary)

    def marked(self, graph: Levi) -> Levi:
        """The graph as the network reads it."""
        return with_new_facts_marked(graph, self.known, self.vocabulary.layout)

    def example(self, graph: Graph) -> Example:
        plain = self.levi(graph)
        return _example(Pair(plain, [], []), self.marked(plain))

    def examples(self, records: Sequence[Record]) -> list[Example]:
        return [_example(pair, self.marked(pair.graph)) for pair in map(Pair.from_stored, records)]

    def epochs(
        self, records: Sequence[Record], augment: float
    ) -> Callable[[Random], list[Example]]:
        real, count = self.examples(records), round(augment * len(records))
        if not count:
            return lambda _: real
        pairs = [Pair.from_stored(record) for record in records]
        made_up = Augmenter(pairs, self.vocabulary, self.known, self.largest_graph, self.is_english)
        return lambda random: real + [_example(pair, pair.graph) for pair in made_up(count, random)]

    def batch(self, sources: Sequence[GraphArrays]) -> GraphBatch:
        return batch_graphs(sources)

    def output(self, ids: list[int], graph: Graph) -> str:
        return decode_text(ids, self.marked(self.levi(graph)), self.vocabulary, self.is_english)

    def text_ids(self, text: str) -> list[int]:
        return [*self.vocabulary.encode(text), EOS]

    def text_of(self, ids: Iterable[int]) -> str:
        return self.vocabulary.decode(index for index in ids if index < len(self.vocabulary))

    def graph_ids(self, graph: Graph) -> list[int]:
        return self.levi(graph).linearised()

    def graph_of(self, ids: Iterable[int]) -> Graph:
        return Graph(tuple(from_linearised(ids, self.vocabulary).facts))


def _example(pair: Pair, marked: Levi) -> Example:
    arrays = graph_arrays(marked)
    row = pair.graph.linearised()
    return Example(row, arrays, len(arrays.tokens), pair.targets, pair.references)
