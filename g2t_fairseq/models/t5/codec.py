"""From a graph to T5's tokens, and from those back to text with every name as it was given."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph, named
from g2t_fairseq.core.language import ENGLISH
from g2t_fairseq.core.record import Record, Triple
from g2t_fairseq.core.text import tidy
from g2t_fairseq.english.gender import guessed_pronouns
from g2t_fairseq.models.codec import Codec, Corpus, Example
from g2t_fairseq.models.packing import packing_of
from g2t_fairseq.models.t5 import pieces
from g2t_fairseq.models.t5.augmentation import Augmenter, Pair
from g2t_fairseq.models.t5.backbone import Backbone
from g2t_fairseq.models.t5.network import Prompts
from g2t_fairseq.models.t5.prompt import Opening, in_english, opening_of, prompt
from g2t_fairseq.models.t5.stand_ins import StandIns
from g2t_fairseq.models.t5.stepwise import MAX_LENGTH

# T5 was pretrained to write these, and no text needs them.
CODE_TOKENS = tuple(f"<extra_id_{opening.value}>" for opening in Opening)


class Source(NamedTuple):
    """One graph as the network reads it."""

    ids: list[int]
    banned: tuple[tuple[int, ...], ...]  # runs of tokens that its texts may not have

    @property
    def longest_text(self) -> int:
        """In tokens: generous, since only a model that fails to stop gets there."""
        return min(30 + 3 * len(self.ids) // 2, MAX_LENGTH - 2)


class T5Codec(Codec):
    """A backbone's tokenizer, the style that the model writes in, and the tokens of its codes."""

    family = "t5"
    bos, pad, eos, unk = 0, 0, 1, 2
    largest_graph = 12

    def __init__(
        self, language: str, backbone: Backbone, style: str, codes: Sequence[str] = CODE_TOKENS
    ) -> None:
        super().__init__(language)
        self.backbone, self.style, self.codes = backbone, style, list(codes)

    @classmethod
    def learn(
        cls, corpus: Corpus, cfg: Any, augment: float, earlier: "T5Codec | None"
    ) -> "T5Codec":
        backbone = Backbone(cfg.backbone)
        if earlier and backbone.sha256 != earlier.backbone.sha256:
            raise InputError(
                f"the checkpoint was trained on the backbone {earlier.backbone.name},"
                f" and {backbone.name} has other weights"
            )
        return cls(corpus.language, backbone, cfg.style, earlier.codes if earlier else CODE_TOKENS)

    @classmethod
    def from_state(cls, state: dict[str, Any], language: str) -> "T5Codec":
        backbone = Backbone(str(state["backbone"]), str(state["sha256"]))
        return cls(language, backbone, str(state["style"]), state["codes"])

    def state(self) -> dict[str, Any]:
        backbone = {"backbone": self.backbone.name, "sha256": self.backbone.sha256}
        return {**backbone, "style": self.style, "codes": self.codes}

    @property
    def dictionary(self) -> object:
        return self.backbone.sha256, self.codes

    @cached_property
    def size(self) -> int:  # type: ignore[override]
        """The network's outputs."""
        return self.backbone.config["vocab_size"]

    @property
    def first_byte(self) -> int:  # type: ignore[override]
        """Bytes follow T5's own tokens. They are only ever printed: the network sees none."""
        return self.size

    @cached_property
    def code_ids(self) -> list[int]:
        """The token of each `Opening`."""
        ids: list[Any] = [self.backbone.tokenizer.token_to_id(code) for code in self.codes]
        if None in ids:
            raise InputError(f"its tokenizer lacks {', '.join(self.codes)}", self.backbone.name)
        return ids

    def split(self, graph: Graph, largest: int) -> list[list[Graph]]:
        plan = pieces.paragraphs(graph.facts, largest)
        return [[Graph(tuple(piece)) for piece in paragraph] for paragraph in plan]

    def source(self, graph: Graph) -> Source:
        """A graph as the network reads it, with the pronouns that would guess a gender."""
        ids = self._encoded(Pair(graph.facts, [], self.style))[0]
        guesses = guessed_pronouns(graph) if self.language == ENGLISH else ()
        runs = [run for word in sorted(guesses) for run in self._pronouns[word]]
        # A name such as Herrera starts with a pronoun's token.
        return Source(ids, tuple(run for run in runs if run[-1] not in ids))

    def example(self, graph: Graph) -> Example:
        source = self.source(graph)
        return Example(self.graph_ids(graph), source, len(source.ids), [], [])

    def examples(self, records: Sequence[Record]) -> list[Example]:
        return [self._example(self._pair(record)) for record in records]

    def epochs(
        self, records: Sequence[Record], augment: float
    ) -> Callable[[Random], list[Example]]:
        varied = Augmenter([self._pair(record) for record in records], augment)
        return lambda random: [self._example(pair) for pair in varied(random)]

    def batch(self, sources: Sequence[Source]) -> Prompts:
        return {
            "tokens": torch.tensor([index for source in sources for index in source.ids]),
            "rows": packing_of(np.array([len(source.ids) for source in sources])),
            "banned": [source.banned for source in sources],
        }

    def output(self, ids: list[int], graph: Graph) -> str:
        return self._stand_ins(graph.facts).restore(self._spelled(ids))

    def text_ids(self, text: str) -> list[int]:
        ids = self._ids(text)
        return ids if self._spelled(ids) == text else super().text_ids(text)

    def text_of(self, ids: Iterable[int]) -> str:
        ids = list(ids)
        return super().text_of(ids) or self._spelled(ids)

    def _pair(self, record: Record) -> Pair:
        return Pair(
            named(record.triples), record.references, str(record.get("style") or self.style)
        )

    def _example(self, pair: Pair) -> Example:
        graph = Graph(tuple(pair.facts))
        ids, targets = self._encoded(pair)
        source = Source(ids, self.source(graph).banned)
        return Example(self.graph_ids(graph), source, len(ids), targets, pair.references)

    def _encoded(self, pair: Pair) -> tuple[list[int], list[list[int]]]:
        """The ids of the prompt, and of each reference after its code."""
        spellable = self._stand_ins(pair.facts).spellable
        facts = in_english(pair.facts) if self.language == ENGLISH else pair.facts
        targets = [
            [self.code_ids[opening_of(text, facts)], *self._ids(spellable(tidy(text)))]
            for text in pair.references
        ]
        return self._ids(spellable(prompt(facts, pair.style))), targets

    def _stand_ins(self, facts: Sequence[Triple]) -> StandIns:
        return StandIns((name for fact in facts for name in fact), self._letters.__contains__)

    @cached_property
    def _letters(self) -> frozenset[str]:
        """Less its few Cyrillic ones, with which it would copy a name a letter at a time."""
        tokens = self.backbone.tokenizer.get_vocab()
        return frozenset(t for t in tokens if len(t) == 1 and t != "▁" and not "а" <= t <= "я")

    @cached_property
    def _pronouns(self) -> dict[str, list[tuple[int, ...]]]:
        words = guessed_pronouns(Graph(()))
        return {w: [tuple(self._ids(form)[:-1]) for form in (w, w.title())] for w in words}

    def _ids(self, text: str) -> list[int]:
        return [*self.backbone.tokenizer.encode(text, add_special_tokens=False).ids, self.eos]

    def _spelled(self, ids: list[int]) -> str:
        """Codes and other special tokens spell nothing."""
        return tidy(self.backbone.tokenizer.decode(ids, skip_special_tokens=True))
