"""A cell's words as they stand in running text. The word lists are model-written."""

import re

from g2t_fairseq.core.values.value import Value
from g2t_fairseq.english.dictionary import is_ordinary
from g2t_fairseq.english.lexicon import FUNCTION_WORDS, word_set
from g2t_fairseq.english.usage import is_participle

# The values of these are common words, whatever their case.
_COMMON = word_set(
    """fuel medium material colour color status genre condition method shape texture flavour flavor
    finish fabric technique habitat diet severity priority occupation transmission"""
)


def in_running_text(label: str, value: Value, words: str) -> str:
    """ "Oil" is "oil" as a fuel, and a cell that is a statement of its own is quoted."""
    first, rest = _opening(value, words)
    is_common = is_ordinary(first) and rest == rest.lower()
    if first and is_common and not _COMMON.isdisjoint(re.findall("[a-z]+", label.lower())[-1:]):
        return first + rest
    return f"“{words.removesuffix('.')}”" if is_statement(value) and "“" not in words else words


def is_statement(value: Value) -> bool:
    """As "Purchased 1982" and a sentence are."""
    (first, rest), words = _opening(value, value), value.split()
    following = rest.split()[0] if rest[:1] == " " and rest.strip() else ""
    if is_participle(first) and is_ordinary(first):
        return following in FUNCTION_WORDS or following.isdigit()
    is_prose = 2 * sum(map(str.islower, words)) > len(words) > 4
    return bool(first) and value.meaning.type == "text" and is_prose


def _opening(value: Value, words: str) -> tuple[str, str]:
    """The first word in lower case, if only its first letter is a capital, and the rest."""
    found = value.meaning.type in ("name", "text") and re.match(r"[A-Z][a-z]+\b", words)
    return (found[0].lower(), words[found.end() :]) if found else ("", words)
