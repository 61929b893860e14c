"""What a T5 checkpoint stores besides its weights, and the examples that it trains on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from functools import cached_property
from random import Random
from typing import Any

import numpy as np
import torch

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph, named
from g2t_fairseq.core.policy import Policy
from g2t_fairseq.core.record import Record, Triple
from g2t_fairseq.core.text import tidy
from g2t_fairseq.models.codec import Codec, Corpus, Example
from g2t_fairseq.models.packing import packing_of
from g2t_fairseq.models.t5.encoding.augmentation import Augmenter, Pair
from g2t_fairseq.models.t5.encoding.prompter import Prompter, Source
from g2t_fairseq.models.t5.network.backbone import Backbone
from g2t_fairseq.models.t5.network.network import Prompts, Rows
from g2t_fairseq.planning import pieces
from g2t_fairseq.planning.house_style import own_sentences, own_words
from g2t_fairseq.planning.orders import plans
from g2t_fairseq.planning.plans import Opening, Plan, plan_of
from g2t_fairseq.planning.prior import Prior

# T5 was pretrained to write these, and no text needs them.
CODE_TOKENS = tuple(f"<extra_id_{opening.value}>" for opening in Opening)


class T5Codec(Codec):
    """A backbone's tokenizer, a style, the tokens of the codes, any learned plans, and a policy."""

    family = "t5"
    bos, pad, eos, unk = 0, 0, 1, 2
    largest_graph = pieces.LARGEST
    policy: Policy

    def __init__(
        self,
        language: str,
        backbone: Backbone,
        style: str,
        codes: Sequence[str] = CODE_TOKENS,
        prior: Prior | None = None,
        policy: Policy = Policy(),  # noqa: B008 - it is frozen
    ) -> None:
        super().__init__(language)
        self.policy = policy
        self.backbone, self.style, self.codes, self.prior = backbone, style, list(codes), prior

    @classmethod
    def learn(
        cls, corpus: Corpus, cfg: Any, augment: float, earlier: "T5Codec | None"
    ) -> "T5Codec":
        same = earlier.backbone if earlier and earlier.backbone.name == cfg.backbone else None
        backbone = Backbone(cfg.backbone, None, same.revision if same else None)
        if earlier and backbone.sha256 != earlier.backbone.sha256:
            raise InputError(
                f"the checkpoint was trained on the backbone {earlier.backbone.name},"
                f" and {backbone.name} has other weights"
            )
        pairs = [(named(record.triples), record.references) for record in corpus.records("train")]
        prior = earlier.prior if earlier else None
        if cfg.learn_plans:
            prior = Prior.learn([(f, plan_of(text, f)) for f, texts in pairs for text in texts])
        words, sentences = set[str](), set[str]()
        if str(cfg.guard) == "own-words":
            before = earlier.policy if earlier else Policy()
            words = {*own_words(pairs), *(before.own_words or ())}
            sentences = {*own_sentences(pairs, words), *before.own_sentences}
        policy = Policy(
            doubt=1 if str(cfg.guard) == "findings" else Policy.doubt,
            drafts=1 if prior else Policy.drafts,  # a corpus's layout counts for more than variety
            own_words=sorted(words),
            is_literal=str(cfg.guard) == "literal",
            own_sentences=sorted(sentences),
        )
        codes = earlier.codes if earlier else CODE_TOKENS
        return cls(corpus.language, backbone, cfg.style, codes, prior, policy)

    @classmethod
    def from_state(cls, state: dict[str, Any], language: str) -> "T5Codec":
        backbone = Backbone(str(state["backbone"]), str(state["sha256"]), state["revision"])
        prior = Prior(dict(state["prior"])) if "prior" in state else None
        policy = Policy(**state["policy"])
        return cls(language, backbone, str(state["style"]), state["codes"], prior, policy)

    def state(self) -> dict[str, Any]:
        return {
            "backbone": self.backbone.name,
            "sha256": self.backbone.sha256,
            "revision": self.backbone.revision,
            "style": self.style,
            "codes": self.codes,
            "policy": asdict(self.policy),
        } | ({"prior": self.prior.weights} if self.prior else {})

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
    def prompter(self) -> Prompter:
        """All that describing needs of the tokenizer."""
        prompter = Prompter(self.backbone.tokenizer, self.language, self.style, self.codes)
        if None in prompter.code_ids:
            raise InputError(f"its tokenizer lacks {', '.join(self.codes)}", self.backbone.name)
        return prompter

    def split(self, graph: Graph, largest: int) -> list[list[Graph]]:
        return pieces.paragraphs(graph, largest)

    def plans(self, facts: Sequence[Triple]) -> list[Plan]:
        return self.prior.plans(facts) if self.prior else plans(facts)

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
        return self.prompter.output(ids, graph.facts)

    def text_ids(self, text: str) -> list[int]:
        ids = self.prompter.ids(text)
        return ids if self.prompter.spelled(ids) == text else super().text_ids(text)

    def text_of(self, ids: Iterable[int]) -> str:
        ids = list(ids)
        return super().text_of(ids) or self.prompter.spelled(ids)

    def _pair(self, record: Record) -> Pair:
        return Pair(
            named(record.triples), record.references, str(record.get("style") or self.style)
        )

    def _example(self, pair: Pair, for_training: bool = False) -> Example:
        """A reference's target is its opening's code and then its text."""
        prompter, prompts, targets = self.prompter, [], []
        # A prior's search is slow, and learns the references' sentence breaks anyway.
        offered = [] if self.prior else plans(pair.facts)
        for text in map(tidy, pair.references):
            plan = _as_offered(plan_of(text, pair.facts), offered)
            prompts.append(prompter.source(plan, pair.style).ids)
            targets.append([prompter.code_ids[plan.opening], *prompter.encoded(text, pair.facts)])
        first = plan if for_training else (offered or self.plans(pair.facts))[0]
        source = prompter.source(first, pair.style)._replace(by_reference=prompts)
        row = self.graph_ids(Graph(tuple(pair.facts)))
        return Example(row, source, len(source.ids), targets, pair.references)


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
