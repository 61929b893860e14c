"""The candidates for `select`: a text under each plan, and another try for each that fails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.language import ENGLISH
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.english.polish import polished
from g2t_fairseq.models.protocol import Doubts, Search, Sets, Text
from g2t_fairseq.models.t5.codec import T5Codec
from g2t_fairseq.models.t5.orders import isolating
from g2t_fairseq.models.t5.penalties import faults
from g2t_fairseq.models.t5.plans import Plan

_RETRIES = 4  # for a graph, beyond one try for each text that is wanted

Job = tuple[int, Plan]  # with the rank of the plan that it stems from


@dataclass
class _Progress:
    graph: Graph
    waiting: list[Job]
    found: list[tuple[int, Text]] = field(default_factory=list)
    sound: set[str] = field(default_factory=set)

    def take(self, wanted: int) -> list[Job]:
        count = max(min(wanted - len(self.sound), wanted + _RETRIES - len(self.found)), 0)
        taken, self.waiting = self.waiting[:count], self.waiting[count:]
        return taken


def candidates(
    codec: T5Codec,
    decode: Callable[[Sequence[Plan], Search], Sets],
    graphs: Sequence[Graph],
    settings: Settings,
    doubts: Doubts | None,
) -> Sets:
    """The greedy text under each of a graph's first n plans, in the order of the plans.

    A text with a fact in doubt is written again with that fact in a sentence of its own. After any
    other fault the next plan is tried. If the plans run out, a beam search makes up the number.
    """
    plans = [codec.plans(graph.facts) for graph in graphs]
    states = [_Progress(g, list(enumerate(of_g))) for g, of_g in zip(graphs, plans, strict=True)]
    greedy = Search(1, replace(settings, beam=1))
    while jobs := [(state, job) for state in states for job in state.take(settings.n)]:
        sets = decode([plan for _, (_, plan) in jobs], greedy)
        described = [state.graph for state, _ in jobs]
        if codec.language == ENGLISH and not codec.habits:  # a user's own style stays as it is
            sets = [
                [text._replace(text=polished(text.text, graph))]
                for graph, (text,) in zip(described, sets, strict=True)
            ]
        costs = np.sum(
            [penalty(described, sets) for penalty in faults(codec.language, bool(codec.habits))], 0
        )
        doubted = doubts(described, sets) if doubts else [[None]] * len(jobs)
        retries = []
        for (state, (rank, plan)), (text,), (cost,), (facts,) in zip(
            jobs, sets, costs, doubted, strict=True
        ):
            state.found.append((rank, text))
            if facts is None and not cost:
                state.sound.add(text.text)
            elif facts and (simpler := isolating(plan, facts)) != plan:
                retries.append((state, (rank, simpler)))
        for state, job in reversed(retries):
            state.waiting.insert(0, job)
    short = [
        (state, of_graph)
        for state, of_graph in zip(states, plans, strict=True)
        if len(state.sound) < settings.n and not state.waiting
    ]
    beam = Search(max(settings.beam, settings.n), settings)
    sets = decode([of_graph[0] for _, of_graph in short], beam)
    for (state, of_graph), texts in zip(short, sets, strict=True):
        state.found += [(len(of_graph), text) for text in texts]
    return [[text for _, text in sorted(state.found, key=lambda pair: pair[0])] for state in states]
