"""The words that a text about some facts may use. Any other word would be a guess."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path

from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.values.units import units_of
from g2t_fairseq.english import lexicon
from g2t_fairseq.english.dictionary import lemmas_of
from g2t_fairseq.english.mentions import Name, is_number, keys_of, related, words_of
from g2t_fairseq.english.predicates import Role, role_of
from g2t_fairseq.english.qualifiers import qualified
from g2t_fairseq.english.values import plain_predicate, plain_value
from g2t_fairseq.storage.files import ENCODING
from g2t_fairseq.wording.forms import form_of
from g2t_fairseq.wording.phrasebook import EMPTY
from g2t_fairseq.wording.shipped import phrase_of, wordings
from g2t_fairseq.wording.slots import SLOT

_SIGN = re.compile(r"[$€£¥₹%°#]")
_ALWAYS = "*"  # in the file of paraphrases, the predicate of the words that say nothing themselves
# A predicate keeps its meaning without these, most of which only name the class of its value.
_DULL = lexicon.FUNCTION_WORDS | lexicon.word_set(
    """has have date year number num no count name place total amount type time level value can per
    site format item items person venue channel interval month room system company size setting
    condition availability description party network vessel title part states street cell component
    mountain range method medium text day body area breed address designation lies found holds"""
)
# The value of these is an adjective or a noun for the subject, and needs no other word.
_ADJECTIVAL = re.compile(
    r"\b(?:genre|colou?r|material|made of|status|gender|sex|nationality|citizen of|comes from|style"
    r"|cuisine|sport|rank|job title|^role|position|location|located in|part of|brand|currency)$"
)
_DERIVED = re.compile(r"(?:ation|ition|ion|ment|ance|ence|ing|[eo]r|al|ly|ity|ship|ness|e|y)$")


class Vocabulary:
    """The facts' own words in any form, those of their wordings, and the sure paraphrases."""

    def __init__(self, facts: Sequence[Triple]) -> None:
        """The facts are as a model reads them."""
        values = [f"{obj} {plain_value(p, obj)}{qualified(obj)}" for _, p, obj in facts]
        subjects = " ".join(dict.fromkeys(subject for subject, _, _ in facts))
        predicates = " ".join(dict.fromkeys(predicate for _, predicate, _ in facts))
        self._given = " ".join([subjects, predicates, *values])
        names = {subject for subject, _, _ in facts}
        said = [value for value, fact in zip(values, facts, strict=True) if fact[2] not in names]
        words = set(keys_of(" ".join([predicates, *said])))
        words.update(word for _, predicate, _ in facts for word in _worded(predicate.lower()))
        words.update(key for key in keys_of(" ".join(re.findall(r"\b[a-z]\w*", subjects))))
        self._names = {*keys_of(self._given)}
        self._names.update(
            word for fact in facts for alias in Name(fact[2]).aliases for word in alias
        )
        self._owners = tuple(f"{name}, " for name in names) if len(names) == 1 else ("",)
        self._stems = {stem for word in (*words, *_paraphrases()[_ALWAYS]) for stem in _stems(word)}
        units = (*re.findall(r"[^\s\d(),]+", self._given), *_SIGN.findall(self._given))
        self._units = {unit for name in units for unit in units_of(name)}
        self._names.update(key for unit in self._units for key in keys_of(unit.symbol))  # km/h

    def strays(self, text: str) -> list[tuple[int, int]]:
        """The spans of the words and signs that are not in it."""
        words = (
            word
            for word in words_of(text)
            if not self._has(text[word.start : word.end], word.key)
            # After any other name, it would give the subject's fact to a value.
            and not (word.key == "whose" and text.endswith(self._owners, 0, word.start))
        )
        signs = (sign for sign in _SIGN.finditer(text) if not self._has_sign(sign[0]))
        return sorted([*((w.start, w.end) for w in words), *(sign.span() for sign in signs)])

    def _has(self, written: str, key: str) -> bool:
        if is_number(key) or key in lexicon.NUMBER_WORDS:
            is_given = lexicon.NUMBER_WORDS.get(key, key) in self._names or key in self._names
            return is_given or key in self._stems
        # "Flaming Gorge" may be a power plant, so a word of its name is no noun for it.
        if not written.islower() and any(related(key, name) for name in self._names):
            return True
        if (units := units_of(written)) and (key in self._names or self._units & {*units}):
            return True
        return not self._stems.isdisjoint(_stems(key) | _stems(key.removeprefix("un")))

    def _has_sign(self, sign: str) -> bool:
        return sign in self._given or not self._units.isdisjoint(units_of(sign))


def keeps_predicate(fact: Triple, sentence: str) -> bool:
    """Whether a sentence has each telling word of a fact's predicate, in some form or paraphrase,
    or else one of its wording's. "A film by Ada" does not say that Ada is in its cast."""
    predicate = plain_predicate(*fact[1:]).lower()
    form = form_of(EMPTY, *fact[1:])
    if form.nesting >= 0 or role_of(*fact[1:]) is Role.KIND or _ADJECTIVAL.search(predicate):
        return True
    said = {
        stem for key in keys_of(sentence) for stem in _stems(key) | _stems(key.removeprefix("un"))
    }

    def has(words: Iterable[str]) -> bool:
        return any(not said.isdisjoint(_stems(word)) for word in words)

    def is_kept(word: str) -> bool:
        paraphrases = (_paraphrases().get(lemma, ()) for lemma in lemmas_of(word))
        return has({word}.union(*paraphrases))

    # The test of exact names looks after units.
    words = keys_of(re.sub(r"\(.*\)", "", predicate))
    telling = [word for word in words if word not in _DULL and not units_of(word)]
    whole = {*_paraphrases().get(predicate, ()), *_shipped().get(predicate, ())}
    enough = any if "or" in words and telling else all
    return has(whole.difference(telling, _DULL)) or enough(map(is_kept, telling))


@lru_cache(maxsize=1 << 14)
def _stems(word: str) -> frozenset[str]:
    """ "owner" and "owns" share one, and "ow" is too short to be it."""
    lemmas = lemmas_of(word)
    cut = (_DERIVED.sub("", lemma) for lemma in lemmas)
    return lemmas.union(stem for stem in cut if len(stem) > 3 or stem in ("own", "act", "use"))


@lru_cache(maxsize=1 << 12)
def _worded(predicate: str) -> set[str]:
    """What its shipped wordings say, and the paraphrases of it and of its words."""
    words = {*keys_of(predicate), *_shipped().get(predicate, ())}
    keys = {predicate, *(lemma for word in words for lemma in lemmas_of(word))}
    return words.union(*(_paraphrases().get(key, ()) for key in keys))


@cache
def _shipped() -> dict[str, set[str]]:
    """A model may be given a wording's words in place of its predicate, so both are keys."""
    found: dict[str, set[str]] = {}
    for predicate, frame in wordings().items():
        words = keys_of(SLOT.sub("", frame))
        found.setdefault(predicate, set()).update(words)
        found.setdefault(phrase_of(frame).lower(), set()).update(words, keys_of(predicate))
    return found


@cache
def _paraphrases() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for line in Path(__file__).with_name("paraphrases.txt").read_text(ENCODING).splitlines():
        keys, _, words = line.partition(" | ")
        for key in keys.split("; ") if words else ():
            found.setdefault(key, set()).update(words.split())
    return found
