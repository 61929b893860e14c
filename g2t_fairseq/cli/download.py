"""Fetch and convert what a model needs, so that it then works offline and starts quickly."""

import argparse

from g2t_fairseq.storage.shipped import DEFAULT, SHIPPED

CHECKER = "checker"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help=f"any of {', '.join(SHIPPED)}, {CHECKER}, or a checkpoint (default: {DEFAULT})",
    )


def run(args: argparse.Namespace) -> None:
    from g2t_fairseq.describing.describer import Describer
    from g2t_fairseq.faithfulness.checker import Checker

    for name in args.names or [DEFAULT]:
        if name == CHECKER:
            Checker().load()
        else:
            Describer(name if args.names else (), device="cpu")
        print(f"{name} is ready")
