"""The ways to say one fact: as the corpus says it, or by the predicate's use."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from g2t_fairseq.augmentation.neutral import Reference
from g2t_fairseq.graphs.forms import DEFAULT, FORMS, forms_of
from g2t_fairseq.graphs.vocabulary import FIRST_BYTE, FIRST_FORM
from g2t_fairseq.graphs.wording import Use, Wording, wording

_ENOUGH = 3  # frames for a predicate, since users ask for as many texts
_LEAST_SHARE = 0.15  # of the best frame's weight, for any more
_USUAL = 4  # predicates have a usual pattern
_PLAIN = 0.5  # weight of the frames by use, for each of the corpus's
# WebNLG says these in ways that suit one kind of subject only: "{o} is spoken in {s}".
_NARROW = ("language", "region", "course", "part", "leader title")
_UNSOUND = re.compile(
    r"^\{s\} (?!is |was |has |had |can |won |spent |\w+s |\w+ed )"  # no verb, or a plural one
    r"|^\{s\} .* (?:is|was|are) "  # "{s} runway name is {o}" lacks its 's
    r"|^\{s\} (?:is|is now|was|has) \{o\}$"  # says nothing of the predicate
    r"|^\{s\} is [A-Z\d]|[a-z][A-Z]|\b(\w+) \1\b"
    r"|\ban? \{s\}|\ban? \{o\} |\bthey\b|\bits\b"
)
_DATE_FORMS = ("month_day", "month_day", "day_month", "month_nth", "nth_month")


class Frame(NamedTuple):
    text: str  # a clause with {s} and {o}
    weight: float
    forms: Sequence[str]  # for the object, any one of these
    alone: bool = False  # too stilted for a longer text


class _Sighting(NamedTuple):
    """Of a frame, in one reference."""

    text: str
    pattern: str
    form: str
    category: str


def kind_of(name: str) -> str:
    forms = forms_of(name)
    kinds = (("month_day", "date"), ("unit", "measure"), ("whole", "number"))
    return next((kind for form, kind in kinds if form in forms), "name")


def _exact_forms(name: str) -> Sequence[str]:
    by_kind = {"date": _DATE_FORMS, "measure": ("unit", "whole_unit"), "number": (DEFAULT, "whole")}
    return by_kind.get(kind_of(name), (DEFAULT,))


def by_use(worded: Wording, obj: str) -> list[Frame]:
    is_name = kind_of(obj) == "name"
    is_amount = kind_of(obj) in ("number", "measure") and not re.fullmatch(r"[12]\d{3}", obj)
    usual: dict[Use, dict[str, float]] = {
        Use.NOUN: {
            "the {p} of {s} is {o}": 5,
            "{s}'s {p} is {o}": 2,
            "{o} is the {p} of {s}": 2 if is_name else 0.5,
            "{o} is {s}'s {p}": 0.3,
            "{s} has a {p} of {o}": 7 * is_amount,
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


class CorpusFrames:
    """From the neutral references of one-triple graphs."""

    def __init__(self, references: Sequence[Reference]) -> None:
        found: dict[tuple[str, str], list[_Sighting]] = defaultdict(list)
        for reference in references:
            facts = reference.example.graph.facts
            if len(facts) == 1 and (use := _sighting(reference)):
                found[facts[0][1], kind_of(facts[0][2])].append(use)
        patterns = Counter(p for uses in found.values() for p in {use.pattern for use in uses})
        self._frames = {key: _weighed(uses, patterns) for key, uses in found.items()}

    def of(self, predicate: str, obj: str) -> list[Frame]:
        own = self._frames.get((predicate, kind_of(obj)), [])
        others = by_use(wording(predicate, obj), obj)
        if not own or predicate in _NARROW:
            return others
        if kind_of(obj) == "date":
            own = [frame._replace(forms=_DATE_FORMS) for frame in own]
        if len(own) >= _ENOUGH and " " in predicate:
            return own
        scale = _PLAIN * sum(f.weight for f in own) / sum(f.weight for f in others)
        return own + [frame._replace(weight=frame.weight * scale) for frame in others]


def _sighting(reference: Reference) -> _Sighting | None:
    ((_, predicate, obj),) = reference.example.graph.facts
    forms = [FORMS[i - FIRST_FORM] for i in reference.target if FIRST_FORM <= i < FIRST_BYTE]
    text = reference.text.removesuffix(".").replace("{0}", "{s}").replace("{1}", "{o}")
    if re.search('[.,;:()"]', text):
        return None
    if not (text.count("{s}") == text.count("{o}") == 1):
        return None
    # Whether a name takes "the" depends on the name, except in "the {o} region".
    nouns = "|".join(map(re.escape, predicate.split()))
    text = re.sub(rf"\b[Tt]he (?=\{{s\}}|\{{o\}}(?! (?:{nouns})\b))", "", text)
    form = next((each for each in forms if each != "capital"), DEFAULT)
    if kind_of(obj) == "measure" and "unit" not in form:
        return None
    text = text[0].lower() + text[1:] if text[1:2].islower() or text[:2] == "A " else text
    if _UNSOUND.search(text):
        return None
    return _Sighting(text, _pattern(text, predicate), form, reference.example.category)


def _pattern(text: str, predicate: str) -> str:
    """The frame less its predicate's words, as other predicates may have it too."""
    stems = "|".join(re.escape(word[:4]) for word in predicate.split())
    return re.sub(rf"(?i)(?: (?:{stems})\w*)+", " *", text)


def _weighed(uses: list[_Sighting], patterns: Counter[str]) -> list[Frame]:
    """A frame that only one writer used may be a slip, unless its pattern is a usual one. One that
    serves several of the corpus's categories is likelier to serve a new one."""
    own = defaultdict(list)
    for use in uses:
        own[use.text].append(use)
    reach = {text: len({use.category for use in each}) for text, each in own.items()}
    frames = [
        Frame(text, len(each) * reach[text], [use.form for use in each])
        for text, each in own.items()
        if (len(each) > 1 or (patterns[each[0].pattern] >= _USUAL and " are " not in text))
        and 2 * reach[text] >= max(reach.values())
    ]
    frames.sort(key=lambda frame: -frame.weight)
    best = [f for f in frames[_ENOUGH:] if f.weight >= _LEAST_SHARE * frames[0].weight]
    return frames[:_ENOUGH] + best
