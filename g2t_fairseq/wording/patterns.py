"""The pattern writer. It needs no model, and its texts are true by construction."""

import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from math import lcm
from typing import NamedTuple

from g2t_fairseq.core.names import slot_key
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.english.articles import indefinite, takes_the
from g2t_fairseq.english.plain import finished
from g2t_fairseq.english.running import in_running_text
from g2t_fairseq.wording.clauses import CONDITIONS, OWN, Clause, Context, clauses_of, context_of
from g2t_fairseq.wording.formats import Slot, conditions, is_english, joined, recased, shown
from g2t_fairseq.wording.forms import Form, form_of
from g2t_fairseq.wording.implied import needed
from g2t_fairseq.wording.joining import PRONOUNS, sentences_of
from g2t_fairseq.wording.phrasebook import Phrasebook
from g2t_fairseq.wording.slots import SLOT

Shape = tuple[Form, ...]
Filler = Callable[[Sequence[Triple]], str]
_ARTICLE = re.compile(r"(?:^|(?<= ))(?:an?|An|^A) $")
_BEFORE_NAME = re.compile(r"\b(?:in|from|of|by|to|at|with|is|was|borders) $")
_AFTER_NAME = re.compile(r"$|[,;:)]| (?:and|but|with|in|on|at|since|from|to|that|where|\()")
_CURRENCIES = ("$", "€", "£", "¥", "₹")
_CACHED = 100  # facts of a subject whose layout is kept


class Said(NamedTuple):
    """A sentence, and the facts that it says."""

    text: str
    facts: list[Triple]


class Told(NamedTuple):
    """A graph's text."""

    text: str
    unworded: list[str]  # the predicates that none of the user's lines says
    is_plain: bool  # one of these has no shipped wording either


class _Sentence(NamedTuple):
    pattern: str  # with {} for each of `fillers`
    fillers: tuple[Filler, ...]
    facts: tuple[int, ...]


_Layout = tuple[list[_Sentence], list[int], bool]  # and what `Told` says of its facts


def told(book: Phrasebook, facts: Sequence[Triple], variant: int = 0) -> Told:
    """Each variant takes other alternatives, or else another order."""
    texts, unworded, is_plain = [], [], False
    for own in by_subject(needed(book, facts)).values():
        sentences, indexes, has_plain = _layout_of(book, own, own, variant, False)
        for pattern, fillers, _ in sentences:
            texts.append(finished(pattern.format(*[fill(own) for fill in fillers])))
        if indexes:
            unworded += [own[at][1] for at in indexes]
            is_plain |= has_plain
    return Told(" ".join(texts), unworded and list(dict.fromkeys(unworded)), is_plain)


def text_of(book: Phrasebook, facts: Sequence[Triple], variant: int = 0) -> str:
    """The text alone."""
    return told(book, facts, variant).text


def said(
    book: Phrasebook,
    facts: Sequence[Triple],
    whole: Sequence[Triple] = (),
    is_named: bool = False,
    variant: int = 0,
) -> list[Said]:
    """The sentences for some of the facts of a `whole` graph. With `is_named` they go on from a
    sentence about their first subject."""
    wholes = by_subject(whole)
    return [
        Said(_filled(sentence, own), [own[index] for index in sentence.facts])
        for at, (subject, own) in enumerate(by_subject(facts).items())
        for sentence in _layout_of(
            book, own, wholes.get(subject, own), variant, is_named and not at
        )[0]
    ]


def with_pronoun(book: Phrasebook, facts: Sequence[Triple], sentence: str) -> str:
    """A writer's sentence about the one subject of these facts, with no name at its start."""
    pronoun = context_of(book, _shape(book, facts)).pronoun if facts else "none"
    if pronoun == "none":
        return sentence
    names = [facts[0][0], *facts[0][0].split()[-1:] * (pronoun != "it")]  # or a surname
    name = rf"(?:The )?\"?(?:{'|'.join(map(re.escape, names))})\"?"
    if not (found := re.match(rf"{name}(?:(['’]s)(?= )|,?(?= [a-z]+[sd] ))", sentence)):
        return sentence
    return (PRONOUNS[pronoun][0] if found[1] else pronoun).capitalize() + sentence[found.end() :]


