"""Describing graphs from Python: load once, describe many."""

import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import chain, islice, tee, zip_longest
from pathlib import Path
from typing import Any

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph, is_qualified
from g2t_fairseq.core.language import ENGLISH
from g2t_fairseq.core.policy import Policy
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.core.signature import signature
from g2t_fairseq.decoding.joining import PARAGRAPH_BREAK, join_pieces
from g2t_fairseq.describing.batching import results
from g2t_fairseq.describing.description import Description
from g2t_fairseq.describing.draft import Draft
from g2t_fairseq.describing.guard import Guard
from g2t_fairseq.describing.loop import described, settled
from g2t_fairseq.faithfulness.checker import Checker
from g2t_fairseq.faithfulness.verdict import rounded
from g2t_fairseq.graphs.entities.selection import CHOICES, Selection
from g2t_fairseq.graphs.formats.objects import is_library_graph, object_records
from g2t_fairseq.graphs.readers import read_graphs
from g2t_fairseq.graphs.reading import Reading
from g2t_fairseq.models.texts import Text
from g2t_fairseq.storage.shipped import DEFAULT, SHIPPED, FilePath, label_of, model_file
from g2t_fairseq.wording.file import read_wording
from g2t_fairseq.wording.phrasebook import Phrasebook
from g2t_fairseq.writers.choice import writer_for

Triples = Sequence[Sequence[str]]
Progress = Callable[[int], object]
GRAPHS_AT_ONCE = 128  # under the paper's strategies, which are seeded batch by batch


