"""The one call through which every text is checked."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from g2t_fairseq.core.errors import InputError
from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.language import ENGLISH, guess_language, language_code
from g2t_fairseq.core.settings import CHECKERS, Settings
from g2t_fairseq.english.mentions import keys_of, words_of
from g2t_fairseq.faithfulness.equivalents import Restated, restated
from g2t_fairseq.faithfulness.rules import NameRules
from g2t_fairseq.faithfulness.verdict import KINDS, UNREAD, Case, Finding, Verdict
from g2t_fairseq.storage.cache import sha256_of
from g2t_fairseq.storage.shipped import CHECKER
from g2t_fairseq.wording.implied import implied
from g2t_fairseq.wording.patterns import text_of
from g2t_fairseq.wording.phrasebook import EMPTY, Phrasebook
from g2t_fairseq.wording.rewording import reworded

_MANY = 100  # graphs, from which a terminal gets a progress bar
_TELLING = 2000  # characters that are enough to know a language by


@dataclass(frozen=True)
class Checker:
    """The rules, with or without the learned checker.

    With no `language` it tells from each text whether that is English, the only one that it reads.
    """

    name: str = "model"
    phrasebook: Phrasebook = EMPTY
    language: str | None = None
    own_words: frozenset[str] = frozenset()  # which need no support from the graph
    ignored: frozenset[str] = frozenset()  # kinds of finding

    def __post_init__(self) -> None:
        for kind in sorted(self.ignored.difference(KINDS)):
            raise InputError(f"no kind of finding {kind}; there are {', '.join(KINDS)}")
        if self.name not in CHECKERS:
            raise InputError(f"no checker {self.name}; there are {', '.join(CHECKERS)}")
        if self.language:
            language_code(self.language)

    def load(self) -> None:
        """Fetch, convert and load what it needs now, and not at the first text."""
        if self.name == "model":
            from g2t_fairseq.faithfulness.learned.reader import shipped_reader  # slow to load

            shipped_reader()

    def about(self) -> dict[str, str]:
        """Its part of a signature."""
        name = f"model@{_weights_hash()}" if self.name == "model" else self.name
        is_english = language_code(self.language or ENGLISH) == ENGLISH
        about = {"checker": name if is_english else "none", "wording": self.phrasebook.digest}
        return about | ({"ignore": "+".join(sorted(self.ignored))} if self.ignored else {})

    def __call__(
        self, graphs: Sequence[Graph], texts: Sequence[Sequence[str]]
    ) -> list[list[Verdict]]:
        """A verdict on each text of each graph. None depends on another."""
        pairs: Iterable[tuple[Graph, Sequence[str]]] = zip(graphs, texts, strict=True)
        if len(graphs) > _MANY and self.name == "model":
            from tqdm import tqdm

            pairs = tqdm(pairs, "checking", len(graphs), leave=False, disable=None, unit="graph")
        return [list(self._verdicts(graph, of_graph)) for graph, of_graph in pairs]

    def _verdicts(self, graph: Graph, texts: Sequence[str]) -> Iterator[Verdict]:
        book = self.phrasebook
        kept = book.kept(graph.facts)
        spare = implied(book, kept)
        own = self.own_words.union(*(keys_of(obj) for _, _, obj in spare))  # a text may have them
        graph = Graph(tuple(fact for fact in kept if fact not in spare))
        originals = {reworded(book, fact): fact for fact in graph.facts}
        known = (key for _, predicate, _ in graph.facts for key in keys_of(predicate))
        rules = NameRules(list(originals), own.union(known))
        patterns = {text_of(book, graph.facts, at) for at in range(max(len(texts), Settings.n))}
        for text in texts:
            if graph.facts and text in patterns:
                yield Verdict.of([], [1.0] * len(graph.facts), 0)
            elif not (graph.facts and self._reads(text, rules.known)):
                yield UNREAD
            else:
                read = restated(text, graph.facts)
                findings = rules.findings(read.text)
                for finding in findings:
                    if "triple" in finding:
                        finding["triple"] = list(originals[tuple(finding["triple"])])
                verdict = self._judged(Case(graph, read.text, findings), own)
                yield _placed(verdict, read, text).without(self.ignored)

    def _reads(self, text: str, given: Collection[str]) -> bool:
        """A text's language shows in the words that are not its graph's."""
        if self.language:
            return language_code(self.language) == ENGLISH
        own = [text[w.start : w.end] for w in words_of(text[:_TELLING]) if w.key not in given]
        return guess_language(own) == ENGLISH

    def _judged(self, case: Case, own: Collection[str]) -> Verdict:
        if self.name == "rules":
            return _by_names(case.graph, case.findings)
        from g2t_fairseq.faithfulness.learned.reader import shipped_reader
        from g2t_fairseq.faithfulness.meaning import verdict_on

        return verdict_on(case, shipped_reader(), self.phrasebook, own)


RULES = Checker("rules", language=ENGLISH)


def _placed(verdict: Verdict, read: Restated, text: str) -> Verdict:
    """With the places of the text as it was given."""
    if not read.changes:
        return verdict
    for finding in verdict.findings:
        if "span" in finding:
            start, end = read.original(*finding["span"])
            finding |= {"span": [start, end], "text": text[start:end]}
    return verdict._replace(suspects=[(read.original(at, at)[0], p) for at, p in verdict.suspects])


def _by_names(graph: Graph, findings: list[Finding]) -> Verdict:
    wrong = {tuple(found["triple"]) for found in findings if "span" not in found}
    return Verdict.of(findings, [float(fact not in wrong) for fact in graph.facts], 0)


@cache
def _weights_hash() -> str:
    return sha256_of(CHECKER)[:8]
