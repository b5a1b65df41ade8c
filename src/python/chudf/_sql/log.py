"""The file that gets the workers' stderr.

The engine would drop what functions print, and bury a traceback in its own message.
"""

from __future__ import annotations

import re
import shlex
from pathlib import Path

_SUMMARY = re.compile(rb"^chudf: .*\n", re.MULTILINE)  # Only a failure ends with such a line.


class Log:
    def __init__(self, path: Path) -> None:
        path.touch()
        self._file = path.open("rb")
        self._unread = b""
        # The engine polls the stderr that it gave, and would spin if that were closed. The worker's
        # signs of life go there too: see process/relay.c.
        self.redirection = f"exec 9>&2 2>>{shlex.quote(str(path))}; export CHUDF_STDERR_DIVERTED=1"

    def _take(self, size: int) -> str:
        taken, self._unread = self._unread[:size], self._unread[size:]
        return taken.decode(errors="replace")

    def add(self, text: str) -> None:
        self._unread += self._file.read() + text.encode()

    def prints(self) -> str:
        """The new whole lines, unless they hold a report, which waits for the query's end."""
        self._unread += self._file.read()
        return "" if _SUMMARY.search(self._unread) else self._take(self._unread.rfind(b"\n") + 1)

    def report(self) -> str:
        """The first failure, or "". The other workers of a pool would only repeat it."""
        self._unread += self._file.read()
        summary = _SUMMARY.search(self._unread)
        if not summary:
            return ""
        report, self._unread = self._take(summary.end()), b""
        return report

    def rest(self) -> str:
        self._unread += self._file.read()
        return self._take(len(self._unread))
