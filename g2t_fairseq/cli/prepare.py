"""Turn a corpus into the folder that fairseq-train reads."""

import argparse
import sys

from g2t_fairseq.core.language import language_code
from g2t_fairseq.models.cge.encoding.pairs import MERGES, MERGES_OF_OTHER_SCRIPTS
from g2t_fairseq.preparation import prepare
from g2t_fairseq.storage.prepared import Prepared
from g2t_fairseq.testsets.corpus import find_corpus


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="SOURCE",
        help="a WebNLG folder or zip, or a folder with train.jsonl, dev.jsonl and test.jsonl",
    )
    parser.add_argument("--out", required=True, metavar="DIR")
    parser.add_argument(
        "--lang",
        metavar="CODE",
        help="the language of the references, such as en, ru or pt; it also chooses among a"
        " corpus's languages (default: told from the texts)",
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
    parser.add_argument(
        "--no-links",
        action="store_false",
        dest="links",
        help="for Russian: have the model learn names by heart, instead of copying them",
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
        links=args.links,
    )
    lang = None if args.lang is None else language_code(args.lang)
    print(f"corpus: {find_corpus(args.source, lang)}", file=sys.stderr)
    if lang is None:
        guess = Prepared(args.out).language
        print(f"language: {guess}, by the texts' words; state it with --lang", file=sys.stderr)
    print(f"{'split':<12}{'graphs':>8}{'texts':>8}")
    for split, count in counts.items():
        print(f"{split:<12}{count['graphs']:>8}{count['texts']:>8}")
