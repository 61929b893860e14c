"""A text for each plan, by whichever runtime decodes."""

from collections.abc import Callable, Sequence
from itertools import cycle

from g2t_fairseq.models.texts import Sets, Text
from g2t_fairseq.planning.plans import Plan


def drafts(decode: Callable[[list[Plan], int], Sets], requests: Sequence[Sequence[Plan]]) -> Sets:
    """Each plan's likeliest text, token by token. A plan that comes several times in one request
    gets a beam of that width, and so several texts. `decode` takes plans and a width."""
    wanted = dict.fromkeys((plan, plans.count(plan)) for plans in requests for plan in plans)
    found: dict[tuple[Plan, int], list[Text]] = {}
    for width in {width for _, width in wanted}:
        alike = [key for key in wanted if key[1] == width]
        found.update(zip(alike, decode([plan for plan, _ in alike], width), strict=True))
    sets = []
    for plans in requests:
        beams = {plan: cycle(found[plan, plans.count(plan)]) for plan in plans}
        sets.append([next(beams[plan]) for plan in plans])
    return sets
