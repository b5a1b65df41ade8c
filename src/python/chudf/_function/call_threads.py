"""Concurrent calls of a function that is not `async`."""

from __future__ import annotations

import queue
import sys
import threading
import time

from chudf._function.concurrency import DONE, RUNNING, WAIT_SECONDS, Call, Runner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import FrameType
    from typing import Any

    from chudf._function.concurrency import Request


def _frames_of(thread: int) -> Iterator[FrameType]:
    frame = sys._current_frames().get(thread)
    while frame and frame.f_code is not Threads._run.__code__:
        yield frame
        frame = frame.f_back


class Threads(Runner):
    """Daemon threads, because a running call cannot be cancelled and must not delay the exit."""

    def __init__(self, *settings: Any) -> None:
        super().__init__(*settings)
        self.waiting: queue.SimpleQueue[Call] = queue.SimpleQueue()
        self.running: dict[Call, int] = {}
        self.wake = threading.Event()
        self.next_in_line = threading.Lock()
        self.delivering = threading.Lock()

    def submit(self, request: Request) -> Call:
        call = self.new_call(request)
        self.waiting.put(call)
        if call.number <= self.limit:
            threading.Thread(target=self._serve, daemon=True).start()
        return call

    def _next_call(self) -> Call:
        if not self.rate_limiter:
            return self.waiting.get()
        # One thread waits at a time, so that calls get their turns in row order.
        with self.next_in_line:
            call = self.waiting.get()
            while call.number <= self.last_wanted and (seconds := self.rate_limiter()):
                time.sleep(seconds)
            return call

    def _serve(self) -> None:
        while True:
            self._run(self._next_call())

    def _run(self, call: Call) -> None:
        if call.number > self.last_wanted:
            return
        self.running[call] = threading.get_ident()
        call.started, call.progress = time.monotonic(), RUNNING
        try:
            value = self.callable(*call.arguments)
            with self.delivering:
                if self.last_wanted:
                    self.deliver(call.job, value)
        except BaseException as error:
            self.fail(call, error)
        call.progress = DONE
        del self.running[call]
        if call is self.awaited:
            self.wake.set()

    def wait(self, call: Call) -> int:
        self.wake.clear()
        self.awaited = call
        if call.progress != DONE:
            self.wake.wait(WAIT_SECONDS)
        self.awaited = None
        if call.progress == RUNNING and 0 < self.timeout < time.monotonic() - call.started:
            raise self.timeout_error(_frames_of(self.running.get(call, 0)))
        return call.progress

    def close(self) -> bool:
        super().close()
        return not self.delivering.locked()
