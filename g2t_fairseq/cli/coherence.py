"""Measure how well a text hangs together, with the entity grid."""

import argparse
import textwrap
from dataclasses import asdict
from itertools import islice
from typing import Any

from g2t_fairseq.cli.options import add_encoding
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import to_json

_SWITCHES = {
    "coreference": "entities by surface form alone",
    "syntax": "present or absent, with no roles",
    "salience": "count all entities together",
}
_FILE = "plain text with a blank line between documents, or records with sentences or descriptions"
_ONE_SENTENCE = "no score: a grid needs two sentences to have a transition"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the five actions and their flags."""
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    for name, meaning in {
        "grid": "print each text's grid and its transitions",
        "score": "score each text, and point to its weakest link",
        "order": "propose the best order for each text's sentences",
        "train": "train a ranker on texts in their true order, or on better and worse pairs",
        "evaluate": "a model's accuracy on ranked pairs, or with --train the table of all models",
    }.items():
        action = actions.add_parser(name, help=meaning, description=meaning)
        action.add_argument(
            "file", nargs="+" if name == "train" else None, metavar="FILE", help=_FILE
        )
        action.add_argument("--lang", choices=["en", "ru"], help="default: by the script")
        add_encoding(action, argparse.SUPPRESS)
        if name != "train":
            action.add_argument("--model", metavar="FILE", help="default: the English grid model")
            action.add_argument("--json", action="store_true", help="print a record a line")
        if name in ("grid", "train"):
            for switch, without in _SWITCHES.items():
                action.add_argument(
                    f"--no-{switch}", dest=switch, action="store_false", help=without
                )
            action.add_argument("--length", type=int, help="of the transitions")
        if name == "train":
            action.add_argument("--out", required=True, metavar="MODEL.json")
            action.add_argument(
                "--combined", action="store_true", help="add LSA and a content model"
            )
        if name == "evaluate":
            action.add_argument("--train", metavar="FILE", help="train every model on this")
            action.add_argument(
                "--no-headlines", action="store_true", help="with --train: drop wire headlines"
            )


def run(args: argparse.Namespace) -> None:
    """Carry out the chosen action."""
    {"train": _train, "evaluate": _evaluate}.get(args.action, _measure_texts)(args)


def _train(args: argparse.Namespace) -> None:
    from g2t_fairseq.coherence.api import train_coherence

    names = (*_SWITCHES, "lang", "length", "combined", "encoding")
    train_coherence(args.file, args.out, **{name: getattr(args, name) for name in names})


def _evaluate(args: argparse.Namespace) -> None:
    from g2t_fairseq.coherence.api import Coherence, coherence_table

    if (args.train and args.model) or (args.no_headlines and not args.train):
        raise InputError("give --model, or else --train, which --no-headlines goes with")
    if args.train:
        options = {"lang": args.lang, "headlines": not args.no_headlines, "encoding": args.encoding}
        rows = coherence_table(args.train, args.file, **options)
    else:
        rows = [Coherence(args.model, lang=args.lang).evaluate(args.file, encoding=args.encoding)]
    if args.json:
        print("\n".join(to_json(asdict(row)) for row in rows))
        return
    print(f"{'':<36}{'accuracy':>8}{'95% interval':>15}{'p':>7}{'published':>11}")
    for row in rows:
        interval, p = f"{row.low:.1f} to {row.high:.1f}", "" if row.p is None else f"{row.p:.3f}"
        line = f"{row.model:<36}{row.accuracy:8.1f}{interval:>15}{p:>7}{row.published or '':>11}"
        print(line.rstrip())


def _measure_texts(args: argparse.Namespace) -> None:
    from g2t_fairseq.coherence import api
    from g2t_fairseq.coherence.documents import documents_of, parse_documents, read_records
    from g2t_fairseq.coherence.grid import GridSettings
    from g2t_fairseq.coherence.model import CoherenceModel

    model = CoherenceModel.load(args.model)
    records, plain = read_records(args.file, args.encoding)
    documents = [list(documents_of(record)) for record in records]
    parsed = parse_documents([document for group in documents for document in group], args.lang)

    def result(sentences: Any, where: str) -> dict[str, Any]:
        if args.action == "score":
            return asdict(api.assess(model, sentences))
        if args.action == "order":
            order = api.reorder(model, sentences, where)
            return {"sentences": [sentence.text for sentence in sentences], "order": order}
        base = model.settings if args.model else GridSettings()
        switches = {name: getattr(args, name) and getattr(base, name) for name in _SWITCHES}
        length = base.length if args.length is None else args.length
        settings = GridSettings(**switches, length=length, salient_from=base.salient_from)
        return asdict(api.view(sentences, settings, where))

    rest = iter(parsed)
    results = [
        [result(sentences, record.where) for sentences in islice(rest, len(group))]
        for record, group in zip(records, documents, strict=True)
    ]
    whole = {}
    if plain and args.action == "score" and len(parsed) > 1:
        whole = result([sentence for paragraph in parsed for sentence in paragraph], "")
    show = {"score": _score_lines, "order": _order_lines, "grid": _grid_lines}[args.action]
    for record, of_record in zip(records, results, strict=True):
        several = (record.descriptions or record.references) and record.get("sentences") is None
        if args.json:
            fields = (
                {key: [found[key] for found in of_record] for key in of_record[0]}
                if several
                else of_record[0]
            )
            more = {"whole_text_score": whole["score"]} if whole else {}
            print(to_json(record.with_fields(**fields, **more)))
            continue
        for number, found in enumerate(of_record, 1):
            print(record.where + (f", text {number}" if several else ""), *show(found), sep="\n  ")
    if whole and not args.json:
        print("The whole text", *_score_lines(whole), sep="\n  ")


def _score_lines(found: dict[str, Any]) -> list[str]:
    if found["score"] is None:
        return [_ONE_SENTENCE]
    link = found["weakest_link"]
    return [
        f"score {found['score']:.3f}; beats {found['shuffles_beaten']:.0f}% of its own shuffles",
        f"weakest link, between sentences {link + 1} and {link + 2}:",
        *(f"  {textwrap.shorten(text, 90)}" for text in found["sentences"][link : link + 2]),
    ]


def _order_lines(found: dict[str, Any]) -> list[str]:
    return [f"{index + 1:>2}  {found['sentences'][index]}" for index in found["order"]]


def _grid_lines(found: dict[str, Any]) -> list[str]:
    """Entities are columns, in as many blocks as it takes to fit the page."""
    count = len(found["sentences"])
    lines = [f"{n:>3}  {text}" for n, text in enumerate(found["sentences"], 1)]
    blocks: list[list[str]] = []
    for entity, marks in found["grid"].items():
        if not blocks or len(blocks[-1][0]) + len(entity) > 94:
            blocks.append(["   ", *(f"{n:>3}" for n in range(1, count + 1))])
        cells = [entity, *marks]
        blocks[-1] = [
            f"{row}  {c:<{len(entity)}}" for row, c in zip(blocks[-1], cells, strict=True)
        ]
    lines += [row.rstrip() for block in blocks for row in ("", *block)] or ["no entities"]
    for group, transitions in found["transitions"].items():
        seen = "  ".join(f"{name}={value:.2f}" for name, value in transitions.items() if value)
        lines += [
            "",
            *textwrap.wrap(f"{group}: {seen or 'no transitions'}", 96, break_on_hyphens=False),
        ]
    return lines
