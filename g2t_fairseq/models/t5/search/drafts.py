"""A text for each plan, by whichever runtime decodes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Protocol

from g2t_fairseq.core.policy import Policy
from g2t_fairseq.models.t5.encoding.prompter import Prompter, Runs
from g2t_fairseq.models.texts import Sets, Text
from g2t_fairseq.planning.plans import Plan
from g2t_fairseq.wording.vocabulary import Vocabulary

Beam = tuple[Plan, int]  # with its width


class Decode(Protocol):
    """The `width` likeliest texts under each plan, none of which has a `barred` run of tokens."""

    def __call__(self, plans: Sequence[Plan], width: int, *, barred: Runs = ()) -> Sets: ...


def drafts(
    decode: Decode, requests: Sequence[Sequence[Plan]], prompter: Prompter, policy: Policy, n: int
) -> Sets:
    """Each plan's likeliest text, token by token. A plan that comes several times in one request
    gets a beam of that width, and so several texts. `n` is the size of the set they are for."""
    wanted = dict.fromkeys((plan, plans.count(plan)) for plans in requests for plan in plans)
    found = _decoded(decode, dict.fromkeys(wanted, ()))
    if policy.is_literal:
        found = _literal(decode, found, prompter, has_spares=n > 1)
    sets = []
    for plans in requests:
        beams = {plan: cycle(found[plan, plans.count(plan)]) for plan in plans}
        sets.append([next(beams[plan]) for plan in plans])
    return sets


def _decoded(decode: Decode, barred: Mapping[Beam, Runs]) -> dict[Beam, list[Text]]:
    alike = defaultdict(list)
    for (plan, width), runs in barred.items():
        alike[width, runs].append(plan)
    return {
        (plan, width): texts
        for (width, runs), plans in alike.items()
        for plan, texts in zip(plans, decode(plans, width, barred=runs), strict=True)
    }


def _literal(
    decode: Decode, found: dict[Beam, list[Text]], prompter: Prompter, has_spares: bool
) -> dict[Beam, list[Text]]:
    """The search with no word outside each plan's vocabulary. CTranslate2 bars the same tokens for
    a whole batch, so a text that strays is searched again almost alone. That is slow, so it ends
    before the word if it strays a second time, or if a spare draft can take its place."""
    words = {plan: Vocabulary(plan.facts) for plan, _ in found}

    def runs(plan: Plan, texts: list[Text]) -> Runs:
        spans = ((each.text, *span) for each in texts for span in words[plan].strays(each.text))
        strays = (text[text.rfind(" ", 0, start + 1) + 1 : end] for text, start, end in spans)
        return tuple(sorted({prompter.run_of(word, plan) for word in strays}))

    def cut(plan: Plan, each: Text) -> Text:
        end = min(words[plan].strays(each.text), default=(None,))[0]
        return each._replace(text=each.text[:end].rstrip())

    barred = {beam: some for beam, texts in found.items() if (some := runs(beam[0], texts))}
    found = found if has_spares else found | _decoded(decode, barred)
    return {beam: [cut(beam[0], each) for each in texts] for beam, texts in found.items()}
