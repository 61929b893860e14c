"""Writing the page that a user reviews: a sentence for each predicate, with an example."""

import logging
import re
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.language import ENGLISH
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.core.values.value import Value
from g2t_fairseq.describing.describer import Describer
from g2t_fairseq.drafting.advice import is_surname_first, questions, reason_to_leave_out
from g2t_fairseq.drafting.harvest import harvested
from g2t_fairseq.drafting.suggestions import Suggestion, suggestions
from g2t_fairseq.drafting.survey import Field, Survey
from g2t_fairseq.english.plain import OBJECT, SUBJECT
from g2t_fairseq.english.running import in_running_text
from g2t_fairseq.english.values import has_header_unit, plain_predicate, plain_value
from g2t_fairseq.graphs.readers import opened_input
from g2t_fairseq.storage.shipped import FilePath
from g2t_fairseq.wording.clauses import context_of
from g2t_fairseq.wording.file import FORMAT, LEAVE_OUT, wording_in
from g2t_fairseq.wording.forms import COORDINATE, Form, form_of
from g2t_fairseq.wording.patterns import said, text_of
from g2t_fairseq.wording.phrasebook import EMPTY
from g2t_fairseq.wording.shipped import IS_IN
from g2t_fairseq.wording.slots import renamed

_HEAD = f"""\
# Read each sentence with its example, and change what is wrong. Answer the lines with a "?".
# {{subject}} is a row's name, and {{object}} is the value of the column before the "|".
#   A sentence over several columns:   {{subject}} is a {{kind:lower}} in {{town}}.
#   Formats:   {{price:,.0f}} {{share:.0%}} {{sales:millions}} {{artist:turned}} {{subject:title}}
#   Words for yes and no:   {{subject}} has {{lift:a/no}} lift.
#   Words for a value:   size = XL | extra large
#   Saying nothing of a column:   notes | {LEAVE_OUT}
wording format | {FORMAT}
"""
_GROUP = 3  # predicates that the model is given at once
_SECONDS = 60  # after which the model is asked no more
_VALUE = 60  # characters in a value that may share a sentence
_EXAMPLE = 200  # characters
_ODD = 3  # further examples under a line
_log = logging.getLogger(__name__)


def draft_wording(
    source: FilePath | Any, describer: Describer | None = None, **options: Any
) -> str:
    """The text of a wording file for a file, a DataFrame or a library's graph. The options are
    those of `read_graphs`. Without a `describer`, the default model words the typical rows."""
    reading, records = opened_input(source, **options)
    reading.is_thinned = True
    return drafted(Survey.of(records, reading.columns), describer or Describer())


def drafted(
    survey: Survey, describer: Describer, tell: Callable[[str], object] = _log.warning
) -> str:
    """The same, for an input that has been read. `tell` hears what a chat model will be sent."""
    if describer.writer.language != ENGLISH:
        raise InputError("a draft needs a model that writes English")
    reasons = {name: reason_to_leave_out(field, survey) for name, field in survey.fields.items()}
    fields = [field for name, field in survey.fields.items() if not reasons[name]]
    if not fields:
        reasons, fields = {}, list(survey.fields.values())
    rows = {field.name: survey.typical([field.name])[0] for field in fields}
    facts = {name: next(f for f in row if f[1] == name) for name, row in rows.items()}
    forms = {name: form_of(EMPTY, *fact[1:]) for name, fact in facts.items()}
    fields.sort(key=lambda field: forms[field.name].rank)
    frames = {f.name: _frame(f, facts[f.name], forms[f.name], rows[f.name]) for f in fields}
    offers: list[Suggestion] = []
    if describer.endpoint:
        offers = suggestions(describer.endpoint, survey, fields, describer.asked_checker, tell)
    sentences = {} if describer.endpoint else _by_model(describer, survey, fields, frames, forms)
    taken = {offer.names[0]: offer.line for offer in offers if not (offer.doubt or offer.names[1:])}
    blocks = [_HEAD + _pronoun(survey)]
    blocks += ["\n".join(_offered(offer, survey)) for offer in offers if offer.names[1:]]
    for field in fields:
        names = next((names for names in sentences if field.name in names), (field.name,))
        if names[0] != field.name:
            continue
        asked = [f"# ? {q}" for name in names for q in questions(survey.fields[name], forms[name])]
        asked += (
            text for o in offers if o.names == names and o.doubt for text in _offered(o, survey)
        )
        if len(names) > 1:
            lines = _shown(" | ".join(sentences[names]), survey.typical(names)[0], names, survey)
        elif field.name in taken and field.type != "truth":
            lines = _shown(taken[field.name], rows[field.name], names, survey)
        else:
            lines = list(_lines(field, frames[field.name], rows[field.name], survey))
        blocks.append("\n".join(asked + lines))
    blocks += [
        f"# ? Should {field.written} stay out? It is left out because {reasons[name]}.\n"
        f"{field.written} | {LEAVE_OUT}\n#   Its values are like {next(iter(field.values)):.60}"
        for name, field in survey.fields.items()
        if reasons.get(name)
    ]
    text = "\n\n".join(block.rstrip() for block in blocks)
    return "\n".join([text, "", *_whole_texts(text, survey), ""])


