"""Wrong pairs made from right ones. Only the graph is changed, so every text stays fluent."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from random import Random

from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.values.columns import truth_of
from g2t_fairseq.english.lexicon import FUNCTION_WORDS, word_set
from g2t_fairseq.english.mentions import keys_of

Changes = dict[int, Triple]  # the false fact that takes each place; -1 is a new place

# These hold both ways round, so that reversing them makes nothing false.
_SYMMETRIC = re.compile(
    r"spouse|sibling|married|partner|border|twin|sister|adjacent|connect|compatible|\bwith\b|near"
    r"|same|related|similar|friend|knows|alias|name|known|rival|opponent|next to|link|different"
    r"|synonym|colleague|neighbo|opposite|peer|equivalent|against|title|label|co-",
    re.IGNORECASE,
)
_OPPOSITES = [
    pair.split("/")
    for pair in sorted(
        word_set("""birth/death born/died start/end opening/closing opened/closed first/last
    min/max minimum/maximum previous/next before/after from/to origin/destination import/export
    departure/arrival includes/excludes followed/preceded predecessor/successor buyer/seller
    owner/operator author/publisher author/editor director/producer net/gross issue/expiry
    parent/child father/mother north/south east/west upstream/downstream won/lost width/height
    length/width sender/recipient landlord/tenant lender/borrower annual/monthly daily/weekly
    created/updated founded/dissolved input/output source/target approved/rejected home/away
    required/optional allowed/banned founder/chairman supplier/customer reads/writes""")
    )
]


def _kind(predicate: str, value: str) -> str:
    if truth_of(predicate, value) is not None:
        return "boolean"
    if re.match(r"\d{4}(?:-\d\d|$)", value):
        return "date"
    return "number" if re.match(r"\W?\d", value) else "word" if value[0].islower() else "name"


def _stems(text: str) -> set[str]:
    return {word[:4] for word in keys_of(text) if word not in FUNCTION_WORDS}


class Corrupter:
    """Called with a graph's facts and its text, it gives one change, which may be empty."""

    def __init__(self, facts: Iterable[Triple], random: Random) -> None:
        self.random = random
        self.by_kind: dict[str, list[Triple]] = defaultdict(list)
        self.by_predicate: dict[str, list[str]] = defaultdict(list)
        for fact in facts:
            self.by_kind[_kind(*fact[1:])].append(fact)
            self.by_predicate[fact[1].lower()].append(fact[2])

    def __call__(self, facts: Sequence[Triple], text: str) -> Changes:
        """No fact that it gives is in the graph."""
        ways: dict[Callable[[Sequence[Triple], int, str], Changes], int] = {
            self._swap: 5, self._move: 3, self._subject: 4, self._reverse: 5, self._predicate: 4,
            self._opposite: 8, self._value: 2, self._flip: 12, self._add: 2,
        }  # fmt: skip
        for _ in range(20):
            (way,) = self.random.choices(list(ways), list(ways.values()))
            changes = way(facts, self.random.randrange(len(facts)), text)
            if changes and not any(f in facts or f[0] == f[2] for f in changes.values()):
                return changes
        return {}

    def _like(self, facts: Sequence[Triple], at: int) -> int | None:
        """Another fact whose value is of the same kind."""
        kind = _kind(*facts[at][1:])
        alike = [n for n, f in enumerate(facts) if f[2] != facts[at][2] and _kind(*f[1:]) == kind]
        return self.random.choice(alike) if alike and kind != "boolean" else None

    def _swap(self, facts: Sequence[Triple], at: int, _: str) -> Changes:
        if (other := self._like(facts, at)) is None:
            return {}
        return {at: (*facts[at][:2], facts[other][2]), other: (*facts[other][:2], facts[at][2])}

    def _move(self, facts: Sequence[Triple], at: int, text: str) -> Changes:
        return dict(list(self._swap(facts, at, text).items())[:1])

    def _subject(self, facts: Sequence[Triple], at: int, _: str) -> Changes:
        subject, predicate, obj = facts[at]
        others = sorted({s for s, _, _ in facts} - {subject})
        # A thing is where its place is, so such a fact may still be true.
        if not others or re.search("countr|locat|city|region|state|part of", predicate.lower()):
            return {}
        return {at: (self.random.choice(others), predicate, obj)}

    def _reverse(self, facts: Sequence[Triple], at: int, _: str) -> Changes:
        subject, predicate, obj = facts[at]
        if _kind(predicate, obj) != "name" or _SYMMETRIC.search(predicate):
            return {}
        return {at: (obj, predicate, subject)}

    def _unsaid(self, facts: Sequence[Triple], at: int, text: str) -> Triple | None:
        """Another graph's fact with a value of the same kind, and a predicate foreign to this."""
        other = self.random.choice(self.by_kind[_kind(*facts[at][1:])])
        said = _stems(" ".join([text, *(predicate for _, predicate, _ in facts)]))
        is_vague = re.search("type|categor|instance|name|class|^date$|^year$", other[1].lower())
        return None if is_vague or _stems(other[1]) & said else other

    def _predicate(self, facts: Sequence[Triple], at: int, text: str) -> Changes:
        other = self._unsaid(facts, at, text)
        return {at: (facts[at][0], other[1], facts[at][2])} if other else {}

    def _add(self, facts: Sequence[Triple], at: int, text: str) -> Changes:
        other = self._unsaid(facts, at, text)
        is_new = other and not _stems(other[2]) & _stems(text)
        return {-1: (facts[at][0], *other[1:])} if other and is_new else {}

    def _opposite(self, facts: Sequence[Triple], at: int, _: str) -> Changes:
        subject, predicate, obj = facts[at]
        for pair in self.random.sample(_OPPOSITES, len(_OPPOSITES)):
            for word, opposite in (pair, pair[::-1]):
                changed = re.sub(rf"(?i)\b{word}\b", opposite, predicate)
                if changed != predicate and (word not in ("to", "from") or word == predicate):
                    return {at: (subject, changed, obj)}
        return {}

    def _value(self, facts: Sequence[Triple], at: int, text: str) -> Changes:
        subject, predicate, obj = facts[at]
        if digits := [found.start() for found in re.finditer(r"\d", obj)]:
            place = self.random.choice(digits[2:4] if _kind(predicate, obj) == "date" else digits)
            value = obj[:place] + self.random.choice("123456789") + obj[place + 1 :]
        else:
            value = self.random.choice(self.by_predicate[predicate.lower()])
            if _stems(value) & _stems(text) or _kind(predicate, obj) == "boolean":
                return {}
        return {at: (subject, predicate, value)}

    def _flip(self, facts: Sequence[Triple], at: int, _: str) -> Changes:
        truth = truth_of(*facts[at][1:])
        return {} if truth is None else {at: (*facts[at][:2], str(not truth).lower())}
