"""Puts together the training corpus of one stage of run.sh, as train.jsonl and dev.jsonl."""

import argparse
import re
import sys
from pathlib import Path
from random import Random
from typing import Any

from g2t_fairseq import InputError, check, read_graphs
from g2t_fairseq.core.record import Record, to_json
from g2t_fairseq.english.lexicon import GENDERED
from g2t_fairseq.testsets.corpus import read_corpus

DATA = Path(__file__).parent / "data"
Rows = list[dict[str, Any]]


def rows(records: list[Record], style: str) -> Rows:
    """The records with only what training reads. `style` opens the model's input."""
    return [{"style": style, "triples": r.triples, "references": r.references} for r in records]


def written(name: str) -> Rows:
    """One file of the model-written pairs."""
    return rows(list(read_graphs(DATA / f"{name}.jsonl")), "Prose")


def guesses_no_gender(text: str) -> bool:
    """Whether the text has no "he", "her" or the like."""
    return GENDERED.isdisjoint(re.findall(r"\w+", text.lower()))


def rel2text(folder: Path) -> Rows:
    """One text for each of its relations. They teach what predicates mean, but are less polished,
    so they get a style of their own."""
    by_relation = {}
    for record in read_graphs(folder / "train.jsonl"):
        text = record.references[0]
        if guesses_no_gender(text) and check(record.triples, [text], checker="rules") == [[]]:
            by_relation.setdefault(record.triples[0][1], record)
    return rows(list(by_relation.values()), "Crowd")


def webnlg(source: Path) -> dict[str, Rows]:
    """Release 3.0 in English, with one reference a graph: a pass that is cut short should
    see many graphs. Texts that guess a gender go last, since the model may not write them."""
    splits, random = read_corpus(source, "en", "utf-8"), Random(1)
    training = rows(splits["train"], "WebNLG")
    for row in training:
        shuffled = random.sample(row["references"], len(row["references"]))
        row["references"] = [min(shuffled, key=lambda text: not guesses_no_gender(text))]
    return {"train": training, "dev": rows(splits["dev"][::8], "WebNLG")}


def webnlg_2017(source: Path) -> dict[str, Rows]:
    """Each reference is a record of its own, so that a small batch holds many graphs."""
    splits = read_corpus(source, "en", "utf-8")
    whole = rows(splits["train"], "WebNLG")
    training = [row | {"references": [text]} for row in whole for text in row["references"]]
    return {"train": training, "dev": rows(splits["dev"][::8], "WebNLG")}


def main() -> None:
    """Write the stage's corpus."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=["base", "prose", "planned", "webnlg", "2017"])
    parser.add_argument("--data", type=Path, required=True, help="holds rel2text/ and webnlg/")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    if args.stage == "webnlg":
        splits = webnlg(args.data / "webnlg" / "release_v3.0" / "en")
    elif args.stage == "2017":
        splits = webnlg_2017(args.data / "webnlg" / "webnlg_challenge_2017")
    elif args.stage == "base":
        training = written("train")[::2] + rel2text(args.data / "rel2text")
        splits = {"train": training, "dev": written("dev")}
    elif args.stage == "planned":  # with a little of the freer style, so that it is not forgotten
        splits = {"train": written("planned") + written("train")[::12], "dev": written("dev")}
    else:  # the other half, and twice the pairs that were written against the model's errors
        splits = {"train": written("train")[1::2] + 2 * written("more"), "dev": written("dev")}
    args.out.mkdir(parents=True, exist_ok=True)
    for split, lines in splits.items():
        (args.out / f"{split}.jsonl").write_text(
            "".join(to_json(row) + "\n" for row in lines), "utf-8"
        )


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(f"corpus.py: {error}")
