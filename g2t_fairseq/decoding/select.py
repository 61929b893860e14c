"""The `select` strategy: the best set out of a pool of candidates. It never sees a reference."""

import re
from collections.abc import Sequence, Set

import numpy as np

from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.choice import choose, reference_sets
from g2t_fairseq.faithfulness.rules import Checker
from g2t_fairseq.faithfulness.sounds import unheard
from g2t_fairseq.metrics.protocols import PAPER
from g2t_fairseq.metrics.statistics import pairwise_bleu
from g2t_fairseq.models.cge import lone_fact
from g2t_fairseq.models.cge.job import Job, Text, graph_random
from g2t_fairseq.models.cge.levi import Levi

TEMPERATURE = 0.6
LEAST_SHARE = 0.03
STOPS = (".", "!", "?", "。")
# What a candidate loses, in BLEU points of one matched pair.
FAULT_COST = 30.0
DOUBT_COST = 10.0  # for each nat by which its least likely token is below UNLIKELY
UNLIKELY = -3.5
STILTED_COST = 100.0
UNFINISHED_COST = 1000.0  # more than any text can gain
# Multi-Score alone would buy variety with quality, so each member's own expected BLEU counts too.
OWN_MERIT = 0.4


def select(jobs: Sequence[Job], settings: Settings) -> list[list[Text]]:
    count = max(settings.pool, settings.n)
    samples = [job.samples(count, settings.latent_scale, TEMPERATURE, LEAST_SHARE) for job in jobs]
    beams = [job.beams(1, 0, keep=settings.beam) for job in jobs]
    familiar, checked = jobs[0].model.familiar, jobs[0].vocabulary.is_latin
    sets = []
    for index, graph in enumerate(jobs[0].graphs):
        drawn = [text for own in samples for text in own[index]]
        found = [text for own in beams for text in own[index]]
        candidates = found + drawn
        if lone_fact.is_lone_new_fact(graph, familiar):
            candidates = lone_fact.candidates(graph, found[0], candidates)
        sets.append(best_set(graph, drawn, candidates, settings, checked, familiar.guesses(graph)))
    return sets


def best_set(
    graph: Levi,
    samples: list[Text],
    candidates: list[Text],
    settings: Settings,
    checked: bool = True,
    guesses: Set[str] = frozenset(),
) -> list[Text]:
    """`samples` stand in for the references. Texts that differ only in case or spacing count as
    one. Those in another script cannot be `checked`, so their names are found by sound. Any of the
    words in `guesses` is a fault."""
    place: dict[str, int] = {}
    distinct: list[str] = []  # normalised, the candidates first
    texts, places = [], []
    for number, text in enumerate(candidates + samples):
        normalised = PAPER.normalise(text.text)
        key = normalised.replace(" ", "")
        if key not in place:
            place[key] = len(distinct)
            distinct.append(normalised)
            if number < len(candidates):
                texts.append(text)
        places.append(place[key])
    scores = pairwise_bleu(distinct, PAPER)[: len(texts), places[len(candidates) :]]

    written = [each.text for each in texts]
    faults = _faults(written, graph, guesses) if checked else unheard(graph.facts, written)
    costs = _flaws(texts) + FAULT_COST * np.array(faults)
    if settings.coherence_weight:
        costs += settings.coherence_weight * _incoherence(texts, graph)
    draws = reference_sets(len(samples), graph_random(graph, settings.seed))
    expected = scores.mean(1)
    chosen = choose(scores, draws, costs - OWN_MERIT * expected, settings.n)
    best = [texts[index]._replace(score=float(expected[index])) for index in chosen]
    return [best[index % len(best)] for index in range(settings.n)]


def _flaws(texts: list[Text]) -> np.ndarray:
    """A beam's last texts look pleasantly different when they stop in mid-sentence, or take a turn
    that the model itself finds unlikely."""
    unfinished = [not text.text.rstrip("\"'”»)").endswith(STOPS) for text in texts]
    doubts = [max(UNLIKELY - min(text.log_probs, default=0), 0) for text in texts]
    costs = UNFINISHED_COST * np.array(unfinished) + DOUBT_COST * np.array(doubts)
    return costs + STILTED_COST * np.array([text.stilted for text in texts])


def _faults(texts: list[str], graph: Levi, guesses: Set[str]) -> list[int]:
    checker = Checker(graph.facts)
    # The check does not look for predicates, but a model has no other words for a new one.
    needed = [forms.values() for forms in graph.wordings.values()]
    return [
        len(checker.findings(text))
        + sum(not any(map(text.count, forms)) for forms in needed)
        + (not guesses.isdisjoint(re.findall(r"\w+", text.lower())))
        for text in texts
    ]


def _incoherence(texts: list[Text], graph: Levi) -> np.ndarray:
    """The share of each text's shuffles that beat it."""
    from g2t_fairseq.coherence.descriptions import assess_sets  # needs the optional parser

    (assessed,) = assess_sets([[text.text for text in texts]], [graph.facts])
    shares = [100 if a.shuffles_beaten is None else a.shuffles_beaten for a, _ in assessed]
    return 1 - np.array(shares) / 100
