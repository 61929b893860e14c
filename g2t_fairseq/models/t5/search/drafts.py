"""A text for each plan, by whichever runtime decodes."""

from collections.abc import Sequence
from itertools import cycle
from typing import Protocol

from g2t_fairseq.core.policy import Policy
from g2t_fairseq.models.t5.encoding.prompter import Prompter, Runs
from g2t_fairseq.models.texts import Sets, Text
from g2t_fairseq.planning.plans import Plan
from g2t_fairseq.wording.vocabulary import Vocabulary


class Decode(Protocol):
    """The `width` likeliest texts under each plan, none of which has a `barred` run of tokens."""

    def __call__(self, plans: Sequence[Plan], width: int, *, barred: Runs = ()) -> Sets: ...


def drafts(
    decode: Decode, requests: Sequence[Sequence[Plan]], prompter: Prompter, policy: Policy
) -> Sets:
    """Each plan's likeliest text, token by token. A plan that comes several times in one request
    gets a beam of that width, and so several texts."""
    wanted = dict.fromkeys((plan, plans.count(plan)) for plans in requests for plan in plans)
    found: dict[tuple[Plan, int], list[Text]] = {}
    for width in {width for _, width in wanted}:
        alike = [key for key in wanted if key[1] == width]
        found.update(zip(alike, decode([plan for plan, _ in alike], width), strict=True))
    if policy.is_literal:
        found = {key: _literal(decode, *key, texts, prompter) for key, texts in found.items()}
    sets = []
    for plans in requests:
        beams = {plan: cycle(found[plan, plans.count(plan)]) for plan in plans}
        sets.append([next(beams[plan]) for plan in plans])
    return sets


def _literal(
    decode: Decode, plan: Plan, width: int, texts: list[Text], prompter: Prompter
) -> list[Text]:
    """The search with no word outside the plan's vocabulary. CTranslate2 bars the same tokens for
    a whole batch, so a text that strays is searched again alone. That is slow, so one that strays
    a second time ends before that word."""
    words = Vocabulary(plan.facts)
    barred = {
        prompter.run_of(text[text.rfind(" ", 0, start + 1) + 1 : end], plan)
        for text in (each.text for each in texts)
        for start, end in words.strays(text)
    }
    if barred:
        (texts,) = decode([plan], width, barred=tuple(sorted(barred)))
    cuts = (min(words.strays(each.text), default=(None,))[0] for each in texts)
    return [
        each._replace(text=each.text[:cut].rstrip()) for each, cut in zip(texts, cuts, strict=True)
    ]
