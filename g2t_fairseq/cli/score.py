"""Score sets of descriptions: BLEU, chrF++, Multi-Score and Self-BLEU."""

import argparse
import json
from dataclasses import asdict

from g2t_fairseq.cli.options import add_scoring


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's flags."""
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
    add_scoring(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> None:
    """Print the scores."""
    from g2t_fairseq.io.text_sets import read_aligned
    from g2t_fairseq.metrics.scores import LABELS, score

    outputs, references, graphs = read_aligned(args.hyp, args.ref, args.encoding)
    scores = asdict(score(outputs, references, args.protocol))
    lines = [f"{label:<10}{scores[name]:6.2f}" for name, label in LABELS.items()]
    if args.coherence:
        from g2t_fairseq.coherence.descriptions import assess_sets, summary

        share, count = summary(assess_sets(outputs, graphs))
        scores |= {"coherence": share, "coherence_texts": count}
        shown = "  none" if share is None else f"{share:6.2f}"
        lines.append(f"{'Coherence':<10}{shown}  ({count} texts have several sentences)")
    print(json.dumps(scores) if args.json else "\n".join([*lines, scores["signature"]]))
