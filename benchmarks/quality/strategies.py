"""The scores and the speed of a way of describing, on a split of prepared data.

Each SETTINGS is a list such as strategy=select,pool=16,n=3, with the names of docs/strategies.md.
"""

import argparse
import json
import time
from pathlib import Path
from statistics import fmean
from typing import Any

from g2t_fairseq import Describer, read_graphs, score
from g2t_fairseq.core.graph import named
from g2t_fairseq.english.mentions import Name, find_mentions, keys_of


def options_of(settings: str) -> dict[str, Any]:
    pairs = (pair.split("=") for pair in settings.split(","))
    return {name: value if name == "strategy" else json.loads(value) for name, value in pairs}


def share_mentioned(graphs: list[Any], outputs: list[list[str]]) -> float:
    found = []
    for triples, texts in zip(graphs, outputs, strict=True):
        names = [Name(name) for name in {name for s, _, o in named(triples) for name in (s, o)}]
        found += [bool(at) for text in texts for at in find_mentions(names, keys_of(text))]
    return 100 * fmean(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", type=Path, help="such as work/en/data/dev.jsonl")
    parser.add_argument("settings", nargs="+", metavar="SETTINGS")
    parser.add_argument("--model", action="append", default=[], help="default: compact")
    parser.add_argument("--every", type=int, default=1, help="take only every so many graphs")
    args = parser.parse_args()
    records = list(read_graphs(args.split))[:: args.every]
    graphs, references = [r.triples for r in records], [r.references for r in records]
    describer = Describer(args.model or "compact")
    print(
        "| Settings | BLEU | chrF++ | MS-BLEU | MS-chrF | Self-BLEU | Entities | Graphs a second |"
    )
    for settings in args.settings:
        start = time.perf_counter()
        outputs = list(describer.describe_all(graphs, **options_of(settings)))
        speed, s = len(graphs) / (time.perf_counter() - start), score(outputs, references)
        cells = [f"{value:.2f}" for value in (s.bleu, s.chrf, s.ms_bleu, s.ms_chrf, s.self_bleu)]
        cells += [f"{share_mentioned(graphs, outputs):.1f}%", f"{speed:.1f}"]
        print(f"| {' | '.join([settings, *cells])} |", flush=True)


if __name__ == "__main__":
    main()
