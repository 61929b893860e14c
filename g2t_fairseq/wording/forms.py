"""All that the layout of a text needs to know of a fact. The rows of a table have few such forms,
so each layout is worked out once. The word lists are model-written."""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from g2t_fairseq.core.names import slot_key
from g2t_fairseq.core.values.cells import TRUTHS, year
from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.core.values.value import Meaning, Value
from g2t_fairseq.english.gender import GENDERS
from g2t_fairseq.english.labels import is_plain_english, spelled_out, without_form
from g2t_fairseq.english.plain import plain_frame
from g2t_fairseq.english.predicates import Role, role_of
from g2t_fairseq.english.qualifiers import tense_of
from g2t_fairseq.english.values import plain_predicate
from g2t_fairseq.wording.formats import is_english
from g2t_fairseq.wording.phrasebook import Phrasebook
from g2t_fairseq.wording.shipped import (
    IS_IN,
    KIND,
    other_words,
    ruled_frame,
    shipped_frame,
    with_have,
)

PERSON, PLACE, ENDED = "person", "place", "ended"
_PERSON = re.compile(
    r"(?:date|place|year) of (?:birth|death)|(?:birth|death) ?(?:date|place|year|day|name)|dob|born"
    r"|died|(?:has )?occupation|profession|spouse|employer|works (?:for|at)|job(?: title)?|salary"
    r"|sex|gender|sex or gender|(?:country of )?citizenship|nationality|educated at|alma mater"
    r"|alumni of|hired?(?: date| on)?|reports to|mgr|(?:first|last|given|family) name|surname"
    r"|member of (?:sports team|political party)|position held|born (?:in|on)|acted in|married to"
    r"|employee (?:id|number|no)|lives in|knows|friends?(?: of| with)?"
    r"|studied(?: at)?|graduated(?: from)?|gpa|(?:student|patient|staff) (?:id|number)|engaged to"
    r"|father|mother|son|daughter|sibling|(?:unmarried|business) partner|(?:\w+ )?line manager"
    r"|works? in|field of work|doctoral advisor|student of|turned pro|plays for|academic degree"
)
_ENDED = re.compile(
    r"date of (?:death|official closure)|death (?:date|year)|died|dissolved.*|dissolution \w+"
    r"|closed|closing (?:date|year)|year closed|demolished"
)
_PLACE = re.compile(
    r"(?:geo )?(?:lat(?:itude)?|longitude|lng)|coordinates?(?: location)?|city|town|county"
    r"|(?:street )?address.*|post(?:al)? ?code|zip(?: code)?|located (?:in|on) .*|elevation.*"
    r"|population(?: total)?"
)
_NESTING = (  # places, the smallest first
    "district|borough|.*terrain feature",
    "city|town|municipality|location(?: city)?|.*locality",
    "county|located in.*|contained in place",
    "state(?: province)?|province|.*region",
    ".*country.*|nation",
    "continent",
)
_CUES = GENDERS | dict.fromkeys(("human", "person"), PERSON)
_ORDER = (Role.KIND, Role.PLACE, Role.AGENT, Role.TIME, Role.OTHER, Role.DETAIL)
_YEAR = re.compile(r"(?i)(?<!per )(?<!per)year$")
COORDINATE = re.compile(" a (?:lat|long)itude of ")
_SEVERAL = re.compile(r"\d[\d,]*(?:\.0)?")
_ANSWERS = {"true": True, "false": False}
_LONG = 60  # characters in a value whose clause is joined to no other


class Form(NamedTuple):
    """Frames have the slots {subject} and {object}."""

    key: str
    value_key: str | None  # if the user's file has a line for this value
    answer: bool | None  # if it has words for yes and no
    frame: str  # shipped, or by the rules of grammar
    list_frame: str
    is_shipped: bool
    is_worded: bool  # it is shipped, or its predicate is plain English
    is_detail: bool  # a code, an address or a coordinate
    words: str  # the shipped ones, if they explain its predicate
    claim: str  # the frame in which the checker reads it
    nesting: int  # for what may be a place, how large it is; else -1
    order: int
    type: str
    is_day: bool
    is_one: bool
    is_zero: bool
    is_short: bool
    is_long: bool
    tense: str
    is_qualified: bool
    is_partial: bool
    cue: str  # what it shows of its subject
    is_name: bool = False  # it is the subject's own name

    @property
    def rank(self) -> tuple[int, int, bool]:
        """Where its clause stands in a text. Of a place's two names, the code comes last."""
        return self.order, self.nesting, self.is_short


