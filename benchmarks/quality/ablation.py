"""What each mechanism of the loop buys on dev, shown by leaving it out: see docs/architecture.md.

Every variant shares one memory of the model's texts and the checker's verdicts, so that only the
first takes long. "Written" is how often a fact is written, which is what the time goes by.
"""

import argparse
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest import mock

from benchmarks.quality.prose import exact
from g2t_fairseq import Describer, read_graphs, score
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import to_json
from g2t_fairseq.describing import guard, loop
from g2t_fairseq.planning.plans import Opening, Plan


def variants(describer: Describer, n: int) -> dict[str, Any]:
    """Each is a context in which one mechanism is left out."""

    def policy(**changes: Any) -> Any:
        return mock.patch.object(describer, "_policy", replace(describer._policy, **changes))

    first = describer._policy.drafts if n > 1 else 1
    return {
        "nothing": nullcontext(),
        "spare drafts": policy(drafts=1),
        "the cost of shared phrases": mock.patch.object(loop, "OVERLAP", 0),
        "writing again": policy(drafts=first, budget=first),
        "a simpler plan for that": mock.patch.object(
            loop, "simpler", lambda facts, _: Plan((facts,), Opening.SUBJECT)
        ),
        "the test of exact names": mock.patch.object(guard, "inexact_names", lambda *_: []),
        "doubts, and exact names": policy(doubt=1),
    }


def remember(describer: Describer, counts: Counter[str]) -> None:
    """Make the writer answer from memory where it can."""
    write, texts = describer.writer.write, {}

    def remembered(requests: list[list[Plan]], settings: Any) -> Any:
        counts["written"] += sum(len(plan.facts) for plans in requests for plan in plans)
        beams = [
            [(plan,) * plans.count(plan) for plan in dict.fromkeys(plans)] for plans in requests
        ]
        new = [beam for of_request in beams for beam in of_request if beam not in texts]
        texts.update(zip(new, write(new, settings), strict=True))
        found = [{beam[0]: iter(texts[beam]) for beam in of_request} for of_request in beams]
        return [[next(by[p]) for p in plans] for by, plans in zip(found, requests, strict=True)]

    describer.writer.write = remembered


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="graphs, with references for BLEU")
    parser.add_argument("-n", type=int, default=3)
    parser.add_argument("--out", type=Path, help="keep each variant's texts in this folder")
    args = parser.parse_args()
    records, describer, counts = list(read_graphs(args.file)), Describer(), Counter()
    remember(describer, counts)
    graphs = [Graph.of(record.triples) for record in records]
    for name, variant in variants(describer, args.n).items():
        counts.clear()
        with variant:
            found = list(describer.describe_checked((r.triples for r in records), args.n))
        sets = [[text for text, _, _ in texts] for texts in found]
        names = [
            e for g, s in zip(graphs, sets, strict=True) for t in s for e in exact(g, t).values()
        ]
        figures = {
            "written": counts["written"] / sum(len(graph.facts) for graph in graphs),
            "% plain": 100 * sum(d.plain for texts in found for d in texts) / len(found) / args.n,
            "% exact names": 100 * sum(names) / len(names),
        }
        if all(record.references for record in records):
            scores = score(sets, [record.references for record in records], "cased")
            figures |= {"BLEU": scores.bleu, "Self-BLEU": scores.self_bleu or 0}
        print(f"without {name}:", ", ".join(f"{k} {v:.2f}" for k, v in figures.items()), flush=True)
        if args.out:
            rows = (r.with_fields(descriptions=s) for r, s in zip(records, sets, strict=True))
            (args.out / f"{name}.jsonl").write_text(
                "".join(to_json(r) + "\n" for r in rows), "utf-8"
            )


if __name__ == "__main__":
    main()
