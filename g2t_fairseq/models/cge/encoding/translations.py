"""The Russian names of a corpus's entities, from its records' `name_links`."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.names import entity_name
from g2t_fairseq.core.record import Record
from g2t_fairseq.core.text import fold
from g2t_fairseq.english.forms import DEFAULT, forms_of
from g2t_fairseq.russian.cases import declined

_LEAST_USE = 0.3  # of the texts about an entity; a rarer name is not what people call it
_QUOTES = str.maketrans("“”«»„", '"' * 5)


def learn_translations(records: Sequence[Record]) -> dict[str, str]:
    """Each entity's name that the references use most, out of those that any record links it to."""
    linked: dict[str, set[str]] = defaultdict(set)
    for record in records:
        for name, translation in _links(record):
            linked[entity_name(name)].update(_readings(translation))
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    texts: Counter[str] = Counter()
    for record in records if linked else ():
        references = [_words(text) for text in record.references]
        for name in linked.keys() & Graph.of(record.triples).entities:
            texts[name] += len(references)
            for reading in linked[name]:
                forms = {_words(form) for form in (reading, *declined(reading).values())}
                uses[name][reading] += sum(any(f in text for f in forms) for text in references)
    translations = {}
    for name, counts in sorted(uses.items()):
        # A part of a name occurs wherever the whole does, so the longer one wins a near tie.
        usual = [
            reading for reading, count in counts.items() if count >= 0.8 * max(counts.values())
        ]
        best = max(sorted(usual), key=len)
        if counts[best] >= _LEAST_USE * texts[name]:
            translations[name] = best
    return translations


def _links(record: Record) -> list[list[str]]:
    links = record.get("name_links") or []
    if not isinstance(links, list) or not all(
        isinstance(link, list) and len(link) == 2 and all(isinstance(part, str) for part in link)
        for link in links
    ):
        raise InputError('"name_links" must be a list of [name, Russian name]', record.where)
    return links


def _readings(translation: str) -> set[str]:
    """WebNLG parts alternatives with a slash, and Wikipedia puts a family name first."""
    readings = set()
    for part in translation.translate(_QUOTES).split(" / "):
        name = forms_of(entity_name(part))[DEFAULT]
        last, _, first = name.partition(", ")
        readings |= {name, f"{first} {last}", f"{first.partition(' ')[0]} {last}"}
    return {reading.strip() for reading in readings if _words(reading).strip()}


def _words(text: str) -> str:
    return " ".join(["", *map(fold, re.findall(r"\w+", text)), ""])
