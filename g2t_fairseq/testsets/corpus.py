"""Finding a corpus's splits in a folder or a zip file."""

import os
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePath

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record
from g2t_fairseq.graphs.formats.records import read_json
from g2t_fairseq.graphs.formats.webnlg import read_xml
from g2t_fairseq.storage.files import read_lines

Folder = Path | zipfile.Path
SPLITS = ("train", "dev", "test")
# WebNLG's test folders hold overlapping files, of which this is the whole set with references.
_TEST_FILE = re.compile(r"testdata_with_lex|rdf-to-text-generation-test-data-with-refs")
_SEARCH_DEPTH = 4


def _children(folder: Folder) -> dict[str, Folder]:
    children: list[Folder] = list(folder.iterdir())
    children.sort(key=lambda child: child.name)
    return {c.name.lower(): c for c in children if not c.name.startswith((".", "__MACOSX"))}


def _corpora(folder: Folder, depth: int = _SEARCH_DEPTH) -> Iterator[Folder]:
    children = _children(folder)
    if "train.jsonl" in children or ("train" in children and children["train"].is_dir()):
        yield folder
    elif depth:
        for child in children.values():
            if child.is_dir():
                yield from _corpora(child, depth - 1)


def _choose(root: Folder, lang: str | None) -> Folder:
    found = list(_corpora(root))
    if len(found) > 1:  # the official repository: take the release that the paper used
        wanted = "webnlg_challenge_2017" if lang in (None, "en") else f"release_v3.0/{lang}"
        by_release = [f for f in found if PurePath(str(f)).match(wanted)]
        found = by_release or [f for f in found if f.name == (lang or "en")] or found
    if not found:
        cause = "found neither train.jsonl nor a WebNLG folder with train, dev and test"
        raise InputError(cause, root)
    if len(found) > 1:
        raise InputError(f"holds several corpora; name one: {', '.join(map(str, found))}", root)
    return found[0]


def _xml_files(folder: Folder, depth: int = _SEARCH_DEPTH) -> Iterator[Folder]:
    for name, child in _children(folder).items():
        if child.is_dir() and depth:
            yield from _xml_files(child, depth - 1)
        elif name.endswith(".xml"):
            yield child


def _read_webnlg(folder: Folder, split: str, lang: str | None, encoding: str) -> list[Record]:
    files = list(_xml_files(folder))
    if split == "test" and len(files) > 1:
        files = [file for file in files if _TEST_FILE.match(file.name.lower())] or files
    records: list[Record] = []
    for file in files:  # only a test set may come without references
        records += read_xml(read_lines(file, encoding), file, lang, for_references=split != "test")
    if len(files) > 1:  # each file counts its entries from 1
        records = [Record(r.fields | {"id": str(n)}, r.where) for n, r in enumerate(records, 1)]
    return records


def find_corpus(source: str | os.PathLike[str], lang: str | None) -> Folder:
    """The folder in `source` that holds the splits. WebNLG has one for each release."""
    path = Path(source)
    if not path.exists():
        raise InputError("no such file or folder", path)
    try:
        return _choose(path if path.is_dir() else zipfile.Path(path), lang)
    except zipfile.BadZipFile:
        raise InputError("neither a folder nor a complete zip file", path) from None


def read_corpus(
    source: str | os.PathLike[str], lang: str | None, encoding: str
) -> dict[str, list[Record]]:
    """The records of train, dev and, if there is one, test. `lang` is any language code."""
    folder = find_corpus(source, lang)
    if folder.name == "webnlg_challenge_2017" and (lang or "en").partition("-")[0] != "en":
        raise InputError("WebNLG 2017 is English; Russian is in release_v3.0/ru", folder)
    children = _children(folder)
    splits = {}
    for split in SPLITS:
        if file := children.get(f"{split}.jsonl"):
            splits[split] = list(read_json(read_lines(file, encoding), file))
        elif split in children and children[split].is_dir():
            splits[split] = _read_webnlg(children[split], split, lang, encoding)
        elif split != "test":
            raise InputError(f"found neither {split}.jsonl nor a {split} folder", folder)
        if splits.get(split) == []:
            raise InputError("holds no graphs", file or children[split])
    return splits


def category_of(record: Record) -> str:
    """WebNLG's category of a graph, such as Airport."""
    return str(record.fields.get("category"))


def seen_and_unseen(splits: dict[str, list[Record]]) -> dict[str, list[Record]]:
    """Dev and test, parted by whether training has a graph's category, where that parts them."""
    known = {category_of(record) for record in splits["train"]}
    parts: dict[str, list[Record]] = {}
    for split, records in splits.items():
        seen = [record for record in records if category_of(record) in known]
        unseen = [record for record in records if category_of(record) not in known]
        if seen and unseen:
            parts |= {f"{split}_seen": seen, f"{split}_unseen": unseen}
    return parts
