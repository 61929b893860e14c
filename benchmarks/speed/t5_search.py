"""The speed of a T5 model's search, as a multiple of Transformers' `generate`: see docs/speed.md.

Both sides have the same weights, prompts, search and threads, and take turns in one process.
Transformers gets batches of prompts of like length, which is its best case.
"""

import argparse
import time
from pathlib import Path
from statistics import median

import torch

from g2t_fairseq import read_graphs
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.strategies import generate
from g2t_fairseq.storage.shipped import model_file
from g2t_fairseq.tasks.checkpoint import load_model
from g2t_fairseq.tasks.dataset import padded

DEV = Path(__file__).parents[2] / "examples" / "prose" / "data" / "dev.jsonl"
BATCH = 16


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="prose")
    parser.add_argument("--graphs", type=int, default=32)
    parser.add_argument("--beam", type=int, default=4)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    graphs = [Graph.of(record.triples) for record in read_graphs(DEV)][: args.graphs]
    model = load_model(model_file(args.model))
    model.ready_to_describe(torch.device("cpu"), model_file(args.model))
    codec, merged = model.codec, model.network.weights.merged()

    def ours() -> list[str]:
        return [
            texts[0].text
            for texts in generate([model], graphs, Settings("beam", 1, beam=args.beam))
        ]

    def theirs() -> list[str]:
        sources = [codec.example(graph).source for graph in graphs]
        order, texts = sorted(range(len(graphs)), key=lambda at: len(sources[at].ids)), {}
        for batch in (order[start : start + BATCH] for start in range(0, len(order), BATCH)):
            rows = padded([sources[at].ids for at in batch], codec)
            found = merged.generate(
                input_ids=rows,
                attention_mask=rows != codec.pad,
                num_beams=args.beam,
                early_stopping=args.beam > 1,
                max_new_tokens=sources[batch[-1]].longest_text,
            )
            texts |= {
                at: codec.output(ids, graphs[at])
                for at, ids in zip(batch, found.tolist(), strict=True)
            }
        return [texts[at] for at in range(len(graphs))]

    rates, texts = {ours: [], theirs: []}, {}
    for _ in range(args.rounds):
        for side, measured in rates.items():
            start = time.perf_counter()
            texts[side] = side()
            measured.append(len(graphs) / (time.perf_counter() - start))
    ratios = [a / b for a, b in zip(*rates.values(), strict=True)]
    print(f"{torch.get_num_threads()} threads, beam {args.beam}, graphs a second:")
    print(f"ours {median(rates[ours]):.2f}, Transformers {median(rates[theirs]):.2f}")
    print(f"ratio {median(ratios):.1f} ({min(ratios):.1f} to {max(ratios):.1f})")
    print(f"the same text for {sum(map(str.__eq__, *texts.values()))} of {len(graphs)} graphs")


if __name__ == "__main__":
    main()
