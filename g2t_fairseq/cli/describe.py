"""Write several different descriptions of each graph."""

import argparse
import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice, tee
from pathlib import Path
from typing import Any

from g2t_fairseq import __version__
from g2t_fairseq.cli.options import add_checking
from g2t_fairseq.cli.progress import Progress, note, show, warn
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Record, Triple, to_json
from g2t_fairseq.core.settings import STRATEGIES, Settings
from g2t_fairseq.core.text import tidy
from g2t_fairseq.graphs.entities.selection import CHOICES, Selection
from g2t_fairseq.graphs.readers import FORMATS, records_of
from g2t_fairseq.graphs.reading import Reading
from g2t_fairseq.storage.files import is_stream, replacing
from g2t_fairseq.storage.outputs import checked_output, require_untouched
from g2t_fairseq.storage.resuming import ResumableOutput, side_files
from g2t_fairseq.storage.shipped import DEFAULT, SHIPPED
from g2t_fairseq.storage.spool import spooled
from g2t_fairseq.wording.file import read_wording, warning_of_unused

_LARGE = 500  # facts in one graph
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
    """The input, the models, and the options of generating."""
    parser.add_argument(
        "file",
        nargs="?",
        default="-",
        metavar="FILE",
        help="lines of `subject | predicate | object`, RDF, JSON, a table, or another format of"
        " docs/inputs.md (default: standard input)",
    )
    parser.add_argument("-n", type=int, default=Settings.n, help="descriptions of each graph")
    add_model_arguments(parser)
    parser.add_argument("--strategy", choices=STRATEGIES, default=Settings.strategy)
    parser.add_argument("--format", choices=["text", "jsonl"], default="text", help="of the output")
    parser.add_argument(
        "--out", metavar="FILE", help="write here, with progress; an interrupted run is resumed"
    )
    _add_input_arguments(parser)
    for name, meaning in _OPTIONS.items():
        default = getattr(Settings, name)
        flag = "--" + name.replace("_", "-")
        parser.add_argument(
            flag, type=type(default), default=default, help=f"{meaning} ({default})"
        )


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    """Which models write, where they run, and what their texts are held to."""
    parser.add_argument(
        "--model",
        action="append",
        default=[],
        metavar="NAME|CKPT",
        help=f"one of {', '.join(SHIPPED)} (default: {DEFAULT}), or a checkpoint;"
        " repeat it for an ensemble",
    )
    parser.add_argument("--device", help="cpu or cuda (default: a GPU if there is one)")
    add_checking(parser)


def _add_input_arguments(parser: argparse.ArgumentParser) -> None:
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


def run(args: argparse.Namespace) -> None:
    """Read the graphs, describe them, and print or save the texts."""
    options = {name: getattr(args, name) for name in ("n", "strategy", *_OPTIONS)}
    settings = Settings(**options)
    inputs = [args.file, *args.model, *filter(None, [args.wording])]
    out = None if args.out in (None, "-") else checked_output(args.out, inputs)
    require_untouched(side_files(out) if out else [], inputs)
    phrasebook = read_wording(args.wording, args.encoding)
    selection = Selection(**{name: getattr(args, name) for name in CHOICES})
    reading = Reading(
        args.file, args.input_format, args.subject_column, selection, warn, args.sheet, note
    )
    records: Iterable[Record] = records_of(reading, args.encoding)
    records = warning_of_unused(phrasebook, records, warn)
    # A file is read through first, so that a fault in it leaves no half-written output.
    content, sizes = hashlib.sha256(), Counter[str]()

    def noted(record: Record) -> Record:
        content.update(to_json([record.fields, record.triples]).encode())
        sizes["facts"] += len(record.triples)
        return record

    if out or (args.file != "-" and not is_stream(Path(args.file))):
        records = spooled(map(noted, records))
    from g2t_fairseq.describing.describer import GRAPHS_AT_ONCE, Describer
    from g2t_fairseq.describing.description import record_fields

    with ExitStack() as stack:
        describer = Describer(
            args.model, device=args.device, checker=args.checker, wording=phrasebook
        )
        write: Callable[[str], object] = show
        resumable, done = None, 0
        if out and not is_stream(out):
            models = [(str(f), f.stat().st_size, f.stat().st_mtime) for f in describer.files]
            job = [__version__, content.hexdigest(), models, options, args.format, args.checker]
            job += [[key, line.template] for key, line in phrasebook.lines.items()]
            resumable = stack.enter_context(ResumableOutput(out, job, warn))
            write, done = resumable.write, resumable.done
        elif out:
            write = stack.enter_context(replacing(out)).write
        rest = iter(records)
        facts_done = sum(len(record.triples) for record in islice(rest, done))
        total = sizes["facts"] or None  # facts, so that it moves within one large graph too
        bar = stack.enter_context(Progress(total, facts_done, "fact", at_once=bool(out)))
        behind, ahead = tee(rest)
        # Checking takes time, so it is done only where its result is printed or used.
        is_record = args.format == "jsonl"
        describe = describer.describe_checked if is_record else describer.describe_all
        sets: Iterator[Any] = describe(
            _announced(ahead), start=done, progress=bar.update, **options
        )
        signature = describer.signature(settings)
        rules = replace(describer.checker, name="rules")
        for number, (found, record) in enumerate(zip(sets, behind, strict=True), done + 1):
            fields = record_fields(found, signature) if is_record else {"descriptions": found}
            if not describer.is_guarded(args.strategy):
                _warn_of_omissions(record, fields["descriptions"][0], rules)
            if is_record:
                write(to_json(record.with_fields(**fields)) + "\n")
            else:  # a text is a line, even if it has several paragraphs
                write("\n" * (number > 1) + "".join(tidy(text) + "\n" for text in found))
            # Sampling is seeded batch by batch, so such a run may go on only from a batch's end.
            if resumable and (describer.is_guarded(args.strategy) or number % GRAPHS_AT_ONCE == 0):
                resumable.save(number)


def _announced(records: Iterable[Record]) -> Iterator[list[Triple]]:
    for record in records:
        if len(record.triples) > _LARGE:
            cause = f"{len(record.triples):,} facts make a long text, which takes a while"
            warn(f"{record.where}: {cause}; --entity and --max-facts choose among them")
        yield record.triples


def _warn_of_omissions(record: Record, best: str, rules: Callable[..., Any]) -> None:
    ((verdict,),) = rules([Graph.of(record.triples)], [[best]])
    for fact in (found["triple"] for found in verdict.findings if found["kind"] == "omission"):
        warn(f"{record.where}: the best description omits {' | '.join(fact)}")
