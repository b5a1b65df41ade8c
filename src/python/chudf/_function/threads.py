"""Keeps a thread that the function left running from keeping the worker alive."""

from __future__ import annotations

import atexit
import sys
import threading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_GRACE_SECONDS = 1.0


class _GraceIsOver(BaseException):
    pass


def _flush_files() -> None:
    """Python never frees what a running thread holds, so it would not close these."""
    import gc
    import io

    for file in gc.get_objects():
        if type(file) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            try:
                if file.seekable():  # A pipe or a socket could block for good.
                    file.flush()
            except (OSError, ValueError):
                pass  # It is closed, or Python will report the same error when it closes it.


def limit_wait(abandon: Callable[[], None]) -> None:
    """Python's exit first waits for threads. An alarm ends that wait, as Ctrl-C would."""
    threads = [thread for thread in threading.enumerate() if thread is not threading.main_thread()]
    if threads:
        atexit.register(_flush_files)
    if all(thread.daemon for thread in threads):
        return
    import signal

    report = sys.unraisablehook

    def interrupt(number: int, frame: object) -> None:
        sys.unraisablehook = lambda what: what.exc_type is _GraceIsOver or report(what)
        raise _GraceIsOver

    @atexit.register  # The handler that is registered last runs first.
    def after_the_wait() -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)
        abandon()

    signal.signal(signal.SIGALRM, interrupt)
    # It repeats, because Python waits for the threads of executors and for the others in turn.
    signal.setitimer(signal.ITIMER_REAL, _GRACE_SECONDS, _GRACE_SECONDS / 10)
