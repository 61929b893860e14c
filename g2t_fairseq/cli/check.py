"""Report what each description leaves out, misstates, repeats, adds or misspells."""

import argparse
import re
from collections import Counter
from collections.abc import Iterator

from g2t_fairseq.cli.inputs import add_input_arguments, reading_of
from g2t_fairseq.cli.options import add_checking
from g2t_fairseq.cli.progress import Progress, show, warn
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Record, to_json, updated
from g2t_fairseq.faithfulness.verdict import (
    KINDS,
    UNREAD,
    Verdict,
    explain,
    record_fields,
    unread_note,
)
from g2t_fairseq.graphs.originals import Originals
from g2t_fairseq.graphs.readers import records_of
from g2t_fairseq.sheets.findings import with_texts, write_findings
from g2t_fairseq.sheets.writing import SUFFIXES, is_sheet
from g2t_fairseq.storage.outputs import checked_output
from g2t_fairseq.wording.file import read_wording
from g2t_fairseq.wording.mistakes import matched

_AT_ONCE = 8  # graphs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="records with triples and descriptions, a table with a text in each row, or - ;"
        " with --ref, any file of texts",
    )
    parser.add_argument("--json", action="store_true", help="print each record with its findings")
    parser.add_argument(
        "--strict",
        action="store_true",
        help="exit with 1 if a text has a finding, or is not checked",
    )
    parser.add_argument(
        "--references", action="store_true", help="check the references, not the descriptions"
    )
    parser.add_argument(
        "--ref", nargs="+", action="extend", metavar="FILE", help="the graphs, if FILE lacks them"
    )
    parser.add_argument(
        "--lang", metavar="CODE", help="the texts' language (default: told from each text)"
    )
    parser.add_argument(
        "--ignore",
        action="append",
        default=[],
        choices=KINDS,
        metavar="KIND",
        help=f"allow findings of this kind: {', '.join(KINDS)}; repeatable",
    )
    parser.add_argument("--text-column", metavar="NAME", help="of a table: the one with the texts")
    parser.add_argument("--out", metavar="SHEET", help="write the table here, with its findings")
    add_checking(parser)
    add_input_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from g2t_fairseq.faithfulness.checker import Checker

    key = "references" if args.references else "descriptions"
    book = read_wording(args.wording, args.encoding)
    checker = Checker(args.checker or "model", book, args.lang, ignored=frozenset(args.ignore))
    if args.out and not is_sheet(args.out):
        raise InputError(f"--out must name a file that ends in one of {', '.join(SUFFIXES)}")
    out = args.out and checked_output(args.out, [args.file, *filter(None, [args.wording])])
    args.exclude = [*args.exclude, *filter(None, [args.text_column])]
    reading, table = reading_of(args), Originals()
    reading.originals, reading.slots = table, book.slots
    records = list(_lined_up(args) if args.ref else records_of(reading, args.encoding))
    if table.header_place:
        records = list(with_texts(records, table, args.text_column))
    elif args.text_column or out:
        raise InputError(
            "--text-column and --out need a table with an entity in each row", args.file
        )
    records = list(matched(book, records, warn, reading.columns))
    found: dict[str, list[Verdict]] = {}
    for record in records:
        record.require(key)
    counts: Counter[str] = Counter()
    with Progress(len(records), 0, "graph", at_once=False) as bar:
        for start in range(0, len(records), _AT_ONCE):
            batch = records[start : start + _AT_ONCE]
            sets = [getattr(record, key) for record in batch]
            checked = checker([Graph.of(record.triples) for record in batch], sets)
            for record, texts, verdicts in zip(batch, sets, checked, strict=True):
                found |= {record.where: verdicts} if out else {}
                if args.json:
                    fields = record_fields(verdicts, record.get("signature"), checker.about())
                    show(to_json(record.with_fields(**fields)) + "\n")
                for number, (text, verdict) in enumerate(zip(texts, verdicts, strict=True), 1):
                    counts.update({finding["kind"] for finding in verdict.findings})
                    counts.update(texts=1, any=bool(verdict.findings), unread=verdict == UNREAD)
                    if verdict.findings and not (args.json or out):
                        _show_findings(f"{record.where}, text {number}: ", text, verdict)
            bar.update(len(batch))
    if out:
        write_findings(out, table, found)
    if counts["unread"]:
        warn(unread_note(counts["unread"], counts["texts"]))
    if not args.json:
        listed = [*KINDS[:4], *filter(counts.get, KINDS[4:])]  # the rules' kinds always stand here
        kinds = ", ".join(f"{kind} {counts[kind]}" for kind in listed)
        print(
            f"{counts['any']} of {counts['texts'] - counts['unread']} texts have findings ({kinds})"
        )
    return int(args.strict and counts["any"] + counts["unread"] > 0)


def _show_findings(head: str, text: str, verdict: Verdict) -> None:
    show(head)
    spans = (finding["span"] for finding in verdict.findings if "span" in finding)
    show(re.sub(r"\s", " ", text) + "\n", spans)
    show("".join(f"  {explain(finding)}\n" for finding in verdict.findings))


def _lined_up(args: argparse.Namespace) -> Iterator[Record]:
    """A record for each graph of --ref, with its texts from FILE."""
    from g2t_fairseq.testsets.text_files import read_column
    from g2t_fairseq.testsets.text_sets import align

    if args.references:
        raise InputError("--references checks the references of FILE, and so takes no --ref")
    columns = [read_column(file, "references", args.encoding, args.lang) for file in args.ref]
    texts = read_column(args.file, "descriptions", args.encoding)
    for *given, own in zip(*align([*columns, texts], first=[texts]), strict=True):
        graph = next((e.record for e in (*given, own) if e.record and e.record.triples), None)
        if graph is None:
            raise InputError(
                "no file has this text's triples; give the graphs with --ref", own.where
            )
        fields = graph.fields | (own.record.fields if own.record else {})
        yield Record(updated(fields, triples=graph.triples, descriptions=own.texts), own.where)