def _offered(offer: Suggestion, survey: Survey) -> list[str]:
    """A line that says more than the data is a comment, which has no effect until it is taken."""
    line, *examples = _shown(offer.line, survey.typical(offer.names)[0], offer.names, survey)
    if not offer.doubt:
        return [line, *examples]
    how = "remove its #" if offer.names[1:] else "put it in place of the line below"
    return [
        f"# ? Is this right? The model suggests it, but {offer.doubt}. If so, {how}.",
        f"# {line}",
        examples[0],
    ]


def _whole_texts(draft: str, survey: Survey) -> list[str]:
    """The rows that have most facts, fewest, and the oddest name."""
    book, rows = wording_in(draft.split("\n"), "the draft"), survey.rows
    oddest = max(rows, key=lambda row: len(re.findall(r"[^\w ]|[A-Z]{4}", row[0][0])))
    chosen = (max(rows, key=len), min(rows, key=len), oddest)
    texts = dict.fromkeys(text_of(book, book.kept(row)) for row in chosen)
    return [
        "# As drafted, whole rows read like this.",
        *(f"#   {_cut(t, 5 * _EXAMPLE)}" for t in texts if t),
    ]


def _cut(text: str, most: int = _EXAMPLE) -> str:
    return text[:most] + "…" * (len(text) > most)


def _pronoun(survey: Survey) -> str:
    """People's pronouns are chosen row by row, so they need no line."""
    shapes = ([form_of(EMPTY, *fact[1:]) for fact in row] for row in survey.rows)
    if all(context_of(EMPTY, shape).pronoun == "it" for shape in shapes):
        return '\n# If the rows are people, write "none" here.\npronoun | it\n'
    return ""


def _is_flag(field: Field) -> bool:
    return field.type == "number" and {value.meaning.value for value in field.values} <= {"0", "1"}


def _frame(field: Field, fact: Triple, form: Form, row: Sequence[Triple]) -> str:
    """A line's own words must give a header's unit."""
    context = context_of(EMPTY, [form_of(EMPTY, *other[1:]) for other in row])
    frame = IS_IN if form.nesting >= 0 and context.is_place else form.frame
    frame, value = frame.removesuffix(", among others"), value_of(*fact[1:])
    if _is_flag(field) and not frame.endswith(
        OBJECT
    ):  # "has 1 locker" may only mean that it has some
        frame = f"The “{plain_predicate(field.name, value)}” value of {SUBJECT} is {OBJECT}"
    if has_header_unit(*fact[1:]):
        bare = Value("7", value.meaning._replace(value="7", bound=""))
        frame = frame.replace(OBJECT, plain_value(field.name, bare).replace("7", OBJECT, 1))
    if form.type == "date" and not form.is_day:
        frame = frame.replace(f" on {OBJECT}", f" in {OBJECT}")
    frame = re.sub(r'[|"]', "/", frame).replace(" #", " number")
    return frame.replace(OBJECT, _slot(field, form)) if not frame.startswith(OBJECT) else frame


