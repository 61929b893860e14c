"""The one call through which every text is checked."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from tqdm import tqdm

from g2t_fairseq.core.errors import InputError, ModelUnavailable
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.language import ENGLISH, language_code
from g2t_fairseq.core.settings import CHECKERS
from g2t_fairseq.english.recognition import is_english, words_in
from g2t_fairseq.faithfulness.rules import NameRules
from g2t_fairseq.faithfulness.verdict import UNREAD, Case, Finding, Verdict
from g2t_fairseq.wording.phrasebook import Phrasebook

_AT_ONCE = 256  # texts
_MANY = 500  # texts, from which a terminal gets a progress bar
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Checker:
    """The rules, with or without the learned checker.

    With no `name` it is `model` if that can be had, and otherwise `rules`, after one warning.
    With no `language` it tells from each text whether that is English, the only one that it reads.
    """

    name: str | None = None
    phrasebook: Phrasebook = field(default_factory=Phrasebook)
    language: str | None = None

    def __post_init__(self) -> None:
        if self.name not in (None, *CHECKERS):
            raise InputError(f"no checker {self.name}; there are {', '.join(CHECKERS)}")
        if self.language:
            language_code(self.language)

    def load(self) -> str:
        """Get ready, and tell which of the two checkers it is."""
        if self.name == "model":
            from g2t_fairseq.faithfulness.learned.reader import shipped_reader  # loads torch

            shipped_reader()
        return self.name or _default()

    def __call__(
        self, graphs: Sequence[Graph], texts: Sequence[Sequence[str]]
    ) -> list[list[Verdict]]:
        """A verdict on each text of each graph."""
        found: list[Verdict] = []
        pairs = zip(graphs, texts, strict=True)
        cases = (case for graph, of_graph in pairs for case in self._by_rules(graph, of_graph))
        total = sum(map(len, texts))
        is_slow = total > _MANY and self.name != "rules"
        shown = {"delay": 3, "leave": False, "disable": None if is_slow else True}
        with tqdm(desc="checking", total=total, unit="text", **shown) as bar:
            while batch := list(islice(cases, _AT_ONCE)):
                open_cases = [case for case in batch if isinstance(case, Case)]
                judged = iter(self._judged(open_cases) if open_cases else ())
                found += [case if isinstance(case, Verdict) else next(judged) for case in batch]
                bar.update(len(batch))
        rest = iter(found)
        return [list(islice(rest, len(of_graph))) for of_graph in texts]

    def _by_rules(self, graph: Graph, texts: Sequence[str]) -> Iterator[Verdict | Case]:
        """A verdict where there is nothing to judge, and otherwise what the rules find."""
        originals = {self.phrasebook.reworded(fact): fact for fact in graph.facts}
        rules, plain = NameRules(list(originals)), " ".join(self.phrasebook.sentences(graph.facts))
        names = (name for fact in originals for name in fact)
        given = set() if self.language else words_in(" ".join(names))
        reads = self.language and language_code(self.language) == ENGLISH
        for text in texts:
            if not graph.facts or not (reads if self.language else is_english(text, given)):
                yield UNREAD
            elif text == plain:
                yield Verdict.of([], [1.0] * len(graph.facts), 0)
            else:
                findings = rules.findings(text)
                for finding in findings:
                    if "triple" in finding:
                        finding["triple"] = list(originals[tuple(finding["triple"])])
                yield Case(graph, text, findings)

    def _judged(self, cases: list[Case]) -> list[Verdict]:
        if self.load() == "rules":
            return [_by_names(graph, findings) for graph, _, findings in cases]
        from g2t_fairseq.faithfulness import meaning
        from g2t_fairseq.faithfulness.learned.reader import shipped_reader

        return meaning.verdicts(shipped_reader(), self.phrasebook, cases)


RULES = Checker("rules", language=ENGLISH)


def _by_names(graph: Graph, findings: list[Finding]) -> Verdict:
    omitted = {tuple(found["triple"]) for found in findings if found["kind"] == "omission"}
    return Verdict.of(findings, [float(fact not in omitted) for fact in graph.facts], 0)


@cache
def _default() -> str:
    try:
        return Checker("model").load()
    except ModelUnavailable as error:
        _log.warning("warning: %s; checking by the rules alone, which see only names", error)
        return "rules"
