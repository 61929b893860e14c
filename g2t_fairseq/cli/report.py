"""Write one HTML page with the systems' scores and each graph's descriptions."""

import argparse

from g2t_fairseq.cli.options import add_scoring


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's flags."""
    parser.add_argument("files", nargs="+", metavar="FILE", help="each system's descriptions")
    parser.add_argument("--out", required=True, metavar="PAGE.html")
    parser.add_argument(
        "--ref", metavar="FILE", help="the graphs and references, if the first FILE lacks them"
    )
    add_scoring(parser)


def run(args: argparse.Namespace) -> None:
    """Write the page."""
    from g2t_fairseq.report.page import write_report

    write_report(
        args.files,
        args.out,
        references=args.ref,
        protocol=args.protocol,
        coherence=args.coherence,
        encoding=args.encoding,
    )
