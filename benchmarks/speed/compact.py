"""Our speed as a multiple of what a fairseq user would otherwise have: see docs/speed.md.

Both sides run in this process, on the same data and threads, in turns. A ratio is the median over
the rounds. Details go to standard error.
"""

import argparse
import json
import logging
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any
from unittest import mock

import torch
from fairseq import search
from fairseq.data.data_utils import collate_tokens
from fairseq.sequence_generator import SequenceGenerator
from torch.utils.flop_counter import FlopCounterMode

from benchmarks.data.corpora import shared_data
from benchmarks.speed import sides
from benchmarks.speed.plain_scores import plain_scores
from benchmarks.speed.sides import Side, clock
from g2t_fairseq import score
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.decoding.strategies import generate
from g2t_fairseq.models.cge.encoding.pairs import Pair
from g2t_fairseq.models.cge.encoding.vocabulary import EOS, PAD
from g2t_fairseq.models.cge.search.beams import Lengths
from g2t_fairseq.models.cge.search.searcher import Searcher
from g2t_fairseq.models.precision import has_fast_bf16
from g2t_fairseq.testsets.text_sets import read_test_set

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
UPDATES = 8  # in a round
GRAPHS = 200
STOCK_BATCH = 50
BEAM, TEXTS = 5, 3
SAME_DATA = ("--augment", "0")


def compare(
    what: str, rounds: int, ours: Callable[[int], float], other: Callable[[int], float]
) -> float:
    """Each function does a round's work and returns its rate."""
    rates = [(ours(turn), other(turn)) for turn in range(rounds)]
    ratios = [a / b for a, b in rates]
    mine, theirs = (median(column) for column in zip(*rates, strict=True))
    spread = f"{median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})"
    print(f"{what}: ours {mine:,.1f}, the other {theirs:,.1f}: {spread}", file=sys.stderr)
    return median(ratios)


def training_rate(side: Side) -> Callable[[int], float]:
    side.train(0, 2)

    def rate(turn: int) -> float:
        words, seconds = side.train(2 + turn * UPDATES, UPDATES)
        return words / seconds

    return rate


def per_second(count: int, work: Callable[[], object]) -> float:
    start = clock()
    work()
    return count / (clock() - start)


def share_of_peak(side: Side) -> str:
    """The matrix products of training, against the best rate of one large fp32 product."""
    square = torch.randn(2048, 2048, device=DEVICE)
    peak = max(per_second(2 * 2048**3, lambda: square @ square) for _ in range(8))
    with FlopCounterMode(display=False) as counter:
        side.train(0, UPDATES)
    reached = per_second(counter.get_total_flops(), lambda: side.train(0, UPDATES))
    return f"{reached / 1e9:.0f} of {peak / 1e9:.0f} GFLOP/s, {reached / peak:.0%}"


class ForcedLengths(search.BeamSearch):
    lengths: torch.Tensor

    def step(self, step: int, lprobs: Any, scores: Any, tokens: Any, sentences: Any) -> Any:
        over = step >= self.lengths[sentences]
        ending = lprobs[:, :, EOS].masked_fill(~over[:, None], -torch.inf)
        lprobs[over] = -torch.inf
        lprobs[:, :, EOS] = ending
        return super().step(step, lprobs, scores)


def stock_generation(side: Side, data: sides.Data, examples: list[Pair]) -> Callable[[], None]:
    forced = ForcedLengths(side.task.target_dictionary)
    generator = SequenceGenerator(
        [side.model], side.task.target_dictionary, BEAM, max_len_b=500, search_strategy=forced
    )
    rows = sorted(
        ((e.graph.linearised(), len(data.vocabulary.encode(e.references[0]))) for e in examples),
        key=lambda row: len(row[0]),
    )

    def work() -> None:
        for start in range(0, len(rows), STOCK_BATCH):
            sources, lengths = zip(*rows[start : start + STOCK_BATCH], strict=True)
            tokens = collate_tokens([*map(torch.tensor, sources)], PAD, left_pad=True).to(DEVICE)
            forced.lengths = torch.tensor(lengths, device=DEVICE)
            sample = {"net_input": {"src_tokens": tokens, "src_lengths": (tokens != PAD).sum(1)}}
            for _ in range(TEXTS):
                found = generator.generate([side.model], sample)
                assert [len(beam[0]["tokens"]) - 1 for beam in found] == list(lengths)

    return work


