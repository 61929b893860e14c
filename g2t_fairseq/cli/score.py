"""Score one system's descriptions: BLEU, chrF++, Multi-Score, Self-BLEU and more."""

import argparse
import json

from g2t_fairseq.cli.options import add_coherence, add_scoring, note, read_systems, scoring_options
from g2t_fairseq.metrics.catalogue import METRICS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's flags."""
    parser.add_argument(
        "--hyp",
        nargs="+",
        action="extend",
        required=True,
        metavar="FILE",
        help="text files with a line for each graph, records with descriptions, GEM's JSON,"
        " a table, or fairseq-generate's output; several files are one system's set",
    )
    add_scoring(parser)
    add_coherence(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> None:
    """Print the scores."""
    from g2t_fairseq.metrics.scores import score

    found = read_systems(args, {"": args.hyp})
    outputs, references = found.systems[""], found.references if any(found.references) else None
    if len(args.hyp) > 1:
        note(
            args,
            f"the {len(args.hyp)} files are read as one system with {len(outputs[0])} outputs for"
            " each graph; to set systems against each other, use `g2t compare`",
        )
    scores = dict(vars(score(outputs, references, triples=found.triples, **scoring_options(args))))
    labels = {key: METRICS[key].label for key in scores if key in METRICS}
    width = max(9, *map(len, labels.values())) + 1
    lines = [f"{label:<{width}}{scores[key]:6.2f}" for key, label in labels.items()]
    if args.coherence:
        from g2t_fairseq.coherence.descriptions import assess_sets, summary

        share, count = summary(assess_sets(outputs, found.triples))
        scores |= {"coherence": share, "coherence_texts": count}
        shown = "  none" if share is None else f"{share:6.2f}"
        lines.append(f"{'Coherence':<{width}}{shown}  ({count} texts have several sentences)")
    print(json.dumps(scores) if args.json else "\n".join([*lines, scores["signature"]]))
