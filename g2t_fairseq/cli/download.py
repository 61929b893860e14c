"""Fetch and convert what a model needs, so that it then works offline and starts quickly."""

import argparse

from g2t_fairseq.core.language import ENGLISH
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
    from g2t_fairseq.describing.describer import Describer, checker_of
    from g2t_fairseq.faithfulness.checker import Checker

    for name in args.names or [DEFAULT]:
        checker = Checker()
        if name != CHECKER:
            checker = checker_of(Describer(name if args.names else SHIPPED[name], device="cpu"))
        if checker.name is None and checker.language in (None, ENGLISH):
            Checker("model").load()
        print(f"{name} is ready")
