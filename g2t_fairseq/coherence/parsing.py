"""Sentences and their dependency parses: spaCy for English, natasha for Russian."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, Protocol

from g2t_fairseq.core.errors import InputError

EXTRA = (
    "coherence needs its optional packages: run `pip install '.[coherence]'` in g2t_fairseq's"
    " folder, and then `python -m spacy download en_core_web_sm`"
)


class Token(NamedTuple):
    """A word or a mark of a parsed sentence."""

    text: str
    start: int
    form: str  # what counts as the same surface form: in Russian, less the case ending
    lemma: str
    pos: str
    relation: str
    head: int  # its own index for the root
    plural: bool
    gender: str  # "Masc", "Fem", "Neut", or "" if unknown
    kind: str  # of named entity: "PERSON", another label, or ""


class Parser(Protocol):
    """What the grid needs from a language's parser."""

    def split(self, text: str) -> list[str]:
        """The sentences of a text."""

    def parse(self, sentences: Sequence[str]) -> list[list[Token]]:
        """The tokens of each sentence."""


class _English:
    def __init__(self) -> None:
        import spacy

        self.nlp = spacy.load("en_core_web_sm")
        # By punctuation: the parser would cut a run of capitalised names into sentences.
        self.splitter = spacy.blank("en")
        self.splitter.add_pipe("sentencizer")

    def split(self, text: str) -> list[str]:
        self.splitter.max_length = len(text) + 1
        sentences: list[str] = []
        for found in self.splitter(text).sents:
            # The tokeniser keeps the full stop of "Acme Inc. It" or "the U.S. The" in the word.
            sentences += re.split(
                r"(?<=\w\.) (?=(?:The|It|Its|He|She|They|This) [a-z])", found.text
            )
        return sentences

    def parse(self, sentences: Sequence[str]) -> list[list[Token]]:
        documents = [self.nlp.make_doc(sentence) for sentence in sentences]
        for document in documents:
            for token in document:
                token.is_sent_start = token.i == 0
        return [
            [
                Token(
                    text=token.text,
                    start=token.idx,
                    form=token.lower_,
                    lemma=token.lemma_.lower(),
                    pos=token.pos_,
                    relation=token.dep_,
                    head=token.head.i,
                    plural=token.tag_ in ("NNS", "NNPS"),
                    gender="",
                    kind=token.ent_type_,
                )
                for token in document
            ]
            for document in self.nlp.pipe(documents, batch_size=64)
        ]


class _Russian:
    def __init__(self) -> None:
        import natasha
        import pymorphy3  # natasha's own lemmatiser needs pkg_resources, which is gone

        embedding = natasha.NewsEmbedding()
        self.segmenter, self.lemmas = natasha.Segmenter(), pymorphy3.MorphAnalyzer()
        self.tagger = natasha.NewsMorphTagger(embedding)
        self.parser = natasha.NewsSyntaxParser(embedding)

    def split(self, text: str) -> list[str]:
        return [sentence.text for sentence in self.segmenter.sentenize(text)]

    def parse(self, sentences: Sequence[str]) -> list[list[Token]]:
        return [self._parse(sentence) for sentence in sentences]

    def _parse(self, sentence: str) -> list[Token]:
        spans = list(self.segmenter.tokenize(sentence))
        words = [span.text for span in spans]
        if not words:
            return []
        tokens = []
        rows = zip(spans, self.tagger(words).tokens, self.parser(words).tokens, strict=True)
        for index, (span, tag, link) in enumerate(rows):
            lemma = self.lemmas.parse(span.text)[0].normal_form.replace("ё", "е")
            head = int(link.head_id) - 1
            tokens.append(
                Token(
                    text=span.text,
                    start=span.start,
                    form=lemma,
                    lemma=lemma,
                    pos=tag.pos,
                    relation=link.rel,
                    head=head if 0 <= head < len(words) else index,
                    plural=tag.feats.get("Number") == "Plur",
                    gender=tag.feats.get("Gender", ""),
                    kind="PERSON"
                    if tag.pos == "PROPN" and tag.feats.get("Animacy") == "Anim"
                    else "",
                )
            )
        return tokens


@cache
def parser_for(lang: str) -> Parser:
    """The language's parser, which is loaded only once."""
    if lang not in ("en", "ru"):
        raise InputError(f"the language must be en or ru, not {lang}")
    try:
        return _English() if lang == "en" else _Russian()
    except (ImportError, OSError):
        raise InputError(EXTRA) from None
