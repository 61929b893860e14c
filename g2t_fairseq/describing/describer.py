"""Describing graphs from Python: load once, describe many."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import chain, islice, tee, zip_longest
from typing import Any, NamedTuple

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.language import ENGLISH, language_code
from g2t_fairseq.core.policy import Policy
from g2t_fairseq.core.settings import ChatOptions, Settings
from g2t_fairseq.core.signature import signature
from g2t_fairseq.decoding.joining import PARAGRAPH_BREAK, join_pieces
from g2t_fairseq.describing.batching import results
from g2t_fairseq.describing.description import Description
from g2t_fairseq.describing.draft import Draft
from g2t_fairseq.describing.given import graphs_in
from g2t_fairseq.describing.guard import Guard
from g2t_fairseq.describing.loop import Job, by_patterns, described, settled
from g2t_fairseq.faithfulness.checker import Checker
from g2t_fairseq.faithfulness.verdict import rounded
from g2t_fairseq.graphs.entities.selection import CHOICES
from g2t_fairseq.models.texts import Text
from g2t_fairseq.storage.shipped import (
    PATTERNS,
    SHIPPED,
    FilePath,
)
from g2t_fairseq.wording.file import read_wording
from g2t_fairseq.wording.formats import checked_locale
from g2t_fairseq.wording.forms import form_of
from g2t_fairseq.wording.implied import needed
from g2t_fairseq.wording.patterns import text_of, told
from g2t_fairseq.wording.phrasebook import Phrasebook
from g2t_fairseq.wording.rewording import for_model, parted
from g2t_fairseq.writers.chat.writer import Chat
from g2t_fairseq.writers.choice import Wanted, chosen

Triples = Sequence[Sequence[str]]
Progress = Callable[[int], object]
GRAPHS_AT_ONCE = 128  # under the paper's strategies, which are seeded batch by batch


class Piece(NamedTuple):
    """Facts that are written at once."""

    graph: Graph
    is_fixed: bool  # by the pattern writer


class Parts(NamedTuple):
    """A graph with its facts `parted`."""

    graph: Graph
    own: Graph
    usual: Graph
    opaque: Graph


class Describer:
    """Writes descriptions with one or more models, each a shipped model's name or a checkpoint.

    docs/faithfulness.md explains `checker`, and docs/wording.md `wording` and `lang`.
    A model may also be "chat:NAME", whose options are in docs/chat.md.
    Threads may share one, and it can be pickled.
    """

    def __init__(
        self,
        models: FilePath | Sequence[FilePath] = (),
        *,
        device: str | None = None,
        checker: str | None = None,
        wording: FilePath | Phrasebook | None = None,
        lang: str | None = None,
        endpoint: str | None = None,
        instruction: str = "",
        jobs: int = ChatOptions.jobs,
        timeout: float = ChatOptions.timeout,
    ) -> None:
        names = [models] if isinstance(models, str | os.PathLike) else list(models)
        phrasebook = read_wording(wording)
        chat = ChatOptions(endpoint, instruction, jobs, timeout)
        self._options: dict[str, Any] = {
            "device": device,
            "checker": checker,
            "wording": phrasebook,
            "lang": lang,
            **asdict(chat),
        }
        self.asked_checker = Checker(checker or "model", phrasebook)  # as `g2t check` would be
        self._names = [os.fspath(name) for name in names]
        self.is_patterns = PATTERNS in self._names
        self.writer, self._label, self.files = chosen(Wanted(self._names, device, chat))
        self.endpoint = self.writer.endpoint if isinstance(self.writer, Chat) else None
        if self.is_patterns:
            self._use_patterns(phrasebook, lang)
            return
        is_asked, policy = checker or phrasebook, self.writer.policy
        if lang and lang.lower() != self.writer.language:
            raise InputError(
                f"--lang {lang} needs --model {PATTERNS} and a wording in that language"
            )
        # Any other model was trained on its data's own predicates.
        rewords = bool(self.endpoint or (policy and policy.is_literal))
        phrasebook = replace(phrasebook, rewords=rewords, spares=not self.endpoint)
        if self.writer.language != ENGLISH and is_asked:
            raise InputError("--checker and --wording need a model that writes English")
        name = checker or ("model" if policy else "rules")
        self.checker = Checker(name, phrasebook, self.writer.language)
        self._policy: Policy | None = (policy or Policy()) if policy or is_asked else None
        if self.is_guarded(Settings.strategy):
            self.checker.load()

    def _use_patterns(self, book: Phrasebook, lang: str | None) -> None:
        language = language_code(lang or ENGLISH)
        if language != ENGLISH and not book.lines:
            raise InputError(f"--lang {lang} needs a --wording in that language")
        self._policy = Policy()
        self.checker = Checker("rules", replace(book, locale=checked_locale(lang)), language)

    def __reduce__(self) -> tuple[Callable[..., "Describer"], tuple[object, ...]]:
        """A pickle names the models and holds no weights, so it loads them again where it lands."""
        shipped = {file: name for name, file in SHIPPED.items()}
        names = [shipped.get(file, file.absolute()) for file in self.files]
        return partial(type(self), **self._options), (names or self._names,)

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
        slots = self.checker.phrasebook.slots
        yield from self.of_graphs(
            graphs_in(given, done, slots, **choice), settings, done, progress, rate
        )

    def of_graphs(
        self, graphs: Iterable[Graph], settings: Settings, done: int, progress: Progress, rate: bool
    ) -> Iterator[list[Description]]:
        """The descriptions of graphs that a reader has checked. They are rated if that costs
        nothing, or if `rate` asks for it. A graph whose facts are all left out has empty ones."""
        self.writer.require(settings)
        book = self.checker.phrasebook
        if self.is_patterns:
            for graph in graphs:
                progress(len(graph.facts))
                found = (told(book, graph.facts, variant) for variant in range(settings.n))
                yield [Description(text, 1.0, is_plain) for text, _, is_plain in found]
            return
        wanted = (needed(book, graph.facts) for graph in graphs)
        behind, ahead = tee(Parts(Graph(facts), *parted(book, facts)) for facts in wanted)
        sets = self._by_model(filter(_has_words, ahead), settings, done, progress, rate)
        for parts in behind:
            yield next(sets) if _has_words(parts) else [Description("", None, False)] * settings.n

    def _by_model(
        self, graphs: Iterator[Parts], settings: Settings, done: int, progress: Progress, rate: bool
    ) -> Iterator[list[Description]]:
        if self.is_guarded(settings.strategy):
            yield from self._guarded(graphs, settings, progress)
            return
        for parts, texts in self._unguarded(graphs, settings, done, progress):
            verdicts = self.checker([parts.graph], [texts])[0] if rate else []
            rated = [rounded(verdict.faithfulness) for verdict in verdicts]
            plain = len(parts.graph.facts) - len(parts.usual.facts) > self._meant_plain(parts)
            yield [Description(text, rating, plain) for text, rating in zip_longest(texts, rated)]

    def _meant_plain(self, parts: Parts) -> int:
        """How many facts are the pattern writer's by design, and so no fall-back: those of the
        user's sentences, and all others under a header that can be read."""
        book, (_, own, _, opaque) = self.checker.phrasebook, parts
        worded = (
            fact for fact in opaque.facts if book.rewords and form_of(book, *fact[1:]).is_worded
        )
        return len(for_model(book, Graph((*own.facts, *worded))).facts)

    def _split(self, parts: Parts) -> list[list[Piece]]:
        """The user's whole sentences come first, and what the model cannot word last."""
        _, own, usual, opaque = parts
        written = self.writer.split(usual) if usual.facts else [[]]
        paragraphs = [[Piece(each, False) for each in paragraph] for paragraph in written]
        paragraphs[0][:0] = [Piece(own, True)] * bool(own.facts)
        paragraphs[-1] += [Piece(opaque, True)] * bool(opaque.facts)
        return paragraphs

    def _guarded(
        self, graphs: Iterable[Parts], settings: Settings, progress: Progress
    ) -> Iterator[list[Description]]:
        policy, writer = self._policy or Policy(), self.writer

        def job(piece: Piece) -> tuple[Job, int]:
            guard, size = Guard(piece.graph, self.checker, policy), len(piece.graph.facts)
            if piece.is_fixed:
                return by_patterns(guard, settings), size
            return described(guard, writer.plans, settings), size

        behind, ahead = tee((parts, self._split(parts)) for parts in graphs)
        jobs = (job(piece) for _, paragraphs in ahead for piece in chain(*paragraphs))
        sets = results(jobs, partial(writer.write, settings=settings), writer.batch, progress)
        for parts, paragraphs in behind:
            pieces = [list(islice(sets, len(paragraph))) for paragraph in paragraphs]
            drafts = pieces[0][0]
            if sum(map(len, pieces)) > 1:  # doubts would add up, and each piece has met them
                whole = Guard(parts.graph, self.checker, replace(policy, doubt=1))
                drafts = [settled(_joined(some), whole) for _, some in join_pieces(pieces)]
            meant = self._meant_plain(parts)
            yield [Description(d.text, rounded(d.faithfulness), d.plain > meant) for d in drafts]

    def _unguarded(
        self, graphs: Iterator[Parts], settings: Settings, done: int, progress: Progress
    ) -> Iterator[tuple[Parts, list[str]]]:
        while batch := list(islice(graphs, GRAPHS_AT_ONCE)):
            layouts = [self._split(parts) for parts in batch]
            pieces = [piece for paragraphs in layouts for piece in chain(*paragraphs)]
            sets = self._in_order(pieces, settings, done, progress)
            for parts, paragraphs in zip(batch, layouts, strict=True):
                wholes = join_pieces([list(islice(sets, len(each))) for each in paragraphs])
                yield parts, [text for text, _ in wholes]
            done += len(batch)

    def _in_order(
        self, given: list[Piece], settings: Settings, position: int, progress: Progress
    ) -> Iterator[list[Text]]:
        phrasebook = self.checker.phrasebook
        pieces, fixed = [piece.graph for piece in given], [piece.is_fixed for piece in given]
        usual = [at for at in range(len(pieces)) if not fixed[at]]
        worded = [for_model(phrasebook, pieces[at]) for at in usual]
        steps, ready = self.writer.generate(worded, settings, position), dict[int, list[Text]]()
        for at, piece in enumerate(pieces):
            if fixed[at]:
                ready[at] = [Text(text_of(phrasebook, piece.facts), 0, [])] * settings.n
                progress(len(piece.facts))
            while at not in ready:
                ready |= (step := {usual[index]: texts for index, texts in next(steps)})
                progress(sum(len(pieces[index].facts) for index in step))
            yield ready.pop(at)


def _has_words(parts: Parts) -> bool:
    return bool(parts.own.facts or parts.usual.facts or parts.opaque.facts)


def _joined(paragraphs: list[list[Draft]]) -> Draft:
    sentences = []
    for drafts in paragraphs:
        *most, last = (sentence for draft in drafts for sentence in draft.sentences)
        sentences += [*most, last.followed_by(PARAGRAPH_BREAK)]
    return Draft(tuple(sentences))
