"""Telling the facts that a model can word from those at which it would have to guess.

The word lists are model-written.
"""

import re
from collections.abc import Sequence

from g2t_fairseq.core.names import is_address
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.core.values.units import units_of
from g2t_fairseq.english.lexicon import word_set
from g2t_fairseq.english.plain import OBJECT
from g2t_fairseq.english.predicates import Role, role_of
from g2t_fairseq.english.running import is_statement
from g2t_fairseq.english.usage import PREPOSITIONS, is_participle
from g2t_fairseq.english.values import plain_value
from g2t_fairseq.wording.clauses import context_of
from g2t_fairseq.wording.formats import without_noise
from g2t_fairseq.wording.forms import form_of
from g2t_fairseq.wording.phrasebook import Phrasebook
from g2t_fairseq.wording.shipped import KIND

_LONGEST = 90  # characters in a value that is worth copying token by token
_MARKUP = re.compile(r"[|{}<>\[\]\\=*#~^]|^[a-z]+: ")
_DIGITS = re.compile(r"\d{6}|\.\d{4}")  # a model puts commas among so many
# These are ordinary words, and yet do not tell how their value belongs to the subject.
_VAGUE = word_set("value unit units list action")
_ABOUT_THE_TABLE = word_set("source data note notes comment comments remarks")
_WHEN = word_set("year date")


def understood(book: Phrasebook, facts: Sequence[Triple]) -> set[Triple]:
    """Those that have a wording, or whose predicate is ordinary words. A code, an address, a
    coordinate or a passage of text never is: it needs copying, and no wording."""
    subjects = {subject for subject, _, _ in facts}
    # A thing that someone made has a date of its own. A country's may be that of a survey.
    made = {s for s, p, o in facts if role_of(p, o) in (Role.KIND, Role.AGENT)}
    return {
        (subject, predicate, obj)
        for subject, predicate, obj in facts
        if (obj in subjects and obj != subject)  # it links the graph's parts
        or (book.lines and book.line_for(predicate, obj))
        or _is_clear(book, predicate, obj, subject in made)
    }


def _is_clear(book: Phrasebook, predicate: str, obj: str, is_made: bool) -> bool:
    form, value = form_of(book, predicate, obj), value_of(predicate, obj)
    label, meaning = (form.words or predicate).lower(), value.meaning
    if form.is_detail or len(obj) > _LONGEST or is_address(obj):
        return False
    last = label.rpartition(" ")[2].rstrip("?")
    if (
        label in _VAGUE
        or last in _ABOUT_THE_TABLE
        or (label in _WHEN and not (is_made and meaning.type == "date"))
    ):
        return False
    if meaning.type in ("name", "text") and (_MARKUP.search(obj) or is_statement(value)):
        return False
    if meaning.type == "number" and _DIGITS.search(plain_value(predicate, without_noise(value))):
        return False
    if meaning.type == "truth" and "“" in form.frame:  # "victory" may be had, won or mentioned
        return form.is_worded and is_participle(last)
    is_bare = meaning.type == "number" and not (meaning.unit or meaning.currency)
    if is_bare and form.frame.endswith(OBJECT) and any(map(units_of, label.split()[1:])):
        return False  # the unit in "crop pct" is not sure to be the number's
    if is_bare and not form.is_shipped and _is_pile(label) and form.frame.endswith(OBJECT):
        return False  # a model would only repeat such a header, or else take it apart
    # It may be a count or a yes, unless its clause has a noun for it.
    is_flag = obj in ("0", "1") and is_bare
    return form.is_worded and not (is_flag and form.frame.endswith(f" is {OBJECT}"))


def _is_pile(label: str) -> bool:
    """As "maximum height back" and "2011 density" are, and "minutes walk to campus" is not."""
    words = label.split()
    return bool(re.search(r"\d{4}", label)) or (len(words) > 2 and PREPOSITIONS.isdisjoint(words))


def address_in(book: Phrasebook, facts: Sequence[Triple]) -> set[Triple]:
    """What and where a place is, if grammar says that better than a model would: as "a museum in
    Lyon, Rhône, France", or because only its coordinates show that it is in its country."""
    if len({subject for subject, _, _ in facts}) > 1:
        return set()
    forms = {fact: form_of(book, *fact[1:]) for fact in facts}
    places = {fact for fact, form in forms.items() if form.nesting >= 0 and not form.is_qualified}
    kinds = {fact for fact, form in forms.items() if form.frame == KIND}
    is_hidden = not kinds and any(form.is_detail and form.cue for form in forms.values())
    is_place = context_of(book, list(forms.values())).is_place
    return places | kinds if is_place and (len(places) > 1 or (places and is_hidden)) else set()