def claim(book: Phrasebook, fact: Triple) -> str:
    """One fact as a sentence for the checker. It keeps its predicate's own words unless a wording
    explains them, since the checker was trained on such sentences."""
    form = form_of(book, *fact[1:])
    shape = (form._replace(frame=form.claim),)
    (clause,) = clauses_of(book, shape, Context("none", False, False), 0)
    return _filled(_compiled(book, clause), [fact])


def clauses(
    book: Phrasebook, facts: Sequence[Triple], whole: Sequence[Triple] = ()
) -> Iterator[tuple[Clause, Sequence[Triple]]]:
    """Each clause before any is joined, with the facts that its indexes refer to."""
    wholes = by_subject(whole)
    for subject, own in by_subject(facts).items():
        context = context_of(book, _shape(book, wholes.get(subject, own)))
        yield from (
            (c, own) for c in clauses_of(book, _shape(book, own), context, _offset(book, own))
        )


def values_in(book: Phrasebook, clause: Clause, facts: Sequence[Triple]) -> list[str]:
    """What fills a clause's slots, but for the subject."""
    slots = (slot[0] for slot in SLOT.finditer(clause.text))
    fillers = zip(slots, _compiled(book, clause).fillers, strict=True)
    return [fill(facts) for slot, fill in fillers if not slot.startswith("{subject")]


def by_subject(facts: Sequence[Triple]) -> dict[str, list[Triple]]:
    """In the order in which the subjects first occur."""
    found: dict[str, list[Triple]] = {}
    for fact in facts:
        found.setdefault(fact[0], []).append(fact)
    return found


def _shape(book: Phrasebook, facts: Sequence[Triple]) -> Shape:
    forms = [form_of(book, predicate, obj) for _, predicate, obj in facts]
    if book.slots and forms[0].key in book.slots and facts[0][0] == facts[0][2]:
        forms[0] = forms[0]._replace(is_name=True)  # a table gives it first, if a slot asks for it
    return tuple(forms)


@lru_cache(maxsize=8)
def _period(book: Phrasebook) -> int:
    return lcm(*(len(line.templates) for line in book.lines))


def _offset(book: Phrasebook, facts: Sequence[Triple]) -> int:
    """Neighbours differ, and yet a row's text does not depend on where it stands."""
    period = _period(book)
    return zlib.crc32(facts[0][0].encode(errors="replace")) % period if period > 1 else 0


def _layout_of(
    book: Phrasebook, facts: Sequence[Triple], whole: Sequence[Triple], variant: int, is_named: bool
) -> _Layout:
    context = None if whole is facts else context_of(book, _shape(book, whole))
    layout = _layout if len(facts) <= _CACHED else _layout.__wrapped__
    return layout(book, _shape(book, facts), context, _offset(book, facts), variant, is_named)


@lru_cache(maxsize=1 << 11)
def _layout(
    book: Phrasebook,
    shape: Shape,
    context: Context | None,
    offset: int,
    variant: int,
    is_named: bool,
) -> _Layout:
    context = context or context_of(book, shape)
    found = clauses_of(book, shape, context, offset + variant)
    unworded = [clause.facts[0] for clause in found if not clause.line]
    turns = variant // lcm(*(len(clause.line.templates) for clause in found if clause.line))
    if turns and len(found) > 1:
        fixed = 1 if len(found) > 3 or not is_english(book.locale) else 0  # the opening stays
        cut = fixed + -turns % (len(found) - fixed)
        found = found[:fixed] + found[cut:] + found[fixed:cut]
    if is_english(book.locale):
        found = sentences_of(found, context.pronoun, is_named)
    is_plain = not all(shape[at].is_shipped for at in unworded)
    return [_compiled(book, clause) for clause in found], unworded, is_plain


