"""The one call through which every text is checked, and what it gives back."""

from collections.abc import Sequence
from typing import NamedTuple

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import checked_texts, checked_triples
from g2t_fairseq.faithfulness.rules import Finding, NameRules


class Verdict(NamedTuple):
    """What is wrong with one text, and how faithful it is, from 0 to 1."""

    findings: list[Finding]
    faithfulness: float


def check_batch(graphs: Sequence[Graph], texts: Sequence[Sequence[str]]) -> list[list[Verdict]]:
    """A verdict on each text of each graph. It takes many graphs at once, as a model would."""
    verdicts = []
    for graph, descriptions in zip(graphs, texts, strict=True):
        rules = NameRules(graph.facts)
        verdicts.append([_verdict(rules.findings(text), graph) for text in descriptions])
    return verdicts


def _verdict(findings: list[Finding], graph: Graph) -> Verdict:
    """Faithfulness is the share of right claims among the facts and the text's other faults."""
    omitted = sum(finding["kind"] == "omission" for finding in findings)
    claims = len(graph.facts) + len(findings) - omitted
    return Verdict(findings, (len(graph.facts) - omitted) / claims if claims else 1.0)


def check(triples: Sequence[Sequence[str]], descriptions: Sequence[str]) -> list[list[Finding]]:
    """The findings of each description of one graph. docs/faithfulness.md gives their keys."""
    graph = Graph.of(checked_triples(triples, ""))
    (verdicts,) = check_batch([graph], [checked_texts(descriptions, "descriptions", "")])
    return [verdict.findings for verdict in verdicts]
