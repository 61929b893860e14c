"""From a graph to T5's tokens, and from those back to text with every name as it was given."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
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
from g2t_fairseq.english.lexicon import GENDERED
from g2t_fairseq.english.values import plain_value
from g2t_fairseq.models.codec import Codec, Corpus, Example
from g2t_fairseq.models.packing import packing_of
from g2t_fairseq.models.t5.encoding.augmentation import Augmenter, Pair
from g2t_fairseq.models.t5.encoding.mending import mended
from g2t_fairseq.models.t5.encoding.prompt import prompt
from g2t_fairseq.models.t5.encoding.stand_ins import StandIns
from g2t_fairseq.models.t5.network.backbone import Backbone
from g2t_fairseq.models.t5.network.network import Prompts, Rows
from g2t_fairseq.models.t5.search.stepwise import MAX_LENGTH
from g2t_fairseq.planning import pieces
from g2t_fairseq.planning.orders import plans
from g2t_fairseq.planning.plans import Opening, Plan, plan_of
from g2t_fairseq.planning.prior import Prior

# T5 was pretrained to write these, and no text needs them.
CODE_TOKENS = tuple(f"<extra_id_{opening.value}>" for opening in Opening)


class Source(NamedTuple):
    """One graph as the network reads it."""

    ids: list[int]
    banned: tuple[tuple[int, ...], ...]  # runs of tokens that its texts may not have
    by_reference: Sequence[list[int]] = ()  # `ids` again, in the order of each reference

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
        self,
        language: str,
        backbone: Backbone,
        style: str,
        codes: Sequence[str] = CODE_TOKENS,
        prior: Prior | None = None,
    ) -> None:
        super().__init__(language)
        self.backbone, self.style, self.codes, self.prior = backbone, style, list(codes), prior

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
        prior = None
        if cfg.learn_plans:
            pairs = [(named(r.triples), t) for r in corpus.records("train") for t in r.references]
            prior = Prior.learn([(facts, plan_of(text, facts)) for facts, text in pairs])
        codes = earlier.codes if earlier else CODE_TOKENS
        return cls(corpus.language, backbone, cfg.style, codes, prior)

    @classmethod
    def from_state(cls, state: dict[str, Any], language: str) -> "T5Codec":
        backbone = Backbone(str(state["backbone"]), str(state["sha256"]))
        prior = Prior(dict(state["prior"])) if "prior" in state else None
        return cls(language, backbone, str(state["style"]), state["codes"], prior)

    def state(self) -> dict[str, Any]:
        backbone = {"backbone": self.backbone.name, "sha256": self.backbone.sha256}
        prior = {"prior": self.prior.weights} if self.prior else {}
        return {**backbone, "style": self.style, "codes": self.codes, **prior}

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

    def plans(self, facts: Sequence[Triple]) -> list[Plan]:
        """The plans for a graph, the best first: the corpus's own, if they were learned."""
        return self.prior.plans(facts) if self.prior else plans(facts)

    def source(self, plan: Plan, style: str | None = None) -> Source:
        """A graph under a plan, with the pronouns that would guess a gender."""
        ids = self._prompt(plan, style or self.style, self._stand_ins(plan.facts))
        guesses = guessed_pronouns(Graph(plan.facts)) if self.language == ENGLISH else ()
        runs = [run for word in sorted(guesses) for run in self._pronouns[word]]
        # A name such as Herrera starts with a pronoun's token.
        return Source(ids, tuple(run for run in runs if run[-1] not in ids))

    def example(self, graph: Graph) -> Example:
        return self._example(Pair(graph.facts, [], self.style))

    def examples(self, records: Sequence[Record]) -> list[Example]:
        return [self._example(self._pair(record)) for record in records]

    def epochs(
        self, records: Sequence[Record], augment: float
    ) -> Callable[[Random], list[Example]]:
        varied = Augmenter([self._pair(record) for record in records], augment)
        return lambda random: [self._example(pair, for_training=True) for pair in varied(random)]

    def batch(self, sources: Sequence[Source]) -> Prompts:
        planned = [ids for source in sources for ids in source.by_reference]
        return {
            "graphs": _rows([source.ids for source in sources]),
            "references": _rows(planned) if planned else None,
            "banned": [source.banned for source in sources],
        }

    def output(self, ids: list[int], graph: Graph) -> str:
        stand_ins, text = self._stand_ins(graph.facts), self._spelled(ids)
        if self.language == ENGLISH:
            read = [part for s, p, o in graph.facts for part in (s, p, o, plain_value(p, o))]
            text = mended(text, map(stand_ins.hide, read), self._words)
        return stand_ins.restore(text)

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

    def _example(self, pair: Pair, for_training: bool = False) -> Example:
        """A reference's target is its opening's code and then its text."""
        stand_ins, prompts, targets = self._stand_ins(pair.facts), [], []
        # A prior's search is slow, and learns the references' sentence breaks anyway.
        offered = [] if self.prior else plans(pair.facts)
        for text in map(tidy, pair.references):
            plan = _as_offered(plan_of(text, pair.facts), offered)
            prompts.append(self._prompt(plan, pair.style, stand_ins))
            targets.append([self.code_ids[plan.opening], *self._ids(stand_ins.spellable(text))])
        first = plan if for_training else (offered or self.plans(pair.facts))[0]
        source = self.source(first, pair.style)._replace(by_reference=prompts)
        row = self.graph_ids(Graph(tuple(pair.facts)))
        return Example(row, source, len(source.ids), targets, pair.references)

    def _prompt(self, plan: Plan, style: str, stand_ins: StandIns) -> list[int]:
        return self._ids(stand_ins.spellable(prompt(plan, style, self.language == ENGLISH)))

    def _stand_ins(self, facts: Sequence[Triple]) -> StandIns:
        return _stand_ins(frozenset(name for fact in facts for name in fact), self._letters)

    @cached_property
    def _letters(self) -> frozenset[str]:
        """Less its few Cyrillic ones, with which it would copy a name a letter at a time."""
        tokens = self.backbone.tokenizer.get_vocab()
        return frozenset(t for t in tokens if len(t) == 1 and t != "▁" and not "а" <= t <= "я")

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(t[1:] for t in self.backbone.tokenizer.get_vocab() if t.startswith("▁"))

    @cached_property
    def _pronouns(self) -> dict[str, list[tuple[int, ...]]]:
        return {w: [tuple(self._ids(form)[:-1]) for form in (w, w.title())] for w in GENDERED}

    def _ids(self, text: str) -> list[int]:
        return [*self.backbone.tokenizer.encode(text, add_special_tokens=False).ids, self.eos]

    def _spelled(self, ids: list[int]) -> str:
        """Codes and other special tokens spell nothing."""
        return tidy(self.backbone.tokenizer.decode(ids, skip_special_tokens=True))


@lru_cache(maxsize=256)
def _stand_ins(names: frozenset[str], letters: frozenset[str]) -> StandIns:
    """Each prompt and each hypothesis of a graph needs the same ones."""
    return StandIns(names, letters.__contains__)


def _as_offered(plan: Plan, offered: Sequence[Plan]) -> Plan:
    """A reference that differs from an offered plan only in its sentence breaks is trained under
    that plan. So the model learns to part facts that the rules join and a writer would not."""
    alike = (
        other for other in offered if (other.facts, other.opening) == (plan.facts, plan.opening)
    )
    return plan if plan in offered else next(alike, plan)


def _rows(prompts: Sequence[list[int]]) -> Rows:
    tokens = torch.tensor([index for ids in prompts for index in ids])
    return {"tokens": tokens, "packing": packing_of(np.array([len(ids) for ids in prompts]))}
