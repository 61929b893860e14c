"""The top of the report: the systems' scores, every pair's test, and the breakdowns."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from g2t_fairseq.faithfulness.verdict import Verdict, is_read
from g2t_fairseq.metrics.bootstrap import Resampled
from g2t_fairseq.metrics.breakdown import Groups, by_category, by_size
from g2t_fairseq.metrics.catalogue import DEFAULT, METRICS, metric_keys
from g2t_fairseq.metrics.comparison import SIGNIFICANT, best_systems
from g2t_fairseq.metrics.measurement import Measurement
from g2t_fairseq.testsets.text_sets import AlignedTexts


def overview(
    texts: AlignedTexts,
    verdicts: Sequence[Sequence[Sequence[Verdict]]],
    metrics: Iterable[str] | None,
    **options: Any,
) -> dict[str, Any]:
    """The page's data about whole systems. Where only some graphs have references, those count."""
    with_references = [index for index, given in enumerate(texts.references) if given]
    scored = with_references or list(range(len(texts.references)))

    def of_scored(items: Sequence[Any]) -> list[Any]:
        return [items[index] for index in scored]

    triples, categories = of_scored(texts.triples), of_scored(texts.categories)
    several = all(len(outputs[0]) > 1 for outputs in texts.systems.values())
    diversity = "self_bleu" if several else "distinct_2"
    if metrics is None:
        metrics = [key for key in DEFAULT if with_references and key != "self_bleu"]
        metrics += ["faithfulness"] * (all(triples) and is_read(verdicts))
    found = Measurement(
        {name: of_scored(outputs) for name, outputs in texts.systems.items()},
        of_scored(texts.references) if with_references else None,
        metrics=[*(metric_keys(metrics) if metrics else ()), diversity],
        triples=triples,
        verdicts=[of_scored(system) for system in verdicts],
        **options,
    )
    scores = {name: found.resampled(name) for name in found.systems}
    groups: dict[str, Groups] = {}
    if all(triples):
        groups["size"] = by_size(triples)
    if any(categories):
        groups["category"] = by_category(categories)
    return {
        "scored": len(scored),
        "signature": found.signature(*found.systems),
        "diversity": diversity,
        "metrics": [
            _metric(found, key, {name: row[key] for name, row in scores.items()})
            for key in found.keys
        ],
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
