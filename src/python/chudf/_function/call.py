"""What `chudf call` adds to a worker: a keyboard and a debugger."""

from __future__ import annotations

import sys
import traceback

from chudf._function import report


def _debug(error: BaseException) -> None:
    import pdb

    if error.__traceback__:
        print(*traceback.format_exception_only(type(error), error), sep="", end="", file=sys.stderr)
        pdb.post_mortem(error.__traceback__)


def prepare(debugs: bool, keyboard: int) -> None:
    """`keyboard` is the stdin that the user gave."""
    if keyboard >= 0:
        sys.stdin = open(keyboard)  # noqa: SIM115
    if debugs:
        report.watchers.append(_debug)
