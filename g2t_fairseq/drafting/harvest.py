"""Turning a model's sentences about typical rows into sentences with slots."""

import re
from collections.abc import Iterator, Mapping, Sequence

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.core.text import SENTENCE_GAP
from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.describing.describer import Describer
from g2t_fairseq.english.articles import indefinite
from g2t_fairseq.english.lexicon import word_set
from g2t_fairseq.english.plain import OBJECT, SUBJECT
from g2t_fairseq.wording.formats import Slot, shown
from g2t_fairseq.wording.shipped import NOUN
from g2t_fairseq.wording.slots import SLOT

# These add no meaning. Any other word must be one that the predicates' own sentences have.
_NEUTRAL = word_set("a an the is are has have its and with of which whose while")
_HAS = re.compile(r"\{subject\} has (?:an?|the) (.+?)(?: of)? \{.*")
_SURE = 0.9  # the faithfulness that a text needs


def harvested(
    describer: Describer, rows: Sequence[Sequence[Triple]], frames: Mapping[str, str]
) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each sentence of several slots, with their predicates. A sentence will stand for every row,
    so passing the checker once is not enough: it must also keep each predicate's own words.
    `frames` has each predicate's sentence, and in the result a slot is its number there."""
    graphs = [Graph(tuple(row)) for row in rows]
    for row, texts in zip(rows, describer.of_graphs(graphs, Settings(), 0, int, True), strict=True):
        for text, faithfulness, is_plain in texts:
            if not is_plain and (faithfulness or 0) >= _SURE:
                for sentence in SENTENCE_GAP.split(text):
                    if found := _with_slots(sentence, row, frames):
                        yield found


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+|[%°$€£]", text.lower())


def _telling(words: list[str]) -> list[str]:
    return sorted(word for word in words if word not in _NEUTRAL)


def _keeps_words(frame: str, before: str, after: str) -> bool:
    """Whether the words around a value are those of its predicate's own sentence."""
    start, _, end = frame.removeprefix(f"{SUBJECT} ").partition(OBJECT)
    if noun := NOUN.fullmatch(frame) or _HAS.fullmatch(frame):
        words = re.escape(noun[1])
        own = re.escape(start.removeprefix("has ").strip())
        wanted = rf"\b(?:{indefinite(noun[1])} {words} of|its {words} (?:is|are)|{own}) $"
    else:
        wanted = rf"{re.escape(re.sub('^(?:has|is|was) ', '', start))}$"
    return bool(re.search(wanted, before)) and after.startswith(end)


def _with_slots(
    sentence: str, row: Sequence[Triple], frames: Mapping[str, str]
) -> tuple[tuple[str, ...], str] | None:
    if re.search("[{}|#]", sentence) or not sentence.startswith(f"{row[0][0]} "):
        return None
    names, said = list(frames), []
    rest = sentence[len(row[0][0]) :].removesuffix(".")
    values = {p: shown(p, value_of(p, o), Slot(is_own=True), "") for _, p, o in row}
    for name in sorted(values, key=lambda name: -len(values[name])):
        place = rf"(?<![\w{{.,-]){re.escape(values[name])}(?![\w}}]|[.,]\d)"
        rest, count = re.subn(place, f"{{{names.index(name)}}}", rest)
        if count > 1:
            return None
        said += [name] * count
    pieces = SLOT.split(rest)
    own = [word for name in said for word in _words(SLOT.sub(" ", frames[name]))]
    if len(said) < 2 or _telling(_words(" ".join(pieces[::3]))) != _telling(own):
        return None
    for at, number in enumerate(pieces[1::3]):
        frame = frames[names[int(number)]]
        if not _keeps_words(frame, pieces[3 * at], pieces[3 * at + 3]):
            return None
    return tuple(name for name in names if name in said), "{subject}" + rest
