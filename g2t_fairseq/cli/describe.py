"""Write several different descriptions of each graph."""

import argparse
import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice, tee
from pathlib import Path
from typing import TYPE_CHECKING, Any

from g2t_fairseq import __version__
from g2t_fairseq.cli.chat import accounted, add_chat_arguments, chat_options
from g2t_fairseq.cli.inputs import add_input_arguments, reading_of
from g2t_fairseq.cli.options import add_checking
from g2t_fairseq.cli.progress import Progress, note, show, warn
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Record, to_json
from g2t_fairseq.core.settings import STRATEGIES, Settings
from g2t_fairseq.core.text import tidy
from g2t_fairseq.graphs.readers import records_of
from g2t_fairseq.sheets.writing import SUFFIXES, is_sheet
from g2t_fairseq.storage.files import is_stream, replacing
from g2t_fairseq.storage.outputs import checked_output, require_untouched
from g2t_fairseq.storage.resuming import ResumableOutput, side_files
from g2t_fairseq.storage.shipped import DEFAULT, PATTERNS, SHIPPED
from g2t_fairseq.storage.spool import spooled
from g2t_fairseq.wording.file import read_wording
from g2t_fairseq.wording.mistakes import matched
from g2t_fairseq.wording.phrasebook import Phrasebook

if TYPE_CHECKING:
    from g2t_fairseq.describing.describer import Describer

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


class _Given(argparse.Action):
    """Notes that a flag was typed, since a sheet has other defaults."""

    def __call__(self, _: Any, args: argparse.Namespace, value: Any, flag: Any = None) -> None:
        setattr(args, self.dest, value)
        args.given = (*args.given, self.dest)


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
    parser.set_defaults(given=())
    meaning = f"descriptions of each graph ({Settings.n}, but 1 in a sheet)"
    parser.add_argument("-n", type=int, default=Settings.n, action=_Given, help=meaning)
    add_model_arguments(parser)
    parser.add_argument("--strategy", choices=STRATEGIES, default=Settings.strategy)
    parser.add_argument(
        "--format", choices=["text", "jsonl"], default="text", action=_Given, help="of the output"
    )
    parser.add_argument(
        "--out",
        metavar="FILE",
        help="write here, with progress; an interrupted run is resumed. A name that ends in"
        f" {', '.join(SUFFIXES)} gives the table with a description in each row",
    )
    add_input_arguments(parser)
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
        help=f"one of {', '.join([*SHIPPED, PATTERNS])} (default: {DEFAULT}), a checkpoint,"
        " or chat:NAME for a model behind an --endpoint; repeat it for an ensemble",
    )
    parser.add_argument("--device", help="cpu or cuda (default: a GPU if there is one)")
    add_checking(parser)
    parser.add_argument(
        "--lang",
        metavar="CODE",
        help=f"of the wording, for the numbers, dates and lists of {PATTERNS}",
    )
    add_chat_arguments(parser)


def _describer(args: argparse.Namespace, phrasebook: Phrasebook) -> "Describer":
    from g2t_fairseq.describing.describer import Describer

    options = {"device": args.device, "checker": args.checker, "lang": args.lang}
    return Describer(args.model, wording=phrasebook, **options, **chat_options(args))


def _fill_sheet(args: argparse.Namespace, phrasebook: Phrasebook, settings: Settings) -> None:
    from g2t_fairseq.sheets.api import fill

    reading, describer = reading_of(args), _describer(args, phrasebook)
    with accounted(describer, Path(args.out)), ExitStack() as stack:

        def meter(total: int) -> Callable[[int], object]:
            return stack.enter_context(Progress(total, 0, "row", not describer.is_patterns)).update

        records = records_of(reading, args.encoding)
        counts = fill(args.file, reading, records, describer, args.out, settings, meter)
    kinds = ("written", "unchanged", "edited", *["empty"] * bool(counts["empty"]), "to review")
    note(f"{args.out}: " + ", ".join(f"{counts[kind]:,} {kind}" for kind in kinds))


