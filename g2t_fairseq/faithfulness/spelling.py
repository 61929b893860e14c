"""Which of a graph's words a strange word misspells."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from rapidfuzz.distance import OSA

from g2t_fairseq.english.mentions import is_number

_HEAD = 12  # letters by which a word is filed, since its entries grow with their square
_ALIKE = 50  # words under one entry; a misspelling of a later one counts as an addition


class Speller:
    """A word and its misspelling are the same once the slips are deleted from both."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = [word for word in words if len(word) >= 4 and not is_number(word)]
        self._filed: dict[str, list[int]] = defaultdict(list)
        for index, word in enumerate(self._words):
            for rest in _deletions(word, _slips(len(word))):
                if len(self._filed[rest]) < _ALIKE:
                    self._filed[rest].append(index)

    def meant(self, word: str) -> str | None:
        """The first of the words that this one misspells."""
        rests = _deletions(word, _slips(len(word) + 2))  # the right word may be two letters longer
        near = sorted({index for rest in rests for index in self._filed.get(rest, ())})
        return next((self._words[at] for at in near if _misspells(word, self._words[at])), None)


def _slips(length: int) -> int:
    return 1 + (length >= 9)


def _deletions(word: str, most: int) -> set[str]:
    head = word[:_HEAD]
    lengths = range(max(len(head) - most, 0), len(head) + 1)
    return {"".join(letters) for length in lengths for letters in combinations(head, length)}


def _misspells(word: str, right: str) -> bool:
    """Whether one letter is dropped, added or changed, or two are swapped; in long words, more."""
    return len(word) >= 3 and OSA.distance(word, right) <= _slips(len(right))
