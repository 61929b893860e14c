"""Running many graphs' loops side by side, so that the writer gets full batches."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from g2t_fairseq.describing.draft import Draft
from g2t_fairseq.describing.loop import Job
from g2t_fairseq.models.texts import Sets
from g2t_fairseq.planning.plans import Plan

_OPEN = 96  # jobs that have been started and not yet given back


@dataclass
class _Running:
    job: Job
    requests: list[list[Plan]]
    facts: int
    result: list[Draft] = field(default_factory=list)

    @property
    def size(self) -> int:
        return max(
            (sum(len(p) + len(o) for _, p, o in r[0].facts) for r in self.requests), default=0
        )


def results(
    jobs: Iterable[tuple[Job, int]],
    write: Callable[[Sequence[Sequence[Plan]]], Sets],
    plans: int,
    progress: Callable[[int], object],
) -> Iterator[list[Draft]]:
    """Each job's texts in turn, as soon as they are ready. `write` gets about so many `plans`, and
    `progress` the size beside each job."""
    rest, running = iter(jobs), deque[_Running]()
    while True:
        running += (
            _Running(job, next(job), size) for job, size in islice(rest, _OPEN - len(running))
        )
        if not running:
            return
        batch = _batch([each for each in running if not each.result], plans)
        sets = iter(write([request for each in batch for request in each.requests]))
        for each in batch:
            try:
                each.requests = each.job.send(list(islice(sets, len(each.requests))))
            except StopIteration as end:
                each.result = end.value
                progress(each.facts)
        while running and running[0].result:
            yield running.popleft().result


def _batch(waiting: list[_Running], plans: int) -> list[_Running]:
    """The oldest job, and others whose texts will end at about the same step."""
    size, batch, count = waiting[0].size, [], 0
    for each in sorted(waiting, key=lambda each: abs(each.size - size)):
        if count >= plans:
            break
        batch.append(each)
        count += sum(map(len, each.requests))
    return batch