class Describer:
    """Writes descriptions with one or more models, each a shipped model's name or a checkpoint.

    `checker` and `wording` are those of docs/faithfulness.md.
    Threads may share one, and it can be pickled.
    """

    def __init__(
        self,
        models: FilePath | Sequence[FilePath] = (),
        *,
        device: str | None = None,
        checker: str | None = None,
        wording: FilePath | Phrasebook | None = None,
    ) -> None:
        names = [models] if isinstance(models, str | os.PathLike) else list(models)
        phrasebook = read_wording(wording)
        self._options: dict[str, Any] = {
            "device": device,
            "checker": checker,
            "wording": phrasebook,
        }
        self.asked_checker = Checker(checker or "model", phrasebook)  # as `g2t check` would be
        self.files: list[Path] = [model_file(name) for name in names] or [SHIPPED[DEFAULT]]
        self.writer = writer_for(self.files, device)
        self._label = "+".join(map(label_of, self.files))
        is_asked, policy = checker or phrasebook.lines, self.writer.policy
        if self.writer.language != ENGLISH and is_asked:
            raise InputError("--checker and --wording need a model that writes English")
        name = checker or ("model" if policy else "rules")
        self.checker = Checker(name, phrasebook, self.writer.language)
        self._policy = (policy or Policy()) if policy or is_asked else None
        if self.is_guarded(Settings.strategy):
            self.checker.load()

    def __reduce__(self) -> tuple[Callable[..., "Describer"], tuple[object, ...]]:
        """A pickle names the models and holds no weights, so it loads them again where it lands."""
        shipped = {file: name for name, file in SHIPPED.items()}
        names = [shipped.get(file, file.absolute()) for file in self.files]
        return partial(type(self), **self._options), (names,)

    def is_guarded(self, strategy: str) -> bool:
        """Whether each of its texts has passed the checker, or is plain."""
        return bool(self._policy) and self.writer.language == ENGLISH and strategy == "select"

    def signature(self, settings: Settings) -> str:
        """The models, the checker, the wording, and the options that are not at their defaults."""
        changed = asdict(settings).items() - asdict(Settings()).items()
        return signature(model=self._label, **self.checker.about(), **dict(sorted(changed)))

    def describe(self, triples: Triples | Any, n: int = Settings.n, **options: Any) -> list[str]:
        """`n` descriptions of one graph: a list of triples, an rdflib or networkx graph, or a
        DataFrame. The options are those of docs/strategies.md and docs/inputs.md."""
        return next(self.describe_all([triples], n, **options))

    def describe_all(
        self,
        graphs: Iterable[Triples | Any],
        n: int = Settings.n,
        *,
        start: int = 0,
        progress: Progress | None = None,
        **options: Any,
    ) -> Iterator[list[str]]:
        """The descriptions of each graph in turn, with only a batch of graphs in memory.

        A DataFrame, an rdflib graph or a networkx graph stands for the graphs that `read_graphs`
        finds in it. `start` is the number of graphs that an interrupted run has described already.
        `progress` is called with the number of facts that each step has described.
        """
        for found in self._described(graphs, start, progress, options | {"n": n}, rate=False):
            yield [description.text for description in found]

    def describe_checked(
        self,
        graphs: Iterable[Triples | Any],
        n: int = Settings.n,
        *,
        start: int = 0,
        progress: Progress | None = None,
        **options: Any,
    ) -> Iterator[list[Description]]:
        """As `describe_all`, but each text comes with what the checker makes of it."""
        return self._described(graphs, start, progress, options | {"n": n}, rate=True)

    def _described(
        self, given: Any, done: int, progress: Progress | None, options: dict[str, Any], rate: bool
    ) -> Iterator[list[Description]]:
        choice = {key: options.pop(key) for key in (*CHOICES, "subject_column") if key in options}
        settings, progress = Settings(**options), progress or (lambda _: None)
        self.writer.require(settings)
        graphs = _graphs(given, done, **choice)
        if self.is_guarded(settings.strategy):
            yield from self._guarded(graphs, settings, progress)
            return
        for graph, texts in self._unguarded(graphs, settings, done, progress):
            rated = [v.faithfulness for v in self.checker([graph], [texts])[0]] if rate else []
            plain = any(map(is_qualified, graph.facts))
            yield [Description(t, rounded(f), plain) for t, f in zip_longest(texts, rated)]

    def _split(self, graph: Graph) -> list[list[Graph]]:
        """No model has learned qualifiers, so such facts come last, in plain sentences."""
        usual = Graph(tuple(fact for fact in graph.facts if not is_qualified(fact)))
        paragraphs = self.writer.split(usual) if usual.facts else [[]]
        if qualified := tuple(filter(is_qualified, graph.facts)):
            paragraphs[-1].append(Graph(qualified))
        return paragraphs

    def _guarded(
        self, graphs: Iterable[Graph], settings: Settings, progress: Progress
    ) -> Iterator[list[Description]]:
        policy, writer = self._policy or Policy(), self.writer
        behind, ahead = tee((graph, self._split(graph)) for graph in graphs)
        jobs = (
            (
                described(Guard(piece, self.checker, policy), writer.plans, settings),
                len(piece.facts),
            )
            for _, paragraphs in ahead
            for piece in chain(*paragraphs)
        )
        sets = results(jobs, partial(writer.write, settings=settings), progress)
        for graph, paragraphs in behind:
            pieces = [list(islice(sets, len(paragraph))) for paragraph in paragraphs]
            drafts = pieces[0][0]
            if sum(map(len, pieces)) > 1:  # doubts would add up, and each piece has met them
                whole = Guard(graph, self.checker, replace(policy, doubt=1))
                drafts = [settled(_joined(parts), whole) for _, parts in join_pieces(pieces)]
            yield [Description(d.text, rounded(d.faithfulness), d.plain > 0) for d in drafts]

    def _unguarded(
        self, graphs: Iterator[Graph], settings: Settings, done: int, progress: Progress
    ) -> Iterator[tuple[Graph, list[str]]]:
        while batch := list(islice(graphs, GRAPHS_AT_ONCE)):
            layouts = [self._split(graph) for graph in batch]
            pieces = [piece for paragraphs in layouts for piece in chain(*paragraphs)]
            sets = self._in_order(pieces, settings, done, progress)
            for graph, paragraphs in zip(batch, layouts, strict=True):
                wholes = join_pieces([list(islice(sets, len(each))) for each in paragraphs])
                yield graph, [text for text, _ in wholes]
            done += len(batch)

    def _in_order(
        self, pieces: list[Graph], settings: Settings, position: int, progress: Progress
    ) -> Iterator[list[Text]]:
        phrasebook = self.checker.phrasebook
        usual = [at for at, piece in enumerate(pieces) if not is_qualified(piece.facts[0])]
        worded = [phrasebook.for_model(pieces[at]) for at in usual]
        steps, ready = self.writer.generate(worded, settings, position), dict[int, list[Text]]()
        for at, piece in enumerate(pieces):
            if is_qualified(piece.facts[0]):
                ready[at] = [Text(" ".join(phrasebook.sentences(piece.facts)), 0, [])] * settings.n
                progress(len(piece.facts))
            while at not in ready:
                ready |= (step := {usual[index]: texts for index, texts in next(steps)})
                progress(sum(len(pieces[index].facts) for index in step))
            yield ready.pop(at)


def _joined(paragraphs: list[list[Draft]]) -> Draft:
    sentences = []
    for drafts in paragraphs:
        *most, last = (sentence for draft in drafts for sentence in draft.sentences)
        sentences += [*most, last.followed_by(PARAGRAPH_BREAK)]
    return Draft(tuple(sentences))


def _graphs(
    given: Any, done: int, subject_column: str | None = None, **choice: Any
) -> Iterator[Graph]:
    """All that is wanted of each Python object, as one graph."""
    if is_library_graph(given):
        records = read_graphs(given, subject_column=subject_column, **choice)
        return (Graph.of(record.triples) for record in records)
    selection = Selection(**choice)

    def graph_of(graph: object, where: str) -> Graph:
        reading = Reading(where, subject_column=subject_column, selection=selection)
        records = reading.complete(object_records(graph, reading, one_graph=math.inf))
        triples = [triple for record in records for triple in record.triples]
        reading.require_room(len(triples), where)
        return Graph.of(triples)

    return selection.vetted(graph_of(g, f"graph {n}") for n, g in enumerate(given, done + 1))
