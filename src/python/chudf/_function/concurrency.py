"""Calls in flight: tasks on one event loop for `async def`, threads for any other function.

execute/concurrent.c submits calls in row order and waits for the oldest. A failure cancels the
calls after it; those before it finish, because their rows are still owed.
"""

from __future__ import annotations

import sys
from types import TracebackType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import FrameType
    from typing import Any, Callable

    from chudf._function.definition import Function

    Request = tuple[int, tuple[Any, ...]]  # The number of a job, and the call's arguments.

# How long `wait` may keep the worker from its pipes.
WAIT_SECONDS = 0.02
# What `wait` returns.
AWAITS_TURN, RUNNING, DONE = range(3)


class Call:
    __slots__ = ("arguments", "error", "job", "number", "progress", "started")

    def __init__(self, number: int, request: Request) -> None:
        self.number = number
        self.job, self.arguments = request
        self.progress = AWAITS_TURN
        self.started = 0.0
        self.error: BaseException | None = None

    def check(self) -> None:
        if self.error is not None:
            raise self.error


class Runner:
    """`deliver` encodes a job's result. `timeout` is 0 for none."""

    def __init__(
        self, function: Function, deliver: Callable[[int, Any], None], timeout: float
    ) -> None:
        self.callable = function.callable
        self.limit = function.concurrency
        self.rate_limiter = function.rate_limiter
        self.stops_at_error = function.options.on_error == "raise"
        self.deliver = deliver
        self.timeout = timeout
        self.submitted = 0
        self.last_wanted = sys.maxsize
        self.awaited: Call | None = None

    def new_call(self, request: Request) -> Call:
        self.submitted += 1
        return Call(self.submitted, request)

    def fail(self, call: Call, error: BaseException) -> None:
        call.error = error
        if self.stops_at_error or not isinstance(error, Exception):
            self.last_wanted = min(self.last_wanted, call.number)

    def timeout_error(self, innermost_first: Iterable[FrameType]) -> BaseException:
        """Its traceback shows where the function was."""
        traceback = None
        for frame in innermost_first:
            traceback = TracebackType(traceback, frame, frame.f_lasti, frame.f_lineno or 0)
        error = TimeoutError(f"the call took longer than its timeout of {self.timeout:g} s")
        return error.with_traceback(traceback)

    def close(self) -> bool:
        """Returns whether `deliver` is sure not to run any more."""
        self.last_wanted = 0
        self.callable = None
        return True


def runner_for(function: Function, deliver: Callable[[int, Any], None], timeout: float) -> Runner:
    if function.is_async:
        from chudf._function.tasks import Tasks

        return Tasks(function, deliver, timeout)
    from chudf._function.call_threads import Threads

    return Threads(function, deliver, timeout)
