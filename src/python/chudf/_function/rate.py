"""A limit on the calls that all of a function's workers on one machine start.

They share one number in a file: the time from which the next call may start. A worker takes a turn
only when it is due, under a lock that ends with its process, so a killed worker blocks nobody.
"""

from __future__ import annotations

import fcntl
import hashlib
import os
import time
from collections.abc import Callable

from _chudf import UsageError
from chudf._function.options import split_rate

# Turns are spaced a little wider than the limit asks. A worker that wakes late may catch up by less
# than that margin, so no period ever holds a call too many, even after some jitter on the way.
_SPACING = 1.025
_CATCH_UP = 0.01


def _open_shared(name: str) -> int:
    digest = hashlib.sha256(os.fsencode(name)).hexdigest()[:32]
    folder = "/dev/shm" if os.access("/dev/shm", os.W_OK) else "/tmp"
    path = f"{folder}/chudf-rate-{os.geteuid()}-{digest}"
    try:
        shared = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    except OSError as error:
        raise UsageError(f"rate_limit needs the file {path}: {error.strerror}") from None
    if os.fstat(shared).st_uid != os.geteuid():
        raise UsageError(f"rate_limit needs the file {path}, but another user owns it; remove it")
    return shared


def limiter(name: str, rate: str) -> Callable[[], float]:
    """The result takes a turn and returns 0, or returns the seconds until it may be worth asking.

    The limit goes by the function's name, so an old release and a new one share it.
    """
    calls, seconds = split_rate(rate)
    interval = round(seconds * 1e9 / calls * _SPACING)
    catch_up = round(seconds * 1e9 * _CATCH_UP)
    shared = _open_shared(f"{name} {calls / seconds}")

    def rate_limiter() -> float:
        fcntl.lockf(shared, fcntl.LOCK_EX)
        try:
            due = int.from_bytes(os.pread(shared, 8, 0), "little")
            now = time.monotonic_ns()
            # A file in /tmp outlives a reboot, which starts this clock again.
            due = due if due <= now + interval else 0
            if now < due:
                return (due - now) / 1e9
            os.pwrite(shared, (max(due, now - catch_up) + interval).to_bytes(8, "little"), 0)
            return 0.0
        finally:
            fcntl.lockf(shared, fcntl.LOCK_UN)

    return rate_limiter
