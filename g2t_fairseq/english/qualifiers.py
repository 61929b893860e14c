"""Saying when, in what role and under which conditions a fact holds."""

import re
from datetime import date

from g2t_fairseq.core.values.columns import truth_of, value_of
from g2t_fairseq.core.values.value import Qualifiers
from g2t_fairseq.english.articles import GRAMMAR
from g2t_fairseq.english.values import plain_predicate, plain_value

UNKNOWN = "unknown"  # as the date of an end that has come
# The names under which data gives the qualifiers that a sentence has words for.
NAMED = {
    "from": re.compile(r"since|(?:valid )?from|(?:start|begin)\w*(?: date| time| year)?"),
    "until": re.compile(r"until|(?:valid )?to|end(?:ed)?(?: date| time| year)?"),
    "at": re.compile(r"at|date|year|as of|point in time"),
    "role": re.compile(r"roles?"),
}
_PASTS = dict(
    pair.split(":")
    for pair in """is:was are:were has:had have:had does:did can:could cannot:could_not may:might
    knows:knew makes:made sells:sold leads:led speaks:spoke teaches:taught writes:wrote eats:ate
    binds:bound holds:held runs:ran feeds:fed takes:took sends:sent grows:grew brings:brought
    builds:built buys:bought forbids:forbade oversees:oversaw reads:read costs:cost pays:paid
    keeps:kept goes:went sits:sat drives:drove flies:flew gives:gave sings:sang lies:lay
    overrides:overrode stands:stood""".split()  # noqa: SIM905
)
_DOUBLED = re.compile(r"(?:^[^aeiou]+[aeiou][^aeiouwxy]|mit|trol|lap|fer|cel)$")


def qualifier_of(name: str, text: str) -> str:
    """ "from", "until", "at" or "role" for a qualifier that is one of these, and else its name."""
    key = next((key for key, names in NAMED.items() if names.fullmatch(name.lower())), name)
    is_dated = (
        text == UNKNOWN or value_of("date", text).meaning.type == "date" or text[:4] == "the "
    )
    return key if key == "role" or is_dated else f"{name} value" if name in NAMED else name


def qualifiers_of(obj: str) -> Qualifiers:
    """Only a reader gives a value any."""
    return obj.meaning.qualifiers if hasattr(obj, "meaning") else ()


def tense_of(obj: str) -> str:
    """ "past" for a fact that has ended or that held at some time, "since" for one that began."""
    given = dict(qualifiers_of(obj))
    if end := given.get("until") or given.get("at"):
        meaning = value_of("date", end).meaning
        return "" if meaning.type == "date" and meaning.value > date.today().isoformat() else "past"
    return "since" if "from" in given else ""


def in_tense(frame: str, tense: str, subject: str) -> str:
    """A clause in the present, whose verb is "is" or "are" or else follows the gap `subject`."""
    verb = re.search(rf"(?<=^{re.escape(subject)} )[a-z]+|\b(?:is|are|was|were|include)\b", frame)
    if not tense or not verb:
        return f"Formerly: {frame}" if tense == "past" else frame
    words = _perfect(verb[0]) if tense == "since" else _past(verb[0])
    return frame[: verb.start()] + words + frame[verb.end() :]


def _perfect(verb: str) -> str:
    """A verb whose participle is not its past stays in the present."""
    if verb in ("is", "are"):
        return "has been" if verb == "is" else "have been"
    is_regular = verb not in _PASTS or verb in ("holds", "leads", "makes", "sells", "teaches")
    return f"has {_past(verb)}" if is_regular and verb.endswith("s") and verb != "was" else verb


def _past(verb: str) -> str:
    if verb in _PASTS or not (verb.endswith("s") or verb == "include") or verb == "was":
        return _PASTS.get(verb, verb).replace("_", " ")
    stem = GRAMMAR.plural_verb(verb)
    stem += stem[-1] * bool(_DOUBLED.search(stem))
    return re.sub(r"(?<=[^aeiou])y$", "i", stem).removesuffix("e") + "ed"


def qualified(obj: str) -> str:
    """What follows the value: " as striker from 1994 to 2001 (number: 9)"."""
    rest = dict(qualifiers_of(obj))
    start, end, moment = (rest.pop(key, "") for key in ("from", "until", "at"))
    words = [f"as {role}"] if (role := rest.pop("role", "")) else []
    if start:
        words.append(
            f"{'since' if tense_of(obj) == 'since' else 'from'} {plain_value('date', start)}"
        )
    if end and end != UNKNOWN:
        words.append(f"{'to' if start else 'until'} {plain_value('date', end)}")
    if moment:
        is_day = value_of("date", moment).meaning.precision in ("day", "time")
        words.append(f"{'on' if is_day else 'in'} {plain_value('date', moment)}")
    if rest:
        words.append(f"({', '.join(_condition(*pair) for pair in rest.items())})")
    return "".join(f" {phrase}" for phrase in words)


def _condition(name: str, text: str) -> str:
    if name == "availability" and truth_of(name, text) is None:
        return plain_value(name, text)
    return f"{plain_predicate(name, text)}: {plain_value(name, text)}"
