"""Coherence from Python."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from g2t_fairseq.coherence import evaluation
from g2t_fairseq.coherence.documents import Document, Text, parse_documents
from g2t_fairseq.coherence.grid import Grid, GridSettings
from g2t_fairseq.coherence.model import CoherenceModel
from g2t_fairseq.coherence.ordering import best_order
from g2t_fairseq.coherence.parsing import EXTRA
from g2t_fairseq.coherence.rankings import read_rankings, shuffles
from g2t_fairseq.coherence.sentences import Sentence
from g2t_fairseq.coherence.training import Trainer
from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import checked_triples
from g2t_fairseq.storage.files import ENCODING, Source
from g2t_fairseq.storage.outputs import checked_output

Triples = Sequence[Sequence[str]]


@dataclass
class Assessment:
    """All but `sentences` are None for a text of fewer than two, which has no transition."""

    sentences: list[str]
    score: float | None = None  # compares orders of one text, or texts on one subject
    shuffles_beaten: float | None = None  # per cent, a tie counting half; a random order gets 50
    weakest_link: int | None = None  # the index of the sentence before it


@dataclass
class GridView:
    """A text's entity grid in plain values, ready to print."""

    sentences: list[str]
    grid: dict[str, str]  # each entity's column, a mark for each sentence
    transitions: dict[str, dict[str, float]]


class Coherence:
    """A coherence model: the file that `train_coherence` wrote, or by default the English one."""

    def __init__(
        self, model: str | os.PathLike[str] | None = None, *, lang: str | None = None
    ) -> None:
        self._model, self._lang = CoherenceModel.load(model), lang

    def score(self, text: Text, triples: Triples = ()) -> Assessment:
        """`text` is a string or a list of sentences. A graph's `triples` guide coreference."""
        return assess(self._model, _parsed(text, triples, self._lang))

    def order(self, text: Text, triples: Triples = ()) -> list[str]:
        """The sentences in the best order found."""
        sentences = _parsed(text, triples, self._lang)
        return [sentences[index].text for index in reorder(self._model, sentences)]

    def evaluate(self, test: Source, *, encoding: str = ENCODING) -> evaluation.Row:
        """This model's accuracy on the ranked pairs of a file."""
        rankings = read_rankings([test], self._lang, encoding)
        return evaluation.accuracies(rankings, {"model": self._model.score})[0]


def _parsed(text: Text, triples: Triples, lang: str | None) -> list[Sentence]:
    return parse_documents([Document(text, checked_triples(triples, ""))], lang)[0]


def assess(model: CoherenceModel, sentences: list[Sentence]) -> Assessment:
    """Score a parsed text, compare it with its shuffles, and find its weakest link."""
    texts = [sentence.text for sentence in sentences]
    if len(sentences) < 2:
        return Assessment(texts)
    score = model.score(sentences)
    others = [model.score([sentences[n] for n in order]) for order in shuffles(len(sentences))]
    beaten = 50 * sum((score > other) + (score >= other) for other in others) / len(others)
    links = Grid.of(sentences, model.settings.coreference).link_strengths()
    return Assessment(texts, score, beaten, int(links.argmin()))


def reorder(model: CoherenceModel, sentences: list[Sentence], where: str = "") -> list[int]:
    """The sentences' indexes in the best order found. `where` names the text in a message."""
    limits.require_at_most(limits.ORDERED_SENTENCES, len(sentences), "sentences to order", where)
    return list(best_order(len(sentences), lambda o: model.score([sentences[n] for n in o])))


def view(sentences: list[Sentence], settings: GridSettings, where: str = "") -> GridView:
    """A parsed text's grid and transition probabilities. `where` names the text in a message."""
    grid = Grid.of(sentences, settings.coreference)
    cells = grid.sentences * len(grid.columns)
    limits.require_at_most(limits.GRID_CELLS, cells, "cells in a grid to print", where)
    columns = {entity: grid.marks(entity, settings) for entity in grid.columns}
    return GridView([sentence.text for sentence in sentences], columns, grid.transitions(settings))


def entity_grid(
    text: Text,
    triples: Triples = (),
    *,
    lang: str | None = None,
    coreference: bool = True,
    syntax: bool = True,
    salience: bool = True,
    length: int = 2,
) -> GridView:
    """A text's grid, and the probabilities of its transitions of the given length."""
    return view(_parsed(text, triples, lang), GridSettings(coreference, syntax, salience, length))


def _require_learner() -> None:
    try:
        import sklearn  # noqa: F401
    except ImportError:
        raise InputError(EXTRA) from None


def train_coherence(
    files: Sequence[Source],
    out: str | os.PathLike[str],
    *,
    lang: str | None = None,
    coreference: bool = True,
    syntax: bool = True,
    salience: bool = True,
    length: int | None = None,
    combined: bool = False,
    encoding: str = ENCODING,
) -> None:
    """Write a ranker to `out`. A `combined` one adds LSA and a content model to the grid."""
    _require_learner()
    checked_output(out, files)
    switches = GridSettings(coreference, syntax, salience, 2 if length is None else length)
    trainer = Trainer(read_rankings(files, lang, encoding))
    model = trainer.grid(switches, length)
    (trainer.combined(model.settings) if combined else model).save(out)


def coherence_table(
    train: Source,
    test: Source,
    *,
    lang: str | None = None,
    headlines: bool = True,
    encoding: str = ENCODING,
) -> list[evaluation.Row]:
    """Train every model on one file and test it on the other.

    Published figures are added where the test records' ids are those of a published corpus."""
    _require_learner()
    training, testing = (read_rankings([file], lang, encoding) for file in (train, test))
    if not headlines:
        training, testing = map(evaluation.without_headlines, (training, testing))
    published = evaluation.published_figures(testing) if headlines else ()
    return evaluation.table(training, testing, published)