def _slot(field: Field, form: Form) -> str:
    """The format that suits most of the values."""
    if is_surname_first(field):
        return "{object:turned}"
    pairs = [(v, in_running_text(form.words or field.name, v, v)) for v in field.values]
    if 2 * sum(words.startswith("“") and words != v for v, words in pairs) > len(pairs):
        return f"“{OBJECT}”"
    is_common = 2 * sum(words != v and words.lower() == v.lower() for v, words in pairs) > len(
        pairs
    )
    has_initials = any(re.search(r"[A-Z]{2}|[a-z][A-Z]", value) for value in field.values)
    return ("{object:lowerfirst}" if has_initials else "{object:lower}") if is_common else OBJECT


def _may_share(field: Field, frame: str, form: Form) -> bool:
    """Places and coordinates are joined by grammar."""
    is_short = max(map(len, field.values)) < _VALUE and field.type != "address"
    is_joined = form.nesting >= 0 or COORDINATE.search(frame)
    is_slot = frame.count(OBJECT) == 1 and field.name.lower() not in ("subject", "object")
    return field.is_single and is_short and is_slot and not (_is_flag(field) or is_joined)


def _by_model(
    describer: Describer,
    survey: Survey,
    fields: list[Field],
    frames: dict[str, str],
    forms: dict[str, Form],
) -> dict[tuple[str, ...], list[str]]:
    """Only neighbours that the same rows have share a sentence, so none needs a second line."""
    plain = {
        field.name for field in fields if _may_share(field, frames[field.name], forms[field.name])
    }
    together = [
        [field.name for field in run if field.name in plain]
        for _, run in groupby(fields, lambda field: (field.presence, field.name in plain))
    ]
    groups = [some[at : at + _GROUP] for some in together for at in range(0, len(some), _GROUP)]
    slots = {str(at): survey.fields[name].written for at, name in enumerate(frames)}
    chosen: dict[tuple[str, ...], list[str]] = {}
    end = time.monotonic() + _SECONDS
    for group in groups:
        if len(group) < 2 or describer.is_patterns or time.monotonic() > end:
            continue
        rows = [[fact for fact in row if fact[1] in group] for row in survey.typical(group)[:2]]
        found: dict[tuple[str, ...], list[str]] = {}
        for names, sentence in harvested(describer, rows, frames):
            found.setdefault(names, []).append(renamed(sentence, slots) + ".")
        if found:
            names = max(found, key=lambda names: (len(names), len(found[names])))
            chosen[names] = sorted(dict.fromkeys(found[names]), key=len)[:2]
    return chosen


def _lines(field: Field, frame: str, row: Sequence[Triple], survey: Survey) -> Iterator[str]:
    if field.type == "truth" and "“" in frame:  # one line, since it is there to be changed
        frame = re.sub("“(?:yes|no)”", "“{object:yes/no}”", frame, count=1)
    if field.type != "truth" or "“" in frame:
        yield from _shown(f"{field.written} | {frame}.", row, [field.name], survey)
        return
    for truth in ("true", "false"):
        value = next(v for v in field.values if v.meaning.type == "truth").having(value=truth)
        fact = (row[0][0], field.name, value)
        facts = (f for r in survey.rows for f in r if f[1] == field.name)
        real = next((f for f in facts if value_of(*f[1:]).meaning.value == truth), fact)
        line = f"{field.written} = {truth} | {_frame(field, fact, form_of(EMPTY, *fact[1:]), row)}."
        yield from _shown(line, [real], [field.name], survey)


def _shown(line: str, row: Sequence[Triple], names: Sequence[str], survey: Survey) -> list[str]:
    """The line, and what the pattern writer makes of it for a row and for values of other looks."""
    book, facts = wording_in([line], "the draft"), [fact for fact in row if fact[1] in names]

    def example(some: Sequence[Triple], variant: int = 0) -> str:
        return _cut(" ".join(sentence.text for sentence in said(book, some, variant=variant)))

    texts = [example(facts, at) for at in range(len(book.lines[0].templates))]
    for _, name, obj in {fact[1]: fact for fact in facts}.values():
        for count, fact in survey.odd(
            name, value_of(name, obj), _ODD * (not form_of(EMPTY, name, obj).is_detail)
        ):
            whole = next(row for row in survey.rows if fact in row)
            some = [other for other in whole if other[1] in names]
            texts.append(f"{example(some)} ({count:,} like this)")
    return [line, *(f"#   {text}" for text in dict.fromkeys(texts))]
