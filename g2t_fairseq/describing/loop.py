"""The one way from a graph to its checked texts: plan, write, check, write again, choose."""

from collections.abc import Callable, Generator, Sequence
from itertools import cycle, islice
from statistics import fmean

from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.core.text import tokenise
from g2t_fairseq.decoding.penalties import incoherence
from g2t_fairseq.describing.draft import Draft, Sentence
from g2t_fairseq.describing.guard import Guard
from g2t_fairseq.models.texts import Sets
from g2t_fairseq.planning.orders import simpler
from g2t_fairseq.planning.plans import Plan

# It yields requests for a writer and is sent their texts, so that many graphs can share a batch.
Job = Generator[list[list[Plan]], Sets, list[Draft]]
Planner = Callable[[Sequence[Triple]], list[Plan]]

OVERLAP = 1.0  # nats a token that a text loses if all its phrases have been used; set on dev
_POINT = 0.01  # nats a token, for each point of `coherence_weight`


def described(guard: Guard, planner: Planner, settings: Settings) -> Job:
    """`settings.n` texts, the best first, each of which has passed the guard as it stands."""
    n, policy, facts = settings.n, guard.policy, guard.worded.facts
    plans = list(islice(cycle(planner(facts)), n * policy.drafts if n > 1 else 1))
    budget = (n * policy.budget - len(plans)) * len(facts)
    # A plan that serves twice gets a beam, so such drafts cannot wait until they are needed.
    can_wait = policy.is_literal and len(set(plans)) == len(plans)
    drafts = yield from _drafted(plans[:n] if can_wait else plans)
    spares = plans[len(drafts) :]
    passed: dict[str, Draft] = {}
    failed: list[Draft] = []
    while (missing := n - len(passed)) and (drafts or spares or failed):
        if drafts:
            draft = guard.checked(drafts.pop(_best(drafts, passed, guard, plans[0], settings)))
            if draft.failed:
                failed.append(draft)
            else:
                passed.setdefault(draft.text, draft)
        elif spares:
            drafts, spares = (yield from _drafted(spares[:missing])), spares[missing:]
        else:
            failed.sort(key=lambda d: d.plain + sum(len(s.facts) for s in d.failed))
            nearest, failed = failed[:missing], failed[missing:]
            drafts, budget = yield from _mended(nearest, guard, budget)
    plain = guard.plain_draft()
    ranked = sorted((passed | {plain.text: plain} | passed).values(), key=lambda draft: draft.plain)
    return list(islice(cycle(ranked), n))


def by_patterns(guard: Guard, settings: Settings) -> Job:
    """The job for a piece that no model is given."""
    yield []
    return [guard.plain_draft()] * settings.n


def _drafted(plans: list[Plan]) -> Job:
    (texts,) = yield [plans]
    return [Draft.of(text, plan) for text, plan in zip(texts, plans, strict=True)]


def _mended(
    drafts: list[Draft], guard: Guard, budget: int
) -> Generator[list[list[Plan]], Sets, tuple[list[Draft], int]]:
    """Each failed sentence is written again under a simpler plan, while the budget lasts, and
    else becomes plain. It also gives what is left of the budget."""
    plans: dict[Sentence, Plan] = {}
    for draft in drafts:
        for sentence in draft.failed:
            plan, before = simpler(sentence.facts, draft.doubted), sentence.plan
            if guard.policy.is_corrected:
                plan = plan._replace(correction=(sentence.text.strip(), *sentence.faults))
            is_new = plan != before and not (before and before.correction)
            if is_new and len(plan.facts) <= budget:
                plans[sentence], budget = plan, budget - len(plan.facts)
    sets = (yield [[plan] for plan in plans.values()]) if plans else []
    new = {s: Draft.of(t, plans[s]).sentences for s, (t,) in zip(plans, sets, strict=True)}
    return [
        d.patched([new.get(s) or guard.plain(s.facts) for s in d.failed]) for d in drafts
    ], budget


def settled(draft: Draft, guard: Guard) -> Draft:
    """A text that was joined from pieces, checked whole. What fails now becomes plain."""
    while (draft := guard.checked(draft)).failed:
        draft = draft.patched([guard.plain(sentence.facts) for sentence in draft.failed])
    return draft


def _best(
    drafts: list[Draft], passed: dict[str, Draft], guard: Guard, first: Plan, settings: Settings
) -> int:
    """The draft under the first plan, and after it one that repeats little and that the writer is
    sure of, since of two texts the surer is mostly the better."""
    used = list(map(_phrases, passed))
    costs = incoherence(guard.graph, [draft.text for draft in drafts], settings.coherence_weight)

    def worth(at: int) -> float:
        draft, phrases = drafts[at], _phrases(drafts[at].text)
        shared = fmean([len(phrases & other) / len(phrases) for other in used] or [0])
        is_first = not passed and draft.sentences[0].plan == first
        return (1 if is_first else draft.sureness) - OVERLAP * shared - _POINT * costs[at]

    return max(range(len(drafts)), key=worth)


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = ["", *(word for _, word in tokenise(text.lower()) if word.isalnum()), "", ""]
    return set(zip(words, words[1:], words[2:], strict=False))
