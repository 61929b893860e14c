"""What a user's texts add to their graphs: words such as "our", and ways to put a fact."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby

from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.values.columns import truth_of
from g2t_fairseq.english.lexicon import FUNCTION_WORDS
from g2t_fairseq.english.mentions import is_number, keys_of
from g2t_fairseq.english.values import plain_value
from g2t_fairseq.planning.plans import plan_of, sentences_of

_GRAPHS = 2  # a word that fewer graphs' texts add is no habit
Pairs = Sequence[tuple[Sequence[Triple], Sequence[str]]]  # graphs with their texts


def own_words(pairs: Pairs) -> list[str]:
    """No word of any graph's names is among them, and no number."""
    added: Counter[str] = Counter()
    names: set[str] = set()
    for facts, texts in pairs:
        names.update(keys_of(" ".join(f"{s} {o} {plain_value(p, o)}" for s, p, o in facts)))
        predicates = keys_of(" ".join(predicate for _, predicate, _ in facts))
        added.update(set(keys_of(" ".join(texts))).difference(predicates))
    names -= FUNCTION_WORDS
    return sorted(w for w, n in added.items() if n >= _GRAPHS and not (w in names or is_number(w)))


def own_sentences(pairs: Pairs, words: Collection[str]) -> list[str]:
    """The `shape_of` each sentence that has nothing but its facts and these words."""
    shapes = set()
    for facts, texts in pairs:
        for text in texts:
            for sentence, said in sentences_of(text, plan_of(text, facts)):
                found, slots = set(_words(sentence, said)), {f"#{at}" for at in range(len(said))}
                allowed = {"#", *slots, *keys_of(" ".join(predicate for _, predicate, _ in said))}
                # Beside others, a fact without a slot may really stand in another sentence.
                if (len(said) == 1 or slots <= found) and (found - allowed).issubset(words):
                    shapes.add(shape_of(sentence, said))
    return sorted(shapes)


def shape_of(sentence: str, facts: Sequence[Triple]) -> str:
    """Its predicates, and its words with slots for the names: "price: yours for #0"."""
    truths = (f"{p}={truth}" if (truth := truth_of(p, o)) is not None else p for _, p, o in facts)
    return f"{', '.join(truths)}: {' '.join(_words(sentence, facts))}"


def _words(sentence: str, facts: Sequence[Triple]) -> list[str]:
    slots = {word: "#" for subject, _, _ in facts for word in keys_of(subject)}
    for at, (_, predicate, obj) in enumerate(facts):
        if truth_of(predicate, obj) is None:
            slots |= dict.fromkeys(keys_of(f"{obj} {plain_value(predicate, obj)}"), f"#{at}")
    return [word for word, _ in groupby(slots.get(word, word) for word in keys_of(sentence))]
