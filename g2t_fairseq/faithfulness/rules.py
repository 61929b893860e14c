"""What a description leaves out, repeats, adds or misspells, judged by its graph's names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache

from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.values.columns import truth_of
from g2t_fairseq.english import lexicon
from g2t_fairseq.english.booleans import stems_in, stems_of
from g2t_fairseq.english.forms import MONTHS
from g2t_fairseq.english.gender import stated_pronouns, words_for
from g2t_fairseq.english.mentions import (
    Mention,
    Name,
    Relatives,
    Word,
    find_mentions,
    is_number,
    keys_of,
    words_of,
)
from g2t_fairseq.english.phrases import Phrases
from g2t_fairseq.english.predicates import Role, role_of
from g2t_fairseq.english.qualifiers import qualified
from g2t_fairseq.english.values import plain_value
from g2t_fairseq.faithfulness.amounts import Amounts
from g2t_fairseq.faithfulness.spelling import Speller
from g2t_fairseq.faithfulness.verdict import Finding

_SENTENCE_START = re.compile(r"(?:^|[.!?:;])[\s\"'“‘(]*$")
_name = lru_cache(maxsize=1 << 12)(Name)


class NameRules:
    """Checks descriptions of one graph, whose triples hold names (`core.graph.Graph`)."""

    def __init__(self, facts: Sequence[Triple], own_words: Iterable[str] = ()) -> None:
        self.facts = facts
        self.names = [_name(n) for n in dict.fromkeys(str(n) for fact in facts for n in fact[::2])]
        self._subjects = {subject for subject, _, _ in facts}
        self._as_object = Counter(str(obj) for _, _, obj in facts)
        self._first_fact = {str(fact[2]): fact for fact in reversed(facts)}
        self._names_with: dict[str, set[Name]] = defaultdict(set)
        self._name_words = {word: name.name for name in self.names for word in name.words}
        self.known = {*self._name_words, *own_words}  # words that are no addition
        self.known.update(word for _, predicate, _ in facts for word in keys_of(predicate))
        self.known.update(
            word for _, p, o in facts for word in keys_of(plain_value(p, o) + qualified(o))
        )
        self._amounts = Amounts(facts)
        stated = stated_pronouns(facts)
        self._misgendering = lexicon.GENDERED - stated if stated else frozenset()
        self.known.update(["us"] * ("usd" in self.known))  # as in US$5
        for name in self.names:
            self.known.update(word for alias in name.aliases for word in alias)
            for word in name.words:
                self._names_with[word].add(name)
            spelled = f" {' '.join(name.words)} "
            for group in lexicon.ALIASES:
                if any(f" {alias} " in spelled for alias in group):
                    self.known.update(word for alias in group for word in alias.split())
            if name.date and 1 <= int(name.date[1]) <= len(MONTHS):
                self.known.add(MONTHS[int(name.date[1]) - 1].lower())

    # Most texts have no strange word, so these three indexes wait for the first.
    @cached_property
    def _relatives(self) -> Relatives:
        return Relatives(self.known)

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._name_words)

    @cached_property
    def _letters(self) -> Phrases:
        """Each name's initials, and its words run together, on lines of their own."""
        lines = []
        for name in self.names:
            lines.append("".join(w[:1] for w in name.words if w not in lexicon.FUNCTION_WORDS))
            lines.append("".join(name.words))
        return Phrases("\n".join(lines))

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
        said, misstated = set(keys), list(self._amounts.findings(text))
        stems = stems_in(said) if missing else set()
        omissions = [
            {"kind": "omission", "triple": [s, p, o], "name": o if o in missing else s}
            for s, p, o in self.facts
            if s in missing or (o in missing and not _is_implied(p, o, said, stems))
        ]
        strange += [
            {"kind": "unsupported", **_span(text, word, word), "probability": 1.0}
            for word in words
            if word.key in self._misgendering and word.key not in self.known
        ]
        return omissions + list(self._repetitions(text, words, mentions)) + strange + misstated

    def _repetitions(
        self, text: str, words: list[Word], mentions: list[list[Mention]]
    ) -> Iterator[Finding]:
        """A subject may be named again and again, but an object only once for each of its facts."""
        for name, found in zip(self.names, mentions, strict=True):
            whole = sorted(mention for mention in found if mention.whole)
            fact = self._first_fact.get(name.name)
            if fact and whole[1:] and role_of(*fact[1:]) is Role.KIND:
                # After "X is a novel", "the novel" is X.
                whole[1:] = [m for m in whole[1:] if words[m.first - 1].key != "the"]
            allowed = self._as_object[name.name]
            if name.name in self._subjects or len(whole) <= allowed:
                continue
            # The second mention may be a part of some other name, reworded.
            holders = sorted((self._names_with[word] for word in name.whole), key=len)
            if set.intersection(*holders) - {name}:
                continue
            triple = list(self._first_fact[name.name])
            span = _span(text, words[whole[allowed].first], words[whole[allowed].last])
            yield {"kind": "repetition", "triple": triple, "name": name.name, **span}

    def _strange_words(self, text: str, words: list[Word], covered: set[int]) -> Iterator[Finding]:
        """Numbers and capitalised words that the graph does not account for."""
        added: list[list[int]] = []  # the first and last of words with only spaces between them
        meant = cache(lambda key: self._speller.meant(key))
        for at, word in enumerate(words):
            key = word.key
            if at in covered or key in self.known or key in lexicon.FUNCTION_WORDS:
                continue
            if not (is_number(key) or text[word.start].isupper()):
                continue
            if key in lexicon.KINDS or self._relatives.of(key):
                continue
            if self._amounts.is_span_of_years(text, word.start, word.end):
                continue
            if not is_number(key) and (right := meant(key)):
                name = self._name_words[right]
                yield {"kind": "spelling", "name": name, **_span(text, word, word)}
            elif is_number(key) or (len(key) > 1 and not self._abbreviates(key)):
                if added and added[-1][1] == at - 1 and text[words[at - 1].end : word.start] == " ":
                    added[-1][1] = at
                else:
                    added.append([at, at])
        for first, last in added:
            # Any word has a capital at the start of a sentence.
            opens = _SENTENCE_START.search(text, max(words[first].start - 8, 0), words[first].start)
            if first < last or is_number(words[first].key) or not opens:
                yield {"kind": "addition", **_span(text, words[first], words[last])}

    def _abbreviates(self, key: str) -> bool:
        """`Calif` for California, `NYC` within a longer name, `Texas` where the graph has TX."""
        if self._letters.starts(key):
            return True
        return any(key[:n] in self.known for n in range(max(len(key) - 3, 3), len(key) + 1))


def _is_implied(predicate: str, obj: str, words: set[str], stems: set[str]) -> bool:
    """Its predicate says a boolean or a zero, a pronoun a gender, and any text being human."""
    if obj.lower() in ("human", "person") and role_of(predicate, obj) is Role.KIND:
        return True
    if truth_of(predicate, obj) is not None or (obj == "0" and "no" in words):
        return not stems.isdisjoint(stems_of(predicate))
    is_gender = not {"gender", "sex"}.isdisjoint(keys_of(predicate))
    return is_gender and not words.isdisjoint(words_for(obj))


def _span(text: str, first: Word, last: Word) -> Finding:
    return {"span": [first.start, last.end], "text": text[first.start : last.end]}
