"""`select` with a guarantee: each text that it gives has passed the checker, or is plain."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import torch

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.penalties import requested_penalties
from g2t_fairseq.decoding.select import select
from g2t_fairseq.english.polish import polished
from g2t_fairseq.faithfulness.checker import Checker
from g2t_fairseq.faithfulness.exactness import inexact_names
from g2t_fairseq.faithfulness.verdict import Verdict
from g2t_fairseq.models.penalties import is_finished
from g2t_fairseq.models.protocol import Model, Sets, Text
from g2t_fairseq.planning.parts import halves

# Another try is cheap and a false text is not, so this is stricter than `check`. It is set on dev.
DOUBT = 0.1


class Guard:
    """Describes one batch of graphs. It checks each text only once."""

    def __init__(self, models: Sequence[Model], checker: Checker, strict: bool = True) -> None:
        """Unless it is `strict`, a text need only be free of findings, as in `check`."""
        self.has_own_style = models[0].has_own_style
        self.strict = strict and not self.has_own_style
        self.models, self.checker, self.phrasebook = models, checker, checker.phrasebook
        self._verdicts: dict[tuple[Graph, str], Verdict] = {}
        self._doubted: dict[tuple[Graph, str], list[Triple] | None] = {}

    @torch.inference_mode()
    def __call__(self, graphs: Sequence[Graph], settings: Settings) -> Sets:
        """`settings.n` texts for each graph. They repeat if too few different ones are true."""
        sets = self._passing(graphs, settings)
        for missing in range(1, settings.n + 1):
            short = [at for at, texts in enumerate(sets) if len(texts) == settings.n - missing]
            more = self._in_pieces([graphs[at] for at in short], replace(settings, n=missing))
            for at, texts in zip(short, more, strict=True):
                sets[at] = _distinct([*sets[at], *texts])
        for graph, texts in zip(graphs, sets, strict=True):
            texts[:] = _distinct([*texts, self._plain(graph)])
        return [[texts[at % len(texts)] for at in range(settings.n)] for texts in sets]

    def _passing(self, graphs: Sequence[Graph], settings: Settings) -> Sets:
        """The best set among the model's own texts that pass. It may be short, or empty."""
        if not graphs:
            return []
        worded = [self.phrasebook.for_model(graph) for graph in graphs]
        originals = dict(zip(worded, graphs, strict=True))

        def doubts(asked: Sequence[Graph], sets: Sets) -> list[list[list[Triple] | None]]:
            return self._doubts([originals[graph] for graph in asked], sets)

        first = self.models[0]
        pools = first.pools(worded, settings, self.models, doubts)
        doubted = self._doubts(graphs, [pool.candidates for pool in pools])
        kept = {}
        for at, (pool, of_pool) in enumerate(zip(pools, doubted, strict=True)):
            if texts := [t for t, d in zip(pool.candidates, of_pool, strict=True) if d is None]:
                kept[at] = pool._replace(candidates=[self._rated(graphs[at], t) for t in texts])
        penalties = first.penalties() + requested_penalties(settings)
        chosen = select([worded[at] for at in kept], list(kept.values()), penalties, settings.n)
        sets = dict(zip(kept, chosen, strict=True))
        return [_distinct(sets.get(at, [])) for at in range(len(graphs))]

    def _in_pieces(self, graphs: Sequence[Graph], settings: Settings) -> Sets:
        """Up to `settings.n` texts, each put together from those of a graph's two halves."""
        if not graphs:
            return []
        parts = [[Graph(tuple(half)) for half in halves(graph.facts)] for graph in graphs]
        pieces = [piece for of_graph in parts for piece in of_graph]
        sets = self._passing(pieces, settings)
        failed = [at for at, texts in enumerate(sets) if not texts]
        smaller = self._in_pieces([pieces[at] for at in failed], replace(settings, n=1))
        for at, texts in zip(failed, smaller, strict=True):
            sets[at] = texts or [self._plain(pieces[at])]
        rest = iter(sets)
        wholes = [
            _joined(list(islice(rest, len(of_graph))), graph)
            for graph, of_graph in zip(graphs, parts, strict=True)
        ]
        # Side by side, two true texts can still mislead.
        doubted = self._doubts(graphs, wholes)
        passed = [
            [self._rated(graph, t) for t, d in zip(texts, of_graph, strict=True) if d is None]
            for graph, texts, of_graph in zip(graphs, wholes, doubted, strict=True)
        ]
        return [sorted(texts, key=lambda text: text.plain) for texts in passed]

    def _doubts(self, graphs: Sequence[Graph], sets: Sets) -> list[list[list[Triple] | None]]:
        """For each text, None if it passes, and otherwise the facts that it may have wrong."""
        pairs = list(zip(graphs, sets, strict=True))
        new = [
            (graph, texts)
            for graph, of_graph in pairs
            if (texts := [t.text for t in of_graph if (graph, t.text) not in self._verdicts])
        ]
        checked = self.checker([graph for graph, _ in new], [texts for _, texts in new])
        for (graph, texts), verdicts in zip(new, checked, strict=True):
            for text, verdict in zip(texts, verdicts, strict=True):
                self._verdicts[graph, text] = verdict
                self._doubted[graph, text] = self._doubt(graph, text)
        return [[self._doubted[graph, text.text] for text in texts] for graph, texts in pairs]

    def _doubt(self, graph: Graph, text: str) -> list[Triple] | None:
        verdict, worded = self._verdicts[graph, text], self.phrasebook.for_model(graph)
        inexact = inexact_names(worded, text) if self.strict else []
        facts = [fact for fact, p in zip(graph.facts, verdict.stated, strict=True) if p < 1 - DOUBT]
        ignored = list(self.phrasebook.ignored(graph, text))
        is_doubted = self.strict and (facts or inexact or verdict.says_more > DOUBT)
        # The checker would take a house style's "our" or "Please note" for claims.
        findings = [
            f for f in verdict.findings if f["kind"] != "unsupported" or not self.has_own_style
        ]
        if not (findings or ignored or is_doubted) and is_finished(text):
            return None
        found = [self.phrasebook.reworded(fact) for fact in (*facts, *ignored)]
        return found + [fact for fact in worded.facts if fact[2] in inexact]

    def _rated(self, graph: Graph, text: Text) -> Text:
        return text._replace(faithfulness=self._verdicts[graph, text.text].faithfulness)

    def _plain(self, graph: Graph) -> Text:
        text = " ".join(self.phrasebook.sentences(graph.facts))
        return Text(text, 0, [], stilted=True, faithfulness=1.0, plain=True)


def _distinct(texts: Sequence[Text]) -> list[Text]:
    first: dict[str, Text] = {}
    for text in texts:
        first.setdefault(text.text, text)
    return list(first.values())


def _joined(sets: Sets, graph: Graph) -> list[Text]:
    """The pieces' first texts, then their second, and so on. Plain sentences are not edited."""
    joined = []
    for rank in range(max(map(len, sets), default=0)):
        row = [texts[rank % len(texts)] for texts in sets]
        text, plain = " ".join(part.text for part in row), any(part.plain for part in row)
        joined.append(Text(text if plain else polished(text, graph), 0, [], True, plain=plain))
    return joined
