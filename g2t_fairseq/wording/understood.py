"""Telling the facts that a model can word from those at which it would have to guess."""

import re

from g2t_fairseq.core.names import is_address
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.english.plain import OBJECT
from g2t_fairseq.wording.forms import form_of
from g2t_fairseq.wording.phrasebook import Phrasebook

_LONGEST = 90  # characters in a value that is worth copying token by token
_MARKUP = re.compile(r"[|{}<>\[\]\\=*#~^]")


def is_understood(book: Phrasebook, fact: Triple) -> bool:
    """It is if it has a wording or its predicate is ordinary words. A code, an address, a
    coordinate or a passage of text never is: it needs copying, and no wording."""
    _, predicate, obj = fact
    if book.lines and book.line_for(predicate, obj):
        return True
    form, meaning = form_of(book, predicate, obj), value_of(predicate, obj).meaning
    if form.is_detail or len(obj) > _LONGEST or is_address(obj):
        return False
    if meaning.type in ("name", "text") and _MARKUP.search(obj):
        return False
    # It may be a count or a yes, unless its clause has a noun for it.
    is_flag = obj in ("0", "1") and meaning.type == "number" and not meaning.unit
    return form.is_worded and not (is_flag and form.frame.endswith(f" is {OBJECT}"))
