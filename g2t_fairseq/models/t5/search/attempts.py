"""The candidates for `select`: texts under several plans, and more tries for those that fail."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import numpy as np

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.language import ENGLISH
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.english.polish import polished
from g2t_fairseq.models.protocol import Doubts, Search, Sets, Text
from g2t_fairseq.models.t5.encoding.codec import T5Codec
from g2t_fairseq.models.t5.search.penalties import faults
from g2t_fairseq.planning.orders import isolating
from g2t_fairseq.planning.plans import Plan

_DRAFTS = 2  # for each text of a set
_RETRIES = 4  # for a graph, beyond its first drafts
_OVERLAP = 1.0  # nats a token that a text loses if all its phrases have been used; set on dev


class _Draft(NamedTuple):
    plan: Plan
    text: Text
    cost: float  # of the faults that rules find
    phrases: set[tuple[str, ...]]


@dataclass
class _Progress:
    graph: Graph
    plans: list[Plan]
    waiting: list[Plan]
    tries: int
    drafts: list[_Draft] = field(default_factory=list)  # that the checker has not seen
    sound: list[_Draft] = field(default_factory=list)
    failed: list[_Draft] = field(default_factory=list)

    def to_write(self, count: int) -> list[Plan]:
        count = max(min(count, self.tries), 0)
        taken, self.waiting = self.waiting[:count], self.waiting[count:]
        self.tries -= len(taken)
        return taken

    def best(self) -> _Draft:
        """Takes the plain plan's draft first. After that it takes one that repeats little and that
        the model is sure of, since of two texts the surer is mostly the better."""

        def worth(draft: _Draft) -> float:
            shared = [len(draft.phrases & d.phrases) / len(draft.phrases) for d in self.sound]
            sureness = 1 if draft.plan == self.plans[0] else fmean(draft.text.log_probs)
            return sureness - draft.cost - _OVERLAP * fmean(shared or [0])

        return self.drafts.pop(int(np.argmax([worth(draft) for draft in self.drafts])))


def candidates(
    codec: T5Codec,
    decode: Callable[[Sequence[Plan], Search], Sets],
    graphs: Sequence[Graph],
    settings: Settings,
    doubts: Doubts | None,
) -> Sets:
    """For each graph, up to n sound texts, the best first, and then those that failed.

    The model drafts a greedy text under each of twice as many plans as the set has texts.
    The best drafts go to the checker one by one. If they run out, a text with a fact in doubt is
    written again with that fact in a sentence of its own, and further plans follow. Last, a beam
    search makes up the number.
    """
    # A user's own layout counts for more than the model's sureness.
    at_once = 1 if codec.prior or settings.n == 1 else _DRAFTS * settings.n
    plans = [list(dict.fromkeys(codec.plans(graph.facts))) for graph in graphs]
    states = [
        _Progress(graph, of_graph, list(of_graph), max(at_once, settings.n) + _RETRIES)
        for graph, of_graph in zip(graphs, plans, strict=True)
    ]
    greedy = Search(1, replace(settings, beam=1))
    while unfinished := [state for state in states if len(state.sound) < settings.n]:
        jobs = [(s, plan) for s in unfinished if not s.drafts for plan in s.to_write(at_once)]
        _draft(codec, decode([plan for _, plan in jobs], greedy), jobs)
        at_once = 1
        if not (chosen := [(state, state.best()) for state in unfinished if state.drafts]):
            break
        _judge(chosen, doubts)
    short = [state for state in states if len(state.sound) < settings.n and not state.waiting]
    beams = decode([s.plans[0] for s in short], Search(max(settings.beam, settings.n), settings))
    extra = dict(zip(map(id, short), beams, strict=True))
    return [[d.text for d in s.sound + s.failed] + extra.get(id(s), []) for s in states]


def _draft(codec: T5Codec, sets: Sets, jobs: list[tuple[_Progress, Plan]]) -> None:
    graphs = [state.graph for state, _ in jobs]
    if codec.language == ENGLISH and not codec.prior:  # a user's own style stays as it is
        sets = [
            [text._replace(text=polished(text.text, graph))]
            for graph, (text,) in zip(graphs, sets, strict=True)
        ]
    charges = [penalty(graphs, sets) for penalty in faults(codec.language, bool(codec.prior))]
    for at, ((state, plan), (text,)) in enumerate(zip(jobs, sets, strict=True)):
        words = ["", *re.findall(r"\w+", text.text.lower()), "", ""]
        phrases = set(zip(*(islice(words, start, None) for start in range(3)), strict=False))
        state.drafts.append(_Draft(plan, text, sum(c[at][0] for c in charges), phrases))


def _judge(chosen: list[tuple[_Progress, _Draft]], doubts: Doubts | None) -> None:
    graphs, sets = [state.graph for state, _ in chosen], [[draft.text] for _, draft in chosen]
    doubted = doubts(graphs, sets) if doubts else [[None]] * len(chosen)
    for (state, draft), (facts,) in zip(chosen, doubted, strict=True):
        is_new = all(draft.phrases != other.phrases for other in state.sound)
        (state.sound if facts is None and is_new and not draft.cost else state.failed).append(draft)
        if facts and (simpler := isolating(draft.plan, facts)) != draft.plan:
            state.waiting.insert(0, simpler)
