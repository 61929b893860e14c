"""Several systems side by side: intervals, the best, and paired tests against the first."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.metrics.catalogue import METRICS
from g2t_fairseq.metrics.measurement import Graphs, Measurement, Part
from g2t_fairseq.metrics.statistics import Sets

SIGNIFICANT = 0.05
FEW_GRAPHS = 30  # resamples of fewer are too much alike
FEW_GRAPHS_NOTE = f"With fewer than {FEW_GRAPHS} graphs, intervals and tests are overconfident."


def compare(
    systems: Mapping[str, Sets],
    references: Sets | None,
    protocol: str = "paper",
    *,
    metrics: Iterable[str] | None = None,
    triples: Graphs | None = None,
    groups: Mapping[str, Sequence[int]] | None = None,
    lang: str | None = None,
    bertscore_model: str | None = None,
) -> dict[str, Any]:
    """What `g2t compare --format json` prints. The arguments are those of `score`.

    `systems` maps each name to its outputs, and the first is the baseline. `groups` maps a label
    to the indexes of some graphs, which are then also compared apart.
    """
    found = Measurement(systems, references, protocol, metrics, triples, lang, bertscore_model)
    result = {"signature": found.signature(*systems), **_summary(found, None)}
    if groups:
        for label, part in groups.items():
            if not len(part) or not all(0 <= index < found.graphs for index in part):
                raise InputError(f"needs some indexes from 0 to {found.graphs - 1}", label)
        result["groups"] = {label: _summary(found, list(part)) for label, part in groups.items()}
    return result


def best_systems(found: Measurement, key: str, values: Mapping[str, float]) -> list[str]:
    """The systems with the best value. There are none if all tie or cannot be compared."""
    top = (max if METRICS[key].higher_is_better else min)(values.values())
    best = [name for name, value in values.items() if abs(value - top) < 1e-9]
    return best if len(best) < len(values) and found.comparable(key, *values) else []


def _summary(found: Measurement, part: Part) -> dict[str, Any]:
    scores = {name: found.resampled(name, part) for name in found.systems}
    first = next(iter(scores))
    systems = {}
    for name, row in scores.items():
        tested = [key for key in row if name != first and found.comparable(key, name, first)]
        cells = {
            key: row[key].estimate(scores[first][key] if key in tested else None) for key in row
        }
        systems[name] = {
            **{key: cell.value for key, cell in cells.items()},
            "signature": found.signature(name),
            "intervals": {key: [cell.low, cell.high] for key, cell in cells.items()},
            "p": {key: cell.p for key, cell in cells.items()},
        }
    best = {
        key: best_systems(found, key, {name: row[key].value for name, row in scores.items()})
        for key in found.keys
    }
    return {"graphs": found.graphs if part is None else len(part), "systems": systems, "best": best}
