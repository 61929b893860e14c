"""Holding the drafts of one graph to a policy."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.policy import Policy
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.text import is_finished
from g2t_fairseq.describing.draft import Draft, Sentence
from g2t_fairseq.faithfulness.checker import Checker
from g2t_fairseq.faithfulness.exactness import inexact_names
from g2t_fairseq.faithfulness.verdict import Verdict
from g2t_fairseq.planning.house_style import shape_of
from g2t_fairseq.wording.patterns import said
from g2t_fairseq.wording.rewording import for_model, ignored, is_fixed, reworded


class Guard:
    """Tells which sentences fail, and has the plain sentences that can take their place."""

    def __init__(self, graph: Graph, checker: Checker, policy: Policy) -> None:
        self.graph, self.policy, self._phrasebook = graph, policy, checker.phrasebook
        self._checker = replace(checker, own_words=frozenset(policy.own_words or ()))
        self._reworded = partial(reworded, self._phrasebook)
        self.worded = for_model(self._phrasebook, graph)  # what the writer reads
        self._originals: dict[Triple, list[Triple]] = {}
        for fact in graph.facts:
            self._originals.setdefault(self._reworded(fact), []).append(fact)

    @property
    def is_fixed(self) -> bool:
        """Whether the pattern writer must say all of it."""
        return is_fixed(self._phrasebook, self.graph)

    def checked(self, draft: Draft) -> Draft:
        """The draft with its failed sentences marked. Plain ones are true by construction."""
        if draft.plain == len(self.worded.facts):
            return self.plain_draft()
        ((verdict,),) = self._checker([self.graph], [[draft.text]])
        verdict = self._in_house_style(draft, verdict)
        facts, places = self._faults(draft.text, verdict)
        sentences = tuple(
            sentence._replace(
                fails=sentence.plan is not None
                and (not facts.isdisjoint(sentence.facts) or any(start <= p < end for p in places))
            )
            for sentence, (start, end) in zip(draft.sentences, draft.spans(), strict=True)
        )
        return Draft(sentences, draft.sureness, facts, verdict.faithfulness)

    def plain(self, facts: Iterable[Triple]) -> list[Sentence]:
        """The pattern writer's sentences for facts as the writer reads them."""
        originals = [original for fact in facts for original in self._originals[fact]]
        return [
            Sentence(f"{text} ", tuple(dict.fromkeys(map(self._reworded, of))), None)
            for text, of in said(self._phrasebook, originals, self.graph.facts)
        ]

    def plain_draft(self) -> Draft:
        """The whole graph in plain sentences."""
        return Draft(tuple(self.plain(self.worded.facts)), faithfulness=1.0)

    def _in_house_style(self, draft: Draft, verdict: Verdict) -> Verdict:
        """The checker doubts that "Yours for €15" gives a price, but the user's texts show it."""
        if not (shapes := self.policy.own_sentences):
            return verdict
        known = (s.facts for s in draft.sentences if shape_of(s.text, s.facts) in shapes)
        shown = {fact for facts in known for worded in facts for fact in self._originals[worded]}
        stated = [max(p, f in shown) for f, p in zip(self.graph.facts, verdict.stated, strict=True)]
        findings = [
            found
            for found in verdict.findings
            if found["kind"] != "misstatement" or tuple(found["triple"]) not in shown
        ]
        return Verdict.of(findings, stated, verdict.says_more)._replace(suspects=verdict.suspects)

    def _faults(self, text: str, verdict: Verdict) -> tuple[set[Triple], list[int]]:
        """The facts that the text may have wrong, and the places of words that may be false."""
        doubt, findings = self.policy.doubt, verdict.findings
        places = [start for start, probability in verdict.suspects if probability > doubt]
        if self.policy.own_words is None:
            findings, places = [f for f in findings if f["kind"] != "unsupported"], []
        places += [found["span"][0] for found in findings if "span" in found]
        places += [max(len(text) - 1, 0)] * (not is_finished(text))
        facts = [tuple(found["triple"]) for found in findings if "span" not in found]
        facts += [f for f, p in zip(self.graph.facts, verdict.stated, strict=True) if p < 1 - doubt]
        facts += ignored(self._phrasebook, self.graph, text)
        inexact = inexact_names(self.worded, text) if doubt < 1 else []
        found = {fact for fact in self.worded.facts if fact[0] in inexact or fact[2] in inexact}
        return found | set(map(self._reworded, facts)), places
