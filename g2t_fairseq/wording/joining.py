"""From the clauses of one subject to English sentences, which name it once."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil

from g2t_fairseq.english.plain import SUBJECT, listed
from g2t_fairseq.wording.clauses import Clause
from g2t_fairseq.wording.series import in_series
from g2t_fairseq.wording.shipped import NOUN

PRONOUNS = {"it": ("its", "it"), "he": ("his", "him"), "she": ("her", "her")}
_NAME = r"\{subject(?::[^{}]*)?\}"
_VERB = re.compile(rf"({_NAME}) (?!.*\{{subject)([a-z].*)")
_NOUN_ACTS = re.compile(r"The ([a-z]+) of \{subject\} ([a-z]+s \{\d[\d,]*\})")  # rent excludes
_KIND = re.compile(rf"{_NAME} (?:is|was) an? \{{[^{{}}]+\}}(?: [a-z]+)?")
_SHARED = re.compile(
    rf"({_NAME} (?:ha[sd]|contain(?:s|ed)|offer(?:s|ed))) (?!been |not |to |\w+ed\b(?! \w+s$))(.+)"
)
_BEFORE_PLACE = re.compile(rf"({_NAME} (?!is |was |has |offers )[a-z]+s) (?:in|on|at|near) .+")
_EVENT = re.compile(rf"({_NAME} (?:was )?[a-z]+) ((?:on|in|by) \{{[^{{}}]+\}})")
_COORDINATES = re.compile(
    rf"({_NAME}) has a (l\w+itude) of ([^|,]+)\|\1 has a (l\w+itude) of ([^|,]+)"
)
_MENTION = re.compile(rf"{_NAME}|\b(?:[Ii]ts?|[Ss]?[Hh]e|[Hh]is|[Hh]er)\b(?<![Tt]he)")
_MOST = 3  # clauses in a sentence


def sentences_of(clauses: Sequence[Clause], pronoun: str, is_named: bool) -> list[Clause]:
    """With `is_named`, an earlier sentence has named the subject."""
    merged = list(_lists(_merged(in_series(clauses))))
    if pronoun != "none":
        merged = list(_noun_lists(merged, pronoun))
    if not is_named:
        merged = _name_first(merged)
    sentences: list[Clause] = []
    count = 0
    for clause in merged:
        last = sentences[-1] if sentences else None
        if last and last.is_simple and clause.is_simple and (text := _and(last, clause, pronoun)):
            count += 1
            is_open = pronoun == "none" and count < _MOST
            sentences[-1] = Clause(text, last.facts + clause.facts, None, is_open)
        else:
            sentences.append(clause)
            count = 1
    for at, sentence in enumerate(list(sentences)):
        if is_named:
            sentences[at] = sentence._replace(text=_referring(sentence.text, pronoun))
        is_named = bool(_MENTION.search(sentence.text))  # after any other, "it" would be unclear
    return sentences


def _merged(clauses: Sequence[Clause]) -> list[Clause]:
    """ "is a museum in Lyon, France", and "was born on 3 May 1901 in Lyon"."""
    merged: list[Clause] = []
    events: dict[str, int] = {}
    for clause in clauses:
        last, event = merged[-1] if merged else None, _EVENT.fullmatch(clause.text)
        at, slot = len(merged) - 1, clause.text[clause.text.rfind("{") :]
        if last and clause.nesting > last.nesting >= 0:
            text = f"{last.text}, {slot}"
        elif last and clause.nesting == last.nesting >= 0:
            text = f"{last.text} ({slot})"
        elif last and clause.nesting >= 0 and _KIND.fullmatch(last.text):
            text = f"{last.text} in {slot}"
        elif last and (pair := _COORDINATES.fullmatch(f"{last.text}|{clause.text}")):
            text, clause = (
                "{} lies at {} {} and {} {}".format(*pair.groups()),
                clause._replace(is_simple=False),
            )
        elif event and clause.is_simple and event[1] in events and not clause.line:
            at = events.pop(event[1])
            text = f"{merged[at].text} {event[2]}"
        else:
            if event and clause.is_simple and not clause.line and not event[1].endswith(" is"):
                events[event[1]] = len(merged)
            merged.append(clause)
            continue
        is_simple = merged[at].is_simple and clause.is_simple
        merged[at] = Clause(text, merged[at].facts + clause.facts, None, is_simple, clause.nesting)
    return merged


def _lists(clauses: Sequence[Clause]) -> Iterator[Clause]:
    """ "has a length of 3, 5 beds and a bar, but no lift or pool"."""

    def verb(clause: Clause) -> object:
        shared = _SHARED.fullmatch(clause.text) if clause.is_simple else None
        shared = shared or (clause.is_simple and _BEFORE_PLACE.fullmatch(clause.text)) or None
        return shared[1] if shared else object()

    for words, group in groupby(clauses, verb):
        run = list(group)
        if len(run) == 1:
            yield run[0]
            continue
        run.sort(key=lambda clause: clause.text.startswith(f"{words} no "))
        values = sum(clause.text.count("{") - 1 for clause in run)
        size = ceil(len(run) / max(ceil(values / _MOST), ceil(len(run) / (2 * _MOST))))
        for some in (run[at : at + size] for at in range(0, len(run), size)):
            items = _items([clause.text.removeprefix(f"{words} ") for clause in some])
            facts = tuple(fact for clause in some for fact in clause.facts)
            yield Clause(f"{words} {items}", facts, None, len(some) == 1)


def _noun_lists(clauses: Sequence[Clause], pronoun: str) -> Iterator[Clause]:
    """ "Its block is p, its symbol is Cl and its radius is 100"."""

    def is_noun(clause: Clause) -> bool:
        return clause.is_simple and not clause.line and bool(NOUN.fullmatch(clause.text))

    for are_nouns, group in groupby(clauses, is_noun):
        run = list(group)
        while are_nouns and len(run) >= _MOST and len(run) != _MOST + 1:
            (first, *rest), run = run[:_MOST], run[_MOST:]
            texts = [first.text, *(_referring(c.text, pronoun, is_start=False) for c in rest)]
            facts = tuple(fact for clause in (first, *rest) for fact in clause.facts)
            yield Clause(f"{', '.join(texts[:-1])}, and {texts[-1]}", facts)
        yield from run


def _items(items: list[str]) -> str:
    had = [item for item in items if not item.startswith("no ")]
    lacked = [item.removeprefix("no ") for item in items if item.startswith("no ")]
    denial = "no " + " or ".join(filter(None, (", ".join(lacked[:-1]), *lacked[-1:])))
    return f"{listed(had)}, but {denial}" if had and lacked else listed(had) if had else denial


def _name_first(clauses: list[Clause]) -> list[Clause]:
    """A user's sentence may start with "It", and its row may lack the one that has the name."""
    if not clauses or re.search(_NAME, clauses[0].text):
        return clauses
    if re.match(r"(?:It|He|She|Its|His|Her) ", clauses[0].text):
        word, _, rest = clauses[0].text.partition(" ")
        name = SUBJECT + "'s" * (word in ("Its", "His", "Her"))
        return [clauses[0]._replace(text=f"{name} {rest}"), *clauses[1:]]
    first = next((at for at, c in enumerate(clauses) if re.search(_NAME, c.text)), 0)
    return [clauses[first], *clauses[:first], *clauses[first + 1 :]]


