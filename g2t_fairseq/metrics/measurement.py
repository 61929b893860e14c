"""Some systems, measured once on a test set, from which scores and intervals are then read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from g2t_fairseq import __version__
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import checked_texts, checked_triples
from g2t_fairseq.metrics.bootstrap import Resampled, resample
from g2t_fairseq.metrics.catalogue import DEFAULT, METRICS, metric_keys
from g2t_fairseq.metrics.families import FAMILIES
from g2t_fairseq.metrics.protocols import protocol_named
from g2t_fairseq.metrics.setting import Setting, Statistics
from g2t_fairseq.metrics.statistics import Sets

Graphs = Sequence[Sequence[Sequence[str]]]
Part = Sequence[int] | None  # the indexes of some graphs, or None for all


class Measurement:
    """Checks the input of `score` and `compare`, and computes each graph's statistics."""

    def __init__(
        self,
        systems: Mapping[str, Sets],
        references: Sets | None,
        protocol: str = "paper",
        metrics: Iterable[str] | None = None,
        triples: Graphs | None = None,
        lang: str | None = None,
        bertscore_model: str | None = None,
        verdicts: Any = None,
        checker: str | None = None,
    ) -> None:
        rules = protocol_named(protocol)
        if not isinstance(systems, Mapping) or not systems:
            raise InputError("give the systems as a dictionary from each name to its outputs")
        self.graphs = len(next(iter(systems.values())) if references is None else references)
        self.systems = {name: self._outputs(name, outputs) for name, outputs in systems.items()}
        self.setting = Setting(
            [given[: rules.references] for given in _checked_references(references or [])],
            [checked_triples(graph, f"graph {n}") for n, graph in enumerate(triples or [], 1)],
            rules,
            lang,
            bertscore_model,
            verdicts,
            checker,
        )
        self.keys = self._default_keys() if metrics is None else metric_keys(metrics)
        self._require_inputs()
        families = {METRICS[key].family for key in self.keys}
        if "overlap" in families and "self_bleu_others" not in self.keys:
            families.discard("self_bleu")  # which comes with BLEU at no cost
        self._statistics = {
            family: FAMILIES[family].measure(list(self.systems.values()), self.setting)
            for family in FAMILIES
            if family in families
        }

    def _outputs(self, name: str, outputs: Sets) -> list[list[str]]:
        prefix = f"{name}, " if name else ""
        if len(outputs) != self.graphs or not outputs:
            cause = f"outputs for {len(outputs)} graphs, but references for {self.graphs}"
            raise InputError(cause, name)
        sets: list[list[str]] = []
        for number, texts in enumerate(outputs, 1):
            where = f"{prefix}graph {number}"
            sets.append(checked_texts(texts, "outputs", where))
            if not sets[-1]:
                raise InputError("no output", where)
            if len(sets[-1]) != len(sets[0]):
                cause = f"{len(sets[-1])} outputs, but the first graph has {len(sets[0])}"
                raise InputError(cause, where)
        return sets

    def _has_triples(self) -> bool:
        return len(self.setting.triples) == self.graphs and all(self.setting.triples)

    def _default_keys(self) -> list[str]:
        if self.setting.references:
            return list(DEFAULT)
        return ["faithfulness"] * self._has_triples() + ["self_bleu", "distinct_1", "distinct_2"]

    def _require_inputs(self) -> None:
        for metric in (METRICS[key] for key in self.keys):
            if metric.needs_references and not self.setting.references:
                raise InputError(f"{metric.label} needs references; give them with --ref")
            if metric.needs_triples and not self._has_triples():
                cause = f"{metric.label} needs the triples of every graph"
                raise InputError(f"{cause}; add the graphs' file to --ref")
        if "self_bleu_others" in self.keys and min(map(self.outputs_a_graph, self.systems)) < 2:
            raise InputError("self_bleu_others needs at least two outputs for each graph")

    def outputs_a_graph(self, system: str) -> int:
        """The size of the system's sets."""
        return len(self.systems[system][0])

    def comparable(self, key: str, *systems: str) -> bool:
        """Whether this metric can rank these systems."""
        return not METRICS[key].of_sets or len(set(map(self.outputs_a_graph, systems))) == 1

    def _of(self, system: str, part: Part) -> Iterable[Statistics]:
        for family, by_system in self._statistics.items():
            found = by_system[list(self.systems).index(system)]
            if part is None:
                yield found
            elif FAMILIES[family].additive:
                yield found._replace(rows=found.rows[part])
            else:
                setting = replace(self.setting, references=[], triples=[])
                yield FAMILIES[family].measure([[self.systems[system][n] for n in part]], setting)[
                    0
                ]

    def values(self, system: str, part: Part = None) -> dict[str, float]:
        """The system's scores."""
        found: dict[str, Any] = {}
        for rows, scorer in self._of(system, part):
            found |= scorer(rows.sum(0))
        return {key: float(_capped(found[key])) for key in self.keys}

    def resampled(self, system: str, part: Part = None) -> dict[str, Resampled]:
        """The system's scores on the resamples, which are the same for every system."""
        found: dict[str, Resampled] = {}
        for rows, scorer in self._of(system, part):
            found |= resample([rows], scorer)[0]
        return {
            key: Resampled(float(_capped(found[key].value)), _capped(found[key].samples))
            for key in self.keys
        }

    def signature(self, *systems: str) -> str:
        """The settings behind these systems' scores, as one line to quote beside them."""
        setting = self.setting
        parts = [
            f"protocol:{setting.protocol.name}",
            f"nout:{_range(map(self.outputs_a_graph, systems))}",
            f"nrefs:{_range(map(len, setting.references))}",
            *([f"lang:{setting.lang}"] if setting.lang else []),
            f"{setting.protocol.signature}|smooth:exp|nc:6|nw:2",
            *(f"{f}:{sign(setting)}" for f in self._statistics if (sign := FAMILIES[f].signature)),
            f"version:{__version__}",
        ]
        return "|".join(parts)


def _checked_references(references: Sets) -> list[list[str]]:
    """The same texts, less the blank ones."""
    sets = []
    for number, given in enumerate(references, 1):
        where = f"graph {number}"
        sets.append([text for text in checked_texts(given, "references", where) if text.strip()])
        if not sets[-1]:
            raise InputError("no reference", where)
    return sets


def _capped(values: Any) -> np.ndarray:
    """Rounding error can put a perfect score a hair off 100."""
    return np.where(np.abs(values - 100) < 1e-9, 100.0, values)


def _range(counts: Iterable[int]) -> str:
    distinct = set(counts) or {0}
    return str(max(distinct)) if len(distinct) == 1 else f"{min(distinct)}-{max(distinct)}"
