"""Putting back a name or number that T5 copied with a slip, such as a zero too many."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from g2t_fairseq.core.text import fold
from g2t_fairseq.english.mentions import related

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_NAME_WORD = re.compile(r"\b[^\W\d_]{4,}\b")
_ALIKE = 0.75  # by difflib's ratio


def mended(text: str, names: Iterable[str], known: Collection[str]) -> str:
    """`text`, with each word or number that the `names` lack replaced by a very similar one of
    theirs that the text lacks. Words that the tokenizer has whole are `known`, and are no slips."""
    given = " ".join(names)

    def digits(number: str) -> str:
        return re.sub(r"\.0+$", "", number.replace(",", ""))

    numbers = {digits(number): number for number in _NUMBER.findall(given)}
    written = {digits(number) for number in _NUMBER.findall(text)}
    lost_numbers = [number for number in numbers if number not in written and len(number) > 3]

    def number_meant(found: re.Match[str]) -> str:
        is_strange = digits(found[0]) not in numbers and len(digits(found[0])) > 3
        close = get_close_matches(digits(found[0]), lost_numbers, 2, _ALIKE) if is_strange else []
        return numbers[close[0]] if len(close) == 1 else found[0]

    words = {fold(word): word for word in _NAME_WORD.findall(given)}
    said = {word.lower() for word in _NAME_WORD.findall(text)}
    lost_words = [
        key for key, word in words.items() if word[0].isupper() and word.lower() not in said
    ]

    def word_meant(found: re.Match[str]) -> str:
        word, key = found[0], fold(found[0])
        if key in lost_words:
            return words[key]  # it differs in its accents only
        if not word[0].isupper() or key in words or word in known or word.lower() in known:
            return word
        close = get_close_matches(key, lost_words, 1, _ALIKE)
        return words[close[0]] if close and not related(key, close[0]) else word

    return _NAME_WORD.sub(word_meant, _NUMBER.sub(number_meant, text))
