"""The prepared-data format: a vocabulary, and each split's records with their encoding."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import to_json
from g2t_fairseq.io.files import place, read_lines, replacing
from g2t_fairseq.models.cge.levi import Levi
from g2t_fairseq.models.cge.vocabulary import Vocabulary

FORMAT = 1
MANIFEST = "prepared.json"
_AGAIN = "run `g2t prepare` again"


@dataclass
class Example:
    graph: Levi
    references: list[str]
    targets: list[list[int]]  # the references as ids, with slots
    category: str = ""


def write(
    folder: Path,
    vocabulary: Vocabulary,
    splits: Mapping[str, list[tuple[dict[str, Any], Example]]],
) -> None:
    """Write each split's records, given with their examples."""
    folder.mkdir(parents=True, exist_ok=True)
    # The manifest goes first and comes back last: without it the folder counts as unprepared.
    (folder / MANIFEST).unlink(missing_ok=True)
    for split, rows in splits.items():
        with replacing(folder / f"{split}.jsonl") as stream:
            for fields, example in rows:
                graph = example.graph
                levi = {"names": graph.names, "subwords": graph.subwords, "triples": graph.triples}
                encoded = {"levi": levi, "references": example.references}
                print(to_json(fields | encoded | {"targets": example.targets}), file=stream)
    sizes = {split: len(rows) for split, rows in splits.items()}
    with replacing(folder / MANIFEST) as stream:
        manifest = {"format": FORMAT, "splits": sizes, "vocabulary": vocabulary.state()}
        print(to_json(manifest), file=stream)


class Prepared:
    """A folder that `write` made."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        path = self.folder / MANIFEST
        if not path.is_file():
            raise InputError(f"no {MANIFEST} here; make this folder with `g2t prepare`", folder)
        try:
            manifest = json.loads("".join(read_lines(path)))
            if manifest["format"] != FORMAT:
                raise InputError(f"format {manifest['format']} needs a newer g2t_fairseq", path)
            self.sizes: dict[str, int] = dict(manifest["splits"])
            self.vocabulary = Vocabulary(**manifest["vocabulary"])
        except (json.JSONDecodeError, KeyError, TypeError):
            raise InputError(f"damaged; {_AGAIN}", path) from None

    def examples(self, split: str) -> list[Example]:
        split = "dev" if split == "valid" else split  # fairseq's name for it
        if split not in self.sizes:
            raise InputError(f"no split {split}; there are {', '.join(self.sizes)}", self.folder)
        path = self.folder / f"{split}.jsonl"
        examples = []
        for number, line in enumerate(read_lines(path), 1):
            try:
                row = json.loads(line)
                graph, category = Levi(**row["levi"]), str(row.get("category", ""))
                examples.append(Example(graph, row["references"], row["targets"], category))
            except (json.JSONDecodeError, KeyError, TypeError):
                raise InputError(f"damaged; {_AGAIN}", place(path, number)) from None
        if len(examples) != self.sizes[split]:
            raise InputError(f"{len(examples)} graphs of {self.sizes[split]}; {_AGAIN}", path)
        return examples
