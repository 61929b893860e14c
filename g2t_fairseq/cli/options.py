"""Options that several commands share."""

import argparse
import os
import sys
from typing import Any

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.settings import CHECKERS
from g2t_fairseq.core.text import harmless, tidy
from g2t_fairseq.metrics.catalogue import DEFAULT, METRICS
from g2t_fairseq.storage.files import ENCODING


def add_encoding(parser: argparse.ArgumentParser, default: str = ENCODING) -> None:
    """Declare `--encoding`."""
    parser.add_argument("--encoding", default=default, help=f"of the input (default: {ENCODING})")


def add_scoring(parser: argparse.ArgumentParser) -> None:
    """Declare the flags that `score`, `compare` and `report` share."""
    parser.add_argument(
        "--ref",
        nargs="+",
        action="extend",
        metavar="FILE",
        help="references, graphs or both: WebNLG XML, records, GEM's JSON, DART, a table, or text"
        " files with a line for each graph, in which a blank line means that this file has no"
        " reference for that graph (it is skipped, not scored as an empty text)",
    )
    parser.add_argument(
        "--ref-groups",
        action="store_true",
        help="in text files, a graph's references stand together and a blank line ends them",
    )
    parser.add_argument(
        "--lang", metavar="CODE", help="the references' language, where a file has several"
    )
    parser.add_argument(
        "--protocol",
        choices=["paper", "cased"],
        default="paper",
        help="paper (the default): lower case and three references; cased: sacreBLEU's defaults",
    )
    parser.add_argument(
        "--metrics",
        nargs="+",
        action="extend",
        metavar="NAME",
        help=f"any of {', '.join(METRICS)} (default: {', '.join(DEFAULT)})",
    )
    parser.add_argument(
        "--bertscore-model",
        metavar="MODEL:LAYER",
        help="a Hugging Face model or folder (default: RoBERTa-large, or else multilingual BERT)",
    )


def add_checker(parser: argparse.ArgumentParser) -> None:
    """Declare `--checker`."""
    parser.add_argument(
        "--checker",
        choices=CHECKERS,
        help="model reads meaning; rules see only names, and need no download",
    )


def add_checking(parser: argparse.ArgumentParser) -> None:
    """Declare `--checker` and `--wording`."""
    add_checker(parser)
    parser.add_argument(
        "--wording",
        metavar="FILE",
        help="what predicates mean and how they must be put, in lines such as"
        " `mgr | {subject} reports to {object}`",
    )


def add_coherence(parser: argparse.ArgumentParser) -> None:
    """Declare `--coherence`."""
    parser.add_argument(
        "--coherence", action="store_true", help="add entity-grid coherence, which needs a parser"
    )


def read_systems(args: argparse.Namespace, systems: dict[str, list[str]]) -> Any:
    """The systems' texts, lined up with what `add_scoring`'s flags name."""
    from g2t_fairseq.testsets.text_sets import read_test_set

    found = read_test_set(
        systems, args.ref or [], lang=args.lang, grouped=args.ref_groups, encoding=args.encoding
    )
    if not any(found.references) and not args.metrics:
        note(args, "there are no references (--ref), so these are the metrics that need none")
    return found


def scoring_options(args: argparse.Namespace) -> dict[str, Any]:
    """`add_scoring`'s flags that the Python functions take under the same names."""
    return {
        name: getattr(args, name) for name in ("protocol", "metrics", "lang", "bertscore_model")
    }


def note(args: argparse.Namespace, message: str) -> None:
    """Tell the user something that is not a result."""
    print(f"g2t {args.command}: {harmless(message)}", file=sys.stderr)


def named_files(words: list[str]) -> dict[str, list[str]]:
    """The systems that words such as NAME=FILE,FILE give. A bare FILE names its system."""
    from g2t_fairseq.testsets.text_sets import system_names

    parsed = [_name_and_files(word) for word in words]
    defaults = iter(system_names([files[0] for given, files in parsed if not tidy(given)]))
    systems: dict[str, list[str]] = {}
    for given, files in parsed:
        name = tidy(given) or next(defaults)
        if name in systems:
            raise InputError(f"two systems are called {name}")
        systems[name] = files
    return systems


def _name_and_files(word: str) -> tuple[str, list[str]]:
    """Names and paths may hold = and commas too, so the reading whose files exist wins."""
    splits = [(word[:at], word[at + 1 :]) for at, mark in enumerate(word) if mark == "="]
    readings = [(name, files) for name, rest in splits for files in (rest.split(","), [rest])]
    readings.append(("", word.split(",")))
    found = (
        reading for reading in [("", [word]), *readings] if all(map(os.path.exists, reading[1]))
    )
    return next(found, readings[0])
