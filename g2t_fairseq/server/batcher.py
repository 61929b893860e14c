"""Describing the graphs of concurrent requests together, which is faster than one by one."""

import asyncio
import time
from contextlib import suppress
from dataclasses import asdict
from typing import NamedTuple

from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.describing.describer import Describer
from g2t_fairseq.describing.description import Description
from g2t_fairseq.server.work import Unavailable, Workers, step

# Their texts depend on a graph's neighbours in the batch, so each request is described alone.
_ALONE = ("sample", "top-k", "dropout")
_SMALL, _BATCH = 16, 128  # facts at the default settings: in a request that may share, in a batch
_PATIENCE = 0.1  # of the last batch's time: how long to wait for its clients to ask again
_LONGEST_WAIT = 0.1  # seconds


class _Job(NamedTuple):
    triples: list[Triple]
    settings: Settings
    texts: "asyncio.Future[list[Description]]"


class Batcher:
    """A queue in front of one Describer. Call it from the event loop in which `run` runs."""

    def __init__(self, describer: Describer, workers: Workers, queue_length: int) -> None:
        self._describer, self._workers, self._queue_length = describer, workers, queue_length
        self._waiting: list[_Job] = []
        self._arrival = asyncio.Event()

    def __len__(self) -> int:
        return len(self._waiting)

    async def describe(self, triples: list[Triple], settings: Settings) -> list[Description]:
        """The graph's texts. A large request is work of its own, so that it holds up no batch."""
        if _weight(triples, settings) > _SMALL:
            async with self._workers.long_turn():
                return (await self._workers.run(self._describe_all, [triples], settings))[0]
        if len(self._waiting) >= self._queue_length:
            raise Unavailable("the queue is full")
        job = _Job(triples, settings, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        self._arrival.set()
        try:
            return await job.texts
        finally:
            self._waiting = [other for other in self._waiting if other is not job]

    async def run(self) -> None:
        """Work through the queue, the oldest request first, until cancelled."""
        while True:
            await self._until_waiting(1)
            batch, started = self._next_batch(), time.monotonic()
            work = asyncio.create_task(self._answer(batch))
            try:  # each is either answered or given up by its client
                await asyncio.wait([job.texts for job in batch])
            finally:
                work.cancel()
            # Without this pause, busy clients would fall into two groups that take turns.
            clients = min(len(batch) + len(self._waiting), self._queue_length)
            pause = min(_PATIENCE * (time.monotonic() - started), _LONGEST_WAIT)
            if batch[0].settings.strategy not in _ALONE:
                with suppress(asyncio.TimeoutError):
                    await asyncio.wait_for(self._until_waiting(clients), pause)

    async def _answer(self, batch: list[_Job]) -> None:
        try:
            graphs = [job.triples for job in batch]
            sets = await self._workers.run(self._describe_all, graphs, batch[0].settings)
            for job, texts in zip(batch, sets, strict=True):
                if not job.texts.done():
                    job.texts.set_result(texts)
        except Exception as error:  # each request answers with it, and the queue goes on
            for job in batch:
                if not job.texts.done():
                    job.texts.set_exception(error)

    async def _until_waiting(self, count: int) -> None:
        while len(self._waiting) < count:
            self._arrival.clear()
            await self._arrival.wait()

    def _next_batch(self) -> list[_Job]:
        settings, load = self._waiting[0].settings, 0.0
        room = 1 if settings.strategy in _ALONE else _BATCH
        batch: list[_Job] = []
        rest: list[_Job] = []
        for job in self._waiting:
            if job.settings == settings and load < room:
                batch.append(job)
                load += _weight(job.triples, settings)
            else:
                rest.append(job)
        self._waiting = rest
        return batch

    def _describe_all(
        self, graphs: list[list[Triple]], settings: Settings
    ) -> list[list[Description]]:
        return list(self._describer.describe_checked(graphs, progress=step, **asdict(settings)))


def _weight(triples: list[Triple], settings: Settings) -> float:
    """About as many facts would take as long at the default settings."""
    widths = (getattr(settings, name) / getattr(Settings, name) for name in ("n", "pool", "beam"))
    return len(triples) * max(1, *widths)
