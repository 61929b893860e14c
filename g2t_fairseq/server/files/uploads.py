"""Keeping uploaded files, each for the client that sent it, and deleting them."""

import asyncio
import re
import secrets
import time
from collections.abc import AsyncIterable
from dataclasses import dataclass, field
from pathlib import Path

from fastapi import HTTPException

from g2t_fairseq.core.text import tidy
from g2t_fairseq.server.capacity import Capacity
from g2t_fairseq.server.files.document import Document
from g2t_fairseq.server.files.opening import Upload
from g2t_fairseq.server.work import Unavailable


@dataclass
class _Kept:
    document: Document
    owner: str
    used: float = field(default_factory=time.monotonic)


class Uploads:
    """Call it from the event loop. Whoever made `folder` deletes it, with all that is left."""

    def __init__(self, folder: Path, capacity: Capacity) -> None:
        self._folder, self._capacity = folder, capacity
        self._kept: dict[str, _Kept] = {}

    def __contains__(self, key: str) -> bool:
        return key in self._kept

    async def add(self, name: str, content: AsyncIterable[bytes], owner: str) -> str:
        """The new file's key. Its name is only a label, and never part of a path."""
        if len(self._kept) >= self._capacity.files:
            raise Unavailable(f"{len(self._kept):,} files are open, which is this server's limit")
        key, label = secrets.token_hex(16), tidy(re.split(r"[/\\]", name)[-1]) or "the text"
        path = self._folder / key
        self._kept[key] = kept = _Kept(Document(Upload(path, label, self._capacity.upload)), owner)
        try:
            with open(path, "xb") as file:
                async for chunk in content:
                    file.write(chunk)
                    kept.used = time.monotonic()
        except BaseException:
            self.delete(key)
            raise
        return key

    def get(self, key: str, owner: str) -> Document:
        """Another client's file is answered as one that does not exist."""
        kept = self._kept.get(key)
        if not kept or not secrets.compare_digest(kept.owner.encode(), owner.encode()):
            raise HTTPException(404, "the server does not have this file now; open it again")
        kept.used = time.monotonic()
        return kept.document

    def delete(self, key: str) -> None:
        """Its rows and texts go too, once no work uses them."""
        self._kept.pop(key, None)
        (self._folder / key).unlink(missing_ok=True)

    async def sweep(self) -> None:
        """Delete each file once it has lain unused too long, until cancelled."""
        while True:
            await asyncio.sleep(min(self._capacity.idle / 4, 60))
            oldest = time.monotonic() - self._capacity.idle
            for key in [key for key, kept in self._kept.items() if kept.used < oldest]:
                self.delete(key)
