"""Does the coherence model put a large graph's pieces in a better order than the codec does?

No large graph has a reference. So graphs with several subjects are cut into small pieces, each is
described, and an order counts as right for each pair of pieces that a reference has the same way.
"""

import argparse
from itertools import combinations
from statistics import fmean

import torch

from benchmarks.speed.t5_search import DEV
from g2t_fairseq import Coherence, read_graphs
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.strategies import generate
from g2t_fairseq.planning.plans import plan_of
from g2t_fairseq.storage.shipped import model_file
from g2t_fairseq.tasks.checkpoint import load_model

PIECE = 3  # facts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="prose")
    model, coherence = load_model(model_file(parser.parse_args().model)), Coherence()
    model.ready_to_describe(torch.device("cpu"))
    cases = []
    for record in read_graphs(DEV):
        graph = Graph.of(record.triples)
        pieces = [piece for paragraph in model.codec.split(graph, PIECE) for piece in paragraph]
        if len(pieces) > 2 and len({subject for subject, _, _ in graph.facts}) > 1:
            cases.append((record, graph, pieces))
    every_piece = [piece for _, _, pieces in cases for piece in pieces]
    described = iter(generate([model], every_piece, Settings(n=1)))
    right: dict[str, list[bool]] = {"the codec": [], "the coherence model": []}
    for record, graph, pieces in cases:
        texts = [next(described)[0].text for _ in pieces]
        orders = range(len(texts)), [*map(texts.index, coherence.order(texts, record.triples))]
        for reference in record.references:
            said = plan_of(reference, graph.facts).facts
            places = [fmean(map(said.index, piece.facts)) for piece in pieces]
            for pairs, order in zip(right.values(), orders, strict=True):
                pairs += [places[a] < places[b] for a, b in combinations(order, 2)]
    for name, pairs in right.items():
        print(f"{name}: {fmean(pairs):.1%} of {len(pairs)} pairs, in {len(cases)} graphs")


if __name__ == "__main__":
    main()
