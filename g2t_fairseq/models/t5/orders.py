"""p(z|x): the plans under which a graph is described, the most natural first.

These are rules, which keep the user's order of facts wherever they have no reason to change it.
"""

import math
import re
from collections.abc import Collection, Sequence
from itertools import chain, groupby, islice, zip_longest

from g2t_fairseq.core.names import is_address
from g2t_fairseq.core.parts import by_subject
from g2t_fairseq.core.record import Triple
from g2t_fairseq.english.booleans import truth_of
from g2t_fairseq.english.predicates import Role, role_of, topic_words
from g2t_fairseq.models.t5.plans import Opening, Plan

_MOST_PLANS = 12
_SENTENCE = 3  # facts, of which a predicate's further values count half
_ASIDE = 2  # facts about an object that fit in a clause after it; more get sentences of their own
Run = list[Triple]  # facts that are said together


def in_reading_order(facts: Sequence[Triple]) -> list[list[Triple]]:
    """Each subject's facts, first those of the main subject. That is the one from which the others
    are reached, unless another has at least two facts more."""
    groups = list(by_subject(facts))
    main = max(groups, key=lambda group: len(group) + (group is groups[0]))
    return [main, *(group for group in groups if group is not main)]


def plans(facts: Sequence[Triple]) -> list[Plan]:
    """The plain plan, and then in turn: one that opens with another entity, one that opens with a
    phrase such as "Founded in 1990", and one that says the facts in another order."""
    runs = _runs(facts)
    main = runs[0][0][0]

    def starting(first: int, opening: Opening) -> Plan:
        return Plan(_sentences([runs[first], *runs[:first], *runs[first + 1 :]], opening), opening)

    roles = [role_of(*run[0][1:]) if run[0][0] == main else None for run in runs]
    by_entity = [
        starting(at, Opening.SUBJECT)
        for at, run in enumerate(runs)
        if run[0][0] != main == run[0][2]
    ]
    by_entity += [
        starting(at, Opening.OBJECT) for at, role in enumerate(roles) if role is Role.AGENT
    ]
    phrases = [at for at, role in enumerate(roles) if role in (Role.TIME, Role.PLACE)]
    by_phrase = [starting(at, Opening.OTHER_WORDS) for at in phrases if len(runs) > 1]
    kept = int(roles[0] is Role.KIND)
    end = sum(role not in (None, Role.DETAIL) for role in roles)  # the rest stay at the end
    cuts = sorted(range(kept + 1, end), key=lambda at: abs(2 * at - end - kept))
    turned = [runs[:kept] + runs[at:end] + runs[kept:at] + runs[end:] for at in cuts]
    if len(groups := in_reading_order(facts)) > 1:
        turned.append([run for group in groups[1:] + groups[:1] for run in _by_predicate(group)])
    by_order = [Plan(_sentences(order, Opening.SUBJECT), Opening.SUBJECT) for order in turned]
    # If an opening phrase used up all the facts, the model would invent the rest of the sentence.
    last = [starting(0, Opening.OTHER_WORDS)] if len(runs) > 1 or roles[0] is Role.OTHER else []
    if len(facts) == 2 and len(runs) == 1 == len(groups):
        one, other = runs[0]
        last += [Plan(order, Opening.SUBJECT) for order in (((other, one),), ((one,), (other,)))]
    last += [
        starting(at, Opening.OBJECT)
        for at, run in enumerate(runs)
        if _is_name(*run[0][1:]) and all(p == run[0][1] or s != run[0][0] for s, p, _ in run)
    ]
    in_turn = filter(None, chain(*zip_longest(by_entity, by_phrase, by_order)))
    return list(islice(dict.fromkeys([starting(0, Opening.SUBJECT), *in_turn, *last]), _MOST_PLANS))


def isolating(plan: Plan, facts: Collection[Triple]) -> Plan:
    """The plan with a sentence of its own for the predicate of each of these facts."""
    apart = {fact[:2] for fact in facts}
    sentences = tuple(
        tuple(part)
        for sentence in plan.sentences
        for _, part in groupby(sentence, lambda fact: fact[:2] in apart and fact[:2])
    )
    is_kept = sentences[0] == plan.sentences[0] or plan.opening is Opening.OBJECT
    return Plan(sentences, plan.opening if is_kept else Opening.SUBJECT)


def _sentences(runs: Sequence[Run], opening: Opening) -> tuple[tuple[Triple, ...], ...]:
    """Short sentences about one subject each: the model mixes up facts in long ones."""
    sentences: list[list[Run]] = []
    for _, group in groupby(runs, lambda run: run[0][0]):
        alike = list(group)
        weights = [1 + (len(run) - 1) / 2 for run in alike]
        aim = sum(weights) / math.ceil(sum(weights) / _SENTENCE)
        held = math.inf
        for run, weight in zip(alike, weights, strict=True):
            last = sentences[-1][-1] if sentences else run
            # What follows an aside would seem to belong to it, and a denial would spread.
            is_closed = last[-1][0] != last[0][0] or truth_of(*last[-1][1:]) is False
            is_apart = held > 1 and (truth_of(*run[0][1:]) is False or _are_unlike(last, run))
            is_fronted = opening is Opening.OTHER_WORDS and len(sentences) == 1 == len(sentences[0])
            is_full = is_closed or is_apart or held + weight / 2 > aim or held + weight > _SENTENCE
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
    return (
        not is_address(value)
        and truth_of(predicate, value) is None
        and not re.match(r"\W*\d", value)
    )
