"""Frames: clauses with gaps for a subject and an object, which say one fact plainly."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from g2t_fairseq.english.articles import article_before
from g2t_fairseq.english.forms import DEFAULT, forms_of
from g2t_fairseq.english.usage import Use, Wording

DATE_FORMS = ("month_day", "month_day", "day_month", "month_nth", "nth_month")


class Frame(NamedTuple):
    """One way to say a fact."""

    text: str  # a clause with {s} and {o}
    weight: float
    forms: Sequence[str]  # for the object, any one of these
    alone: bool = False  # too stilted for a longer text


def kind_of(name: str) -> str:
    """Whether a value is a date, a measure with its unit, a number or a name."""
    forms = forms_of(name)
    kinds = (("month_day", "date"), ("unit", "measure"), ("whole", "number"))
    return next((kind for form, kind in kinds if form in forms), "name")


def _exact_forms(name: str) -> Sequence[str]:
    by_kind = {"date": DATE_FORMS, "measure": ("unit", "whole_unit"), "number": (DEFAULT, "whole")}
    return by_kind.get(kind_of(name), (DEFAULT,))


def by_use(worded: Wording, obj: str) -> list[Frame]:
    """The frames that suit a predicate's use, such as "the {p} of {s} is {o}" for a noun."""
    is_name = kind_of(obj) == "name"
    is_amount = kind_of(obj) in ("number", "measure") and not re.fullmatch(r"[12]\d{3}", obj)
    usual: dict[Use, dict[str, float]] = {
        Use.NOUN: {
            "the {p} of {s} is {o}": 5,
            "{s}'s {p} is {o}": 2,
            "{o} is the {p} of {s}": 2 if is_name else 0.5,
            "{o} is {s}'s {p}": 0.3,
            "{s} has " + article_before(worded.text, "a") + " {p} of {o}": 7 * is_amount,
        },
        Use.PLURAL: {
            "the {p} of {s} include {o}": 4,
            "{s}'s {p} include {o}": 2,
            "{o} is one of the {p} of {s}": 2,
        },
        Use.COUNT: {"{s} has {o} {p}": 8, "{s} has a total of {o} {p}": 1},
        Use.VERB: {"{s} {p} {o}": 6},
        Use.PASSIVE: {"{s} {p} {o}": 6, "{o} {a} {s}": 2},
    }
    stilted = {
        Use.COUNT: ["it is {s} that has {o} {p}"],
        Use.VERB: ["it is {s} that {p} {o}", "it is {o} that {s} {p}"],
        Use.PASSIVE: ["it was {o} that {a} {s}"],
    }.get(worded.use, [])
    text, active = (re.sub("[{}]", "", words) for words in (worded.text, worded.active))
    return [
        Frame(
            frame.replace("{p}", text).replace("{a}", active),
            weight,
            _exact_forms(obj),
            frame in stilted,
        )
        for frame, weight in (usual[worded.use] | dict.fromkeys(stilted, 1.0)).items()
        if weight
    ]
