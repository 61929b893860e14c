"""Options that several commands share."""

import argparse

from g2t_fairseq.io.files import ENCODING


def add_encoding(parser: argparse.ArgumentParser, default: str = ENCODING) -> None:
    """Declare `--encoding`."""
    parser.add_argument("--encoding", default=default, help=f"of the input (default: {ENCODING})")


def add_scoring(parser: argparse.ArgumentParser) -> None:
    """Declare the flags of the commands that score texts against references."""
    parser.add_argument(
        "--protocol",
        choices=["paper", "cased"],
        default="paper",
        help="paper: lower case and three references; cased: sacreBLEU's defaults",
    )
    parser.add_argument(
        "--coherence", action="store_true", help="add entity-grid coherence, which needs a parser"
    )
