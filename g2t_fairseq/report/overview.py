"""The report's scores: of whole systems with every pair's test, of groups, and of each graph."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from g2t_fairseq.faithfulness.verdict import is_read
from g2t_fairseq.metrics.bootstrap import Resampled
from g2t_fairseq.metrics.breakdown import Groups, by_category, by_size
from g2t_fairseq.metrics.catalogue import DEFAULT, METRICS, metric_keys
from g2t_fairseq.metrics.comparison import SIGNIFICANT, best_systems
from g2t_fairseq.metrics.measurement import Measurement
from g2t_fairseq.report.faults import Verdicts
from g2t_fairseq.testsets.text_sets import AlignedTexts


def overview(
    texts: AlignedTexts, verdicts: Verdicts, metrics: Iterable[str] | None, **options: Any
) -> dict[str, Any]:
    """The page's scores. Where only some graphs have references, those count."""
    with_references = [index for index, given in enumerate(texts.references) if given]
    scored = with_references or list(range(len(texts.references)))

    def of_scored(items: Sequence[Any]) -> list[Any]:
        return [items[index] for index in scored]

    triples, categories = of_scored(texts.triples), of_scored(texts.categories)
    diversity = "self_bleu" if texts.fewest > 1 else "distinct_2"
    if metrics is None:
        metrics = [key for key in DEFAULT if with_references and key != "self_bleu"]
        metrics += ["faithfulness"] * (all(triples) and is_read(verdicts))
    keys = [*(metric_keys(metrics) if metrics else ()), diversity]

    def measured(given: AlignedTexts) -> Measurement:
        systems = zip(verdicts, given.systems.values(), strict=True)
        return Measurement(
            {name: of_scored(sets) for name, sets in given.systems.items()},
            of_scored(given.references) if with_references else None,
            metrics=keys,
            triples=triples,
            verdicts=[[all_[n][: len(sets[n])] for n in scored] for all_, sets in systems],
            **options,
        )

    found = measured(texts.first_texts() if texts.unevenness() else texts)
    counts = [found.outputs_a_graph(name) for name in found.systems]
    groups: dict[str, Groups] = {}
    if all(triples):
        groups["size"] = by_size(triples)
    if any(categories):
        groups["category"] = by_category(categories)
    return _table(found) | {
        "scored": len(scored),
        "counts": counts,
        "diversity": diversity,
        # Sets of different sizes cannot be ranked, but their first texts can.
        "firsts": _table(measured(texts.first_texts())) if len(set(counts)) > 1 else None,
        "by_graph": [_by_graph(found, name, scored, len(texts.triples)) for name in found.systems],
        "groups": [
            {
                "by": by,
                "label": label,
                "graphs": [scored[index] for index in part],
                "values": [found.values(name, part) for name in found.systems],
            }
            for by, parts in groups.items()
            for label, part in parts.items()
            if len(parts) > 1
        ],
    }


def _table(found: Measurement) -> dict[str, Any]:
    scores = {name: found.resampled(name) for name in found.systems}
    return {
        "signature": found.signature(*found.systems),
        "metrics": [
            _metric(found, key, {name: row[key] for name, row in scores.items()})
            for key in found.keys
        ],
    }


def _by_graph(
    found: Measurement, system: str, scored: list[int], graphs: int
) -> dict[str, list[float | None]]:
    """Under each metric, the score of each graph as a test set of its own, if it is `scored`."""
    columns: dict[str, list[float | None]] = {key: [None] * graphs for key in found.keys}
    for place, index in enumerate(scored):
        for key, value in found.values(system, [place]).items():
            columns[key][index] = round(value, 3)
    return columns


def _metric(found: Measurement, key: str, scores: dict[str, Resampled]) -> dict[str, Any]:
    """One column of the table. `close` names those that the best does not significantly beat."""
    best = best_systems(found, key, {name: score.value for name, score in scores.items()})
    rivals = [name for name in scores if best and name not in best]
    return METRICS[key]._asdict() | {
        "key": key,
        "comparable": found.comparable(key, *scores),
        "scores": [asdict(score.estimate()) for score in scores.values()],
        "best": best,
        "close": [
            name for name in rivals if scores[name].p_against(scores[best[0]]) >= SIGNIFICANT
        ],
        "p": [
            [
                scores[a].p_against(scores[b]) if found.comparable(key, a, b) else None
                for b in scores
            ]
            for a in scores
        ],
    }
