"""How the checker's findings agree with the errors that were marked in language models' texts.

`judged` has real texts, marked by Quintd's annotators, and is for reporting only. `dev` has
model-written texts in that manner, and is for setting thresholds. Only what a text adds or gets
wrong was marked in these, so omissions and repetitions do not count. `drafts` has the shipped
models' unchecked texts for graphs like real ones, in which an omission is an error too.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.data.corpora import shared_data
from g2t_fairseq import read_graphs
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.faithfulness.checker import Checker

DATA = Path(__file__).parents[2] / "examples" / "checker" / "data"
LABELLED = {"dev": DATA / "chatty_dev.jsonl.gz", "drafts": DATA / "real_errors_dev.jsonl.gz"}


class Item(NamedTuple):
    writer: str
    graph: Graph
    text: str
    spans: list[tuple[int, int]]
    is_faulty: bool


def items(split: str) -> Iterator[Item]:
    """A text that is neither marked nor known to be clean is left out."""
    for record in read_graphs(LABELLED.get(split) or shared_data() / "real" / "judged.jsonl"):
        if split in LABELLED:
            spans, is_clean = record.get("spans"), not record.get("unstated")
        else:
            spans = [(e["start"], e["end"]) for e in record.get("errors") if e["kind"] != "Other"]
            is_clean = not record.get("errors") and "is_fully_correct" in record.get("flags")
        if spans or is_clean or split == "drafts":
            writer, text = record.get("writer") or "model-written", record.descriptions[0]
            yield Item(writer, Graph.of(record.triples), text, spans, bool(spans) or not is_clean)


def balanced(faulty: list[bool], clean: list[bool]) -> str:
    """The mean of the two accuracies, with a bootstrap's 95% interval."""
    if not (faulty and clean):
        return "needs texts of both kinds"
    random = np.random.default_rng(1)
    found, flagged = (random.choice(x, (2000, len(x))).mean(1) for x in (faulty, clean))
    low, high = np.percentile((found + 1 - flagged) / 2, [2.5, 97.5])
    return f"{(np.mean(faulty) + 1 - np.mean(clean)) / 2:.0%} ({low:.0%} to {high:.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=[*LABELLED, "judged"], default="dev")
    parser.add_argument("--checker", choices=["model", "rules"], default="model")
    args = parser.parse_args()
    ignored = frozenset(() if args.split == "drafts" else ("omission", "repetition"))
    checker = Checker(args.checker, language="en", ignored=ignored)
    flags: dict[str, dict[bool, list[bool]]] = defaultdict(lambda: {True: [], False: []})
    overlapped, right = [], []
    for item in items(args.split):
        ((verdict,),) = checker([item.graph], [[item.text]])
        for name in (item.writer, "all"):
            flags[name][item.is_faulty].append(bool(verdict.findings))
        flagged = {at for found in verdict.findings for at in range(*found.get("span", [0]))}
        marked = {at for span in item.spans for at in range(*span)}
        overlapped += [not flagged.isdisjoint(range(*span)) for span in item.spans]
        right += [at in marked for at in flagged]
    for name, of in sorted(flags.items()):
        shares = f"{sum(of[True])} of {len(of[True])} faulty, {sum(of[False])} of {len(of[False])}"
        print(f"{name}: flags {shares} clean; balanced accuracy {balanced(of[True], of[False])}")
    print(f"marked spans that a finding overlaps: {np.mean(overlapped):.0%} of {len(overlapped)}")
    print(f"flagged characters that are marked: {np.mean(right):.0%}")


if __name__ == "__main__":
    main()