@lru_cache(maxsize=1 << 12)
def _compiled(book: Phrasebook, clause: Clause) -> _Sentence:
    pieces = SLOT.split(clause.text[0].upper() + clause.text[1:])
    words, fillers = pieces[::3], []
    for at, (name, spec) in enumerate(zip(pieces[1::3], pieces[2::3], strict=True)):
        slot = Slot(spec or "", words[at][-12:], words[at + 1][:12], name[0] == OWN)
        fill = _filler(book, name.removeprefix(OWN), slot)
        if is_english(book.locale) and (article := _ARTICLE.search(words[at])):
            words[at], fill = words[at][: article.start()], _after_article(fill, article[0][0])
        elif words[at][-1:] in _CURRENCIES and name != "subject":
            words[at], fill = words[at][:-1], _after_currency(fill, words[at][-1])
        elif not at and not words[0] and name != "subject":
            fill = _opening(fill)
        fillers.append(fill)
    return _Sentence("{}".join(words), tuple(fillers), clause.facts)


def _filled(sentence: _Sentence, facts: Sequence[Triple]) -> str:
    return finished(sentence.pattern.format(*(fill(facts) for fill in sentence.fillers)))


def _filler(book: Phrasebook, name: str, slot: Slot) -> Filler:
    if name == "subject":
        return lambda facts: recased(facts[0][0], slot.spec)
    at, *others = indexes = list(map(int, name.removeprefix(CONDITIONS).split(",")))
    if name[0] == CONDITIONS:
        return lambda facts: conditions(value_of(*facts[at][1:]), book.locale)
    if not others:
        return lambda facts: _words(book, facts[at][1], facts[at][2], slot)

    def several(facts: Sequence[Triple]) -> str:
        values = (facts[index][1:] for index in indexes)
        words = (
            _words(book, p, o, slot) + conditions(value_of(p, o), book.locale) for p, o in values
        )
        return joined(list(dict.fromkeys(words)), book.locale)

    return several


@lru_cache(maxsize=1 << 14, typed=True)
def _words(book: Phrasebook, predicate: str, obj: str, slot: Slot) -> str:
    if book.words and (
        words := book.words.get((slot_key(predicate), book.value_key(predicate, obj)))
    ):
        return words
    # The words of a line also tell whether digits are an amount or a code.
    hint = f"{predicate} {slot.before}{slot.after}" if slot.is_own and obj.isdigit() else predicate
    words = shown(predicate, value := value_of(hint, obj), slot, book.locale)
    if not (is_english(book.locale) and words[:1].isupper()):
        return words
    if _BEFORE_NAME.search(slot.before) and _AFTER_NAME.match(slot.after) and takes_the(words):
        return f"the {words}"
    label = form_of(book, predicate, obj).words or predicate
    return words if slot.is_own or not slot.before else in_running_text(label, value, words)


def _after_article(fill: Filler, letter: str) -> Filler:
    def with_article(facts: Sequence[Triple]) -> str:
        words = fill(facts)
        has_one = words.startswith(("a ", "an ", "the ", "The "))
        return words if has_one else f"{letter}{indefinite(words)[1:]} {words}"

    return with_article


def _after_currency(fill: Filler, sign: str) -> Filler:
    def with_sign(facts: Sequence[Triple]) -> str:
        words = fill(facts)
        return f"-{sign}{words[1:]}" if words[0] == "-" else sign + words

    return with_sign


def _opening(fill: Filler) -> Filler:
    def capitalised(facts: Sequence[Triple]) -> str:
        first, space, rest = fill(facts).partition(" ")
        return (first.capitalize() if first.isalpha() and first.islower() else first) + space + rest

    return capitalised
