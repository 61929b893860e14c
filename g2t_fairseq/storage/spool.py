"""A queue on disk, so that memory stays small however much has to wait."""

import pickle
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import TypeVar

Item = TypeVar("Item")


def spooled(items: Iterable[Item]) -> Iterator[Item]:
    """The same items, all of which have been read, into a nameless file, when this returns."""

    def through() -> Iterator[Item]:
        with TemporaryFile() as file:
            count = 0
            for item in items:
                pickle.dump(item, file)
                count += 1
            file.seek(0)
            yield from (pickle.load(file) for _ in range(count))

    rest = through()
    return chain(list(islice(rest, 1)), rest)
