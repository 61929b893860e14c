"""From a plan to T5's tokens, and from those back to text with every name as it was given."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from tokenizers import Tokenizer

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.language import ENGLISH
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.text import tidy
from g2t_fairseq.english.gender import guessed_pronouns
from g2t_fairseq.english.lexicon import GENDERED
from g2t_fairseq.models.t5.encoding.prompt import prompt
from g2t_fairseq.models.t5.encoding.stand_ins import StandIns
from g2t_fairseq.planning.plans import Plan

EOS = 1
MAX_LENGTH = 1024  # tokens in a generated text
Runs = tuple[tuple[int, ...], ...]  # of tokens


class Source(NamedTuple):
    """One graph as the network reads it."""

    ids: list[int]
    banned: Runs  # which its texts may not have
    by_reference: Sequence[list[int]] = ()  # `ids` again, in the order of each reference

    @property
    def longest_text(self) -> int:
        """In tokens: generous, since only a model that fails to stop gets there."""
        return min(30 + 3 * len(self.ids) // 2, MAX_LENGTH - 2)


class Prompter:
    """A backbone's tokenizer, the style that the model writes in, and the tokens of its codes."""

    def __init__(
        self, tokenizer: Tokenizer, language: str, style: str, codes: Sequence[str]
    ) -> None:
        self._tokenizer, self._is_english, self._style = tokenizer, language == ENGLISH, style
        self.code_ids: list[Any] = [*map(tokenizer.token_to_id, codes)]  # of each `Opening`

    def source(self, plan: Plan, style: str | None = None, barred: Runs = ()) -> Source:
        """A graph under a plan, with the pronouns that would guess a gender."""
        ids = self.encoded(prompt(plan, style or self._style, self._is_english), plan.facts)
        guesses = guessed_pronouns(Graph(plan.facts)) if self._is_english else ()
        runs = [run for word in sorted(guesses) for run in self._pronouns[word]]
        # A name such as Herrera starts with a pronoun's token.
        return Source(ids, tuple(run for run in runs if run[-1] not in ids) + barred)

    def run_of(self, word: str, plan: Plan) -> tuple[int, ...]:
        """A word's tokens up to the first that the plan's prompt lacks, which no name needs."""
        ids, given = self.ids(word)[:-1], set(self.source(plan).ids)
        is_foreign = (token not in given and bool(self.spelled([token])) for token in ids)
        return tuple(ids[: next((at + 1 for at, is_it in enumerate(is_foreign) if is_it), None)])

    def encoded(self, text: str, facts: Sequence[Triple]) -> list[int]:
        """A text about these facts, with stand-ins for what T5 cannot spell."""
        return self.ids(self._stand_ins(facts).spellable(text))

    def output(self, ids: list[int], facts: Sequence[Triple]) -> str:
        """The reverse of `encoded`."""
        return self._stand_ins(facts).restore(self.spelled(ids))

    def ids(self, text: str) -> list[int]:
        """The text's tokens, ending in `EOS`."""
        return [*self._tokenizer.encode(text, add_special_tokens=False).ids, EOS]

    def spelled(self, ids: list[int]) -> str:
        """The reverse of `ids`. Codes and other special tokens spell nothing."""
        return tidy(self._tokenizer.decode(ids, skip_special_tokens=True))

    def _stand_ins(self, facts: Sequence[Triple]) -> StandIns:
        return _stand_ins(frozenset(name for fact in facts for name in fact), self._letters)

    @cached_property
    def _letters(self) -> frozenset[str]:
        """Less its few Cyrillic ones, with which it would copy a name a letter at a time."""
        tokens = self._tokenizer.get_vocab()
        return frozenset(t for t in tokens if len(t) == 1 and t != "▁" and not "а" <= t <= "я")

    @cached_property
    def _pronouns(self) -> dict[str, list[tuple[int, ...]]]:
        return {w: [tuple(self.ids(form)[:-1]) for form in (w, w.title())] for w in GENDERED}


@lru_cache(maxsize=256)
def _stand_ins(names: frozenset[str], letters: frozenset[str]) -> StandIns:
    """Each prompt and each hypothesis of a graph needs the same ones."""
    return StandIns(names, letters.__contains__)
