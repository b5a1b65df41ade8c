"""Keeps a thread that the function left running from keeping the worker alive."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable

_GRACE_SECONDS = 1.0


def stop_waiting_for_threads(abandon: Callable[[], None]) -> None:
    """Python would wait for them without end. They get a moment, then end with the process."""
    # Executors register here to tell their idle threads to finish, and then join them.
    for hook in reversed(getattr(threading, "_threading_atexits", [])):
        threading.Thread(target=hook, daemon=True).start()
    deadline = time.monotonic() + _GRACE_SECONDS
    for thread in threading.enumerate():
        if not thread.daemon and thread is not threading.current_thread():
            thread.join(max(deadline - time.monotonic(), 0))
    threading._shutdown = abandon  # type: ignore[attr-defined]
