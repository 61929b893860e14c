"""Describing the graphs of concurrent requests together, which is faster than one by one."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from typing import NamedTuple

from g2t_fairseq.core.record import Triple
from g2t_fairseq.core.settings import Settings
from g2t_fairseq.describing.describer import GRAPHS_AT_ONCE, Describer
from g2t_fairseq.describing.description import Description

# Their texts depend on a graph's neighbours in the batch, so each request is described alone.
_ALONE = ("sample", "top-k", "dropout")
_PATIENCE = 0.1  # of the last batch's time: how long to wait for its clients to ask again
_LONGEST_WAIT = 0.1  # seconds


class QueueFull(Exception):
    """As many requests are waiting as may."""


class _Job(NamedTuple):
    triples: list[Triple]
    settings: Settings
    texts: "asyncio.Future[list[Description]]"


class Batcher:
    """A queue in front of one Describer. Call it from the event loop in which `run` runs."""

    def __init__(self, describer: Describer, queue_length: int) -> None:
        self._describer, self._queue_length = describer, queue_length
        self._waiting: list[_Job] = []
        self._arrival = asyncio.Event()

    def __len__(self) -> int:
        return len(self._waiting)

    async def describe(self, triples: list[Triple], settings: Settings) -> list[Description]:
        """The graph's texts, once its turn has come."""
        if len(self._waiting) >= self._queue_length:
            raise QueueFull
        job = _Job(triples, settings, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        self._arrival.set()
        return await job.texts

    async def run(self) -> None:
        """Work through the queue, the oldest request first, until cancelled."""
        loop = asyncio.get_running_loop()
        with ThreadPoolExecutor(1) as thread:
            while True:
                await self._until_waiting(1)
                batch, started = self._next_batch(), time.monotonic()
                try:
                    sets = await loop.run_in_executor(thread, self._describe_all, batch)
                    for job, texts in zip(batch, sets, strict=True):
                        if not job.texts.done():
                            job.texts.set_result(texts)
                except Exception as error:  # each request answers with it, and the queue goes on
                    for job in batch:
                        if not job.texts.done():
                            job.texts.set_exception(error)
                # Without this pause, busy clients would fall into two groups that take turns.
                clients = min(len(batch) + len(self._waiting), GRAPHS_AT_ONCE, self._queue_length)
                pause = min(_PATIENCE * (time.monotonic() - started), _LONGEST_WAIT)
                if batch[0].settings.strategy not in _ALONE:
                    with suppress(asyncio.TimeoutError):
                        await asyncio.wait_for(self._until_waiting(clients), pause)

    async def _until_waiting(self, count: int) -> None:
        while len(self._waiting) < count:
            self._arrival.clear()
            await self._arrival.wait()

    def _next_batch(self) -> list[_Job]:
        settings = self._waiting[0].settings
        room = 1 if settings.strategy in _ALONE else GRAPHS_AT_ONCE
        batch: list[_Job] = []
        rest: list[_Job] = []
        for job in self._waiting:
            (batch if job.settings == settings and len(batch) < room else rest).append(job)
        self._waiting = rest
        return batch

    def _describe_all(self, batch: list[_Job]) -> list[list[Description]]:
        graphs = [job.triples for job in batch]
        return list(self._describer.describe_checked(graphs, **asdict(batch[0].settings)))