def run(args: argparse.Namespace) -> None:
    """Read the graphs, describe them, and print or save the texts."""
    options = {name: getattr(args, name) for name in ("n", "strategy", *_OPTIONS)}
    as_sheet = is_sheet(args.out) and "format" not in args.given
    settings = Settings(**options | {"n": 1} if as_sheet and "n" not in args.given else options)
    inputs = [args.file, *args.model, *filter(None, [args.wording])]
    out = None if args.out in (None, "-") else checked_output(args.out, inputs)
    require_untouched(side_files(out) if out else [], inputs)
    phrasebook = read_wording(args.wording, args.encoding)
    if as_sheet:
        _fill_sheet(args, phrasebook, settings)
        return
    reading = reading_of(args)
    reading.slots, is_patterns = phrasebook.slots, PATTERNS in args.model
    records: Iterable[Record] = records_of(reading, args.encoding)
    records = matched(phrasebook, records, warn, reading.columns, is_patterns)
    # A file is read through first, so that a fault in it leaves no half-written output.
    content, sizes = hashlib.sha256(), Counter[str]()

    def noted(record: Record) -> Record:
        content.update(to_json([record.fields, record.triples]).encode())
        sizes["facts"] += len(record.triples)
        return record

    if out or (args.file != "-" and not is_stream(Path(args.file))):
        records = spooled(map(noted, records))
    from g2t_fairseq.describing.describer import GRAPHS_AT_ONCE
    from g2t_fairseq.describing.description import record_fields
    from g2t_fairseq.describing.pace import warn_if_long

    with ExitStack() as stack:
        describer = _describer(args, phrasebook)
        stack.enter_context(accounted(describer, out))
        write: Callable[[str], object] = show
        resumable, done = None, 0
        if out and not is_stream(out):
            models = [(str(f), f.stat().st_size, f.stat().st_mtime) for f in describer.files]
            job = [__version__, content.hexdigest(), models, options, args.format, args.checker]
            job += describer.checker.phrasebook.contents
            job += [describer.signature(settings)] * bool(describer.endpoint)
            resumable = stack.enter_context(ResumableOutput(out, job, warn))
            write, done = resumable.write, resumable.done
        elif out:
            write = stack.enter_context(replacing(out)).write
        rest = iter(records)
        facts_done = sum(len(record.triples) for record in islice(rest, done))
        if reading.columns:
            warn_if_long(describer, sizes["facts"] - facts_done, settings.n, warn)
        total = sizes["facts"] or None  # facts, so that it moves within one large graph too
        bar = stack.enter_context(Progress(total, facts_done, "fact", at_once=bool(out)))
        behind, ahead = tee(rest)
        # Checking takes time, so it is done only where its result is printed or used.
        is_record = args.format == "jsonl"
        sets = describer.of_graphs(_announced(ahead), settings, done, bar.update, rate=is_record)
        signature = describer.signature(settings)
        rules = replace(describer.checker, name="rules")
        step = 1 if describer.is_guarded(args.strategy) and not is_patterns else GRAPHS_AT_ONCE
        for number, (found, record) in enumerate(zip(sets, behind, strict=True), done + 1):
            if not describer.is_guarded(args.strategy):
                _warn_of_omissions(record, found[0].text, rules)
            if is_record:
                write(to_json(record.with_fields(**record_fields(found, signature))) + "\n")
            else:  # a text is a line, even if it has several paragraphs
                write("\n" * (number > 1) + "".join(tidy(d.text) + "\n" for d in found))
            # Sampling is seeded batch by batch, so such a run may go on only from a batch's end.
            if resumable and number % step == 0:
                resumable.save(number)


def _announced(records: Iterable[Record]) -> Iterator[Graph]:
    for record in records:
        if len(record.triples) > _LARGE:
            cause = f"{len(record.triples):,} facts make a long text, which takes a while"
            warn(f"{record.where}: {cause}; --entity and --max-facts choose among them")
        yield Graph.of_record(record)


def _warn_of_omissions(record: Record, best: str, rules: Callable[..., Any]) -> None:
    ((verdict,),) = rules([Graph.of_record(record)], [[best]])
    for fact in (found["triple"] for found in verdict.findings if found["kind"] == "omission"):
        warn(f"{record.where}: the best description omits {' | '.join(fact)}")
