"""The ways in which the training corpus says one fact."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from g2t_fairseq.english.forms import DEFAULT
from g2t_fairseq.english.frames import DATE_FORMS, Frame, by_use, kind_of
from g2t_fairseq.english.usage import wording
from g2t_fairseq.models.cge.augmentation.neutral import Reference
from g2t_fairseq.models.cge.encoding.vocabulary import Layout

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


class _Sighting(NamedTuple):
    """Of a frame, in one reference."""

    text: str
    pattern: str
    form: str
    category: str


class CorpusFrames:
    """From the neutral references of one-triple graphs."""

    def __init__(self, references: Sequence[Reference], layout: Layout) -> None:
        found: dict[tuple[str, str], list[_Sighting]] = defaultdict(list)
        for reference in references:
            facts = reference.pair.graph.facts
            if len(facts) == 1 and (use := _sighting(reference, layout)):
                found[facts[0][1], kind_of(facts[0][2])].append(use)
        patterns = Counter(p for uses in found.values() for p in {use.pattern for use in uses})
        self._frames = {key: _weighed(uses, patterns) for key, uses in found.items()}

    def of(self, predicate: str, obj: str) -> list[Frame]:
        """The frames for a fact, with plain ones added where the corpus has too few."""
        seen = self._frames.get((predicate, kind_of(obj)), [])
        others = by_use(wording(predicate, obj), obj)
        if not seen or predicate in _NARROW:
            return others
        if kind_of(obj) == "date":
            seen = [frame._replace(forms=DATE_FORMS) for frame in seen]
        if len(seen) >= _ENOUGH and " " in predicate:
            return seen
        scale = _PLAIN * sum(f.weight for f in seen) / sum(f.weight for f in others)
        return seen + [frame._replace(weight=frame.weight * scale) for frame in others]


def _sighting(reference: Reference, layout: Layout) -> _Sighting | None:
    ((_, predicate, obj),) = reference.pair.graph.facts
    forms = [layout.form_names[i] for i in reference.target if i in layout.form_names]
    text = reference.text.removesuffix(".").replace("{0}", "{s}").replace("{1}", "{o}")
    if re.search('[.,;:()"]', text):
        return None
    if not (text.count("{s}") == text.count("{o}") == 1):
        return None
    # Whether a name takes "the" depends on the name, except in "the {o} region".
    nouns = "|".join(map(re.escape, predicate.split()))
    text = re.sub(rf"\b[Tt]he (?=\{{s\}}|\{{o\}}(?! (?:{nouns})\b))", "", text)
    form = next((form for form in forms if form != "capital"), DEFAULT)
    if kind_of(obj) == "measure" and "unit" not in form:
        return None
    text = text[0].lower() + text[1:] if text[1:2].islower() or text[:2] == "A " else text
    if _UNSOUND.search(text):
        return None
    return _Sighting(text, _pattern(text, predicate), form, reference.pair.category)


def _pattern(text: str, predicate: str) -> str:
    """The frame less its predicate's words, as other predicates may have it too."""
    stems = "|".join(re.escape(word[:4]) for word in predicate.split())
    return re.sub(rf"(?i)(?: (?:{stems})\w*)+", " *", text)


def _weighed(uses: list[_Sighting], patterns: Counter[str]) -> list[Frame]:
    """A frame that only one writer used may be a slip, unless its pattern is a usual one. One that
    serves several of the corpus's categories is likelier to serve a new one."""
    by_text = defaultdict(list)
    for use in uses:
        by_text[use.text].append(use)
    reach = {text: len({use.category for use in sightings}) for text, sightings in by_text.items()}
    frames = [
        Frame(text, len(sightings) * reach[text], [use.form for use in sightings])
        for text, sightings in by_text.items()
        if (
            len(sightings) > 1 or (patterns[sightings[0].pattern] >= _USUAL and " are " not in text)
        )
        and 2 * reach[text] >= max(reach.values())
    ]
    frames.sort(key=lambda frame: -frame.weight)
    best = [f for f in frames[_ENOUGH:] if f.weight >= _LEAST_SHARE * frames[0].weight]
    return frames[:_ENOUGH] + best
