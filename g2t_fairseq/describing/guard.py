"""Holding the drafts of one graph to a policy."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from g2t_fairseq.core.graph import Graph
from g2t_fairseq.core.policy import Policy
from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.text import is_finished
from g2t_fairseq.describing.draft import Draft, Sentence
from g2t_fairseq.english.gender import guessed_pronouns
from g2t_fairseq.english.mentions import words_of
from g2t_fairseq.faithfulness.checker import Checker
from g2t_fairseq.faithfulness.exactness import inexact_names
from g2t_fairseq.faithfulness.verdict import Verdict, explain
from g2t_fairseq.planning.house_style import shape_of
from g2t_fairseq.wording.patterns import claim, said, with_pronoun
from g2t_fairseq.wording.rewording import for_model, ignored, reworded
from g2t_fairseq.wording.vocabulary import Vocabulary, keeps_predicate

Place = tuple[int, str]  # in a text, with what is wrong there
_SURE = 0.05  # the doubt up to which a chat model may use words of its own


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

    def checked(self, draft: Draft) -> Draft:
        """The draft with its failed sentences marked. Plain ones are true by construction."""
        if draft.plain == len(self.worded.facts):
            return self.plain_draft()
        draft = self._flowing(draft)
        ((verdict,),) = self._checker([self.graph], [[draft.text]])
        verdict = self._in_house_style(draft, verdict)
        doubt = max(verdict.says_more, 1 - min(verdict.stated))
        is_strict = self.policy.is_literal or (self.policy.is_corrected and doubt > _SURE)
        facts, places = self._faults(draft.text, verdict, is_strict)

        def judged(sentence: Sentence, start: int, end: int) -> Sentence:
            faults = [facts[fact] for fact in sentence.facts if fact in facts]
            lost = (
                f for f in sentence.facts if is_strict and not keeps_predicate(f, sentence.text)
            )
            faults += [f"it must use the words “{predicate}”" for _, predicate, _ in lost]
            faults += [fault for place, fault in places if start <= place < end]
            return sentence._replace(faults=tuple(dict.fromkeys(faults)) if sentence.plan else ())

        spans = zip(draft.sentences, draft.spans(), strict=True)
        sentences = tuple(judged(sentence, *span) for sentence, span in spans)
        return Draft(sentences, draft.sureness, facts.keys(), verdict.faithfulness)

    def plain(self, facts: Iterable[Triple], is_named: bool = False) -> list[Sentence]:
        """The pattern writer's sentences for facts as the writer reads them."""
        originals = [original for fact in facts for original in self._originals[fact]]
        return [
            Sentence(f"{text} ", tuple(dict.fromkeys(map(self._reworded, of))), None)
            for text, of in said(self._phrasebook, originals, self.graph.facts, is_named)
        ]

    def plain_draft(self) -> Draft:
        """The whole graph in plain sentences."""
        return Draft(tuple(self.plain(self.worded.facts)), faithfulness=1.0)

    def _flowing(self, draft: Draft) -> Draft:
        """Sentences that were written apart each name their subject. Once is enough, unless the
        sentence before is about another subject too."""
        sentences: list[Sentence] = []

        def is_named(sentence: Sentence) -> bool:
            if not sentences or "\n" in sentences[-1].gap:
                return False
            return len({fact[0] for fact in (*sentences[-1].facts, sentence.facts[0])}) == 1

        for is_plain, run in _runs(draft.sentences):
            if is_plain:
                *most, last = self.plain((f for s in run for f in s.facts), is_named(run[0]))
                sentences += [*most, last.followed_by(run[-1].gap)]
                continue
            for sentence in run:
                if self.policy.is_literal and is_named(sentence):
                    about = [fact for fact in self.graph.facts if fact[0] == sentence.facts[0][0]]
                    text = with_pronoun(self._phrasebook, about, sentence.text)
                    sentence = sentence._replace(text=text)
                sentences.append(sentence)
        return draft._replace(sentences=tuple(sentences))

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

    def _faults(
        self, text: str, verdict: Verdict, is_strict: bool
    ) -> tuple[dict[Triple, str], list[Place]]:
        """The facts that the text may have wrong, and the places of words that may be false."""
        doubt, findings, suspects = self.policy.doubt, verdict.findings, verdict.suspects
        if self.policy.own_words is None:
            findings, suspects = [f for f in findings if f["kind"] != "unsupported"], []
        places = [(found["span"][0], explain(found)) for found in findings if "span" in found]
        places += [(at, "it may say more than the facts") for at, p in suspects if p > doubt]
        places += [(max(len(text) - 1, 0), "it is unfinished")] * (not is_finished(text))
        if is_strict and self.policy.is_corrected:
            strays = Vocabulary([*self.graph.facts, *self.worded.facts]).strays(text)
            places += [(a, f"“{text[a:b]}” does not follow from the facts") for a, b in strays]
        if self.policy.is_corrected:  # a trained model's search bars these
            guesses = guessed_pronouns(self.graph)
            places += [
                (w.start, f"“{w.key}” guesses a gender") for w in words_of(text) if w.key in guesses
            ]
        stated = zip(self.graph.facts, verdict.stated, strict=True)
        facts = {
            f: f"“{claim(self._phrasebook, f)}” is not clear" for f, p in stated if p < 1 - doubt
        }
        for fact in ignored(self._phrasebook, self.graph, text):
            facts[fact] = f"it must use the words of “{claim(self._phrasebook, fact)}”"
        facts |= {
            tuple(found["triple"]): explain(found) for found in findings if "span" not in found
        }
        faults = {self._reworded(fact): fault for fact, fault in facts.items()}
        for name in inexact_names(self.worded, text) if doubt < 1 else []:
            having = (fact for fact in self.worded.facts if name in map(str, fact[::2]))
            faults = dict.fromkeys(having, f"“{name}” must be there in full") | faults
        return faults, places


def _runs(sentences: Iterable[Sentence]) -> Iterator[tuple[bool, list[Sentence]]]:
    """The sentences of a paragraph that are plain, or that were written under one plan."""
    run: list[Sentence] = []
    for sentence in sentences:
        if run and (sentence.plan != run[-1].plan or "\n" in run[-1].gap):
            yield run[0].plan is None, run
            run = []
        run.append(sentence)
    yield run[0].plan is None, run
