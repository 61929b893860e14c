"""What a description leaves out, repeats, adds or misspells, judged by its graph's names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from g2t_fairseq.core.record import Triple
from g2t_fairseq.english import lexicon
from g2t_fairseq.english.booleans import places_of, truth_of
from g2t_fairseq.english.forms import MONTHS
from g2t_fairseq.english.mentions import (
    Mention,
    Name,
    Word,
    find_mentions,
    is_number,
    keys_of,
    related,
    words_of,
)
from g2t_fairseq.english.predicates import Role, role_of
from g2t_fairseq.english.values import plain_value
from g2t_fairseq.faithfulness.verdict import Finding

_PRONOUNS = dict.fromkeys(("female", "f"), frozenset({"she", "her", "woman"}))
_PRONOUNS |= dict.fromkeys(("male", "m"), frozenset({"he", "his", "him", "man"}))
_SENTENCE_START = re.compile(r"(?:^|[.!?:;])[\s\"'“‘(]*$")
_name = lru_cache(maxsize=1 << 12)(Name)


@lru_cache(maxsize=1 << 16)
def _misspells(word: str, right: str) -> bool:
    """Whether one letter is dropped, added or changed, or two are swapped; in long words, more."""
    if len(right) < 4 or len(word) < 3 or abs(len(word) - len(right)) > 2 or is_number(right):
        return False
    matched = sum(block.size for block in SequenceMatcher(None, word, right).get_matching_blocks())
    return max(len(word), len(right)) - matched <= 1 + (len(right) >= 9)


class NameRules:
    """Checks descriptions of one graph, whose triples hold names (`core.graph.Graph`)."""

    def __init__(self, facts: Sequence[Triple]) -> None:
        self.facts = facts
        self.names = [_name(n) for n in dict.fromkeys(n for s, _, o in facts for n in (s, o))]
        self._subjects = {subject for subject, _, _ in facts}
        self._as_object = Counter(obj for _, _, obj in facts)
        self._name_words = {word: name.name for name in self.names for word in name.words}
        self._known = set(self._name_words)
        self._known.update(word for _, predicate, _ in facts for word in keys_of(predicate))
        self._known.update(word for _, p, o in facts for word in keys_of(plain_value(p, o)))
        self._known.update(["us"] * ("usd" in self._known))  # as in US$5
        for name in self.names:
            self._known.update(word for alias in name.aliases for word in alias)
            for group in lexicon.ALIASES:
                if any(f" {alias} " in f" {' '.join(name.words)} " for alias in group):
                    self._known.update(word for alias in group for word in alias.split())
            if name.date and 1 <= int(name.date[1]) <= len(MONTHS):
                self._known.add(MONTHS[int(name.date[1]) - 1].lower())

    def findings(self, text: str) -> list[Finding]:
        """What is wrong with one description: omissions first."""
        words = words_of(text)
        keys = tuple(word.key for word in words)
        mentions = find_mentions(self.names, keys)
        covered = {at for found in mentions for m in found for at in range(m.first, m.last + 1)}
        strange = list(self._strange_words(text, words, covered))
        misspelt = {f["name"] for f in strange if f["kind"] == "spelling"}
        missing = {
            name.name
            for name, found in zip(self.names, mentions, strict=True)
            if name.words and not found and name.name not in misspelt
        }
        omissions = [
            {"kind": "omission", "triple": [s, p, o], "name": o if o in missing else s}
            for s, p, o in self.facts
            if s in missing or (o in missing and not _is_implied(p, o, keys))
        ]
        return omissions + list(self._repetitions(text, words, mentions)) + strange

    def _repetitions(
        self, text: str, words: list[Word], mentions: list[list[Mention]]
    ) -> Iterator[Finding]:
        """A subject may be named again and again, but an object only once for each of its facts."""
        for name, found in zip(self.names, mentions, strict=True):
            whole = sorted(mention for mention in found if mention.whole)
            allowed = self._as_object[name.name]
            if name.name in self._subjects or len(whole) <= allowed:
                continue
            # The second mention may be a part of some other name, reworded.
            if any(name is not o and set(name.whole) <= set(o.words) for o in self.names):
                continue
            triple = next(list(fact) for fact in self.facts if fact[2] == name.name)
            span = _span(text, words[whole[allowed].first], words[whole[allowed].last])
            yield {"kind": "repetition", "triple": triple, "name": name.name, **span}

    def _strange_words(self, text: str, words: list[Word], covered: set[int]) -> Iterator[Finding]:
        """Numbers and capitalised words that the graph does not account for."""
        added: list[int] = []
        for at, word in enumerate(words):
            key = word.key
            if at in covered or key in self._known or key in lexicon.FUNCTION_WORDS:
                continue
            if not (is_number(key) or text[word.start].isupper()):
                continue
            if key in lexicon.KINDS or any(related(key, known) for known in self._known):
                continue
            right = next((w for w in self._name_words if _misspells(key, w)), None)
            if right is not None and not is_number(key):
                name = self._name_words[right]
                yield {"kind": "spelling", "name": name, **_span(text, word, word)}
            elif is_number(key) or (len(key) > 1 and not self._abbreviates(key)):
                added.append(at)
        while added:
            first = last = added.pop(0)
            while added[:1] == [last + 1] and text[words[last].end : words[last + 1].start] == " ":
                last = added.pop(0)
            # Any word has a capital at the start of a sentence.
            opens = _SENTENCE_START.search(text, max(words[first].start - 8, 0), words[first].start)
            if first < last or is_number(words[first].key) or not opens:
                yield {"kind": "addition", **_span(text, words[first], words[last])}

    def _abbreviates(self, key: str) -> bool:
        """`Calif` for California, `NYC` within a longer name, `Texas` where the graph has TX."""
        for name in self.names:
            initials = "".join(w[0] for w in name.words if w not in lexicon.FUNCTION_WORDS)
            if key in initials or key in "".join(name.words):
                return True
        return any(len(w) > 2 and key.startswith(w) and len(key) - len(w) < 4 for w in self._known)


def _is_implied(predicate: str, obj: str, words: Sequence[str]) -> bool:
    """A boolean is said by its predicate's words, a gender by a pronoun, and being human by all."""
    if obj.lower() in ("human", "person") and role_of(predicate, obj) is Role.KIND:
        return True
    if truth_of(predicate, obj) is not None:
        return bool(places_of(predicate, words))
    is_gender = not {"gender", "sex"}.isdisjoint(keys_of(predicate))
    return is_gender and not _PRONOUNS.get(obj.lower(), frozenset()).isdisjoint(words)


def _span(text: str, first: Word, last: Word) -> Finding:
    return {"span": [first.start, last.end], "text": text[first.start : last.end]}
