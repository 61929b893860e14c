"""Where a text mentions a graph's entities, in any of the ways that people write them."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from g2t_fairseq.core.text import fold
from g2t_fairseq.english import lexicon
from g2t_fairseq.english.forms import DEFAULT, MONTHS, forms_of
from g2t_fairseq.english.phrases import Phrases

_WORD = re.compile(
    r"\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d+(?:\.\d+)?(?:(?:st|nd|rd|th)\b)?"
    r"|[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*"
)
_BOUND = re.compile(r"^(?:(?:less|more) than|at (?:most|least)|about) (?=\W?\d)")
_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)\b")
_MONTH_NUMBERS = {
    spelling: str(number)
    for number, month in enumerate(MONTHS, 1)
    for spelling in (month.lower(), month[:3].lower())
} | {"sept": "9"}
_SCALES = {"thousand": 3, "million": 6, "billion": 9}
_AMOUNT = re.compile(r"\d+(?:\.\d+)?")  # not the key of ½, which also begins with a digit
_ENDINGS = ("s", "es", "ies", "d", "ed", *lexicon.DEMONYM_ENDINGS)
_SPARE_WORDS = 20  # by which a loose mention may be longer than its name

Key = tuple[str, ...]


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


@lru_cache(maxsize=1 << 16)
def _roots(word: str) -> tuple[frozenset[str], frozenset[str]]:
    """Stems, and the word less up to 3 letters. Of `related` words, one's stem is another's cut."""
    stems = {word.removesuffix(ending) for ending in _ENDINGS}
    cuts = {word, word[:-1], word[:-2], word[:-3]} if not is_number(word) else {word}
    return frozenset({word, lexicon.NUMBER_WORDS.get(word, word), *stems}), frozenset(cuts)


class Relatives:
    """Words, filed so that those `related` to another are found without trying them all."""

    def __init__(self, words: Iterable[str]) -> None:
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        self._by_cut: dict[str, list[str]] = defaultdict(list)
        self._found: dict[str, list[str]] = {}
        self._rank = {word: rank for rank, word in enumerate(dict.fromkeys(words))}
        for word in self._rank:
            stems, cuts = _roots(word)
            for stem in stems:
                self._by_stem[stem].append(word)
            for cut in cuts:
                self._by_cut[cut].append(word)

    def of(self, word: str) -> list[str]:
        """In the order in which they were given."""
        if word not in self._found:
            stems, cuts = _roots(word)
            near = {other for stem in stems for other in self._by_cut.get(stem, ())}
            near.update(other for cut in cuts for other in self._by_stem.get(cut, ()))
            kin = (other for other in near if related(word, other))
            self._found[word] = sorted(kin, key=self._rank.__getitem__)
        return self._found[word]


class _Text:
    """A text's wordings. Each is one list of mentions, the same object whichever name asks."""

    def __init__(self, keys: Key) -> None:
        self._keys = keys
        self._phrases = Phrases(keys)
        self._wordings: dict[tuple[Key, bool], list[Mention]] = {}
        self._years: dict[str, dict[Key, list[Mention]]] = {}

    def phrase(self, wanted: Key, whole: bool) -> list[Mention]:
        if (wanted, whole) not in self._wordings:
            starts = self._phrases.starts(wanted)
            found = [Mention(at, at + len(wanted) - 1, whole) for at in starts]
            self._wordings[wanted, whole] = found
        return self._wordings[wanted, whole]

    def date(self, date: Key) -> list[Mention]:
        """Day and month in either order, before the year or after it."""
        if date[0] not in self._years:
            keys = self._keys
            dates = self._years[date[0]] = defaultdict(list)
            for year in self._phrases.starts(date[:1]):
                near = range(max(year - 5, 0), min(year + 6, len(keys)))
                parts = [at for at in near if keys[at] not in ("of", "the", "in", "on")]
                for three in zip(parts, parts[1:], parts[2:], strict=False):
                    if year in three:
                        values = sorted(_MONTH_NUMBERS.get(keys[at], keys[at]) for at in three)
                        dates[tuple(values)].append(Mention(three[0], three[2], True))
        return self._years[date[0]].get(tuple(sorted(date)), [])

    def amounts(self, value: str) -> list[list[Mention]]:
        """`three`, `1.5 million`, and a value with its decimals rounded."""
        found = [self.phrase((w,), False) for w, n in lexicon.NUMBER_WORDS.items() if n == value]
        for scale, numbers in self._numbers.items():
            for decimals in range(scale + len(value.partition(".")[2]) + 1):
                digits = Decimal(value).scaleb(decimals - scale)
                rounded = {digits.to_integral(way) for way in (ROUND_HALF_DOWN, ROUND_HALF_UP)}
                found += [numbers.get((n.scaleb(-decimals), decimals), []) for n in rounded]
        return sorted(filter(None, found))

    @cached_property
    def _numbers(self) -> dict[int, dict[tuple[Decimal, int], list[Mention]]]:
        """By the scale that follows them, then by their value and its count of decimals."""
        numbers: dict[int, dict[tuple[Decimal, int], list[Mention]]] = defaultdict(dict)
        for at, (key, after) in enumerate(zip(self._keys, (*self._keys[1:], ""), strict=False)):
            if _AMOUNT.fullmatch(key):
                scale, number = _SCALES.get(after, 0), (Decimal(key), len(key.partition(".")[2]))
                numbers[scale].setdefault(number, []).append(Mention(at, at + bool(scale), False))
        return numbers


