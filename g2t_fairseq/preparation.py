"""From a corpus to the folder that fairseq-train reads."""

import os
from collections.abc import Collection
from pathlib import Path

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.language import guess_language, language_code
from g2t_fairseq.core.record import Record
from g2t_fairseq.models.cge.encoding.pairs import Pair, learn_vocabulary
from g2t_fairseq.models.cge.encoding.vocabulary import Vocabulary
from g2t_fairseq.storage.files import ENCODING
from g2t_fairseq.storage.outputs import checked_output
from g2t_fairseq.storage.prepared import write_prepared
from g2t_fairseq.storage.shipped import model_file
from g2t_fairseq.testsets.corpus import category_of, read_corpus, seen_and_unseen


def prepare(
    source: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    lang: str | None = None,
    merges: int | None = None,
    hold_out: Collection[str] = (),
    model: str | os.PathLike[str] | None = None,
    encoding: str = ENCODING,
    links: bool = True,
) -> dict[str, dict[str, int]]:
    """Prepare a WebNLG folder or zip, or a folder of train, dev and test.jsonl.

    `lang` is the language of the references; without it, their words decide.
    Categories in `hold_out` are kept out of training, so that dev has an unseen part to tune on.
    With `model`, that checkpoint's dictionary is kept, so that it can be fine-tuned.
    Without `links`, a model of Russian gets no names to copy, and learns them by heart.
    Returns the number of `graphs` and `texts` in each split that was written to `out`.
    """
    folder = Path(out)
    lang = None if lang is None else language_code(lang)
    if (folder / "train.jsonl").exists() and not _holds_prepared_data(folder):
        raise InputError("holds a train.jsonl of yours; choose another folder for --out", folder)
    checked_output(out, [source, model], folder=True)
    splits = read_corpus(source, lang, encoding)
    for split, records in splits.items():
        for record in records:
            record.require("triples")
            if split != "test":
                record.require("references")
    splits["train"] = _without(splits["train"], hold_out, source)
    training = splits["train"]
    language = lang or guess_language(text for record in training for text in record.references)
    kept = None
    if model is not None:
        from g2t_fairseq.tasks.checkpoint import read_checkpoint  # loads torch

        kept = read_checkpoint(model_file(model)).codec.corpus_vocabulary
    if kept:
        vocabulary = Vocabulary.from_state(kept)
    else:
        vocabulary = learn_vocabulary(training, merges, links and language == "ru")
    splits |= seen_and_unseen(splits)
    rows = {
        split: [record.fields | Pair.encode(record, vocabulary).stored() for record in records]
        for split, records in splits.items()
    }
    write_prepared(folder, language, vocabulary.state(), rows)
    return {
        split: {"graphs": len(records), "texts": sum(len(r.references) for r in records)}
        for split, records in splits.items()
    }


def _holds_prepared_data(folder: Path) -> bool:
    with open(folder / "train.jsonl", "rb") as stream:
        return b'"levi": {' in stream.readline()


def _without(records: list[Record], categories: Collection[str], where: object) -> list[Record]:
    known = {category_of(record) for record in records}
    if not set(categories) < known:
        raise InputError(f"can hold out only some of: {', '.join(sorted(known))}", where)
    return [record for record in records if category_of(record) not in categories]
