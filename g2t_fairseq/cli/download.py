"""Fetch and convert what a model needs, so that it then works offline and starts quickly."""

import argparse

from g2t_fairseq.tasks.shipped import DEFAULT, SHIPPED


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help=f"any of {', '.join(SHIPPED)}, or a checkpoint (default: {DEFAULT})",
    )


def run(args: argparse.Namespace) -> None:
    from g2t_fairseq.describer import Describer

    for name in args.names or [DEFAULT]:
        Describer(name if args.names else SHIPPED[name], device="cpu")
        print(f"{name} is ready")
