"""Report what each description leaves out, repeats, adds or misspells."""

import argparse
from collections import Counter

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import to_json
from g2t_fairseq.core.text import tidy
from g2t_fairseq.io.readers import read_graphs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="records with triples and descriptions, or -")
    parser.add_argument("--json", action="store_true", help="print each record with its findings")
    parser.add_argument(
        "--references", action="store_true", help="check the references, not the descriptions"
    )


def run(args: argparse.Namespace) -> None:
    from g2t_fairseq.faithfulness.checker import check_batch
    from g2t_fairseq.faithfulness.rules import KINDS, explain

    key = "references" if args.references else "descriptions"
    records = list(read_graphs(args.file, encoding=args.encoding))
    for record in records:
        record.require(key)
    counts: Counter[str] = Counter()
    sets = [getattr(record, key) for record in records]
    checked = check_batch([Graph.of(record.triples) for record in records], sets)
    for record, texts, verdicts in zip(records, sets, checked, strict=True):
        findings = [verdict.findings for verdict in verdicts]
        if args.json:
            print(to_json(record.with_fields(findings=findings)))
            continue
        for number, (text, found) in enumerate(zip(texts, findings, strict=True), 1):
            counts.update(
                {"texts", *(finding["kind"] for finding in found)} | {"any" * bool(found)}
            )
            if found:
                print(f"{record.where}, text {number}: {tidy(text)}")
                print("".join(f"  {explain(finding)}\n" for finding in found), end="")
    if not args.json:
        kinds = ", ".join(f"{kind} {counts[kind]}" for kind in KINDS)
        print(f"{counts['any']} of {counts['texts']} texts have findings ({kinds})")
