"""The texts for a sheet's rows, and what about them needs a person's eye."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import tee
from typing import Any, NamedTuple

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.describing.describer import Describer, Progress
from g2t_fairseq.describing.description import Description
from g2t_fairseq.sheets.ledger import mark
from g2t_fairseq.storage.spool import spooled
from g2t_fairseq.wording.patterns import text_of, told

Plan = Callable[[int, int], Progress]  # is told the rows and a model's facts that lie ahead
_DOUBTED = 0.8  # the faithfulness under which a text should be read


class Written(NamedTuple):
    """For one graph."""

    where: str
    facts: tuple[Triple, ...]  # less those that are left out
    texts: list[str]
    review: str
    name: str = ""  # under which a model's texts are kept for the next run


def by_patterns(
    describer: Describer,
    graphs: Iterable[tuple[str, Graph]],
    settings: Settings,
    progress: Progress,
) -> Iterator[Written]:
    """Writing one again takes less time than looking it up would."""
    describer.writer.require(settings)
    book = describer.checker.phrasebook
    for where, graph in graphs:
        facts = book.kept(graph.facts)
        first, missing, _ = told(book, facts)
        review = (
            f"the wording has no sentence for {', '.join(missing)}"
            if missing and book.lines
            else ""
        )
        progress(1)
        yield Written(
            where,
            facts,
            [first, *(text_of(book, facts, at) for at in range(1, settings.n))],
            review,
        )


def by_model(
    describer: Describer,
    graphs: Iterable[tuple[str, Graph]],
    settings: Settings,
    known: dict[str, Any],
    plan: Plan,
) -> Iterator[Written]:
    """The model is asked only for what is not `known`."""
    book, asked, facts = describer.checker.phrasebook, 0, 0
    signature = describer.signature(settings).replace(book.digest, "")

    def named() -> Iterator[tuple[str, Graph, str]]:
        nonlocal asked, facts
        for where, graph in graphs:
            graph = Graph(book.kept(graph.facts))
            # The patterns' text stands for those lines of the wording that bear on this graph.
            name = mark(signature, repr(graph.facts), text_of(book, graph.facts))
            asked += name not in known
            facts += len(graph.facts) * (name not in known)
            yield where, graph, name

    waiting = spooled(named())
    progress = plan(asked, facts)
    behind, ahead = tee(waiting)
    new = (graph for _, graph, name in ahead if name not in known)
    sets = describer.of_graphs(new, settings, 0, lambda _: None, rate=True)
    for where, graph, name in behind:
        texts, review = known.get(name) or _reviewed(next(sets))
        progress(name not in known)
        yield Written(where, graph.facts, texts, review, name)
    deque(sets, maxlen=0)


def _reviewed(found: list[Description]) -> tuple[list[str], str]:
    lowest = min((d.faithfulness for d in found if d.faithfulness is not None), default=1)
    reasons = [f"the checker doubts the text (faithfulness {lowest:.2f})"] * (lowest < _DOUBTED)
    reasons += ["a part is not in the model's own words"] * any(d.plain for d in found)
    return [d.text for d in found], "; ".join(reasons)
