"""Reading lines and writing whole files."""

import bz2
import gzip
import io
import os
import re
import shutil
import sys
import zipfile
import zlib
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import IO, Any
from uuid import uuid4

from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError

Source = str | os.PathLike[str] | zipfile.Path
ENCODING = "utf-8"
_COMPRESSED: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}
# A declaration that can be read as ASCII is wrong if it says UTF-16, as .NET's often does.
_XML_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf)([\w.-]+)""", re.I)


def name_of(source: Source) -> str:
    """What a message calls the file."""
    return "standard input" if source == "-" else str(source)


def place(source: Source, line: int) -> str:
    """What a message calls one line of the file."""
    return f"{name_of(source)}, line {line}"


def suffix_of(source: Source) -> str:
    """The suffix that shows the format: `.csv` for both a.CSV and a.csv.gz."""
    path = PurePath(str(source).lower())
    return PurePath(path.stem).suffix if path.suffix in _COMPRESSED else path.suffix


class _Inflating(io.RawIOBase):
    """A compressed file's content, refused as soon as it grows out of all proportion."""

    def __init__(self, packed: IO[bytes], content: IO[bytes], source: Source) -> None:
        self.packed, self.content, self.source = packed, content, source

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.content.read(len(buffer))
        if self.content.tell() > max(limits.INFLATION * self.packed.tell(), limits.ALWAYS_INFLATED):
            cause = f"inflates to over {limits.INFLATION} times its size, which is the limit"
            raise InputError(f"{cause}; if that is meant, decompress it first", self.source)
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def opened(source: Source) -> Iterator[Any]:
    """The bytes of a file, or of standard input for "-", decompressed if need be."""
    if source == "-":
        yield sys.stdin.buffer
        return
    with source.open("rb") if isinstance(source, zipfile.Path) else open(source, "rb") as stream:
        if unpack := _COMPRESSED.get(PurePath(str(source)).suffix.lower()):
            yield io.BufferedReader(_Inflating(stream, unpack(stream), source), 1 << 16)
        else:
            yield stream


def read_lines(source: Source, encoding: str = ENCODING) -> Iterator[str]:
    """The lines of a file, or of standard input for "-". Only LF, CRLF and CR end a line.

    XML may declare its own encoding, and UTF-16 has its mark; these take the place of the default.
    """
    number = 0
    try:
        with opened(source) as stream:
            if stream.peek(3).startswith(BOM_UTF8):
                encoding = ENCODING
            if encoding == ENCODING and (declared := _XML_ENCODING.match(stream.peek(200))):
                encoding = declared[1].decode()
            elif encoding == ENCODING and stream.peek(2)[:2] in (BOM_UTF16_LE, BOM_UTF16_BE):
                encoding = "utf-16"
            # Undecodable bytes are let through as surrogates, so that their line can be named.
            text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
            while line := text.readline(limits.LINE_CHARACTERS + 2):
                number += 1
                line = line.removesuffix("\n")
                if len(line) > limits.LINE_CHARACTERS:
                    cause = f"longer than the limit of {limits.LINE_CHARACTERS:,} characters"
                    raise InputError(cause, place(source, number))
                line.encode()
                if "\0" in line:  # UTF-16 without a byte-order mark is valid UTF-8
                    raise UnicodeError
                yield line.removeprefix("\ufeff")
    except UnicodeError:
        cause = f"not {encoding} text; name its encoding, such as --encoding cp1252 for Excel's CSV"
        raise InputError(cause, place(source, max(number, 1))) from None
    except LookupError:
        raise InputError(
            f"--encoding {encoding} is not a known text encoding", name_of(source)
        ) from None
    except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(getattr(error, "strerror", None) or str(error), name_of(source)) from None


def is_stream(path: Path) -> bool:
    """Whether this is a pipe or a device, which is written to and never replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def replacing(path: Path, binary: bool = False) -> Iterator[IO[Any]]:
    """A file to write, which takes the place of `path` only once it is complete."""
    if path.is_dir():
        raise InputError("is a folder; name a file to write", path)
    text: dict[str, Any] = {} if binary else {"encoding": ENCODING, "newline": "\n"}
    if is_stream(path):
        with open(path, "wb" if binary else "w", **text) as stream:
            yield stream
        return
    target = path.resolve()  # a link goes on pointing to it
    partial = target.with_name(f".{uuid4().hex}.partial")  # a name that no other file has
    try:
        with open(partial, "xb" if binary else "x", **text) as stream:
            keep_mode(target, partial)
            yield stream
        partial.replace(target)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def keep_mode(target: Path, partial: Path) -> None:
    """Before anything is written to a file that will replace `target`, make it as private."""
    if target.exists():
        shutil.copymode(target, partial)
