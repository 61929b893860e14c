"""Write a small copy of a checkpoint: half precision, no optimiser, no paths."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="CKPT", help="or a shipped model's name")
    parser.add_argument("--out", required=True, metavar="FILE")


def run(args: argparse.Namespace) -> None:
    from g2t_fairseq.tasks.checkpoint import export

    export(args.model, args.out)
