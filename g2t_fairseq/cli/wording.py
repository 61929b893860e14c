"""Draft the sentences in which a table or a graph is described, for you to review once."""

import argparse
from pathlib import Path

from g2t_fairseq.cli.chat import accounted, add_chat_arguments, chat_options
from g2t_fairseq.cli.inputs import add_input_arguments, reading_of
from g2t_fairseq.cli.progress import note, show
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.graphs.readers import records_of
from g2t_fairseq.storage.files import ENCODING, is_stream, replacing
from g2t_fairseq.storage.outputs import checked_output
from g2t_fairseq.storage.shipped import DEFAULT, PATTERNS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="any input of describe, or - for standard input"
    )
    parser.add_argument("--out", metavar="WORDING", help="a new file (default: standard output)")
    parser.add_argument(
        "--model",
        default=DEFAULT,
        metavar="NAME|CKPT",
        help=f"words a few typical rows (default: {DEFAULT}); {PATTERNS} needs no download, and"
        " chat:NAME suggests what the headers mean",
    )
    parser.add_argument("--device", help="cpu or cuda (default: a GPU if there is one)")
    add_chat_arguments(parser, describes=False)
    add_input_arguments(parser)


def run(args: argparse.Namespace) -> None:
    out = None if args.out in (None, "-") else checked_output(args.out, [args.file])
    _require_new(out)
    from g2t_fairseq.describing.describer import Describer
    from g2t_fairseq.drafting.draft import drafted
    from g2t_fairseq.drafting.survey import Survey

    reading = reading_of(args)
    reading.is_thinned = True
    survey = Survey.of(records_of(reading, args.encoding), reading.columns)
    describer = Describer(args.model, device=args.device, checker="model", **chat_options(args))
    with accounted(describer):
        text = drafted(survey, describer, note)
    if not out:
        show(text)
        return
    _require_new(out)
    with replacing(out) as stream:
        stream.write("\ufeff" * (args.encoding != ENCODING) + text)  # which outweighs --encoding
    asked = text.count("\n# ? ")
    note(
        f"{out}: read it, and answer its {asked} question{'s' * (asked != 1)}. Then describe with"
        f" --model {PATTERNS} --wording {out}"
    )


def _require_new(out: Path | None) -> None:
    if out and out.exists() and not is_stream(out) and out.stat().st_size:
        raise InputError("is there already, and may hold your edits; choose another --out", out)
