"""Teach the default model your style, from 30 to 300 graphs with texts of your own."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("pairs", metavar="FILE", help="records with triples and references")
    parser.add_argument("--out", required=True, metavar="MODEL.pt", help="for describe's --model")
    parser.add_argument(
        "--model", default="prose", metavar="NAME|CKPT", help="to start from (prose)"
    )
    parser.add_argument(
        "--passes", type=int, help="over the pairs (default: 2, or more if there are very few)"
    )


def run(args: argparse.Namespace) -> None:
    from g2t_fairseq.finetuning import finetune

    finetune(args.pairs, args.out, model=args.model, passes=args.passes, encoding=args.encoding)
