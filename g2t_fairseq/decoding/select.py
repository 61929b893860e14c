"""The `select` strategy: the best set out of a pool of candidates. It never sees a reference."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from g2t_fairseq.decoding.choice import choose, reference_sets
from g2t_fairseq.decoding.job import Job, Text, graph_random
from g2t_fairseq.decoding.settings import Settings
from g2t_fairseq.graphs.levi import Levi
from g2t_fairseq.graphs.lexicon import FUNCTION_WORDS
from g2t_fairseq.graphs.mentions import Name, keys_of
from g2t_fairseq.metrics.faithfulness import Checker
from g2t_fairseq.metrics.protocols import PAPER
from g2t_fairseq.metrics.statistics import pairwise_bleu

TEMPERATURE = 0.6
LEAST_SHARE = 0.03
STOPS = (".", "!", "?", "。")
# What a candidate loses, in BLEU points of one matched pair.
FAULT_COST = 30.0
GUESS_COST = 15.0
UNFINISHED_COST = 1000.0  # more than any text can gain
# Multi-Score alone would buy variety with quality, so each member's own expected BLEU counts too.
OWN_MERIT = 0.7


def select(jobs: Sequence[Job], settings: Settings) -> list[list[Text]]:
    count = max(settings.pool, settings.n)
    samples = [job.samples(count, settings.latent_scale, TEMPERATURE, LEAST_SHARE) for job in jobs]
    beams = [job.beams(1, 0, keep=settings.beam) for job in jobs]
    return [
        best_set(
            graph,
            [text for own in samples for text in own[index]],
            [text for own in beams for text in own[index]],
            settings,
            jobs[0].model.familiar_predicates,
        )
        for index, graph in enumerate(jobs[0].graphs)
    ]


def best_set(
    graph: Levi,
    samples: list[Text],
    beams: list[Text],
    settings: Settings,
    familiar: Collection[str] | None = None,
) -> list[Text]:
    """Texts that differ only in case or spacing count as one."""
    pool: dict[str, Text] = {}
    keys = [PAPER.normalise(text.text) for text in beams + samples]
    for key, text in zip(keys, beams + samples, strict=True):
        pool.setdefault(key, text)
    place = {key: index for index, key in enumerate(pool)}
    scores = pairwise_bleu(list(pool), PAPER)[:, [place[key] for key in keys[len(beams) :]]]

    texts = list(pool.values())
    costs = _costs([text.text for text in texts], graph, settings, familiar)
    draws = reference_sets(len(samples), graph_random(graph, settings.seed))
    expected = scores.mean(1)
    chosen = choose(scores, draws, costs - OWN_MERIT * expected, settings.n)
    best = [texts[index]._replace(score=float(expected[index])) for index in chosen]
    return [best[index % len(best)] for index in range(settings.n)]


def _costs(
    texts: list[str], graph: Levi, settings: Settings, familiar: Collection[str] | None
) -> np.ndarray:
    checker = Checker(graph.facts)
    costs = FAULT_COST * np.array([len(checker.findings(text)) for text in texts])
    # A beam's last texts may stop in mid-sentence, and so look pleasantly different.
    costs += UNFINISHED_COST * np.array(
        [not text.rstrip("\"'”»)").endswith(STOPS) for text in texts]
    )
    for predicate in {p for _, p, _ in graph.facts if familiar is not None and p not in familiar}:
        costs += GUESS_COST * np.array([_guesses_at(predicate, text) for text in texts])
    if settings.coherence_weight:
        from g2t_fairseq.coherence.descriptions import assess_sets  # needs the optional parser

        (assessed,) = assess_sets([texts], [graph.facts])
        shares = [100 if a.shuffles_beaten is None else a.shuffles_beaten for a, _ in assessed]
        costs += settings.coherence_weight * (1 - np.array(shares) / 100)
    return costs


def _guesses_at(predicate: str, text: str) -> bool:
    """A model can only guess at other words for a predicate that it has never seen. It may also
    take one such as "founded in" for a noun."""
    keys = keys_of(text)
    if not Name(predicate).loose(keys, range(len(keys)), ()):
        return True
    is_verb = predicate.rpartition(" ")[2] in FUNCTION_WORDS
    return is_verb and bool(
        re.search(rf"(?:\b(?:the|an?)|'s) {re.escape(predicate)}\b", text, re.I)
    )
