"""A sentence as the coherence models see it: its words, and its mentions with their roles.

None of this depends on the sentence's place in a text, so it is worked out once for all orders.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from g2t_fairseq.coherence.parsing import Token, parser_for
from g2t_fairseq.core.text import tidy
from g2t_fairseq.english.mentions import Name, find_mentions, words_of

ABSENT, OTHER, OBJECT, SUBJECT = range(4)  # a sentence gives an entity its highest role
ROLE_MARKS = "-XOS"

_SUBJECTS = {"nsubj", "csubj", "obl:agent"}
_OBJECTS = {"dobj", "obj", "dative", "iobj", "nsubjpass", "nsubj:pass"}
_IN_A_NAME = {"compound", "flat", "flat:name", "flat:foreign"}
_INHERITING = _IN_A_NAME | {"conj", "appos"}
# A third-person pronoun: whether it is plural, and its gender. Russian ones are lemmas.
PRONOUNS = {
    **dict.fromkeys(("he", "him", "his", "он", "его"), (False, "Masc")),
    **dict.fromkeys(("she", "her", "hers", "она", "ее"), (False, "Fem")),
    **dict.fromkeys(("it", "its", "оно"), (False, "Neut")),
    **dict.fromkeys(("they", "them", "their", "они", "их"), (True, "")),
}


@dataclass(frozen=True)
class Mention:
    """A noun, a name or a pronoun, with its grammatical role."""

    token: Token
    role: int
    place: int  # the token's index
    phrase: int  # the index of the noun that heads its compound or name
    same_as: int | None  # the index of the noun that it stands in apposition to
    node: str  # the graph's entity that it is part of, if any

    @property
    def is_pronoun(self) -> bool:
        """Whether it is a third-person pronoun, which needs an antecedent."""
        return self.token.form in PRONOUNS and self.token.pos in ("PRON", "DET")


@dataclass(frozen=True)
class Sentence:
    """A parsed sentence, with what the grid, LSA and the content model each read."""

    text: str
    words: tuple[str, ...]  # lower case, with names and numbers made generic
    content: tuple[str, ...]  # the lemmas of all words
    mentions: tuple[Mention, ...]


def _ancestors(tokens: list[Token], index: int, relations: set[str]) -> int:
    """Follow these relations up from a token, as far as they lead."""
    for _ in tokens:  # a parser may return a cycle
        if tokens[index].relation not in relations:
            break
        index = tokens[index].head
    return index


def _role(tokens: list[Token], index: int) -> int:
    """A compound's nouns take their head's role. A passive's subject is O, and its agent S."""
    token = tokens[_ancestors(tokens, index, _INHERITING)]
    if token.relation in _SUBJECTS or tokens[token.head].relation == "agent":
        return SUBJECT
    return OBJECT if token.relation in _OBJECTS else OTHER


def _nodes(text: str, names: Sequence[Name]) -> Iterator[tuple[int, int, str]]:
    words = words_of(text)
    found = find_mentions(names, tuple(word.key for word in words))
    for name, mentions in zip(names, found, strict=True):
        for mention in mentions:
            yield words[mention.first].start, words[mention.last].end, name.name


def _sentence(text: str, tokens: list[Token], names: Sequence[Name]) -> Sentence:
    spans = sorted(_nodes(text, names), key=lambda span: span[0] - span[1]) if names else []
    mentions = []
    for index, token in enumerate(tokens):
        node = next((name for start, end, name in spans if start <= token.start < end), "")
        is_noun = token.pos in ("NOUN", "PROPN") and any(map(str.isalnum, token.text))
        if is_noun or node or (token.form in PRONOUNS and token.pos in ("PRON", "DET")):
            same_as = token.head if token.relation == "appos" else None
            phrase = _ancestors(tokens, index, _IN_A_NAME)
            mentions.append(Mention(token, _role(tokens, index), index, phrase, same_as, node))
    spoken = [token for token in tokens if re.search(r"\w", token.text)]
    generic = {"PROPN": "<name>", "NUM": "<number>"}
    return Sentence(
        text=text,
        words=tuple(generic.get(token.pos, token.text.lower()) for token in spoken),
        content=tuple(token.lemma for token in spoken),
        mentions=tuple(mentions),
    )


def analyse(
    documents: Sequence[Sequence[str]], lang: str, entities: Sequence[Sequence[str]] | None = None
) -> list[list[Sentence]]:
    """Each document's sentences, parsed. `entities` gives each document's graph, as its names."""
    documents = [[tidy(sentence) for sentence in document] for document in documents]
    distinct = list(dict.fromkeys(sentence for document in documents for sentence in document))
    parsed = dict(zip(distinct, parser_for(lang).parse(distinct), strict=True))
    analysed = []
    for index, document in enumerate(documents):
        names = [Name(name) for name in entities[index]] if entities else []
        analysed.append([_sentence(text, parsed[text], names) for text in document])
    return analysed
