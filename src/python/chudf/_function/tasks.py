"""Calls of an `async def` function, on one event loop."""

from __future__ import annotations

import asyncio
import sys
from collections import deque
from types import AsyncGeneratorType

from chudf._function.concurrency import DONE, RUNNING, WAIT_SECONDS, Call, Runner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType
    from typing import Any, Callable

    from chudf._function.concurrency import Request
    from chudf._function.definition import Function

_CANCEL_SECONDS = 1.0


def _event_loop() -> asyncio.AbstractEventLoop:
    # On 3.9, a lock that was made at import belongs to the default loop.
    loop = asyncio.get_event_loop() if sys.version_info < (3, 10) else asyncio.new_event_loop()
    asyncio.set_event_loop(loop)
    return loop


def _frames_of(task: asyncio.Task[None]) -> list[FrameType]:
    frames = []
    waiting: Any = task.get_coro()
    while frame := getattr(waiting, "cr_frame", None):
        frames.append(frame)
        waiting = waiting.cr_await
    return frames[::-1]


class Tasks(Runner):
    def __init__(self, *settings: Any) -> None:
        super().__init__(*settings)
        self.loop = _event_loop()
        self.waiting: deque[Call] = deque()
        self.running: dict[Call, asyncio.Task[None]] = {}
        self.next_turn: asyncio.TimerHandle | None = None
        # The loop stands still while the worker waits on its pipes, and that is no call's time.
        self.seconds_stopped = 0.0
        self.stopped_at = self.loop.time()

    def submit(self, request: Request) -> Call:
        call = self.new_call(request)
        self.waiting.append(call)
        if not self.rate_limiter:
            self._start_calls()
        return call

    def _start_calls(self) -> None:
        while self.waiting and len(self.running) < self.limit and not self.next_turn:
            if self.waiting[0].number > self.last_wanted:
                return
            if self.rate_limiter and (seconds := self.rate_limiter()):
                self.next_turn = self.loop.call_later(seconds, self._ask_again)
                return
            call = self.waiting.popleft()
            self.running[call] = self.loop.create_task(self._run(call))

    def _ask_again(self) -> None:
        self.next_turn = None
        self._start_calls()

    async def _run(self, call: Call) -> None:
        call.started, call.progress = self.loop.time() - self.seconds_stopped, RUNNING
        try:
            started = self.callable(*call.arguments)
            is_generator = type(started) is AsyncGeneratorType
            value = [item async for item in started] if is_generator else await started
            if call.progress == RUNNING and self.last_wanted:
                self.deliver(call.job, value)
        except BaseException as error:
            self._end(call, error)
        else:
            self._end(call)

    def _end(self, call: Call, error: BaseException | None = None) -> None:
        if call.progress == DONE:  # It has timed out already.
            return
        call.progress = DONE
        del self.running[call]
        if error is not None and call.number <= self.last_wanted:
            self.fail(call, error)
            for later, task in self.running.items():
                if later.number > self.last_wanted:
                    task.cancel()
        self._start_calls()
        if call is self.awaited:
            self.loop.stop()

    def _end_overdue_calls(self) -> None:
        """Each fails at once, even if it catches the cancellation and goes on."""
        latest = self.stopped_at - self.seconds_stopped - self.timeout
        while self.running:
            call, task = next(iter(self.running.items()))
            if call.progress != RUNNING or call.started > latest:
                return
            error = self.timeout_error(_frames_of(task))
            task.cancel()
            self._end(call, error)

    def wait(self, call: Call) -> int:
        if call.progress == DONE:
            return DONE
        self.seconds_stopped += self.loop.time() - self.stopped_at
        self._start_calls()
        self.awaited = call
        timer = self.loop.call_later(WAIT_SECONDS, self.loop.stop)
        self.loop.run_forever()
        timer.cancel()
        self.awaited = None
        self.stopped_at = self.loop.time()
        if self.timeout:
            self._end_overdue_calls()
        # A task that the function cancels before its first step never runs at all.
        if call in self.running and self.running[call].cancelled():
            self._end(call, asyncio.CancelledError())
        return call.progress

    def close(self) -> bool:
        """Lets cancelled calls run their finally blocks. The loop stays open for atexit."""
        super().close()
        tasks = asyncio.all_tasks(self.loop)
        for task in tasks:
            task.cancel()
        if tasks:
            self.loop.run_until_complete(asyncio.wait(tasks, timeout=_CANCEL_SECONDS))
        return True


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
