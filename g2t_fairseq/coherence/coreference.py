"""Which mentions are the same entity: by surface form, or by a rule-based resolver."""

from collections import deque
from collections.abc import Iterator, Sequence

from g2t_fairseq.coherence.sentences import PRONOUNS, Mention, Sentence

Entities = Iterator[list[tuple[str, int]]]  # for each sentence, its mentions' entities and roles
WINDOW = 2  # earlier sentences in which a pronoun's antecedent is sought
_PEOPLE = frozenset(
    """man woman boy girl person child father mother brother sister husband wife official spokesman
    spokeswoman witness resident pilot passenger instructor student mechanic inspector captain
    officer owner operator driver president minister leader judge director doctor author writer
    teacher scientist seismologist mayor governor dictator king queen""".split()  # noqa: SIM905
)


def by_surface_form(sentences: Sequence[Sentence]) -> Entities:
    """Entities without coreference: nouns that are written alike are one entity."""
    for sentence in sentences:
        yield [
            (m.token.form, m.role) for m in sentence.mentions if m.token.pos in ("NOUN", "PROPN")
        ]


def _agrees(pronoun: Mention, noun: Mention) -> bool:
    plural, gender = PRONOUNS[pronoun.token.form]
    token = noun.token
    if plural or token.plural:
        return plural == token.plural
    if token.gender:  # Russian nouns have one
        return token.gender == gender
    is_person = token.kind == "PERSON" or token.lemma in _PEOPLE
    # The tagger cannot tell whether a graph's unfamiliar name is a person's.
    return bool(noun.node) or is_person == (gender != "Neut")


def resolved(sentences: Sequence[Sentence]) -> Entities:
    """Looks only backwards, in the order given, so that a shuffled text gets no hint of the true.

    The same entity are: mentions of one node of the graph; nouns with one lemma; the words of a
    person's name; a name and its acronym; a noun and its apposition; and a pronoun and the nearest
    noun that agrees with it, subjects first.
    """
    known: dict[str, str] = {}
    recent: deque[list[tuple[Mention, str]]] = deque(maxlen=WINDOW)
    for sentence in sentences:
        entities = _nouns(sentence, known)
        heads: list[tuple[Mention, str]] = []
        found = []
        for mention in sentence.mentions:
            entity = entities.get(mention.place) or _antecedent(mention, heads, recent)
            if entity:
                found.append((entity, mention.role))
                if mention.phrase == mention.place:
                    heads.append((mention, entity))
        recent.appendleft(heads)
        # A name of several words is one mention.
        yield [pair for n, pair in enumerate(found) if not n or found[n - 1] != pair]


def _nouns(sentence: Sentence, known: dict[str, str]) -> dict[int, str]:
    """The entity of each noun, by its place. `known` learns the words that stand for each."""
    nouns = {m.place: m for m in sentence.mentions if not m.is_pronoun}
    phrases: dict[int, list[Mention]] = {}
    for noun in nouns.values():
        phrases.setdefault(noun.phrase, []).append(noun)
    entities = {}
    for place, words in phrases.items():
        for noun in words:
            is_name = noun.token.kind == "PERSON" and place in nouns
            lemma = (nouns[place] if is_name else noun).token.lemma
            entity = known.get(lemma, lemma)
            entities[noun.place] = noun.node or known.setdefault(noun.token.lemma, entity)
        if len(words) > 2 and place in nouns and all(w.token.pos == "PROPN" for w in words):
            known.setdefault("".join(w.token.form[0] for w in words), entities[place])
    for noun in nouns.values():
        if noun.same_as in entities and not noun.node:
            entities[noun.place] = known[noun.token.lemma] = entities[noun.same_as]
    return entities


def _antecedent(
    pronoun: Mention, before: list[tuple[Mention, str]], recent: deque[list[tuple[Mention, str]]]
) -> str:
    for heads in (before, *recent):
        for noun, entity in sorted(heads, key=lambda head: -head[0].role):
            if noun.is_pronoun:
                if PRONOUNS[noun.token.form] == PRONOUNS[pronoun.token.form]:
                    return entity
            elif _agrees(pronoun, noun):
                return entity
    return ""
