"""Write several different descriptions of each graph."""

import argparse
import os
import sys
from itertools import tee

from g2t_fairseq.core.language import ENGLISH
from g2t_fairseq.core.record import Record, to_json
from g2t_fairseq.core.settings import STRATEGIES, Settings
from g2t_fairseq.core.text import tidy
from g2t_fairseq.io.readers import FORMATS, read_graphs
from g2t_fairseq.tasks.shipped import DEFAULT, SHIPPED

_OPTIONS = {
    "seed": "the same seed gives the same texts",
    "pool": "samples from each model that select chooses among",
    "coherence_weight": "how much select values entity-grid coherence, in BLEU points",
    "beam": "width of the beam",
    "length_penalty": "α of Wu's length penalty",
    "latent_scale": "multiplies z's standard deviation",
    "temperature": "for sample and top-k",
    "top_k": "for top-k",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        nargs="?",
        default="-",
        metavar="FILE",
        help="lines of `subject | predicate | object`, JSON, CSV, TSV, WebNLG XML, Turtle or"
        " N-Triples (default: standard input)",
    )
    parser.add_argument("-n", type=int, default=Settings.n, help="descriptions of each graph")
    parser.add_argument(
        "--model",
        action="append",
        default=[],
        metavar="NAME|CKPT",
        help=f"one of {', '.join(SHIPPED)} (default: {DEFAULT}), or a checkpoint;"
        " repeat it for an ensemble",
    )
    parser.add_argument("--device", help="cpu or cuda (default: a GPU if there is one)")
    parser.add_argument("--strategy", choices=STRATEGIES, default=Settings.strategy)
    parser.add_argument("--format", choices=["text", "jsonl"], default="text", help="of the output")
    parser.add_argument("--input-format", choices=FORMATS, help="if the file does not show it")
    for name, meaning in _OPTIONS.items():
        default = getattr(Settings, name)
        flag = "--" + name.replace("_", "-")
        parser.add_argument(
            flag, type=type(default), default=default, help=f"{meaning} ({default})"
        )


def run(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    options = {name: getattr(args, name) for name in ("n", "strategy", *_OPTIONS)}
    Settings(**options)
    reading = {"input_format": args.input_format, "encoding": args.encoding}
    # A file is read through first, so that a fault in it leaves no half-written output.
    total = sum(1 for _ in read_graphs(args.file, **reading)) if os.path.isfile(args.file) else None
    records, ahead = tee(read_graphs(args.file, **reading))

    from g2t_fairseq.describer import Describer

    describer = Describer(args.model, device=args.device)
    sets = describer.describe_all((record.triples for record in ahead), **options)
    progress = tqdm(
        zip(sets, records, strict=True), total=total, unit="graph", delay=3, disable=None
    )
    for number, (texts, record) in enumerate(progress):
        if describer.language == ENGLISH:  # the check reads no other
            _warn_of_omissions(record, texts[0])
        if args.format == "jsonl":
            print(to_json(record.with_fields(descriptions=texts)))
        else:  # a text is a line, even if it has several paragraphs
            print("\n" * bool(number) + "\n".join(map(tidy, texts)))


def _warn_of_omissions(record: Record, best: str) -> None:
    from tqdm import tqdm

    from g2t_fairseq.faithfulness.checker import check

    (findings,) = check(record.triples, [best])
    for fact in (finding["triple"] for finding in findings if finding["kind"] == "omission"):
        warning = f"warning: {record.where}: the best description omits {' | '.join(fact)}"
        tqdm.write(warning, file=sys.stderr)
