"""Stand-ins for the parts of names that T5 cannot spell or might garble.

T5's vocabulary lacks ø, ł and all of Chinese, and a long address is easily miscopied. The model
reads and writes a stand-in, such as "Lodz" for "Łódź", and the original is put back afterwards.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count, product

from g2t_fairseq.core.names import EMAIL, WEB_ADDRESS

LONGEST_COPY = 160  # characters; a longer value is not shown to the model
_WORD = re.compile(r"""[^\s"'’()\[\],;:.!?/-]+""")
_LONG_CODE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])(?=.*(?:\d[a-zA-Z]+\d|[a-z]\d+[a-z]))\S{16,}")
_PLAIN_LETTERS = str.maketrans(
    dict(zip("øØłŁđĐıðÐ", "oOlLdDidD", strict=True)) | {"æ": "ae", "Æ": "Ae", "œ": "oe", "þ": "th"}
)
_NAMES = ("Marlo", "Denton", "Corin", "Bexley", "Tamar", "Norland", "Selby", "Radley", "Kendal")


class StandIns:
    """The stand-ins of one graph. They depend on its names alone, so they can be made again."""

    def __init__(self, names: Iterable[str], can_spell: Callable[[str], bool]) -> None:
        """`can_spell` tells whether the tokenizer keeps a character."""
        names = sorted(set(names))
        self._can_spell, self._taken = can_spell, " ".join(names).lower()
        self._fresh = (name for name in _invented() if name.lower() not in self._taken)
        self.of: dict[str, str] = {}
        for name in names:
            for original, pattern in self._hard_parts(name):
                if original not in self.of:
                    self.of[original] = self._stand_in(original, pattern)
        self.hide = _replacer(self.of)
        self.restore = _replacer({stand_in: original for original, stand_in in self.of.items()})

    def spellable(self, text: str) -> str:
        """`text` with its stand-ins, and with any other unknown character made plain."""
        return "".join(self._plain(character) or "" for character in self.hide(text))

    def _hard_parts(self, name: str) -> Iterator[tuple[str, str]]:
        """Each with the shape of its stand-in, or with "" if it may just lose its accents."""
        if len(name) > LONGEST_COPY:
            yield name.rstrip("."), "{name}"
            return
        for chunk in name.split():
            chunk = chunk.strip("\"'(),;")
            if EMAIL.fullmatch(chunk):
                yield chunk, "{lower}@mail.org"
            elif WEB_ADDRESS.fullmatch(chunk):
                yield chunk, "www.{lower}.org"
            elif _LONG_CODE.fullmatch(chunk):
                yield chunk, "{name}42"
            else:
                words = _WORD.findall(chunk)
                yield from ((word, "") for word in words if not all(map(self._can_spell, word)))

    def _stand_in(self, original: str, pattern: str) -> str:
        if not pattern:
            letters = [self._plain(character) for character in original]
            plain = "".join(letter or "" for letter in letters)
            is_free = not re.search(_whole(plain.lower()), self._taken)
            if None not in letters and is_free and re.search(r"\w", plain):
                self._taken += f" {plain.lower()}"
                return plain
        name = next(self._fresh)
        return (pattern or "{name}").format(name=name, lower=name.lower())

    def _plain(self, character: str) -> str | None:
        """What T5 can read in its place, or None for a letter of another script."""
        if character == " " or self._can_spell(character):
            return character
        parts = unicodedata.normalize("NFKD", character.translate(_PLAIN_LETTERS))
        plain = "".join(part for part in parts if not unicodedata.combining(part))
        if all(map(self._can_spell, plain)):
            return plain
        if character in "µμ":  # as the prefix of a unit
            return "u"
        return (
            None if character.isalpha() else "$" if unicodedata.category(character) == "Sc" else "#"
        )


def _invented() -> Iterator[str]:
    """Endless names, of which none is a word of another."""
    for length in count(1):
        yield from ("".join(parts).capitalize() for parts in product(_NAMES, repeat=length))


def _whole(text: str) -> str:
    return rf"(?<!\w){re.escape(text)}(?!\w)"


def _replacer(table: Mapping[str, str]) -> Callable[[str], str]:
    """Replaces whole words, the longest first, also where a sentence gave one a capital."""
    if not table:
        return lambda text: text
    capitals = {old[0].upper() + old[1:]: _capital(new) for old, new in table.items()}
    table = capitals | dict(table)
    pattern = re.compile("|".join(map(_whole, sorted(table, key=len, reverse=True))))
    return lambda text: pattern.sub(lambda found: table[found[0]], text)


def _capital(word: str) -> str:
    return word if "." in word else word[0].upper() + word[1:]  # an address stays as it is
