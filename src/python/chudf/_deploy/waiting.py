"""Shows on a terminal that a long step is still under way."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count


@contextmanager
def shown(step: str) -> Iterator[None]:
    """Counts the seconds on one line, and then erases it. A quick step shows nothing."""
    is_done = threading.Event()

    def tick() -> None:
        for seconds in count(1):
            if is_done.wait(1):
                print("\r\033[K" * (seconds > 1), end="", file=sys.stderr, flush=True)
                return
            print(f"\rchudf: {step}, {seconds} s", end="", file=sys.stderr, flush=True)

    if not step or not sys.stderr.isatty():
        yield
        return
    ticker = threading.Thread(target=tick)
    ticker.start()
    try:
        yield
    finally:
        is_done.set()
        ticker.join()
