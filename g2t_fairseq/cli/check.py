"""Report what each description leaves out, misstates, repeats, adds or misspells."""

import argparse
from collections import Counter
from collections.abc import Iterator

from g2t_fairseq.cli.options import add_checking
from g2t_fairseq.cli.progress import Progress, show, warn
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Record, to_json, updated
from g2t_fairseq.core.text import tidy
from g2t_fairseq.faithfulness.verdict import KINDS, UNREAD, explain, record_fields, unread_note
from g2t_fairseq.graphs.readers import read_graphs
from g2t_fairseq.wording.file import read_wording
from g2t_fairseq.wording.mistakes import matched

_AT_ONCE = 8  # graphs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="records with triples and descriptions, or - ; with --ref, any file of texts",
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
    add_checking(parser)


def run(args: argparse.Namespace) -> int:
    from g2t_fairseq.faithfulness.checker import Checker

    key = "references" if args.references else "descriptions"
    checker = Checker(args.checker or "model", read_wording(args.wording, args.encoding), args.lang)
    given = _lined_up(args) if args.ref else read_graphs(args.file, encoding=args.encoding)
    records = list(matched(checker.phrasebook, given, warn))
    for record in records:
        record.require(key)
    counts: Counter[str] = Counter()
    with Progress(len(records), 0, "graph", at_once=False) as bar:
        for start in range(0, len(records), _AT_ONCE):
            batch = records[start : start + _AT_ONCE]
            sets = [getattr(record, key) for record in batch]
            checked = checker([Graph.of(record.triples) for record in batch], sets)
            for record, texts, verdicts in zip(batch, sets, checked, strict=True):
                if args.json:
                    fields = record_fields(verdicts, record.get("signature"), checker.about())
                    show(to_json(record.with_fields(**fields)) + "\n")
                for number, (text, verdict) in enumerate(zip(texts, verdicts, strict=True), 1):
                    counts.update({finding["kind"] for finding in verdict.findings})
                    counts.update(texts=1, any=bool(verdict.findings), unread=verdict == UNREAD)
                    if verdict.findings and not args.json:
                        show(f"{record.where}, text {number}: {tidy(text)}\n")
                        show("".join(f"  {explain(found)}\n" for found in verdict.findings))
            bar.update(len(batch))
    if counts["unread"]:
        warn(unread_note(counts["unread"], counts["texts"]))
    if not args.json:
        listed = [*KINDS[:4], *filter(counts.get, KINDS[4:])]  # the rules' kinds always stand here
        kinds = ", ".join(f"{kind} {counts[kind]}" for kind in listed)
        print(
            f"{counts['any']} of {counts['texts'] - counts['unread']} texts have findings ({kinds})"
        )
    return int(args.strict and counts["any"] + counts["unread"] > 0)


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
