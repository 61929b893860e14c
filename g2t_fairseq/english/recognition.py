"""Telling whether a text is in English, by the words that are not its graph's."""

import re
from collections.abc import Collection

from g2t_fairseq.core.text import fold
from g2t_fairseq.english.lexicon import word_set

_ENGLISH = word_set(
    """the of and is are were be been has have had it its he she his her they their this that these
    with from by at to for on not which who whose where when but also does can will there was in"""
)
# The commonest words of other languages in Latin letters, less those that English has too.
_FOREIGN = word_set(
    """der das und ist wurde von ein eine einer hat im mit sind liegt geboren le la les est et une
    des du dans il elle au sont el los las es y una fue por con del se tiene nacio di che della
    nato nata sono ha uno em um uma foi nasceu da dos het een van werd zijn heeft och ar av og er
    blev ble fodd jest w na sie z je byl oli ja se ve bir agus ta sa ag yn mae yang dan adalah"""
)
_WORD = re.compile(r"[^\W\d_]+")
_TELLING = 6  # so many words with no English one among them


def words_in(text: str) -> set[str]:
    """As `is_english` compares them."""
    return {fold(word) for word in _WORD.findall(text)}


def is_english(text: str, given: Collection[str]) -> bool:
    """`given` are the `words_in` the graph. A text that is too short to tell counts as English."""
    own = [word for word in _WORD.findall(text) if fold(word) not in given]
    small = [word for word in own if not word[0].isupper()]  # the others may be names
    english = sum(word.lower() in _ENGLISH for word in own)
    sure = english - sum(word.lower() in ("in", "was", "is", "on", "to") for word in own)
    foreign = sum(not word.isascii() or word in _FOREIGN for word in small)
    is_wordy = len(small) >= _TELLING and words_in(text).isdisjoint(_ENGLISH)
    return not (foreign > english or (foreign > 1 and not sure) or is_wordy)
