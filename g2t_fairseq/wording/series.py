"""Columns of one kind, which an editor says together: flags, and an amount year by year."""

import re
from collections.abc import Callable, Sequence
from datetime import date

from g2t_fairseq.english.plain import SUBJECT, listed
from g2t_fairseq.wording.clauses import Clause

_MARKED = re.compile(r"(\{subject\} (?:is|was) marked) (“yes”|“no”) for (.+)")
_BIT = re.compile(r"The ([\w -]+|“[^”]+”)(?<!” value)(?: value)? of \{subject\} is (\{\d+\})")
_YEARLY = re.compile(
    r"(?:The|\{subject\} has an?) ((?:19|20)\d\d) ([^{}]+?) of (?:\{subject\} (is|are) )?(\{.+)"
)
_FEWEST_BITS = 3  # fewer may well be counts or ranks
_MOST = 12  # facts in a sentence
Member = tuple[Clause, re.Match[str]]


def in_series(clauses: Sequence[Clause]) -> list[Clause]:
    """Each series takes the place of its first clause. Of the user's lines, it takes only
    those that are still as they were drafted."""
    marks: list[Member] = []
    bits: list[Member] = []
    yearly: dict[str, list[Member]] = {}
    for clause in clauses:
        if not clause.is_simple or len(clause.facts) > 1:
            continue
        if found := _MARKED.fullmatch(clause.text):
            marks.append((clause, found))
        elif clause.bit and (found := _BIT.fullmatch(clause.text)):
            bits.append((clause, found))
        elif not clause.line and (found := _YEARLY.fullmatch(clause.text)):
            yearly.setdefault(found[2], []).append((clause, found))
    series: list[tuple[list[Member], Callable[[list[Member]], str]]] = [(marks, _marks)]
    series += [(bits, _bits)] * (len(bits) >= _FEWEST_BITS)
    series += [(members, _years) for members in yearly.values()]
    joined: dict[Clause, Clause | None] = {}
    for members, words in series:
        for some in (members[at : at + _MOST] for at in range(0, len(members), _MOST)):
            if len(some) > 1:
                joined |= dict.fromkeys(clause for clause, _ in some)
                facts = tuple(clause.facts[0] for clause, _ in some)
                joined[some[0][0]] = Clause(words(some), facts)
    return list(filter(None, (joined.get(clause, clause) for clause in clauses)))


def _tallied(labels: dict[str, list[str]]) -> str:
    return ", and ".join(f"{value} for {listed(some)}" for value, some in labels.items() if some)


def _marks(members: list[Member]) -> str:
    labels = {v: [found[3] for _, found in members if found[2] == v] for v in ("“yes”", "“no”")}
    return f"{members[0][1][1]} {_tallied(labels)}"


def _bits(members: list[Member]) -> str:
    """A 1 may mean yes, but only the table's owner knows that."""
    groups = ([found for clause, found in members if clause.bit == bit] for bit in "10")
    labels = {group[0][2]: [found[1] for found in group] for group in groups if group}
    return f"{SUBJECT} has a value of {_tallied(labels)}"


def _years(members: list[Member]) -> str:
    years = sorted((found for _, found in members), key=lambda found: found[1])
    is_over, is_plural = int(years[-1][1]) < date.today().year, years[0][3] == "are"
    verb = ("is", "are", "was", "were")[2 * is_over + is_plural]
    values = [f"{found[4]} {'in' if is_over else 'for'} {found[1]}" for found in years]
    return f"The {years[0][2]} of {SUBJECT} {verb} {listed(values)}"
