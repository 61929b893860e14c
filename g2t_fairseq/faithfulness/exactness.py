"""Whether a text has a graph's names and numbers in full, which is more than `check` asks."""

import re
from itertools import pairwise

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.values.columns import value_of
from g2t_fairseq.core.values.units import units_of
from g2t_fairseq.english.articles import indefinite
from g2t_fairseq.english.lexicon import FUNCTION_WORDS
from g2t_fairseq.english.mentions import Name, keys_of, related
from g2t_fairseq.english.values import plain_value

_SIGN = re.compile(r"[^\s\d(),.;:-]+(?:(?<=m)[23])?")  # a word, or what stands beside digits
_CONSTANT = re.compile(r"Person|Human|[A-Z]|[A-Z ]{4,}|[a-z]+(?:[A-Z][a-z]+)+|(?:[A-Z][a-z]+){2,}")


def inexact_names(graph: Graph, text: str) -> list[str]:
    """The names with a word, number or unit that the text lacks, or with the wrong article. A
    demonym or a common alias will do.
    Values in lower case, booleans and constants such as IN TRANSIT are meant to be reworded."""
    keys = keys_of(text)
    words, spaced = set(keys), f" {' '.join(keys)} "

    signs = _SIGN.findall(text)
    units = {unit for s in (*signs, *map(" ".join, pairwise(signs))) for unit in units_of(s)}

    def is_there(value: str) -> bool:
        name = Name(value)
        needed = [word for word in name.whole if word not in FUNCTION_WORDS or len(word) == 1]
        # WebNLG's "English language" and "Rock music" are English and rock.
        needed = (
            needed[:-1] if re.fullmatch(r"[A-Z]\w+ (?:language|people|music)", value) else needed
        )
        return all(w in words or any(related(w, other) for other in words) for w in needed) or any(
            f" {' '.join(alias)} " in spaced for alias in name.aliases
        )

    def is_exact(predicate: str, name: str) -> bool:
        kind = value_of(predicate, name).meaning.type
        wrong = "a" if indefinite(name) == "an" else "an"
        if f" {wrong} {name}" in text:  # "an UX designer"
            return False
        if kind == "truth" or _CONSTANT.fullmatch(name) or not re.search(r"\d|^[^a-z]", name):
            return True
        if name == "0" and "no" in words:
            return True
        meaning = value_of(predicate, name).meaning
        if (own := units_of(meaning.unit or meaning.currency)) and units.isdisjoint(own):
            return False
        if kind == "code" and name.isdigit() and len(name) > 3:
            return name in text
        return is_there(name) or is_there(plain_value(predicate, name))

    names = {subject: "" for subject, _, _ in graph.facts} | {o: p for _, p, o in graph.facts}
    return [name for name, predicate in names.items() if not is_exact(predicate, name)]
