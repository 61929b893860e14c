"""The folder that `g2t prepare` writes: a manifest, and each split's records."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.record import Record, to_json
from g2t_fairseq.storage.files import place, read_lines, replacing
from g2t_fairseq.storage.stored import PREPARED

MANIFEST = "prepared.json"


def write_prepared(
    folder: Path,
    language: str,
    vocabulary: dict[str, Any],
    splits: Mapping[str, list[dict[str, Any]]],
) -> None:
    """Write each split's records, and the manifest that makes the folder count as prepared."""
    folder.mkdir(parents=True, exist_ok=True)
    # The manifest goes first and comes back last, so that a killed run leaves none.
    (folder / MANIFEST).unlink(missing_ok=True)
    for split, rows in splits.items():
        with replacing(folder / f"{split}.jsonl") as stream:
            stream.writelines(to_json(row) + "\n" for row in rows)
    sizes = {split: len(rows) for split, rows in splits.items()}
    manifest = {"language": language, "splits": sizes, "vocabulary": vocabulary}
    with replacing(folder / MANIFEST) as stream:
        print(to_json(PREPARED.stamped(manifest)), file=stream)


class Prepared:
    """A prepared folder of any version. Each split is read when it is first asked for."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        path = self.folder / MANIFEST
        if not path.is_file():
            raise InputError(f"no {MANIFEST} here; make this folder with `g2t prepare`", folder)
        manifest = PREPARED.read_json(path)
        try:
            self.language: str = manifest["language"]
            self.sizes: dict[str, int] = dict(manifest["splits"])
            self.vocabulary: dict[str, Any] = dict(manifest["vocabulary"])
        except (KeyError, TypeError, ValueError):
            raise InputError(PREPARED.damaged, path) from None
        self._records: dict[str, list[Record]] = {}

    def records(self, split: str) -> list[Record]:
        """The records of a split. fairseq calls the dev split `valid`."""
        split = "dev" if split == "valid" else split
        if split not in self.sizes:
            raise InputError(f"no split {split}; there are {', '.join(self.sizes)}", self.folder)
        if split not in self._records:
            self._records[split] = self._read(self.folder / f"{split}.jsonl", self.sizes[split])
        return self._records[split]

    def _read(self, path: Path, size: int) -> list[Record]:
        records = []
        for number, line in enumerate(read_lines(path), 1):
            try:
                records.append(Record(json.loads(line), place(path, number)))
            except (json.JSONDecodeError, AttributeError):
                raise InputError(PREPARED.damaged, place(path, number)) from None
        if len(records) != size:
            raise InputError(f"{len(records)} graphs of {size}: {PREPARED.damaged}", path)
        return records
