"""Checking every system's texts, and how often each has each kind of finding."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.faithfulness.checker import Checker
from g2t_fairseq.faithfulness.verdict import KINDS, UNREAD, Verdict
from g2t_fairseq.testsets.text_sets import AlignedTexts

Verdicts = Sequence[Sequence[Sequence[Verdict]]]  # by system, graph and text
_BEYOND_THE_RULES = ("unsupported",)


def verdicts_on(graphs: Sequence[Graph], texts: AlignedTexts, checker: Checker) -> Verdicts:
    """Each graph is prepared for checking only once."""
    rows = list(zip(*texts.systems.values(), strict=True))
    together = [[text for outputs in row for text in outputs] for row in rows]
    systems: list[list[list[Verdict]]] = [[] for _ in texts.systems]
    for row, checked in zip(rows, checker(graphs, together), strict=True):
        rest = iter(checked)
        for system, outputs in zip(systems, row, strict=True):
            system.append([next(rest) for _ in outputs])
    return systems


def fault_table(verdicts: Verdicts, checker: Checker) -> list[dict[str, Any]]:
    """For each system, the percentage of its checked texts with any finding and with each kind.

    A kind that the checker does not look for has None."""
    rows = []
    for system in verdicts:
        every = [verdict for of_graph in system for verdict in of_graph]
        kinds = [{found["kind"] for found in v.findings} for v in every if v != UNREAD]
        rates: dict[str, float | None] = {"any": 100 * fmean(map(bool, kinds))}
        for kind in KINDS:
            is_sought = checker.name != "rules" or kind not in _BEYOND_THE_RULES
            rates[kind] = 100 * fmean(kind in found for found in kinds) if is_sought else None
        rows.append({"rates": rates, "checked": len(kinds), "texts": len(every)})
    return rows
