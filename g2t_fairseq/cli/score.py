"""Score sets of descriptions: BLEU, chrF++, Multi-Score and Self-BLEU."""

import argparse
import json
from dataclasses import asdict


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--hyp",
        nargs="+",
        action="extend",
        required=True,
        metavar="FILE",
        help="line-aligned text files, records with descriptions, or fairseq-generate's output",
    )
    parser.add_argument(
        "--ref",
        nargs="+",
        action="extend",
        required=True,
        metavar="FILE",
        help="line-aligned text files, records with references, or WebNLG XML",
    )
    add_protocol(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def add_protocol(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--protocol",
        choices=["paper", "cased"],
        default="paper",
        help="paper: lower case and three references; cased: sacreBLEU's defaults",
    )


def run(args: argparse.Namespace) -> None:
    from g2t_fairseq.graphs.text_sets import read_aligned
    from g2t_fairseq.metrics.scores import LABELS, score

    outputs, references = read_aligned(args.hyp, args.ref, args.encoding)
    scores = asdict(score(outputs, references, args.protocol))
    if args.json:
        print(json.dumps(scores))
        return
    for name, label in LABELS.items():
        print(f"{label:<10}{scores[name]:6.2f}")
    print(scores["signature"])
