"""The note of what was written into a sheet, by which a later run knows a person's edits."""

import json
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import blake2b
from pathlib import Path
from shutil import copyfileobj
from typing import IO, Any

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.storage.files import ENCODING, keep_mode, read_lines, replacing

# Under this line, each row has one: its marks, and for a model's texts a tab and these as JSON.
HEAD = "g2t sheet ledger, format 1\n"


def ledger_file(sheet: Path) -> Path:
    """It lies beside its sheet."""
    return Path(f"{sheet.resolve()}.g2t")


def mark(*parts: str) -> str:
    """A short hash."""
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=8).hexdigest()


class Ledger:
    """What earlier runs have noted."""

    def __init__(self, sources: Iterable[Path | str]) -> None:
        """Each source is a ledger's file, which need not exist, or its text."""
        self.texts: dict[str, Any] = {}  # a model's, by all that they depend on
        self._marks = array("Q")
        for source in sources:
            if isinstance(source, str):
                self._read(iter(source.splitlines()), "the DataFrame's attrs")
            elif source.is_file():
                self._read(read_lines(source), source)
        if self._marks:
            import numpy  # slow to load

            numpy.frombuffer(self._marks, numpy.uint64).sort()

    def _read(self, lines: Iterator[str], where: object) -> None:
        if next(lines, HEAD).strip() != HEAD.strip():
            raise InputError("is not a sheet's ledger, or needs a later version of g2t", where)
        for line in lines:
            marks, _, texts = line.partition("\t")
            try:
                self._marks.extend(int(word, 16) for word in marks.split())
                self.texts |= json.loads(texts) if texts else {}
            except (ValueError, OverflowError, TypeError):  # the last line of a run that was killed
                continue

    def __bool__(self) -> bool:
        return bool(self._marks)

    def __contains__(self, wanted: str) -> bool:
        at = bisect_left(self._marks, number := int(wanted, 16))
        return at < len(self._marks) and self._marks[at] == number


@contextmanager
def noting(sheet: Path) -> Iterator[IO[str]]:
    """The ledger to add to. The old lines go only once the sheet is written, so that whenever a
    run stops, the ledger is right for the sheet that is there."""
    from filelock import FileLock, Timeout  # slow to load

    path, lock = ledger_file(sheet), Path(f"{sheet.resolve()}.lock")
    try:
        held = FileLock(lock, blocking=False).acquire()
    except Timeout:
        raise InputError("another run is writing this file", sheet) from None
    with held, open(path, "a+", encoding=ENCODING, newline="\n") as stream:
        keep_mode(sheet, path)
        is_new = not stream.tell()
        stream.write(HEAD if is_new else "\n")
        stream.flush()
        start = stream.tell()
        try:
            yield stream
            if not is_new:
                stream.seek(start)
                with replacing(path) as shorter:
                    shorter.write(HEAD)
                    copyfileobj(stream, shorter)
        finally:
            lock.unlink(missing_ok=True)
            if is_new and stream.tell() == start:
                path.unlink()
