"""Reading lines and writing whole files."""

import gzip
import io
import os
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path, PurePath
from typing import IO, Any

from g2t_fairseq.core.errors import InputError

Source = str | os.PathLike[str] | zipfile.Path
ENCODING = "utf-8"


def name_of(source: Source) -> str:
    """What a message calls the file."""
    return "standard input" if source == "-" else str(source)


def place(source: Source, line: int) -> str:
    """What a message calls one line of the file."""
    return f"{name_of(source)}, line {line}"


def suffix_of(source: Source) -> str:
    """The suffix that shows the format: `.csv` for both a.CSV and a.csv.gz."""
    return PurePath(str(source).lower().removesuffix(".gz")).suffix


def _open(source: Source) -> AbstractContextManager[Any]:
    if source == "-":
        return nullcontext(sys.stdin.buffer)
    if isinstance(source, zipfile.Path):
        return source.open("rb")
    return gzip.open(source) if str(source).lower().endswith(".gz") else open(source, "rb")


def read_lines(source: Source, encoding: str = ENCODING) -> Iterator[str]:
    """The lines of a file, or of standard input for "-". Only LF, CRLF and CR end a line."""
    number = 0
    try:
        with _open(source) as stream:
            # Undecodable bytes are let through as surrogates, so that their line can be named.
            text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
            for line in text:
                number += 1
                line.encode()
                if "\0" in line:  # UTF-16 without a byte-order mark is valid UTF-8
                    raise UnicodeError
                yield line.removeprefix("\ufeff").removesuffix("\n")
    except UnicodeError:
        cause = f"not {encoding} text; name the file's encoding with --encoding"
        raise InputError(cause, place(source, max(number, 1))) from None
    except LookupError:
        raise InputError(f"--encoding {encoding} is not a known text encoding") from None
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(getattr(error, "strerror", None) or str(error), name_of(source)) from None


@contextmanager
def replacing(path: Path, binary: bool = False) -> Iterator[IO[Any]]:
    """A file to write, which takes the place of `path` only once it is complete."""
    partial = path.with_name(path.name + ".partial")
    text: dict[str, Any] = {} if binary else {"encoding": ENCODING, "newline": "\n"}
    try:
        with open(partial, "wb" if binary else "w", **text) as stream:
            yield stream
        partial.replace(path)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None
    finally:
        with suppress(OSError):
            partial.unlink()
