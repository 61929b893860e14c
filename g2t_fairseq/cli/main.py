"""Finds the command and turns bad input into a message and exit status 2."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence

from g2t_fairseq import __version__
from g2t_fairseq.cli import (
    check,
    coherence,
    compare,
    describe,
    download,
    export,
    finetune,
    prepare,
    report,
    score,
    serve,
    wording,
)
from g2t_fairseq.cli.options import add_encoding
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.text import harmless
from g2t_fairseq.storage.files import ENCODING

# A command's file imports what is slow to load inside its `run`.
COMMANDS = {
    "describe": describe,
    "wording": wording,
    "serve": serve,
    "check": check,
    "score": score,
    "compare": compare,
    "report": report,
    "coherence": coherence,
    "prepare": prepare,
    "export": export,
    "finetune": finetune,
    "download": download,
}


def build_parser() -> argparse.ArgumentParser:
    """The parser of `g2t` and all its commands."""
    parser = argparse.ArgumentParser(
        prog="g2t", description="Describe knowledge graphs in several ways, and measure the texts."
    )
    parser.add_argument("--version", action="version", version=f"g2t {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        add_encoding(command)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    args = build_parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=ENCODING)
    warnings.simplefilter("ignore", FutureWarning)  # newer torch's, about fairseq's code
    try:
        status = COMMANDS[args.command].run(args) or 0
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has what it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return int(getattr(args, "strict", False))  # what was not checked has not passed
    except (InputError, OSError) as error:
        print(f"g2t {args.command}: {harmless(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return status
