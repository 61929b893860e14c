"""Sentences with slots, in the syntax of Python's format strings. A slot is only ever a name that
is looked up, so nothing in a sentence is run."""

import re
from string import Formatter

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.names import predicate_name, slot_key
from g2t_fairseq.wording.formats import checked_format

SLOT = re.compile(r"\{([^{}:]+)(?::([^{}]*))?\}")  # in a sentence that has been read
_OWN = re.compile(r"\{+\s*(subject|object)\s*\}+", re.IGNORECASE)


def template_of(sentence: str, where: str) -> tuple[str, dict[str, str]]:
    """The sentence with keys in its slots and no full stop, and each key as it was written."""
    sentence = _OWN.sub(lambda slot: f"{{{slot[1]}}}", sentence).removesuffix(".").strip()
    try:
        parts = list(Formatter().parse(sentence))
    except ValueError:
        raise InputError("a { has no }, or a } has no {", where) from None
    template, written = "", {}
    for words, name, spec, conversion in parts:
        if re.search("[{}]", f"{words}{spec}"):
            raise InputError("a slot has one pair of braces, as {price} has", where)
        template += words
        if name is None:
            continue
        key = slot_key(predicate_name(name))
        if conversion or not key or re.match(r"(?:subject|object)[.\[]", name.strip()):
            raise InputError(f"{{{name}}} is neither {{subject}} nor a predicate", where)
        written[key] = name.strip()
        spec = checked_format(spec or "", where)
        template += f"{{{key}:{spec}}}" if spec else f"{{{key}}}"
    return template, written


def renamed(template: str, names: dict[str, str]) -> str:
    """With other names in these slots, and the same formats."""
    return SLOT.sub(lambda s: "{" + names.get(s[1], s[1]) + s[0][len(s[1]) + 1 :], template)
