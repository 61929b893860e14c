"""How many false texts a checker finds, how many true ones it flags, and how fast it is.

`dev` is for setting thresholds. `test` was written apart from all training data. `errors` has an
earlier default model's unchecked texts for the fresh graphs. `ratings` compares faithfulness with
the raters of the WebNLG 2020 challenge. The checker `entailment` is an off-the-shelf model that is
asked about each fact in turn, for comparison.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from scipy.stats import mannwhitneyu, pearsonr

from benchmarks.data.corpora import shared_data
from g2t_fairseq import read_graphs
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.faithfulness.checker import Checker
from g2t_fairseq.faithfulness.verdict import Verdict
from g2t_fairseq.wording.patterns import claim
from g2t_fairseq.wording.phrasebook import EMPTY

DATA = Path(__file__).parents[1] / "data"
EXAMPLES = DATA.parents[1] / "examples"
ENTAILMENT = "facebook/bart-large-mnli"


class Item(NamedTuple):
    graph: Graph
    text: str
    label: str | dict[str, float]  # a kind of text, or the raters' scores


def items(split: str) -> Iterator[Item]:
    """The kinds of true text have "true" in their names."""
    if split == "ratings":
        for record in read_graphs(shared_data() / "webnlg-2020" / "ratings.jsonl"):
            yield Item(Graph.of(record.triples), record.descriptions[0], record.get("ratings"))
        return
    if split == "dev":
        for record in read_graphs(EXAMPLES / "prose" / "data" / "dev.jsonl"):
            yield Item(Graph.of(record.triples), record.references[0], "true reference")
    files = {
        "dev": EXAMPLES / "checker" / "data" / "dev.jsonl",
        "test": DATA / "checker_cases.jsonl",
    }
    for record in read_graphs(files.get(split, DATA / "checker_errors.jsonl")):
        for text, label in zip(record.descriptions, record.get("model_labels"), strict=True):
            yield Item(Graph.of(record.triples), text, label)


class Entailment:
    """A text must entail each fact's plain sentence, and those together must entail the text."""

    def __init__(self) -> None:
        from transformers import pipeline

        self.classify = pipeline("text-classification", ENTAILMENT, top_k=None, device="cpu")

    def __call__(self, graphs: list[Graph], texts: list[list[str]]) -> list[list[Verdict]]:
        return [[self._verdict(graph, text)] for graph, (text,) in zip(graphs, texts, strict=True)]

    def _verdict(self, graph: Graph, text: str) -> Verdict:
        claims = [claim(EMPTY, fact) for fact in graph.facts]
        pairs = [*((text, claim) for claim in claims), (" ".join(claims), text)]
        found = self.classify([{"text": given, "text_pair": claim} for given, claim in pairs])
        *stated, supported = (
            next(row["score"] for row in rows if row["label"] == "entailment") for rows in found
        )
        findings = [{"kind": "misstatement"} for p in (*stated, supported) if p < 0.5]
        return Verdict.of(findings, stated, 1 - supported)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["dev", "test", "errors", "ratings"], default="dev")
    parser.add_argument("--checker", choices=["model", "rules", "entailment"], default="model")
    parser.add_argument("--every", type=int, default=1, help="take only each nth text")
    args = parser.parse_args()
    chosen = list(items(args.split))[:: args.every]
    checker = Entailment() if args.checker == "entailment" else Checker(args.checker, language="en")
    checker([chosen[0].graph], [[chosen[0].text]])
    start = time.perf_counter()
    verdicts = [v for (v,) in checker([i.graph for i in chosen], [[i.text] for i in chosen])]
    print(f"{len(chosen)} texts, {len(chosen) / (time.perf_counter() - start):.1f} a second")
    if args.split == "ratings":
        for scale in ("DataCoverage", "Correctness"):
            rated = [item.label[scale] for item in chosen]
            r = pearsonr([verdict.faithfulness for verdict in verdicts], rated).statistic
            print(f"Pearson with {scale}: {r:.3f}")
        return
    doubts = defaultdict(list)
    for item, verdict in zip(chosen, verdicts, strict=True):
        doubts["true" in item.label].append(max(1 - min(verdict.stated), verdict.says_more))
    above = mannwhitneyu(doubts[False], doubts[True]).statistic
    print(f"area under the ROC curve: {above / len(doubts[False]) / len(doubts[True]):.3f}")
    flagged = defaultdict(list)
    for item, verdict in zip(chosen, verdicts, strict=True):
        flagged[item.label].append(bool(verdict.findings))
        if "true" not in item.label:
            flagged["~ all false"].append(bool(verdict.findings))
    for label, flags in sorted(flagged.items()):
        print(f"{label.lstrip('~ ')}: {sum(flags)} of {len(flags)} flagged ({fmean(flags):.1%})")


if __name__ == "__main__":
    main()
