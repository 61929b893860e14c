"""The clause for a fact that the user has no line for: a shipped wording, or else grammar's."""

import re
from functools import cache
from pathlib import Path

from g2t_fairseq.core.names import predicate_name
from g2t_fairseq.core.values.headers import header_of
from g2t_fairseq.core.values.value import Value
from g2t_fairseq.english.articles import indefinite
from g2t_fairseq.english.lexicon import word_set
from g2t_fairseq.english.plain import IS_A, OBJECT, SUBJECT, plain_frame
from g2t_fairseq.english.usage import is_plural
from g2t_fairseq.english.values import has_header_unit, plain_predicate
from g2t_fairseq.storage.files import ENCODING

KIND, IS_IN = f"{SUBJECT} is a {OBJECT}", f"{SUBJECT} is in {OBJECT}"
MARKED = f"{SUBJECT} is marked"  # with a yes or no whose meaning its header does not tell
_BARE_LABEL = re.compile(r"“(?!.*\b(?:and|or|not?|for|but)\b)[\w -]+”")
NOUN = re.compile(
    r"(?:[Tt]he ([^{}]+) of \{subject\}|\{subject\}['’]s ([^{}]+?)) (is|are|was|were|includes?"
    r"|ha(?:s|ve) been) (.+)"
)
_DATED = re.compile(r"(?<!\bis)(?<!based)(?<!runs)(?<!lies) (?:on|dates from) \{object\}$")
_CODE_NOUN = re.compile(r"(?i)(?:(?! of ).)*\b(?:id|identifier|\w*code|number|key|reference)")
_YEARLY = re.compile(r"(.+?)(?: in)? ((?:19|20)\d\d)")
# Of these, "has a height of 3" is English, as "has a year of 3" is not.
_QUANTITIES = word_set(
    """length height width depth diameter radius distance elevation altitude range span thickness
    wingspan wheelbase prominence area weight mass volume temperature voltage speed duration price
    cost fee rent salary revenue budget income population capacity density rating score latitude
    longitude frequency rate ratio percentage size magnitude period pressure output efficiency
    torque accuracy count longevity lifespan age resolution"""
)


@cache
def wordings() -> dict[str, str]:
    """The shipped clause for each predicate, which is a name in lower case."""
    found: dict[str, str] = {}
    for file in sorted((Path(__file__).parent / "vocabularies").glob("*.txt")):
        for line in file.read_text(ENCODING).splitlines():
            heads, _, clause = line.partition(" | ")
            names = (predicate_name(head).lower() for head in heads.split("; "))
            found |= dict.fromkeys(names if clause else (), clause)
    return found


def shipped_frame(predicate: str, value: Value) -> str:
    """The shipped clause, if there is one that suits a value of this type, or ""."""
    meaning, frame = value.meaning, wordings().get(plain_predicate(predicate, value).lower(), "")
    is_amount = meaning.type in ("number", "duration")
    if not frame or meaning.type == "truth":
        fits = False
    elif _DATED.search(frame):
        fits = meaning.type == "date" and not meaning.bound
    elif re.search(r"has an? [^{]+ of \{object\}$|(?:has|received|scored) \{object\} \w", frame):
        fits = is_amount
    elif NOUN.fullmatch(frame) or re.search(r" (?:the \w[^{]*|pages) \{object\}$", frame):
        fits = True
    elif meaning.type in ("address", "coordinates"):
        fits = frame.endswith(f" at {OBJECT}")
    else:  # "is owned by 17" would make a name of a key or a count
        is_measure = re.search(r" (?:takes|lies) \{", frame)
        fits = (
            is_amount if is_measure else meaning.type in ("name", "text") and not value[0].isdigit()
        )
    return frame * fits


def other_words(frame: str, predicate: str, value: Value) -> str:
    """A shipped clause as a predicate for a model, if it explains the given one: "IATA code" for
    "iata", and "flows into" for "river mouth". A unit stays in its header."""
    words = phrase_of(frame)
    is_kept = has_header_unit(predicate, value) or (
        value.meaning.type == "date" and not NOUN.fullmatch(frame)
    )
    return "" if is_kept or words == predicate else words


def phrase_of(frame: str) -> str:
    """A clause's noun, or its verb with what follows it, or ""."""
    noun = NOUN.fullmatch(frame) or re.fullmatch(r"\{subject\} has the (.+) \{object\}", frame)
    verb = re.fullmatch(r"\{subject\} (?:is |was )?([a-z]+ [a-z ]+) \{object\}", frame)
    words = (noun[1] or "") if noun else verb[1] if verb else ""
    return words * (frame not in (KIND, IS_IN) and not words.startswith("has a"))


def ruled_frame(predicate: str, value: Value, is_list: bool) -> str:
    """The clause that the predicate's own words make."""
    words, meaning = plain_predicate(predicate, value), value.meaning
    if words.lower() in IS_A and meaning.type != "truth":
        name = f"“{words}” value" if len(words) == 1 else "type"
        return KIND if meaning.type == "name" else f"The {name} of {SUBJECT} is {OBJECT}"
    yearly = _YEARLY.fullmatch(words)
    if yearly and meaning.type == "number" and not is_list:  # such as "output gwh 2015"
        header = header_of(yearly[1])
        unit = f" {header.unit}" * bool(header.unit and not (meaning.unit or meaning.currency))
        amount = Value("0.5", meaning._replace(value="0.5"))  # and so no count
        if noun := NOUN.fullmatch(plain_frame(header.bare, amount, False)):
            return f"The {yearly[2]} {noun[1]} of {SUBJECT} {noun[3]} {OBJECT}{unit}"
    frame = plain_frame(predicate, value, is_list)
    if quoted := re.fullmatch(r"For \{subject\}, (“.+”) is (.+)", frame):
        if meaning.type == "truth":
            label = quoted[1].replace("?”", "”")
            label = label[1:-1] if _BARE_LABEL.fullmatch(label) else label
            return f"{MARKED} “{'yes' if meaning.value == 'true' else 'no'}” for {label}"
        return f"The {quoted[1]} value of {SUBJECT} is {quoted[2]}"
    return frame


def with_have(frame: str, value: Value, is_code: bool) -> str:
    """An amount reads better as "has a height of 3" than as "its height is 3", and codes can
    share a sentence as "has the ID 7 and the ISBN 3"."""
    noun, kind = NOUN.fullmatch(frame), value.meaning.type
    if not (noun and noun[1] and noun[4] == OBJECT):
        return frame
    is_code &= kind not in ("address", "coordinates") and bool(_CODE_NOUN.fullmatch(noun[1]))
    if is_code and noun[3] == "is":
        return f"{SUBJECT} has the {noun[1]} {OBJECT}"
    if kind != "number":
        return frame
    words = noun[1].split()
    is_quantity = words[-1] in _QUANTITIES and words != ["count"] and not is_plural(words[-1])
    if is_quantity and noun[3] == "is" and not {"of", "in", "at", "per"} & set(words):
        return f"{SUBJECT} has {indefinite(noun[1])} {noun[1]} of {OBJECT}"
    return frame