class _FreeWords:
    """The words of a text, by their places, that are not part of any name written whole."""

    def __init__(self, words: dict[int, str]) -> None:
        self._words = words
        self._first = {key: at for at, key in reversed(words.items())}
        self._relatives = Relatives(words.values())

    def run(self, wanted: Sequence[str], longest: int) -> list[Mention]:
        """The first run of the wanted words, if half or more of them are anywhere in the text."""
        firsts = [self._first[kin[0]] for kin in map(self._relatives.of, wanted) if kin]
        if not firsts or 2 * len(firsts) < len(wanted):
            return []
        first = last = min(firsts)
        while last + 1 in self._words and last + 1 - first < longest:
            if not any(related(word, self._words[last + 1]) for word in wanted):
                break
            last += 1
        return [Mention(first, last, False)]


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
        yield _BOUND.sub("", short)  # a bound has many words, and is compared elsewhere
        # A.F.C. Blackpool as AFC Blackpool, and Super Capers as Supercapers.
        yield short.replace(".", "")
        yield re.sub("(?<=[a-z])(?=[A-Z])", " ", short).lower()  # outOfStock
        yield "".join(self.whole) if not any(map(is_number, self.whole)) else ""


def _wordings(name: Name, text: _Text) -> list[list[Mention]]:
    """Mentions that leave no doubt, possibly overlapping those of other names."""
    found = [text.phrase(wanted, wanted == name.whole) for wanted in (name.whole, *name.aliases)]
    if name.date and not any(found):
        found = [text.date(name.date)]
    if len(name.whole) == 1 and _AMOUNT.fullmatch(name.whole[0]) and not any(found):
        found = text.amounts(name.whole[0])
    return list(filter(None, found))


def find_mentions(names: Sequence[Name], keys: Key) -> list[list[Mention]]:
    """For each name, its mentions. A word belongs to the longest name that it is part of."""
    text = _Text(keys)
    wordings = [_wordings(name, text) for name in names]
    # Of the names that share a wording, such as their initials, only the first can get it.
    claims: dict[int, tuple[list[Mention], int]] = {}
    for index, own in enumerate(wordings):
        for wording in own:
            claims.setdefault(id(wording), (wording, index))
    candidates = [(mention, index) for wording, index in claims.values() for mention in wording]
    candidates.sort(key=lambda pair: (pair[0].first - pair[0].last, not pair[0].whole))
    found: list[list[Mention]] = [[] for _ in names]
    taken: dict[int, Mention] = {}
    for mention, index in candidates:
        # Longer mentions came first, so one that overlaps this one holds one of its ends.
        if mention.first not in taken and mention.last not in taken:
            taken |= dict.fromkeys(range(mention.first, mention.last + 1), mention)
            found[index].append(mention)
    if all(found):
        return found
    free = _FreeWords({at: k for at, k in enumerate(keys) if not (at in taken and taken[at].whole)})
    uses = Counter(word for name in set(names) for word in set(name.words))
    for index, name in enumerate(names):
        if not found[index] and not name.date:
            telling = name.telling({word for word in name.words if uses[word] > 1})
            found[index] = free.run(telling, len(name.words) + _SPARE_WORDS)
        # "Abilene, Texas" says Texas too.
        if not found[index] and wordings[index]:
            found[index] = [wordings[index][0][0]._replace(whole=False)]
    return found
