"""Compare systems in one table, with intervals and significance tests."""

import argparse

from g2t_fairseq.cli.options import add_scoring, named_files, read_systems, scoring_options
from g2t_fairseq.core.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's flags."""
    parser.add_argument(
        "systems",
        nargs="+",
        metavar="NAME=FILE[,FILE...]",
        help="a system's name and outputs, in any format of `g2t score --hyp`; the first system is"
        " the baseline of the tests",
    )
    add_scoring(parser)
    parser.add_argument("--by", choices=["size", "category"], help="also score each such group")
    parser.add_argument(
        "--unseen",
        nargs="+",
        metavar="CATEGORY",
        help="with --by category: those that training lacks (known for WebNLG's test sets)",
    )
    parser.add_argument(
        "--format", choices=["text", "markdown", "latex", "csv", "json"], default="text"
    )


def run(args: argparse.Namespace) -> None:
    """Print the table."""
    from g2t_fairseq.metrics.breakdown import by_category, by_size
    from g2t_fairseq.metrics.comparison import compare
    from g2t_fairseq.report.tables import FORMATS

    if args.unseen and args.by != "category":
        raise InputError("--unseen goes with --by category")
    found = read_systems(args, named_files(args.systems))
    groups = None
    if args.by == "size":
        groups = by_size(found.triples)
    elif args.by == "category":
        groups = by_category(found.categories, args.unseen)
    references = found.references if any(found.references) else None
    options = scoring_options(args)
    comparison = compare(found.systems, references, triples=found.triples, groups=groups, **options)
    print(FORMATS[args.format](comparison))
