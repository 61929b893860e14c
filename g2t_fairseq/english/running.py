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
    if value.meaning.type not in ("name", "text") or not (
        found := re.match(r"[A-Z][a-z]+\b", words)
    ):
        return words
    first, rest = found[0].lower(), words[found.end() :]
    is_common = is_ordinary(first) and rest == rest.lower()
    if is_common and not _COMMON.isdisjoint(re.findall("[a-z]+", label.lower())[-1:]):
        return first + rest
    following = rest.split()[0] if rest[:1] == " " else ""
    is_verb = is_participle(first) and is_ordinary(first)
    is_statement = is_verb and (following in FUNCTION_WORDS or following.isdigit())
    lower = sum(word.islower() for word in words.split())
    is_statement |= value.meaning.type == "text" and 2 * lower > len(words.split()) > 4
    is_statement &= "“" not in words
    return f"“{words.removesuffix('.')}”" if is_statement else words
