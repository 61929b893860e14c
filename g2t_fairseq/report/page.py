"""One self-contained page: the systems' scores, and each graph with its texts."""

import os
from collections.abc import Sequence
from functools import partial
from typing import Any

import jinja2

from g2t_fairseq.core.graph import named
from g2t_fairseq.core.record import Record
from g2t_fairseq.faithfulness.rules import KINDS, Checker, explain
from g2t_fairseq.io.files import ENCODING, Source, replacing
from g2t_fairseq.io.outputs import checked_output
from g2t_fairseq.metrics.bootstrap import RESAMPLES, estimates
from g2t_fairseq.metrics.multi_score import best_matching
from g2t_fairseq.metrics.protocols import Protocol, protocol_named
from g2t_fairseq.metrics.scores import LABELS, signature
from g2t_fairseq.metrics.statistics import pairwise_bleu, scores_of, statistics
from g2t_fairseq.report.drawing import drawing_html
from g2t_fairseq.report.systems import System, read_systems


def write_report(
    files: Sequence[Source],
    out: str | os.PathLike[str],
    *,
    references: Source | None = None,
    protocol: str = "paper",
    coherence: bool = False,
    encoding: str = ENCODING,
) -> None:
    """Each file holds one system's descriptions. `references` holds the graphs and their
    references, where the first file does not."""
    path = checked_output(out, [*files, references])
    rules = protocol_named(protocol)
    records, systems = read_systems(files, references, encoding)
    graphs = [_graph(index, record, systems, rules) for index, record in enumerate(records)]
    shares = [
        _add_coherence(graphs, records, n, system) for n, system in enumerate(systems) if coherence
    ]
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("g2t_fairseq.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    page = environment.get_template("page.html").render(
        data={"systems": [system.name for system in systems], "graphs": graphs},
        scores=_scores(records, systems, rules),
        faults=[_fault_rates(graphs, number) for number in range(len(systems))],
        scored=sum(bool(record.references) for record in records),
        coherence=shares,
        drawing=drawing_html(),
        labels=LABELS,
        resamples=RESAMPLES,
    )
    with replacing(path) as stream:
        stream.write(page)


def _scores(records: list[Record], systems: list[System], rules: Protocol) -> list[dict[str, Any]]:
    scored = [index for index, record in enumerate(records) if record.references]
    if not scored:
        return []
    references = [records[index].references for index in scored]
    outputs = [[system.outputs[index] for index in scored] for system in systems]
    found = estimates(
        [statistics(sets, references, rules) for sets in outputs],
        partial(scores_of, protocol=rules),
    )
    return [
        {
            "estimates": row,
            "signature": signature(sets, references, rules),
            "comparable": len(sets[0]) == len(outputs[0][0]),
        }
        for sets, row in zip(outputs, found, strict=True)
    ]


def _add_coherence(
    graphs: list[dict[str, Any]], records: list[Record], number: int, system: System
) -> tuple[float | None, int]:
    """Give each of a system's texts of several sentences its grid, and return the summary."""
    from g2t_fairseq.coherence.descriptions import (
        assess_sets,  # needs the optional parser
        summary,  # needs the optional parser
    )

    sets = assess_sets(system.outputs, [record.triples for record in records])
    for graph, assessed in zip(graphs, sets, strict=True):
        for text, (assessment, view) in zip(graph["sets"][number]["texts"], assessed, strict=True):
            if assessment.score is not None:
                text |= {"coherence": assessment.shuffles_beaten, "grid": list(view.grid.items())}
    return summary(sets)


def _fault_rates(graphs: list[dict[str, Any]], system: int) -> dict[str, float]:
    kinds = [
        {finding["kind"] for finding in text["findings"]}
        for graph in graphs
        for text in graph["sets"][system]["texts"]
    ]
    return {kind: 100 * sum(kind in found for found in kinds) / len(kinds) for kind in KINDS}


def _graph(index: int, record: Record, systems: list[System], rules: Protocol) -> dict[str, Any]:
    facts = named(record.triples)
    checker, references = Checker(facts), record.references[: rules.references]
    sets = []
    for outputs in (system.outputs[index] for system in systems):
        texts: list[dict[str, Any]] = [
            {"text": text, "findings": [f | {"note": explain(f)} for f in checker.findings(text)]}
            for text in outputs
        ]
        multi = None
        if references:
            weights = pairwise_bleu(outputs + references, rules)[: len(outputs), len(outputs) :]
            multi, pairs = best_matching(weights)
            for output, reference in pairs:
                texts[output] |= {"match": reference, "bleu": round(weights[output, reference], 1)}
        sets.append({"texts": texts, "multi": multi})
    name = str(index + 1) if record.id is None else record.id
    return {"id": name, "facts": facts, "references": references, "sets": sets}
