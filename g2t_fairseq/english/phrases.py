"""Finding many phrases in one long sequence without reading it again for each."""

from collections import defaultdict
from collections.abc import Sequence


class Phrases:
    """A trie of a text's words, or of a string's letters, grown only where it is searched."""

    def __init__(self, items: Sequence[str]) -> None:
        self._items = items
        # By a phrase's first place and its length: its places, sorted by what follows it.
        self._branches: dict[tuple[int, int], dict[str, list[int]]] = {}

    def starts(self, phrase: Sequence[str]) -> Sequence[int]:
        """Where the phrase begins, in order."""
        starts: Sequence[int] = range(len(self._items) if phrase else 0)
        for length, item in enumerate(phrase):
            if not starts:
                break
            node = starts[0], length
            if node not in self._branches:
                branches = self._branches[node] = defaultdict(list)
                for at in starts:
                    if at + length < len(self._items):
                        branches[self._items[at + length]].append(at)
            starts = self._branches[node].get(item, ())
        return starts
