"""Texts as the model writes them: where a text names a node, it has that node's slot."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from g2t_fairseq.core.text import fold, tidy, tokenise
from g2t_fairseq.english.articles import article_before
from g2t_fairseq.english.forms import DEFAULT, PARTIAL_FORMS, forms_of
from g2t_fairseq.models.cge.encoding.levi import Levi
from g2t_fairseq.models.cge.encoding.vocabulary import EOS, GLUE, Vocabulary
from g2t_fairseq.russian.cases import CASE_AFTER, declined, is_russian


class _Spelling(NamedTuple):
    key: tuple[str, ...]
    slot: int
    form: str
    first_letter: str


@lru_cache(maxsize=1 << 14)
def _key(text: str) -> tuple[str, ...]:
    return tuple(fold(word) for _, word in tokenise(text) if word != ",")


def slot_forms(graph: Levi, vocabulary: Vocabulary) -> list[dict[str, str]]:
    """Each slot's forms. Entities that differ only by their brackets keep them."""
    entities = [vocabulary.translations.get(name, name) for name in graph.names[: graph.entities]]
    forms = [forms_of(name) for name in (*entities, *graph.slot_names[graph.entities :])]
    for slot, name in enumerate(graph.slot_names[graph.entities :], graph.entities):
        forms[slot] = graph.wordings.get(name, forms[slot])
    uses = Counter(entity[DEFAULT] for entity in forms[: graph.entities])
    for slot, name in enumerate(entities):
        if uses[forms[slot][DEFAULT]] > 1:
            forms[slot] = forms[slot] | {DEFAULT: name}
        if vocabulary.layout.has_cases and is_russian(name):
            forms[slot] = forms[slot] | declined(forms[slot][DEFAULT])
    return forms


def encode_texts(texts: Iterable[str], graph: Levi, vocabulary: Vocabulary) -> list[list[int]]:
    """Ids for each text, ending in EOS.

    Names match whatever their case, accents and commas, so that a model learns to write the
    graph's spelling rather than a reference's slip.
    """
    spellings = [
        _Spelling(_key(text), slot, form, text[:1])
        for slot, forms in enumerate(slot_forms(graph, vocabulary))
        for form, text in forms.items()
        if form == DEFAULT or form in vocabulary.layout.form_ids
        if any(word.isalnum() for word in _key(text))
    ]
    # The longest wins; then a whole name before part of another, and an entity before a predicate.
    spellings.sort(key=lambda s: (-len(s.key), s.form in PARTIAL_FORMS, s.slot))
    by_first_word: dict[str, list[_Spelling]] = {}
    for spelling in spellings:
        by_first_word.setdefault(spelling.key[0], []).append(spelling)
    return [_encode(text, by_first_word, vocabulary) for text in texts]


def _encode(text: str, spellings: dict[str, list[_Spelling]], vocabulary: Vocabulary) -> list[int]:
    tokens = tokenise(text)
    places = [index for index, (_, word) in enumerate(tokens) if word != ","]
    words = tuple(fold(tokens[index][1]) for index in places)
    ids: list[int] = []
    done = 0  # tokens
    for at, start in enumerate(places):
        if start < done:
            continue
        found = [s for s in spellings.get(words[at], ()) if words[at : at + len(s.key)] == s.key]
        if not found:
            continue
        spaced, word = tokens[start]
        same = [s for s in found if (s.key, s.slot) == (found[0].key, found[0].slot)]
        # Where cases look alike, the word before decides, so that the model learns one rule.
        governed = [s for s in same if at and s.form == CASE_AFTER.get(words[at - 1])]
        best = next(iter(governed + [s for s in same if s.first_letter == word[0]] + same))
        end = places[at + len(best.key) - 1] + 1
        if _is_fragment(tokens, start, end):
            continue
        ids += [index for token in tokens[done:start] for index in vocabulary.encode_token(*token)]
        ids += [GLUE] * (not spaced) + [len(vocabulary) + best.slot]
        if best.form != DEFAULT:
            ids.append(vocabulary.layout.form_ids[best.form])
        done = end
    ids += [index for token in tokens[done:] for index in vocabulary.encode_token(*token)]
    return [*ids, EOS]


def _is_fragment(tokens: list[tuple[bool, str]], start: int, end: int) -> bool:
    """Whether the span is only part of a number, as 3 is of 3.5, or of a word, as s is of it's."""

    def joins(before: int) -> bool:
        if before < 0 or before + 2 >= len(tokens):
            return False
        (_, left), (gap, mark), (second_gap, right) = tokens[before : before + 3]
        return not (gap or second_gap) and mark in ".," and left.isdigit() and right.isdigit()

    suffix = start > 0 and tokens[start] == (False, "s") and fold(tokens[start - 1][1]) == "'"
    return suffix or joins(start - 2) or joins(end - 1)


def _written_forms(graph: Levi, vocabulary: Vocabulary) -> list[dict[str, str]]:
    """With a new predicate, a model has no words of its own for a unit, so its number brings it."""
    forms = slot_forms(graph, vocabulary)
    with_unit = {DEFAULT: "unit", "whole": "whole_unit", "grouped": "grouped_unit"}
    for _, relation, node in graph.triples:
        if graph.names[relation] in graph.wordings and "unit" in (number := forms[node]):
            forms[node] = number | {form: number[full] for form, full in with_unit.items()}
    return forms


def decode_text(ids: list[int], graph: Levi, vocabulary: Vocabulary, english: bool) -> str:
    """The text, with names in place of slots. A form that a name lacks gives its default."""
    forms, form_names = _written_forms(graph, vocabulary), vocabulary.layout.form_names
    text = b""
    for before, index, after in zip([EOS, *ids], ids, [*ids[1:], EOS], strict=False):
        slot = index - len(vocabulary)
        if slot < 0:
            part = vocabulary.spell([index])
            # One full stop is enough, also after "Acme Inc."
            if not (part == b"." and text.endswith(part)):
                text += part
            continue
        name = forms[slot].get(form_names.get(after, DEFAULT), forms[slot][DEFAULT])
        if english and before != GLUE and before < len(vocabulary):
            # The model chose the article before it knew how the name would start.
            rest, space, last = text.rpartition(b" ")
            text = rest + space + article_before(name, last.decode(errors="ignore")).encode()
        if vocabulary.layout.has_cases and is_russian(name) and text[-1:] in (b"", b"."):
            name = name[0].upper() + name[1:]
        text += b" " * (before != GLUE) + name.encode()
    return tidy(text.decode(errors="ignore"))
