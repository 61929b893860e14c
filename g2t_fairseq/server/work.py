"""Work that is done in slices, each piece in a thread of its own.

A thread cannot be stopped from outside. So whatever takes long calls `step` between its slices,
and there it ends if its client has gone, or gives way to work that has only just come.
"""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from concurrent.futures import Future
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from fastapi import Request

Result = TypeVar("Result")
_SLICE = 1.0  # seconds for which work goes on before it looks whether other work has come
_YOUNG = 5.0  # seconds for which new work goes first
_LONG_AT_ONCE = 8
_current: ContextVar["_Work"] = ContextVar("work")


class Abandoned(BaseException):
    """Nobody waits for this work. It is no `Exception`, since readers take those for bad input."""


class Unavailable(Exception):
    """The server takes no more work now."""


def step(*_: object) -> None:
    """The end of a slice. It can stand wherever a function that shows progress is wanted."""
    if work := _current.get(None):
        work.step()


class Stepping(list[Result]):
    """A list that makes a slice of each item, for code that takes no such function."""

    def __iter__(self) -> Iterator[Result]:
        for item in super().__iter__():
            step()
            yield item


class _Work:
    def __init__(self, others: set["_Work"]) -> None:
        self.started = self._resumed = time.monotonic()
        self.stopped, self._others = threading.Event(), others

    def step(self) -> None:
        if (now := time.monotonic()) - self._resumed > _SLICE:
            while self._is_in_the_way() and time.monotonic() < now + _YOUNG:
                if self.stopped.wait(0.02):
                    break
            self._resumed = time.monotonic()
        if self.stopped.is_set():
            raise Abandoned

    def _is_in_the_way(self) -> bool:
        since = max(self.started + _SLICE, time.monotonic() - _YOUNG)
        return any(other.started > since for other in self._others.copy())


class Workers:
    """All of one server's work. Call it from the event loop."""

    def __init__(self, most: int) -> None:
        self._most, self._running = most, set[_Work]()
        self._places = asyncio.Semaphore(_LONG_AT_ONCE)
        self.waiting = 0
        self.closing = asyncio.Event()

    def __len__(self) -> int:
        return len(self._running)

    @asynccontextmanager
    async def long_turn(self) -> AsyncIterator[None]:
        """Only so much long work runs at once, since each holds its batches in memory."""
        if self.waiting >= self._most:
            raise Unavailable("the queue is full")
        self.waiting += 1
        try:
            await self._places.acquire()
        finally:
            self.waiting -= 1
        try:
            yield
        finally:
            self._places.release()

    async def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """The function's result. If this is cancelled, the function ends at its next `step`."""
        if len(self) >= self._most + _LONG_AT_ONCE:
            raise Unavailable("the queue is full")
        work, result = _Work(self._running), Future[Result]()
        result.set_running_or_notify_cancel()

        def in_thread() -> None:
            _current.set(work)
            try:
                result.set_result(function(*arguments))
            except Abandoned:
                result.set_exception(Unavailable("the work was stopped"))
            except Exception as error:
                result.set_exception(error)
            finally:
                self._running.discard(work)

        self._running.add(work)
        threading.Thread(target=in_thread, daemon=True).start()
        try:
            return await asyncio.wrap_future(result)
        finally:
            work.stopped.set()

    async def answer(
        self, request: Request, function: Callable[..., Result], *arguments: Any
    ) -> Result:
        """The function's result, unless the client hangs up first."""
        return await self.while_wanted(request, self.run(function, *arguments))

    async def while_wanted(self, request: Request, awaited: Awaitable[Result]) -> Result:
        """It is cancelled when the client hangs up, or the server closes. Read the body first."""
        return await self.until_closing(awaited, _hung_up(request))

    async def until_closing(self, awaited: Awaitable[Result], *others: Awaitable[None]) -> Result:
        """It is cancelled when the server closes, or one of the `others` ends."""
        task = asyncio.ensure_future(awaited)
        ends = [asyncio.ensure_future(end) for end in (self.closing.wait(), *others)]
        try:
            await asyncio.wait([task, *ends], return_when=asyncio.FIRST_COMPLETED)
            if not task.done():
                raise Unavailable("the server is stopping")  # a client that has gone hears nothing
            return task.result()
        finally:
            for each in (task, *ends):
                each.cancel()


async def _hung_up(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
