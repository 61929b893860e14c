"""p(z|x): the plans under which a graph is described, the most natural first.

These are rules, which keep the user's order of facts wherever they have no reason to change it.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, groupby, islice, pairwise

from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.values.columns import truth_of, value_of
from g2t_fairseq.english.predicates import Role, role_of, topic_words
from g2t_fairseq.planning.parts import by_subject
from g2t_fairseq.planning.plans import Opening, Plan

_MOST_PLANS = 12
_SENTENCE = 3  # facts, of which a predicate's further values count half
_BREAK = 1.0  # a sentence costs a later plan as much as one joint that it shares with others
_ASIDE = 2  # facts about an object that fit in a clause after it; more get sentences of their own
Run = list[Triple]  # facts that are said together


def in_reading_order(facts: Sequence[Triple]) -> list[list[Triple]]:
    """Each subject's facts, first those of the main subject. That is the one from which the others
    are reached, unless another has at least two facts more."""
    groups = list(by_subject(facts))
    main = max(groups, key=lambda group: len(group) + (group is groups[0]))
    return [main, *(group for group in groups if group is not main)]


def plain_plan(facts: Sequence[Triple]) -> Plan:
    """The first of `plans`, without the work of making the others."""
    return Plan(_sentences(_runs(facts), Opening.SUBJECT), Opening.SUBJECT)


def plans(facts: Sequence[Triple]) -> list[Plan]:
    """The plain plan, and then each time the one that least resembles those before it. Some open
    with another entity, some with a phrase such as "Founded in 1990", and some change the order."""
    runs = _runs(facts)
    main = runs[0][0][0]
    roles = [role_of(*run[0][1:]) if run[0][0] == main else None for run in runs]
    kind = [0] * (roles[0] is Role.KIND)

    def starting(first: int, opening: Opening) -> Plan:
        return Plan(_sentences([runs[first], *runs[:first], *runs[first + 1 :]], opening), opening)

    heads = [
        ([at], Opening.SUBJECT) for at, run in enumerate(runs) if run[0][0] != main == run[0][2]
    ]
    heads += [([at], Opening.OBJECT) for at, role in enumerate(roles) if role is Role.AGENT]
    if len(runs) > 1:
        phrases = (at for at, role in enumerate(roles) if role in (Role.TIME, Role.PLACE))
        heads += [([at], Opening.OTHER_WORDS) for at in phrases]
    options = [
        Plan(_sentences([*(runs[at] for at in head + kind), *order], opening, size), opening)
        for head, opening in [*heads[:_MOST_PLANS], ([], Opening.SUBJECT)]
        for order in _turned([run for at, run in enumerate(runs) if at not in head + kind])
        for size in (_SENTENCE, _SENTENCE - 1)
    ]
    # If an opening phrase used up all the facts, the model would invent the rest of the sentence.
    last = [starting(0, Opening.OTHER_WORDS)] if len(runs) > 1 or roles[0] is Role.OTHER else []
    if len(groups := in_reading_order(facts)) > 1:
        order = [run for group in groups[1:] + groups[:1] for run in _by_predicate(group)]
        # A text that opens with a mere aside seems to be about that.
        rank = options if len(groups[1]) > _ASIDE else last
        rank.append(Plan(_sentences(order, Opening.SUBJECT), Opening.SUBJECT))
    if len(facts) == 2 and len(runs) == 1 == len(groups):
        one, other = runs[0]
        last += [Plan(order, Opening.SUBJECT) for order in (((other, one),), ((one,), (other,)))]
    last += [
        starting(at, Opening.OBJECT)
        for at, run in enumerate(runs)
        if _is_name(*run[0][1:]) and all(p == run[0][1] or s != run[0][0] for s, p, _ in run)
    ]
    varied = _least_alike(plain_plan(facts), options)
    return list(dict.fromkeys([*islice(varied, _MOST_PLANS), *last]))[:_MOST_PLANS]


def _turned(runs: Sequence[Run]) -> Iterator[list[Run]]:
    """Orders in which each subject's facts start later and wrap round. Its codes stay last."""
    blocks = [
        list(block)
        for _, block in groupby(runs, lambda run: (run[0][0], role_of(*run[0][1:]) is Role.DETAIL))
    ]
    for turn in range(max(map(len, blocks), default=1)):
        cuts = ((block, turn % len(block)) for block in blocks)
        yield [run for block, cut in cuts for run in block[cut:] + block[:cut]]


def _least_alike(first: Plan, options: Sequence[Plan]) -> Iterator[Plan]:
    """Each sentence more costs a little, since a text of one-fact sentences reads as a list."""
    left = {plan: _joints(plan) for plan in options if plan != first}
    used = Counter(_joints(first))
    yield first
    while left:
        best = min(left, key=lambda p: sum(used[j] for j in left[p]) + _BREAK * len(p.sentences))
        used.update(left.pop(best))
        yield best


