"""The flags that say which part of an input is read, and how."""

import argparse

from g2t_fairseq.cli.progress import note, warn
from g2t_fairseq.graphs.entities.selection import CHOICES, Selection
from g2t_fairseq.graphs.readers import FORMATS
from g2t_fairseq.graphs.reading import Reading


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    """Which part of the input is read, and how."""
    group = parser.add_argument_group("what to read and what to say")
    group.add_argument("--input-format", choices=FORMATS, help="if the file does not show it")
    group.add_argument(
        "--subject-column", metavar="NAME", help="holds each row's name (default: the likeliest)"
    )
    group.add_argument("--sheet", metavar="NAME", help="of an Excel workbook that has several")
    group.add_argument("--max-facts", type=int, metavar="N", help="keep the most telling facts")
    for flag, metavar, meaning in (
        ("--entity", "NAME", "describe only the entity with this name or IRI"),
        ("--include", "PREDICATE", "use only facts with this predicate"),
        ("--exclude", "PREDICATE", "use no facts with this predicate"),
    ):
        meaning += "; repeatable"
        group.add_argument(flag, action="append", default=[], metavar=metavar, help=meaning)


def reading_of(args: argparse.Namespace) -> Reading:
    """What `add_input_arguments` asks for."""
    selection = Selection(**{name: getattr(args, name) for name in CHOICES})
    return Reading(
        args.file, args.input_format, args.subject_column, selection, warn, args.sheet, note
    )
