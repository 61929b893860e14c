"""A wording as a neural model and the checker read it: as other words for a predicate."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from g2t_fairseq.core.graph import Graph, is_qualified
from g2t_fairseq.core.names import slot_key
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.core.values.value import Value
from g2t_fairseq.english.mentions import keys_of
from g2t_fairseq.english.plain import OBJECT, SUBJECT
from g2t_fairseq.english.values import for_copying, has_header_unit, plain_value
from g2t_fairseq.wording.formats import without_noise
from g2t_fairseq.wording.forms import form_of
from g2t_fairseq.wording.patterns import clauses
from g2t_fairseq.wording.phrasebook import Line, Phrasebook
from g2t_fairseq.wording.slots import SLOT
from g2t_fairseq.wording.understood import address_in, understood

_GAP = re.compile(r"(\{subject\}|\{object\})")
_NOUN = re.compile(
    r"(?:the (.+) of \{subject\}|\{subject\}['’]s (.+)) (?:is|are|was|were) \{object\}(.*)", re.I
)
# A longer text may do without these, as in "X, managed by Y" for "{subject} is managed by".
_DISPENSABLE = re.compile(r"^(?:(?:s|is|are|was|were|has|have)(?: |$))+| (?:is|are)$")


def _is_simple(line: Line) -> bool:
    """Whether a model can be given it as a predicate."""
    slots = {slot[0] for slot in SLOT.finditer(line.templates[0])}
    return len(line.says) == 1 and SUBJECT in slots and slots <= {SUBJECT, OBJECT}


def parted(book: Phrasebook, facts: Sequence[Triple]) -> tuple[Graph, Graph, Graph]:
    """The facts that open a text, those for a model, and those that it has not learned to word.
    The pattern writer says the first, which has the user's whole sentences, and the last."""
    own, said = set[Triple](), set(facts)
    if not all(map(_is_simple, book.lines)):
        found = [
            (clause.line, [of[at] for at in clause.facts]) for clause, of in clauses(book, facts)
        ]
        own = {fact for line, some in found if line and not _is_simple(line) for fact in some}
        said = {fact for _, some in found for fact in some}
    usual = {fact for fact in said - own if book.rewords or not is_qualified(fact)}
    if book.rewords and book.spares:
        own |= address_in(book, facts) & usual
        usual &= understood(book, facts) - own
        # A model has nothing to join a lone fact to, unless grammar can only quote its header.
        if len(usual) == 1 < len(said) and "“" not in form_of(book, *min(usual)[1:]).frame:
            usual = set()
    first, middle, last = (
        Graph(tuple(fact for fact in facts if fact in some))
        for some in (own, usual, said - own - usual)
    )
    return first, middle, last


def _template(book: Phrasebook, fact: Triple) -> str:
    line = book.line_for(*fact[1:]) if book.lines else None
    return line.templates[0] if line and _is_simple(line) else ""


def reworded(book: Phrasebook, fact: Triple) -> Triple:
    """The fact as a model should read it: with its line's words, and in that line's direction."""
    if not (template := _template(book, fact)):
        subject, predicate, obj = for_copying(fact)
        words = form_of(book, *fact[1:]).words if book.rewords else ""
        if words and has_header_unit(*fact[1:]):  # which its new predicate lacks
            obj = Value(plain_value(*fact[1:]), value_of(*fact[1:]).meaning)
        value = value_of(predicate, obj)
        if book.rewords and value.meaning.type == "number" and value.meaning.value == obj:
            exact = without_noise(value).meaning
            obj = obj if exact.value == obj else Value(exact.value, exact)
        return subject, words or predicate, _mapped(book, fact) or obj
    given = _value(book, fact)
    subject, predicate, obj = _by_template(fact, given, template)
    meaning = value_of(*fact[1:]).meaning
    if obj == given and meaning.type == "number":
        is_bare = has_header_unit(*fact[1:])  # the line's own words give the unit
        obj = Value(obj, meaning._replace(unit="", currency="") if is_bare else meaning)
    return subject, predicate, obj


def _by_template(fact: Triple, value: str, template: str) -> Triple:
    subject = fact[0]
    if noun := _NOUN.fullmatch(template):
        return subject, noun[1] or noun[2], value + noun[3]
    pieces = _GAP.split(template)
    if pieces[:2] == ["", SUBJECT] and len(pieces) == 3 and len(pieces[2].split()) > 1:
        verb, rest = pieces[2].split(maxsplit=1)
        return subject, verb, rest
    if not pieces[0] and len(pieces) == 5 and (verb := pieces[2].strip()):
        if pieces[1] == OBJECT:
            subject, value = value, subject
        joined = re.fullmatch(r"(.* )(\S+)", pieces[2])  # as the $ of "costs ${object}"
        verb, value = (joined[1].strip() or verb, joined[2] + value) if joined else (verb, value)
        return subject, verb, value + pieces[4]
    words = " ".join(" ".join(pieces[::2]).split()) or fact[1]
    return subject, words, value if OBJECT in template else "yes"


def for_model(book: Phrasebook, graph: Graph) -> Graph:
    """The graph with each fact `reworded`."""
    return Graph(tuple(dict.fromkeys(reworded(book, fact) for fact in graph.facts)))


def ignored(book: Phrasebook, graph: Graph, text: str) -> Iterator[Triple]:
    """The facts that a text does not put in the words of their lines."""
    if not book.lines:
        return
    words = f" {' '.join(key for key in keys_of(text) if key not in ('the', 'a', 'an'))} "
    starts = {key for fact in graph.facts for key in keys_of(_value(book, fact))[:2]}
    for fact in graph.facts:
        pieces = _GAP.split(re.sub(r"\bof (?=\{subject\})", "", _template(book, fact)))
        for piece, gap in zip_longest(pieces[::2], pieces[1::2]):
            keys = " ".join(key for key in keys_of(piece) if key not in ("the", "a", "an"))
            run = _DISPENSABLE.sub("", keys)
            # Nothing may come between a verb's words and its value.
            is_tight = gap == OBJECT and keys.endswith(run)
            wanted = [f" {run} {key} " for key in starts] if is_tight else [f" {run} "]
            if run and not any(phrase in words for phrase in wanted):
                yield fact


def _mapped(book: Phrasebook, fact: Triple) -> str:
    return book.words.get((slot_key(fact[1]), book.value_key(*fact[1:])), "")


def _value(book: Phrasebook, fact: Triple) -> str:
    """The line's words also tell whether digits are an amount or a code."""
    _, predicate, obj = fact
    if words := _mapped(book, fact):
        return words
    if has_header_unit(predicate, obj):  # the line's own words give the unit
        return plain_value(predicate, value_of(predicate, obj).having(unit="", currency=""))
    return plain_value(f"{predicate} {_template(book, fact)}" if obj.isdigit() else predicate, obj)
