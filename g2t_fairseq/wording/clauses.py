"""Choosing a clause for each fact of one subject, with the fullest of the user's lines first."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from g2t_fairseq.core.values.units import units_of
from g2t_fairseq.english.articles import GRAMMAR
from g2t_fairseq.english.plain import OBJECT, SUBJECT
from g2t_fairseq.english.qualifiers import in_tense
from g2t_fairseq.english.usage import is_plural
from g2t_fairseq.wording.formats import is_english
from g2t_fairseq.wording.forms import ENDED, PERSON, PLACE, Form
from g2t_fairseq.wording.phrasebook import Line, Phrasebook
from g2t_fairseq.wording.shipped import IS_IN, NOUN
from g2t_fairseq.wording.slots import SLOT, renamed

OWN, CONDITIONS = "!", "?"  # marks in a slot: the line is the user's; it holds a fact's qualifiers
_LASTING = re.compile(
    r"is (?:buried|known|named|also known|described|said|listed)|has (?:the|works)"
)


class Context(NamedTuple):
    """What all the facts of a subject show of it."""

    pronoun: str  # or "none"
    is_place: bool
    has_ended: bool


class Clause(NamedTuple):
    """Its slots hold the indexes of facts: {3} or {3,4:lower}."""

    text: str
    facts: tuple[int, ...]
    line: Line | None = None
    is_simple: bool = False  # it may be joined to another
    nesting: int = -1
    bit: str = ""  # "0" or "1", if that is its bare value


def context_of(book: Phrasebook, forms: Sequence[Form]) -> Context:
    """A person whose gender is not given has no pronoun."""
    cues = {cue for form in forms for cue in form.cue.split()}
    genders = sorted(cues & {"he", "she"})
    pronoun = "none" if genders or PERSON in cues else "it"
    pronoun = genders[0] if len(genders) == 1 and PERSON in cues else pronoun  # not a man's coat
    pronoun = (book.pronoun or pronoun) if is_english(book.locale) else "none"
    return Context(pronoun, PLACE in cues and pronoun == "it", ENDED in cues)


def clauses_of(
    book: Phrasebook, forms: Sequence[Form], context: Context, choice: int
) -> list[Clause]:
    """The user's lines in their file's order, and then the rest. `choice` picks alternatives."""
    groups: dict[tuple[object, ...], list[int]] = {}
    by_value = {line.says[0] for line in book.lines if line.says[0][1] is not None}
    for at, form in enumerate(forms):
        value = form.value_key if (form.key, form.value_key) in by_value else None
        alone = at if OBJECT not in form.frame or form.answer is not None else None
        groups.setdefault((form.key, value, form.tense, alone), []).append(at)
    free: dict[str, list[list[int]]] = {}
    for group in groups.values():
        free.setdefault(forms[group[0]].key, []).append(group)
    own = sorted(_own(book, forms, free, choice), key=lambda found: found[0])
    rest = sorted(
        (group for of_key in free.values() for group in of_key if not forms[group[0]].is_name),
        key=lambda group: (*forms[group[0]].rank, group[0]),
    )
    return [clause for _, clause in own] + [_shipped(book, forms, group, context) for group in rest]


def _own(
    book: Phrasebook, forms: Sequence[Form], free: dict[str, list[list[int]]], choice: int
) -> Iterator[tuple[int, Clause]]:
    """It takes what it says out of `free`. A line for one value wins over any other, except
    over a fuller one that has its own words for yes and no."""

    def fitting(line: Line, key: str, value: str | None) -> list[int] | None:
        for group in free.get(key, ()):
            is_whole = not any(forms[at].is_qualified or forms[at].is_partial for at in group)
            if value in (None, forms[group[0]].value_key) and (is_whole or len(line.says) == 1):
                return group
        return None

    def rank(item: tuple[int, Line]) -> tuple[bool, int]:
        key, value = item[1].says[0]
        return value is None or key in book.asked, -len(item[1].says)

    for position, line in sorted(enumerate(book.lines), key=rank):
        while all(found := [fitting(line, *key) for key in line.says]):
            taken = [group for group in found if group]
            said = [group for group in taken if not forms[group[0]].is_name] or taken
            for group in said:
                free[forms[group[0]].key].remove(group)
            template = line.templates[choice % len(line.templates)]
            names = {key: group for (key, _), group in zip(line.says, taken, strict=True)}
            names["object"] = names.get("object", taken[0])
            names.pop("subject", None)
            yield position, _filled(book, template, names, forms, line)


def _shipped(book: Phrasebook, forms: Sequence[Form], group: list[int], context: Context) -> Clause:
    form = forms[group[0]]
    frame = form.list_frame if len(group) > 1 else form.frame
    if form.nesting >= 0 and context.is_place and not form.is_partial:
        frame = IS_IN
    is_lasting = NOUN.fullmatch(frame) or _LASTING.search(frame)
    if context.has_ended and not form.tense and not is_lasting and is_english(book.locale):
        frame = in_tense(frame, "past", SUBJECT) if frame.startswith(SUBJECT) else frame
    return _filled(book, frame, {"object": group}, forms, None)


def _for_several(frame: str) -> str:
    noun = NOUN.fullmatch(frame)
    if noun and noun[1] and noun[3] == "is":
        words = noun[1] if is_plural(noun[1].split()[-1]) else GRAMMAR.plural_noun(noun[1])
        return f"The {words} of {SUBJECT} are {noun[4]}"
    if named := re.fullmatch(
        r"(\{subject\} (?:has|holds|is in) the )([^{]+?)( (?:of )?\{.*)", frame
    ):
        is_several = is_plural(named[2].split()[-1])
        return named[1] + (named[2] if is_several else GRAMMAR.plural_noun(named[2])) + named[3]
    return frame


def _filled(
    book: Phrasebook,
    frame: str,
    groups: dict[str, list[int]],
    forms: Sequence[Form],
    line: Line | None,
) -> Clause:
    facts = tuple(dict.fromkeys(at for group in groups.values() for at in group))
    form, is_alone = forms[facts[0]], not line or len(line.says) == 1
    if line and book.asked:
        frame = _answered(frame, {key: forms[group[0]] for key, group in groups.items()})
    if line and form.is_partial:
        frame += ", among others" if is_english(book.locale) else " …"
    if is_english(book.locale):
        frame = _agreeing(frame, {k: forms[g[0]] for k, g in groups.items() if len(g) == 1})
        is_series = form.is_qualified and form.type == "number"  # as a population over the years
        if is_alone and len(facts) > 1 and (line or form.is_shipped) and not is_series:
            frame = _for_several(frame)
        frame = in_tense(frame, form.tense, SUBJECT)
    words = SLOT.sub("", frame)
    is_simple = is_alone and len(facts) == 1 and not (form.is_long or form.is_qualified)
    is_simple &= not re.search(r"[,;:.!?]| (?:and|or|but|that|which) ", words)
    is_in = re.fullmatch(r"\{subject\} (?:is|was) in \{object\}", frame) and is_simple
    names = {
        key: "subject" if forms[group[0]].is_name else OWN * bool(line) + ",".join(map(str, group))
        for key, group in groups.items()
    }
    text = renamed(frame, names)
    if len(facts) == 1 and form.is_qualified:
        text += f"{{{CONDITIONS}{facts[0]}}}"
    is_bare = is_simple and not (line or form.is_shipped)
    bit = "0" * form.is_zero + "1" * form.is_one if is_bare else ""
    return Clause(text, facts, line, is_simple, form.nesting if is_in else -1, bit)


def _answered(frame: str, forms: dict[str, Form]) -> str:
    """{lift:a/no} becomes "a" or "no". A value that is neither yes nor no is shown itself."""

    def words(slot: re.Match[str]) -> str:
        if "/" not in (slot[2] or ""):
            return slot[0]
        answer = forms[slot[1]].answer if slot[1] in forms else None
        return f"{{{slot[1]}}}" if answer is None else slot[2].split("/")[not answer]

    return " ".join(SLOT.sub(words, frame).split()).replace(" ,", ",") or SUBJECT


def _agreeing(frame: str, forms: dict[str, Form]) -> str:
    """On a day but in a year, and one bed but two beds."""
    for key, form in forms.items():
        slot = rf"\{{{re.escape(key)}(?::(?!year|month)[^{{}}]*)?\}}"
        if form.type == "date":
            verb = r"(?<!based)(?<!depends)(?<!relies)(?<!due) "
            frame = re.sub(rf"{verb}(?:on|in)(?= {slot})", " on" if form.is_day else " in", frame)
        elif form.is_zero and is_plural(re.sub(rf"^.*has {slot} (?:[a-z-]+ )*", "", frame)):
            frame = re.sub(rf"(?<=has ){slot}", "no", frame)
        elif form.is_one and (
            counted := re.search(
                rf"{slot} ((?:[a-z-]+ |\{{[^{{}}]+\}} ){{0,2}}?)([a-z]+s)\b", frame
            )
        ):
            is_noun = is_plural(counted[2]) and counted[2] not in ("has", "was", "as", "its", "is")
            is_noun &= not any(map(units_of, counted[1].split()[:1]))  # "1 mm holes"
            if is_noun and not {"of", "in", "and", "per", "a", "for"} & set(counted[1].split()):
                one = GRAMMAR.singular_noun(counted[2]) or counted[2]
                frame = frame[: counted.start(2)] + one + frame[counted.end() :]
    return frame
