"""Reading texts whose coherence is to be measured."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from g2t_fairseq.coherence.parsing import parser_for
from g2t_fairseq.coherence.sentences import Sentence, analyse
from g2t_fairseq.core import limits
from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import named
from g2t_fairseq.core.language import ENGLISH, RUSSIAN, guess_language
from g2t_fairseq.core.record import Record, Triple
from g2t_fairseq.core.text import tidy
from g2t_fairseq.graphs.formats.records import JSON_START, read_json
from g2t_fairseq.storage.files import Source, name_of, place, read_lines, suffix_of

Text = str | Sequence[str]  # running text, or its sentences


@dataclass
class Document:
    """A text to measure, the graph that it describes if any, and its place in a file."""

    text: Text
    triples: Sequence[Triple] = ()
    where: str = ""


def sentence_list(value: object, key: str, where: str) -> list[str]:
    """The value of a record's `key`, which must be a list of strings."""
    if not isinstance(value, list | tuple) or not all(
        isinstance(sentence, str) for sentence in value
    ):
        raise InputError(f'"{key}" must be a list of strings', where)
    return list(value)


def parse_documents(documents: Sequence[Document], lang: str | None) -> list[list[Sentence]]:
    """Split and parse each document, leaving out blank sentences.

    Without `lang`, the words decide between Russian and English."""
    texts = [
        d.text if isinstance(d.text, str) else sentence_list(d.text, "sentences", d.where)
        for d in documents
    ]
    joined = (text if isinstance(text, str) else " ".join(text) for text in texts)
    lang = lang or guess_language(joined, among=(ENGLISH, RUSSIAN))
    split = []
    for document, text in zip(documents, texts, strict=True):
        sentences = parser_for(lang).split(tidy(text)) if isinstance(text, str) else text
        split.append([sentence for sentence in sentences if tidy(sentence)])
        longest, where = max(map(len, sentences), default=0), document.where
        limits.require_at_most(limits.SENTENCES, len(sentences), "sentences in a text", where)
        limits.require_at_most(limits.TEXT_CHARACTERS, longest, "characters in a sentence", where)
    entities = [
        list(dict.fromkeys(name for s, _, o in named(document.triples) for name in (s, o)))
        for document in documents
    ]
    return analyse(split, lang, entities)


def read_records(source: Source, encoding: str) -> tuple[list[Record], bool]:
    """The file's records, and whether it is plain text, whose paragraphs become records."""
    lines = list(read_lines(source, encoding))
    first = next((line.strip() for line in lines if line.strip()), "")
    if JSON_START.match(first) or suffix_of(source) in (".json", ".jsonl"):
        records, plain = list(read_json(lines, source)), False
    else:
        blocks = groupby(enumerate(lines, 1), lambda row: bool(row[1].strip()))
        paragraphs = [list(rows) for filled, rows in blocks if filled]
        texts = [(rows[0][0], tidy(" ".join(line for _, line in rows))) for rows in paragraphs]
        records, plain = [Record({"text": text}, place(source, n)) for n, text in texts], True
    if not records:
        raise InputError("holds no text", name_of(source))
    return records, plain


def documents_of(record: Record) -> Iterator[Document]:
    """A record's `sentences` or `text`, or else each of its descriptions or its references."""
    if (sentences := record.get("sentences")) is not None:
        yield Document(
            sentence_list(sentences, "sentences", record.where), record.triples, record.where
        )
    elif texts := record.descriptions or record.references:
        for text in texts:
            yield Document(text, record.triples, record.where)
    elif isinstance(text := record.get("text"), str):
        yield Document(text, record.triples, record.where)
    else:
        raise InputError('the record has neither "sentences" nor "descriptions"', record.where)