def _and(first: Clause, second: Clause, pronoun: str) -> str:
    """Two clauses as one, or "" if they cannot be."""
    verb, noun = _VERB.fullmatch(second.text), NOUN.fullmatch(second.text)
    if verb and _VERB.fullmatch(first.text):
        if pronoun == "none" and first.text.count(" and ") == 1:
            return f"{first.text.replace(' and ', ', ')} and {verb[2]}"
        return f"{first.text}{',' * (', ' in first.text)} and {verb[2]}"
    is_about_it = _VERB.fullmatch(first.text) or NOUN.fullmatch(first.text)
    if pronoun == "none" or not is_about_it or not (verb or noun):
        return ""
    return f"{first.text}, and {_referring(second.text, pronoun, is_start=False)}"


def _referring(text: str, pronoun: str, is_start: bool = True) -> str:
    """With a pronoun for the name, where it can mean nothing else."""
    noun = NOUN.fullmatch(text)
    if pronoun == "none":
        return f"{SUBJECT}'s {noun[1]} {noun[3]} {noun[4]}" if noun and noun[1] else text
    owner, target = PRONOUNS[pronoun]
    if acts := _NOUN_ACTS.fullmatch(text):
        text = f"{owner} {acts[1]} {acts[2]}"
    elif noun:
        text = f"{owner} {noun[1] or noun[2]} {noun[3]} {noun[4]}"
    elif rest := re.fullmatch(rf"{_NAME}(['’]s)? ([a-z].*)", text):
        text = f"{owner if rest[1] else pronoun} {rest[2]}"
    elif rest := re.fullmatch(rf"For {_NAME}, ([a-z].*)", text):
        text = rest[1]
    else:
        return re.sub(rf"(?<=[a-z] ){_NAME}$", target, text)
    return text[0].upper() + text[1:] if is_start else text
