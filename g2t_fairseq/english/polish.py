"""Small edits that a copy editor would make to a model's text. None adds or drops a fact."""

import re

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.english.lexicon import word_set
from g2t_fairseq.english.usage import is_participle, is_verb

_SENTENCE_END = re.compile(r"(?<=\.) (?=[A-Z])")
# After one of these, a second verb may have another subject than the first.
_CLAUSE = re.compile(r"(?<!\d)[,;:]|[,;:](?!\d)|\b(?:which|who|whose|that|where|but|while)\b")
_DENIAL = re.compile(r"\b(?:not|no|never|cannot)\b")
_VERBS = word_set(
    """is was has does can cannot arrives lasts costs weighs starts ends opens closes expires works
    lives reports sleeps"""
)
# "has a pool, 14 rooms and is open": the last item belongs to no list that "has" began.
_FALSE_LIST = re.compile(
    r"( has (?:an?|\d\S*) (?:(?! and )[^,])+), ((?:an? |\d)(?:(?! and )[^,])+ and (?:is|was|has) )"
)
_SHORT = 24  # words in two sentences that become one


def polished(text: str, graph: Graph) -> str:
    """The text less some run-ons, choppy sentences and empty words. If an edit would touch a name,
    none is made."""
    subjects = sorted({subject for subject, _, _ in graph.facts}, key=len, reverse=True)
    opening = re.compile(rf"((?:The )?(?:{'|'.join(map(re.escape, subjects))})|It) (\w+)")
    sentences: list[str] = []
    for sentence in (_trimmed(_both(part, graph)) for part in _SENTENCE_END.split(text)):
        if sentences and (both := _as_one(sentences[-1], sentence, opening)):
            sentences[-1] = _trimmed(both)
        else:
            sentences.append(sentence)
    edited = " ".join(sentences)
    return edited if all(name in edited for name in graph.entities if name in text) else text


def _as_one(first: str, second: str, opening: re.Pattern[str]) -> str | None:
    """Two simple sentences with one subject. Nothing follows a denial, since that would spread."""
    one, other = opening.match(first), opening.match(second)
    if not (one and other and _is_verb(one[2]) and _is_verb(other[2])):
        return None
    is_same = other[1] == "It" or other[1].removeprefix("The ") == one[1].removeprefix("The ")
    both = f"{first[:-1]} and{second[other.end(1) :]}"
    is_simple = both.count(" and ") == 1 and not (_CLAUSE.search(both) or _DENIAL.search(first))
    is_abbreviated = re.search(r"\b(?:[A-Z]\w{0,2}|\w)\.$", first)  # its full stop is the name's
    return (
        both if is_same and is_simple and not is_abbreviated and both.count(" ") < _SHORT else None
    )


def _both(sentence: str, graph: Graph) -> str:
    """Two values of one predicate both hold, so "a drama or a comedy" gets "and"."""
    if " or " not in sentence or _DENIAL.search(sentence) or " either " in sentence:
        return sentence
    for _, one, other in graph.value_pairs:
        either = rf"({re.escape(one)},?) or (?=(?:an? |the )?{re.escape(other)})"
        sentence = re.sub(either, r"\1 and ", sentence, flags=re.IGNORECASE)
    return sentence


def _trimmed(sentence: str) -> str:
    sentence = re.sub(r" (is|was) a (?:person|human) who work(?:s|ed) as ", r" \1 ", sentence)
    sentence = re.sub(r" (?:is|was) a (?:person|human) who ", " ", sentence)
    sentence = _FALSE_LIST.sub(r"\1 and \2", sentence)
    if _CLAUSE.search(sentence):
        return sentence
    first, *rest = sentence.split(" and ")
    if len(rest) == 1 and re.search(r" has (?:an?|\d\S*) (?!.* of )", first):
        return f"{first} and {re.sub(r'^has (?=an? |[0-9])', '', rest[0])}"
    if len(rest) == 2 and all(part.split()[0] in _VERBS for part in rest if part.strip()):
        return f"{first}, {rest[0]} and {rest[1]}"
    return sentence


def _is_verb(word: str) -> bool:
    return word in _VERBS or is_verb(word) or is_participle(word)
