"""The line on a terminal that shows how far a long query has come."""

from __future__ import annotations

import sys
import time

_QUIET_SECONDS = 0.5


class Progress:
    def __init__(self) -> None:
        self.wanted = sys.stderr.isatty()
        self._start = time.monotonic()
        self._counts: dict[str, int] = {}
        self._drawn = False

    def update(self, counts: dict[str, int]) -> None:
        """chDB calls this from the query's thread."""
        self._counts = counts

    def draw(self) -> None:
        seconds = time.monotonic() - self._start
        if not self.wanted or seconds < _QUIET_SECONDS:
            return
        rows, total = (self._counts.get(key, 0) for key in ("read_rows", "total_rows_to_read"))
        share = f" of {total:,} ({rows / total:.0%})" if total >= max(rows, 1) else ""
        print(f"\r{seconds:.1f} s, {rows:,}{share} rows read\033[K", end="", file=sys.stderr)
        sys.stderr.flush()
        self._drawn = True

    def clear(self) -> None:
        if self._drawn:
            print("\r\033[K", end="", file=sys.stderr, flush=True)
            self._drawn = False
