"""What the weight of a text's own BLEU does to the sets that `select` takes from the same pools."""

import argparse
from copy import deepcopy
from pathlib import Path
from unittest import mock

import torch

from g2t_fairseq import read_graphs, score
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding import select
from g2t_fairseq.storage.shipped import model_file
from g2t_fairseq.tasks.checkpoint import load_model


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("split", type=Path, help="such as work/en/data/dev.jsonl")
    parser.add_argument("weights", type=float, nargs="+")
    parser.add_argument("--model", default="compact")
    args = parser.parse_args()
    records, model = list(read_graphs(args.split)), load_model(model_file(args.model))
    graphs, settings = [Graph.of(record.triples) for record in records], Settings()
    batches = model.batches(graphs, settings)
    pools = [p for b in batches for p in model.pools([graphs[at] for at in b], settings, [model])]
    order = [at for batch in batches for at in batch]
    graphs, references = [graphs[at] for at in order], [records[at].references for at in order]
    print("| Weight | BLEU | MS-BLEU | Self-BLEU |")
    for weight in args.weights:
        with mock.patch.object(select, "MEMBER_BLEU_WEIGHT", weight):
            sets = select.select(graphs, deepcopy(pools), model.penalties(), settings.n)
        s = score([[text.text for text in texts] for texts in sets], references)
        print(f"| {weight:g} | {s.bleu:.2f} | {s.ms_bleu:.2f} | {s.self_bleu:.2f} |", flush=True)


if __name__ == "__main__":
    main()
