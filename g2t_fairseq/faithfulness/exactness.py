"""Whether a text has a graph's names and numbers in full, which is more than `check` asks."""

import re

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.english.booleans import truth_of
from g2t_fairseq.english.lexicon import FUNCTION_WORDS
from g2t_fairseq.english.mentions import Name, keys_of, related
from g2t_fairseq.english.values import is_code, plain_value

_CONSTANT = re.compile(r"Person|Human|[A-Z]|[A-Z ]{4,}|[a-z]+(?:[A-Z][a-z]+)+|(?:[A-Z][a-z]+){2,}")


def inexact_names(graph: Graph, text: str) -> list[str]:
    """The names with a word or number that the text lacks. A demonym or a common alias will do.
    Values in lower case, booleans and constants such as IN TRANSIT are meant to be reworded."""
    keys = keys_of(text)
    words, spaced = set(keys), f" {' '.join(keys)} "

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

    predicates = {obj: predicate for _, predicate, obj in graph.facts}
    return [
        name
        for name in graph.entities
        if re.search(r"\d|^[^a-z]", name)
        and truth_of(predicates.get(name, ""), name) is None
        and not _CONSTANT.fullmatch(name)
        if not (is_there(name) or is_there(plain_value(predicates.get(name, ""), name)))
        or (
            name.isdigit()
            and len(name) > 3
            and is_code(predicates.get(name, ""))
            and name not in text
        )
    ]
