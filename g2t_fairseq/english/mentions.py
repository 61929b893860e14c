"""Where a text mentions a graph's entities, in any of the ways that people write them."""

import re
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from g2t_fairseq.core.text import fold
from g2t_fairseq.english import lexicon
from g2t_fairseq.english.forms import DEFAULT, MONTHS, forms_of

_WORD = re.compile(
    r"\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d+(?:\.\d+)?(?:(?:st|nd|rd|th)\b)?"
    r"|[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*"
)
_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)\b")
_MONTH_NUMBERS = {
    spelling: str(number)
    for number, month in enumerate(MONTHS, 1)
    for spelling in (month.lower(), month[:3].lower())
} | {"sept": "9"}
_SCALES = {"thousand": 3, "million": 6, "billion": 9}

Key = tuple[str, ...]
Places = dict[str, list[int]]  # where each word stands in a text


class Word(NamedTuple):
    """A word or number of a text, with its place in code points."""

    key: str  # folded; for a number, its value
    start: int
    end: int


class Mention(NamedTuple):
    """Words `first` to `last` inclusive."""

    first: int
    last: int
    whole: bool  # the name itself, rather than a part or an alias


@lru_cache(maxsize=1 << 16)
def _key(word: str) -> str:
    if not word[0].isdecimal():
        return fold(word)
    return f"{Decimal(word.rstrip('stndrh').replace(',', '')).normalize():f}"


def words_of(text: str) -> list[Word]:
    """Less `and`, which people put into a list, or write for a name's ampersand."""
    return [Word(_key(m[0]), *m.span()) for m in _WORD.finditer(text) if m[0] != "and"]


def keys_of(text: str) -> Key:
    """The text's words in the form in which they are compared."""
    return tuple(word.key for word in words_of(text))


def is_number(key: str) -> bool:
    """Whether a word's key is a number's."""
    return key[:1].isdecimal()


@lru_cache(maxsize=1 << 16)
def related(one: str, other: str) -> bool:
    """Whether two words are the same but for a plural's or a demonym's ending."""
    if one == other or is_number(one) or is_number(other):
        return lexicon.NUMBER_WORDS.get(one, one) == lexicon.NUMBER_WORDS.get(other, other)
    short, long = sorted((one, other), key=len)
    if long in (short + "s", short + "es", short[:-1] + "ies", short + "d", short + "ed"):
        return len(short) > 2
    return any(
        adjective.endswith(ending)
        and len(stem := adjective[: -len(ending)]) >= 4
        and place.startswith(stem)
        and len(place) - len(stem) <= 3
        for adjective, place in ((one, other), (other, one))
        if one[:4] == other[:4]
        for ending in lexicon.DEMONYM_ENDINGS
    )


