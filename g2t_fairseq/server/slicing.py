"""A writer whose long calls are cut into slices."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from g2t_fairseq.core.settings import Settings
from g2t_fairseq.models.texts import Sets, Text
from g2t_fairseq.planning.plans import Plan
from g2t_fairseq.server.work import step
from g2t_fairseq.writers.chat.writer import Chat
from g2t_fairseq.writers.converted import Converted
from g2t_fairseq.writers.writer import Writer

_FACTS = 32  # in the plans of a T5 model's slice


class Sliced:
    """It stands in for a writer, and gives the same texts."""

    def __init__(self, writer: Writer, jobs: int) -> None:
        """A chat model's slice is two rounds of its `jobs` requests."""
        self._writer, self._jobs = writer, jobs

    def __getattr__(self, name: str) -> Any:
        return getattr(self._writer, name)

    def write(self, requests: Sequence[Sequence[Plan]], settings: Settings) -> Sets:
        """Only for a chat model and for a T5 model on a CPU is a call both slow and safe to cut:
        their texts for a plan depend on nothing but how often the request has that plan."""
        step()
        if isinstance(self._writer, Chat):
            slices = _slices(requests, lambda _: 1, 2 * self._jobs)
        elif _is_t5_on_cpu(self._writer):
            slices = _slices(requests, lambda plan: len(plan.facts), _FACTS)
        else:
            return self._writer.write(requests, settings)
        found: dict[tuple[int, Plan], Iterator[Text]] = {}
        for some in slices:
            sets = self._writer.write([[plan] * count for _, plan, count in some], settings)
            for (at, plan, _), texts in zip(some, sets, strict=True):
                found[at, plan] = iter(texts)
            step()
        return [[next(found[at, plan]) for plan in plans] for at, plans in enumerate(requests)]


def _is_t5_on_cpu(writer: Writer) -> bool:
    """The first time that such a model is used, it has yet to be converted."""
    models = getattr(writer, "models", [])
    is_new = len(models) == 1 and models[0].follows_plans and models[0].device.type == "cpu"
    return is_new or isinstance(writer, Converted)


def _slices(
    requests: Sequence[Sequence[Plan]], size_of: Callable[[Plan], int], most: int
) -> Iterator[list[tuple[int, Plan, int]]]:
    some, size = [], 0
    for at, plans in enumerate(requests):
        for plan, count in Counter(plans).items():
            some.append((at, plan, count))
            if (size := size + count * size_of(plan)) >= most:
                yield some
                some, size = [], 0
    if some:
        yield some
