"""Write one HTML page that shows which system is best, and where each one fails."""

import argparse

from g2t_fairseq.cli.options import (
    add_checker,
    add_coherence,
    add_scoring,
    named_files,
    scoring_options,
)
from g2t_fairseq.core.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's flags."""
    files = parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="a system's descriptions, or NAME=FILE[,FILE...] as for `g2t compare`",
    )
    files.required = False  # in `--ref GRAPHS FILE...`, argparse gives them to --ref
    parser.add_argument("--out", required=True, metavar="PAGE.html")
    add_scoring(parser)
    add_coherence(parser)
    add_checker(parser)


def run(args: argparse.Namespace) -> None:
    """Write the page."""
    from g2t_fairseq.report.page import write_report

    files, references = args.files, args.ref or []
    if not files:
        files, references = references[1:], references[:1]
    if not files:
        raise InputError("name at least one FILE of descriptions")
    options = {
        name: getattr(args, name) for name in ("coherence", "encoding", "ref_groups", "checker")
    }
    options |= scoring_options(args)
    write_report(named_files(files), args.out, references=references, **options)