class Name:
    """An entity's name, and how to find it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.words = keys_of(name)
        short = forms_of(name)[DEFAULT]
        self.whole = keys_of(short)
        date = _DATE.match(short)
        self.date = tuple(_key(part) for part in date.groups()) if date else None
        self.aliases = sorted({keys_of(form) for form in self._aliases(short)} - {self.whole, ()})
        self.head = keys_of(short.split(", ")[0]) or self.whole  # of "Abilene, Texas", the first

    def telling(self, others: Collection[str]) -> list[str]:
        """The words that tell this name from the graph's `others`, and not merely its kind."""
        words = list(self.head)
        for dull in (lexicon.FUNCTION_WORDS, others, lexicon.KINDS):
            words = [word for word in words if word not in dull] or words
        return words

    def _aliases(self, short: str) -> Iterator[str]:
        for group in lexicon.ALIASES:
            spelled = " ".join(w for w in self.whole if w not in ("the", "people", "language"))
            if spelled in group or spelled.removesuffix(" of america") in group:
                yield from group
        capitals = [word[0] for word in short.split(", ")[0].split() if word[0].isupper()]
        if len(capitals) > 1:
            yield "".join(capitals)
            yield " ".join(capitals)
        # A.F.C. Blackpool as AFC Blackpool, and Super Capers as Supercapers.
        yield short.replace(".", "")
        yield re.sub("(?<=[a-z])(?=[A-Z])", " ", short).lower()  # outOfStock
        yield "".join(self.whole) if not any(map(is_number, self.whole)) else ""

    def exact(self, keys: Key, places: Places) -> list[Mention]:
        """Mentions that leave no doubt, possibly overlapping those of other names."""
        found = [
            Mention(first, first + len(wanted) - 1, wanted == self.whole)
            for wanted in (self.whole, *self.aliases)
            for first in _occurrences(wanted, keys, places)
        ]
        if self.date and not found:
            found += self._dates(keys, places.get(self.date[0], []), self.date)
        if len(self.whole) == 1 and is_number(self.whole[0]) and not found:
            found += self._amounts(keys, self.whole[0])
        return found

    def _dates(self, keys: Key, years: list[int], date: Key) -> Iterator[Mention]:
        """Day and month in either order, before the year or after it."""
        for year in years:
            near = range(max(year - 5, 0), min(year + 6, len(keys)))
            parts = [at for at in near if keys[at] not in ("of", "the", "in", "on")]
            for three in zip(parts, parts[1:], parts[2:], strict=False):
                values = [_MONTH_NUMBERS.get(keys[at], keys[at]) for at in three]
                if year in three and sorted(values) == sorted(date):
                    yield Mention(three[0], three[2], True)

    def _amounts(self, keys: Key, value: str) -> Iterator[Mention]:
        """`three`, `1.5 million`, and a value with its decimals rounded."""
        for at, key in enumerate(keys):
            if lexicon.NUMBER_WORDS.get(key) == value:
                yield Mention(at, at, False)
            elif is_number(key) and key != value:
                scale = _SCALES.get(keys[at + 1], 0) if at + 1 < len(keys) else 0
                step = Decimal(1).scaleb(scale - len(key.partition(".")[2]))
                if 2 * abs(Decimal(key).scaleb(scale) - Decimal(value)) <= step:
                    yield Mention(at, at + bool(scale), False)

    def loose(
        self, keys: Sequence[str], places: Sequence[int], others: Collection[str]
    ) -> list[int]:
        """Those of the places that hold the name's telling words, if half or more are there."""
        if self.date:
            return []
        hits = [[at for at in places if related(word, keys[at])] for word in self.telling(others)]
        enough = 2 * sum(map(bool, hits)) >= len(hits)
        return sorted({at for found in hits for at in found}) if enough else []


def _occurrences(wanted: Key, keys: Key, places: Places) -> list[int]:
    """Sought by the rarest word, so that a long text with many like names stays quick."""
    if not wanted or wanted[0] not in places:
        return []
    rarest = min(range(len(wanted)), key=lambda index: len(places.get(wanted[index], ())))
    starts = (at - rarest for at in places.get(wanted[rarest], ()) if at >= rarest)
    return [start for start in starts if keys[start : start + len(wanted)] == wanted]


def find_mentions(names: Sequence[Name], keys: Key) -> list[list[Mention]]:
    """For each name, its mentions. A word belongs to the longest name that it is part of."""
    places: Places = {}
    for at, key in enumerate(keys):
        places.setdefault(key, []).append(at)
    candidates = [(m, index) for index, name in enumerate(names) for m in name.exact(keys, places)]
    candidates.sort(key=lambda pair: (pair[0].first - pair[0].last, not pair[0].whole))
    found: list[list[Mention]] = [[] for _ in names]
    taken: dict[int, Mention] = {}
    inside = set()
    for mention, index in candidates:
        span = range(mention.first, mention.last + 1)
        if not any(at in taken for at in span):
            taken |= dict.fromkeys(span, mention)
            found[index].append(mention)
        else:
            inside.add(index)
    free = [at for at in range(len(keys)) if at not in taken or not taken[at].whole]
    for index, name in enumerate(names):
        if not found[index]:
            others = {word for other in names if other is not name for word in other.words}
            if hits := name.loose(keys, free, others):
                run = [at for count, at in enumerate(hits) if at == hits[0] + count]
                found[index] = [Mention(run[0], run[-1], False)]
        # "Abilene, Texas" says Texas too.
        if not found[index] and index in inside:
            found[index] = [name.exact(keys, places)[0]._replace(whole=False)]
    return found
