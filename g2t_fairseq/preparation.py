"""From a corpus to the folder that fairseq-train reads."""

import os
from collections.abc import Collection
from pathlib import Path

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record
from g2t_fairseq.core.text import mostly_latin
from g2t_fairseq.io import prepared
from g2t_fairseq.io.corpus import category_of, read_corpus, seen_and_unseen
from g2t_fairseq.io.files import ENCODING
from g2t_fairseq.models.cge import levi
from g2t_fairseq.models.cge.slots import encode_texts
from g2t_fairseq.models.cge.vocabulary import Vocabulary

MERGES = 2000
# Names in another script are not copied but learned by heart, which is far easier in long pieces.
MERGES_OF_OTHER_SCRIPTS = 8000


def prepare(
    source: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    lang: str | None = None,
    merges: int | None = None,
    hold_out: Collection[str] = (),
    model: str | os.PathLike[str] | None = None,
    encoding: str = ENCODING,
) -> dict[str, dict[str, int]]:
    """Prepare a WebNLG folder or zip, or a folder of train, dev and test.jsonl.

    Categories in `hold_out` are kept out of training, so that dev has an unseen part to tune on.
    With `model`, that checkpoint's dictionary is kept, so that it can be fine-tuned.
    Returns the number of `graphs` and `texts` in each split that was written to `out`.
    """
    folder = Path(out)
    if lang not in (None, "en", "ru"):
        raise InputError(f"the language must be en or ru, not {lang}")
    if (folder / "train.jsonl").exists() and not _holds_prepared_data(folder):
        raise InputError("holds a train.jsonl of yours; choose another folder for --out", folder)
    splits = read_corpus(source, lang, encoding)
    for split, records in splits.items():
        for record in records:
            record.require("triples")
            if split != "test":
                record.require("references")
    splits["train"] = _without(splits["train"], hold_out, source)
    if model is None:
        if merges is None:
            references = (text for record in splits["train"] for text in record.references)
            merges = MERGES if mostly_latin("".join(references)) else MERGES_OF_OTHER_SCRIPTS
        vocabulary = Vocabulary.learn(_training_texts(splits["train"]), merges)
    else:
        from g2t_fairseq.tasks.checkpoint import read_checkpoint  # loads torch

        vocabulary = read_checkpoint(model)[1].vocabulary
    splits |= seen_and_unseen(splits)
    rows = {
        split: [(record.fields, _example(record, vocabulary)) for record in records]
        for split, records in splits.items()
    }
    prepared.write(folder, vocabulary, rows)
    return {
        split: {"graphs": len(records), "texts": sum(len(r.references) for r in records)}
        for split, records in splits.items()
    }


def _holds_prepared_data(folder: Path) -> bool:
    with open(folder / "train.jsonl", "rb") as stream:
        return b'"levi": {' in stream.readline()


def _training_texts(records: list[Record]) -> list[str]:
    """What a model reads and writes: the nodes' names, and the texts less what they copy."""
    bare = Vocabulary([], [])
    texts = []
    for example in (_example(record, bare) for record in records):
        texts += example.graph.names
        texts += [bare.decode(i for i in ids if i < len(bare)) for ids in example.targets]
    return texts


def _without(records: list[Record], categories: Collection[str], where: object) -> list[Record]:
    known = {category_of(record) for record in records}
    if not set(categories) < known:
        raise InputError(f"can hold out only some of: {', '.join(sorted(known))}", where)
    return [record for record in records if category_of(record) not in categories]


def _example(record: Record, vocabulary: Vocabulary) -> prepared.Example:
    graph = levi.from_triples(record.triples, vocabulary, record.where)
    return prepared.Example(
        graph, record.references, encode_texts(record.references, graph, vocabulary)
    )