def _joints(plan: Plan) -> list[object]:
    """How each fact follows the one before. Where two plans agree in this, so do their words."""
    joints = [joint for facts in plan.sentences for joint in pairwise([None, *facts])]
    forwards = plan.facts[plan.opening is not Opening.SUBJECT :]  # said from subject to object
    return [*joints, (plan.facts[0], plan.opening), *forwards]


def simpler(facts: Sequence[Triple], doubted: Collection[Triple]) -> Plan:
    """For the facts of a sentence that failed: a sentence for each predicate that is in doubt, or
    for every predicate if the fault is in none."""
    apart = {fact[:2] for fact in facts if fact in doubted} or {fact[:2] for fact in facts}
    parts: dict[object, Run] = {}
    for fact in facts:
        parts.setdefault(fact[:2] if fact[:2] in apart else fact[0], []).append(fact)
    return Plan(tuple(map(tuple, parts.values())), Opening.SUBJECT)


def _sentences(
    runs: Sequence[Run], opening: Opening, size: int = _SENTENCE
) -> tuple[tuple[Triple, ...], ...]:
    """Short sentences about one subject each: the model mixes up facts in long ones."""
    sentences: list[list[Run]] = []
    for _, group in groupby(runs, lambda run: run[0][0]):
        alike = list(group)
        weights = [1 + (len(run) - 1) / 2 for run in alike]
        aim = sum(weights) / math.ceil(sum(weights) / size)
        held = math.inf
        for run, weight in zip(alike, weights, strict=True):
            last = sentences[-1][-1] if sentences else run
            # What follows an aside would seem to belong to it, and a denial would spread.
            is_closed = last[-1][0] != last[0][0] or truth_of(*last[-1][1:]) is False
            is_apart = held > 1 and (truth_of(*run[0][1:]) is False or _are_unlike(last, run))
            is_fronted = opening is Opening.OTHER_WORDS and len(sentences) == 1 == len(sentences[0])
            is_full = is_closed or is_apart or held + weight / 2 > aim or held + weight > size
            if held == math.inf or (is_full and not is_fronted):
                sentences.append([])
                held = 0
            sentences[-1].append(run)
            held += weight
    return tuple(tuple(chain(*sentence)) for sentence in sentences)


def _are_unlike(one: Run, other: Run) -> bool:
    """A code or address at the end of a sentence would seem to be that of the name before it."""
    return (role_of(*one[0][1:]) is Role.DETAIL) != (role_of(*other[0][1:]) is Role.DETAIL)


def _runs(facts: Sequence[Triple]) -> list[Run]:
    """The plain order. A run is one predicate's values, two facts on one topic, or the subjects
    that have one fact in common and no other. Any aside about its last object belongs to it."""
    waiting: dict[str, list[Run]] = {}
    shared: dict[tuple[str, str], Run] = {}
    objects = {obj for _, _, obj in facts}
    for group in in_reading_order(facts):
        subject, predicate, obj = group[0]
        if len(group) > 1 or subject in objects or truth_of(predicate, obj) is not None:
            waiting[subject] = _by_predicate(group)
        elif (predicate, obj) in shared:
            shared[predicate, obj] += group
        else:
            shared[predicate, obj] = group
            waiting[subject] = [group]

    def with_aside(run: Run, room: int) -> Run:
        """Codes and addresses read badly in a clause, and get a sentence of their own."""
        described = {obj for _, _, obj in run if obj in waiting}
        about = [fact for obj in described for fact in chain(*waiting[obj])]
        is_detail = any(role_of(p, obj) is Role.DETAIL for _, p, obj in about)
        if len(described) != 1 or len(about) > room or is_detail:
            return run
        del waiting[about[0][0]]
        ordered = sorted(run, key=lambda fact: fact[2] in described)
        return [*ordered, *with_aside(about, room - len(about))]

    runs: list[Run] = []
    while waiting:
        runs += [with_aside(run, _ASIDE) for run in waiting.pop(next(iter(waiting)))]
    return runs


def _by_predicate(facts: Sequence[Triple]) -> list[Run]:
    """What and where a subject is come first, and its codes and addresses last. Predicates on one
    topic, such as birth date and birth place, stand together."""
    values: dict[str, Run] = {}
    for fact in facts:
        values.setdefault(fact[1], []).append(fact)
    tiers = {Role.KIND: 0, Role.PLACE: 1, Role.DETAIL: 3}
    topics: list[tuple[set[str], list[Run]]] = []
    for run in sorted(values.values(), key=lambda run: tiers.get(role_of(*run[0][1:]), 2)):
        words = (
            topic_words(run[0][1])
            if role_of(*run[0][1:]) not in (Role.KIND, Role.DETAIL)
            else set()
        )
        if alike := next((runs for known, runs in topics if known & words), None):
            alike.append(run)
        else:
            topics.append((words, [run]))
    ordered: list[Run] = []
    for _, runs in topics:
        facts = list(chain(*runs))
        is_pair = len(facts) == 2 and all(truth_of(*fact[1:]) is None for fact in facts)
        ordered += [facts] if is_pair else runs
    return ordered


def _is_name(predicate: str, value: str) -> bool:
    return value_of(predicate, value).meaning.type == "name" and not re.match(r"\W*\d", value)