@lru_cache(maxsize=1 << 14, typed=True)
def form_of(book: Phrasebook, predicate: str, obj: str) -> Form:
    """Both are names (`core.names`)."""
    meaning = value_of(predicate, obj).meaning
    kind, text = meaning.type, meaning.value if meaning.type == "number" else obj
    if kind == "number" and _YEAR.search(predicate) and not meaning.counts and year(text):
        kind = "date"  # a few odd cells have kept its column from being one of years
    if kind == "truth":
        sample = meaning.value
    elif kind == "date":
        is_over = meaning.value[:4].zfill(4) <= str(date.today().year)
        sample = ("2000" if is_over else "2999") + "-01-01" * (meaning.precision in ("day", "time"))
    elif text[:1].isdigit() or kind == "number":
        sample = text if text in ("0", "1") else "20" if _SEVERAL.fullmatch(text) else "0.5"
    else:
        sample = (
            text.lower()
            if text.lower() in _CUES
            else "X"
            if len(text) < 4 and not text.islower()
            else "Xxxx"
        )
    dated = tuple((key, "") for key, _ in meaning.qualifiers if key == "at")
    return _form(
        book,
        predicate,
        book.value_key(predicate, obj),
        _ANSWERS.get(TRUTHS.get(obj.lower(), "")) if slot_key(predicate) in book.asked else None,
        sample,
        (kind, meaning.unit, meaning.currency, meaning.bound, meaning.partial, dated),
        tense_of(obj) if meaning.qualifiers else "",
        bool(meaning.qualifiers),
        len(obj) > _LONG or (obj[-1] in ".!?" and obj.rpartition(" ")[2].islower()),
    )


@lru_cache(maxsize=1 << 12)
def _form(
    book: Phrasebook,
    predicate: str,
    value_key: str | None,
    answer: bool | None,
    sample: str,
    about: tuple[str, str, str, str, bool, tuple[tuple[str, str], ...]],
    tense: str,
    is_qualified: bool,
    is_long: bool,
) -> Form:
    """It sees only a stand-in for the value, so no text can depend on which row came first."""
    kind, unit, currency, bound, partial, dated = about
    is_day, text = sample.endswith("-01"), "20" if sample in ("0", "1") else sample
    precision = ("day" if is_day else "year") * (kind == "date")
    value = Value(
        text,
        Meaning(kind, text, unit, currency, bound, precision, partial=partial, qualifiers=dated),
    )
    given, label = predicate, plain_predicate(predicate, value)
    spelled = spelled_out(label, kind != "number") if is_english(book.locale) else label
    if spelled != label and (spelled == without_form(label) or not shipped_frame(given, value)):
        predicate = spelled
    words = plain_predicate(predicate, value).lower()
    frame = shipped = shipped_frame(predicate, value)
    nesting = next((at for at, names in enumerate(_NESTING) if re.fullmatch(names, words)), -1)
    if shipped != IS_IN:
        nesting = -1
    elif not words.startswith(("locat", "contained")):  # a wine is not in its country
        frame = ""
    if sample == "X" and words in ("type", "sex or gender"):  # type B
        frame = f"The {words} of {{subject}} is {{object}}"
    frames = [frame or ruled_frame(predicate, value, is_list) for is_list in (False, True)]
    if frame and partial:
        frames = [f"{frame}, among others"] * 2
    role = Role.PLACE if nesting >= 0 else role_of(predicate, value)
    role = Role.DETAIL if kind == "code" else role
    frames[0] = with_have(frames[0], value, role is Role.DETAIL and not is_long)
    if not is_english(book.locale):
        label = re.sub("[{}]", "", plain_predicate(predicate, value))
        frames, frame, nesting = [f"{{subject}} – {label}: {{object}}"] * 2, "", -1
    explained = other_words(frame, predicate, value) or predicate * (predicate != given)
    is_coordinate = bool(COORDINATE.search(frames[0]))
    role = Role.KIND if frames[0] == KIND else Role.OTHER if role is Role.KIND else role
    return Form(
        key=slot_key(given),
        value_key=value_key,
        answer=answer,
        frame=frames[0],
        list_frame=frames[1],
        is_shipped=bool(frame or nesting >= 0),
        is_worded=bool(shipped)
        or is_plain_english(plain_predicate(predicate, value), kind == "truth"),
        is_detail=is_coordinate or Role.DETAIL in (role, role_of(explained or predicate, value)),
        words=explained,
        claim=frames[0] if explained or frames[0] == KIND else plain_frame(predicate, value, False),
        nesting=nesting,
        order=len(_ORDER) if is_coordinate else _ORDER.index(role),
        type=kind,
        is_day=is_day,
        is_one=sample == "1",
        is_zero=sample == "0" and kind == "number" and not (unit or currency or bound),
        is_short=sample == "X" and nesting >= 0,
        is_long=is_long,
        tense=tense,
        is_qualified=is_qualified,
        is_partial=partial,
        cue=_cue(words, sample, frames[0] == KIND),
    )


def _cue(predicate: str, sample: str, is_kind: bool) -> str:
    if _ENDED.fullmatch(predicate) and sample.startswith("2000"):
        return f"{ENDED} {PERSON}" if _PERSON.fullmatch(predicate) else ENDED
    if predicate in ("sex", "gender", "sex or gender") or (is_kind and sample in _CUES):
        return f"{_CUES.get(sample, '')} {PERSON * (predicate == 'sex or gender')}".strip()
    return PERSON if _PERSON.fullmatch(predicate) else PLACE if _PLACE.fullmatch(predicate) else ""
