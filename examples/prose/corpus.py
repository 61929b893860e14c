"""Puts together the training corpus of one model of run.sh, as train.jsonl and dev.jsonl."""

import argparse
import re
import sys
from pathlib import Path
from typing import Any

from sacrebleu import sentence_bleu

from g2t_fairseq import InputError, check, read_graphs
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Record, to_json
from g2t_fairseq.english.lexicon import GENDERED
from g2t_fairseq.testsets.corpus import read_corpus
from g2t_fairseq.wording.implied import needed
from g2t_fairseq.wording.phrasebook import EMPTY
from g2t_fairseq.wording.rewording import for_model
from g2t_fairseq.wording.vocabulary import Vocabulary

DATA = Path(__file__).parent / "data"
Rows = list[dict[str, Any]]


def rows(records: list[Record], style: str) -> Rows:
    """The records with only what training reads. `style` opens the model's input."""
    return [{"style": style, "triples": r.triples, "references": r.references} for r in records]


def written(name: str) -> Rows:
    """One file of the model-written pairs, with each graph as `describe` gives it to the model.
    A text with a word that its graph does not give would teach guessing, and is dropped."""
    found = []
    for record in read_graphs(DATA / name):
        facts = for_model(EMPTY, Graph(needed(EMPTY, Graph.of_record(record).facts))).facts
        words = Vocabulary(facts)
        if texts := [text for text in record.references if not words.strays(text)]:
            found.append(Record({"triples": facts, "references": texts}).with_fields())
    return found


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
    """All graphs of release 3.0 in English, each with its most typical reference. Texts that
    guess a gender go last, since the model may not write them."""

    def typical(texts: list[str]) -> str:
        def worth(text: str) -> tuple[bool, float]:
            others = [other for other in texts if other is not text] or [""]
            return guesses_no_gender(text), sentence_bleu(text, others).score

        return max(texts, key=worth)

    splits = read_corpus(source, "en", "utf-8")
    whole = rows(splits["train"], "WebNLG")
    training = [row | {"references": [typical(row["references"])]} for row in whole]
    return {"train": training, "dev": rows(splits["dev"][::8], "WebNLG")}


def webnlg_2017(source: Path) -> dict[str, Rows]:
    """Each reference is a record of its own, so that a small batch holds many graphs."""
    splits = read_corpus(source, "en", "utf-8")
    whole = rows(splits["train"], "WebNLG")
    training = [row | {"references": [text]} for row in whole for text in row["references"]]
    return {"train": training, "dev": rows(splits["dev"][::8], "WebNLG")}


def main() -> None:
    """Write the model's corpus."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=["prose", "webnlg", "2017"])
    parser.add_argument("--data", type=Path, help="holds rel2text/ and webnlg/")
    parser.add_argument("--out", type=Path, required=True)
    args = parser.parse_args()
    if args.model == "webnlg":
        splits = webnlg(args.data / "webnlg" / "release_v3.0" / "en")
        splits["train"] += rel2text(args.data / "rel2text")
    elif args.model == "2017":
        splits = webnlg_2017(args.data / "webnlg" / "webnlg_challenge_2017")
    else:
        names = ("real.jsonl.gz", "train.jsonl", "more.jsonl.gz", "planned.jsonl.gz")
        training = [row for name in names for row in written(name)]
        splits = {"train": training, "dev": written("dev.jsonl")}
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
