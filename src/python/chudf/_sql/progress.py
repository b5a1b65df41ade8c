"""Shows what functions print, and below it a line that tells how far a long query has come."""

from __future__ import annotations

import sys
import time

_QUIET_SECONDS = 0.5


class Progress:
    """For one query. As a context manager, it leaves no line behind."""

    def __init__(self) -> None:
        # A notebook's stderr is no terminal, but it too lets a line be rewritten.
        self._wanted = "ipykernel" in sys.modules or sys.stderr.isatty()
        self._start = time.monotonic()
        self._width = 0

    def waited(self, rows: int, total: int) -> None:
        seconds = time.monotonic() - self._start
        if self._wanted and seconds >= _QUIET_SECONDS:
            share = f" of {total:,} ({rows / total:.0%})" if total >= max(rows, 1) else ""
            line = f"{seconds:.1f} s, {rows:,}{share} rows read".ljust(self._width)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
            self._width = len(line)

    def printed(self, text: str) -> None:
        self._clear()
        print(text, end="", file=sys.stderr, flush=True)

    def _clear(self) -> None:
        if self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)
            self._width = 0

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *error: object) -> None:
        self._clear()
