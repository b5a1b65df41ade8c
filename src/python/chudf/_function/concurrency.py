"""Calls in flight: tasks on one event loop for `async def`, threads for any other function.

The worker submits calls in row order and waits for the oldest. A failure cancels the calls after
it; those before it finish, because their rows are still owed.
"""

from __future__ import annotations

import sys
from collections import deque

TYPE_CHECKING = False
if TYPE_CHECKING:
    import asyncio
    from collections.abc import Iterator
    from typing import Any, Callable

    from chudf._function.definition import Function

# How long `wait` may keep the worker from its pipes.
_WAIT_SECONDS = 0.02
_CANCEL_SECONDS = 1.0


class Call:
    __slots__ = ("arguments", "done", "error", "number", "value")

    def __init__(self, number: int, arguments: tuple[Any, ...]) -> None:
        self.number = number
        self.arguments = arguments
        self.done = False
        self.value: Any = None
        self.error: BaseException | None = None

    def result(self) -> Any:
        if self.error is not None:
            raise self.error
        return self.value


class Runner:
    def __init__(self, function: Function) -> None:
        self.callable = function.callable
        self.limit = function.concurrency
        self.stops_at_error = function.options.on_error == "raise"
        self.submitted = 0
        self.last_wanted = sys.maxsize
        self.awaited: Call | None = None

    def new_call(self, arguments: tuple[Any, ...]) -> Call:
        self.submitted += 1
        return Call(self.submitted, arguments)

    def fail(self, call: Call, error: BaseException) -> None:
        call.error = error
        if self.stops_at_error or not isinstance(error, Exception):
            self.last_wanted = min(self.last_wanted, call.number)

    def close(self) -> None:
        self.last_wanted = 0


def _event_loop() -> asyncio.AbstractEventLoop:
    import asyncio

    # On 3.9, a lock that was made at import belongs to the default loop.
    loop = asyncio.get_event_loop() if sys.version_info < (3, 10) else asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    return loop


class Tasks(Runner):
    def __init__(self, function: Function) -> None:
        super().__init__(function)
        self.loop = _event_loop()
        self.waiting: deque[Call] = deque()
        self.running: dict[Call, asyncio.Task[None]] = {}

    def submit(self, arguments: tuple[Any, ...]) -> Call:
        call = self.new_call(arguments)
        self.waiting.append(call)
        self._start_next()
        return call

    def _start_next(self) -> None:
        if self.waiting and len(self.running) < self.limit:
            call = self.waiting.popleft()
            if call.number <= self.last_wanted:
                self.running[call] = self.loop.create_task(self._run(call))

    def _cancel_unwanted(self) -> None:
        for call, task in self.running.items():
            if call.number > self.last_wanted:
                task.cancel()

    async def _run(self, call: Call) -> None:
        try:
            call.value = await self.callable(*call.arguments)
        except BaseException as error:
            self._end(call, error)
        else:
            self._end(call)

    def _end(self, call: Call, error: BaseException | None = None) -> None:
        if error is not None and call.number <= self.last_wanted:
            self.fail(call, error)
            self._cancel_unwanted()
        call.done = True
        del self.running[call]
        self._start_next()
        if call is self.awaited:
            self.loop.stop()

    def wait(self, call: Call) -> bool:
        if not call.done:
            self.awaited = call
            timer = self.loop.call_later(_WAIT_SECONDS, self.loop.stop)
            self.loop.run_forever()
            timer.cancel()
            self.awaited = None
        # A task that the function cancels before its first step never runs at all.
        if not call.done and call in self.running and self.running[call].cancelled():
            from asyncio import CancelledError

            self._end(call, CancelledError())
        return call.done

    def close(self) -> None:
        """Lets cancelled calls run their finally blocks. The loop stays open for atexit."""
        import asyncio

        super().close()
        tasks = asyncio.all_tasks(self.loop)
        for task in tasks:
            task.cancel()
        if tasks:
            self.loop.run_until_complete(asyncio.wait(tasks, timeout=_CANCEL_SECONDS))


class Threads(Runner):
    """Daemon threads, because a running call cannot be cancelled and must not delay the exit."""

    def __init__(self, function: Function) -> None:
        import queue
        import threading

        super().__init__(function)
        self.waiting: queue.SimpleQueue[Call] = queue.SimpleQueue()
        self.wake = threading.Event()
        self.thread_class = threading.Thread

    def submit(self, arguments: tuple[Any, ...]) -> Call:
        call = self.new_call(arguments)
        self.waiting.put(call)
        if call.number <= self.limit:
            self.thread_class(target=self._serve, daemon=True).start()
        return call

    def _serve(self) -> None:
        while True:
            self._run(self.waiting.get())

    def _run(self, call: Call) -> None:
        if call.number > self.last_wanted:
            return
        try:
            call.value = self.callable(*call.arguments)
        except BaseException as error:
            self.fail(call, error)
        call.done = True
        if call is self.awaited:
            self.wake.set()

    def wait(self, call: Call) -> bool:
        self.wake.clear()
        self.awaited = call
        if not call.done:
            self.wake.wait(_WAIT_SECONDS)
        self.awaited = None
        return call.done


def runner_for(function: Function) -> Tasks | Threads:
    return Tasks(function) if function.is_async else Threads(function)


def as_generator(function: Function) -> Callable[..., Iterator[Any]]:
    """An `async def` table function as a plain one."""
    run = _event_loop().run_until_complete
    start = function.callable

    def rows(*arguments: Any) -> Iterator[Any]:
        source = start(*arguments)
        if not hasattr(source, "__anext__"):
            yield from run(source)
            return
        try:
            while True:
                yield run(source.__anext__())
        except StopAsyncIteration:
            pass
        finally:
            run(source.aclose())

    return rows
