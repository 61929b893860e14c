"""Turn a corpus into the folder that fairseq-train reads."""

import argparse

from g2t_fairseq.preparation import MERGES, MERGES_OF_OTHER_SCRIPTS, prepare


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="SOURCE",
        help="a WebNLG folder or zip, or a folder with train.jsonl, dev.jsonl and test.jsonl",
    )
    parser.add_argument("--out", required=True, metavar="DIR")
    parser.add_argument(
        "--lang",
        type=str.lower,
        choices=["en", "ru"],
        help="which corpus and references to take, where there are several",
    )
    parser.add_argument("--model", metavar="CKPT", help="keep its dictionary, to fine-tune it")
    parser.add_argument(
        "--merges",
        type=int,
        help=f"of BPE (default: {MERGES}, or {MERGES_OF_OTHER_SCRIPTS} for a non-Latin script)",
    )
    parser.add_argument(
        "--hold-out",
        nargs="+",
        default=[],
        metavar="CATEGORY",
        help="keep these out of training, so that dev has an unseen part",
    )


def run(args: argparse.Namespace) -> None:
    counts = prepare(
        args.source,
        args.out,
        lang=args.lang,
        merges=args.merges,
        hold_out=args.hold_out,
        model=args.model,
        encoding=args.encoding,
    )
    print(f"{'split':<12}{'graphs':>8}{'texts':>8}")
    for split, count in counts.items():
        print(f"{split:<12}{count['graphs']:>8}{count['texts']:>8}")