def our_generation(side: Side, examples: list[Pair]) -> Callable[[], None]:
    graphs = [Graph(tuple(example.graph.facts)) for example in examples]
    wanted = {g.facts: len(e.targets[0]) - 1 for g, e in zip(graphs, examples, strict=True)}

    def forced(searcher: Searcher) -> Lengths:
        lengths = torch.tensor([wanted[tuple(g.facts)] for g in searcher.graphs], device=DEVICE)
        return Lengths(lengths, lengths)

    def work() -> None:
        with mock.patch.object(Searcher, "lengths", property(forced)):
            found = generate([side.model.eval()], graphs, Settings("latent", TEXTS, beam=BEAM))
        assert [len(texts[0].log_probs) - 1 for texts in found] == [wanted[g.facts] for g in graphs]

    return work


def scoring_ratio(rounds: int) -> float:
    folder = shared_data() / "published-outputs"
    found = read_test_set(
        {"": sorted(folder.glob("han2021.hyp?"))}, sorted(folder.glob("test-seen.ref?"))
    )
    outputs, references = found.systems[""], found.references
    ours: list[Any] = []
    plain: list[dict[str, float]] = []
    ratio = compare(
        "score, graphs a second",
        rounds,
        lambda _: per_second(len(outputs), lambda: ours.append(score(outputs, references))),
        lambda _: per_second(len(outputs), lambda: plain.append(plain_scores(outputs, references))),
    )
    assert all(abs(getattr(ours[0], name) - value) < 1e-6 for name, value in plain[0].items())
    return ratio


def measure(work: Path, rounds: int, wanted: list[str], corpus: Path | None) -> dict[str, float]:
    data = sides.prepare_both(work, corpus)
    ours, stock = (
        sides.our_side(work, data, *SAME_DATA, "--precision", "fp32"),
        sides.stock_side(work, data),
    )
    ratios = {}
    if "train" in wanted:
        what, stock_rate = "train, reference words a second", training_rate(stock)
        ratios["train"] = compare(f"{what} in fp32", 2 * rounds, training_rate(ours), stock_rate)
        counts = f"ours {ours.trained_parameters():,}, stock {stock.trained_parameters():,}"
        print(f"parameters: {counts}\nshare of peak: {share_of_peak(ours)}", file=sys.stderr)
        if has_fast_bf16(DEVICE):  # the default there, and so the ratio that is reported
            mixed = training_rate(sides.our_side(work, data, *SAME_DATA))
            ratios["train"] = compare(f"{what} in bf16", 2 * rounds, mixed, stock_rate)
    if "generate" in wanted:
        dev = data.pairs("dev")
        examples = random.Random(1).sample(dev, min(GRAPHS, len(dev)))
        mine, other = our_generation(ours, examples), stock_generation(stock, data, examples)
        ratios["generate"] = compare(
            "generate, graphs a second",
            rounds,
            lambda _: per_second(len(examples), mine),
            lambda _: per_second(len(examples), other),
        )
    if "score" in wanted:
        ratios["score"] = scoring_ratio(rounds)
    return {name: round(ratio, 2) for name, ratio in ratios.items()}


def main() -> None:
    names = ["train", "generate", "score"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--corpus", type=Path, help="to train on, in place of WebNLG")
    args = parser.parse_args()
    logging.disable(logging.INFO)
    print(f"{DEVICE.type}, {torch.get_num_threads()} threads", file=sys.stderr)
    with tempfile.TemporaryDirectory() as work:
        ratios = measure(Path(work), args.rounds, args.only, args.corpus)
    print(json.dumps(ratios) if args.json else "\n".join(f"{k}: {v}x" for k, v in ratios.items()))


if __name__ == "__main__":
    main()
