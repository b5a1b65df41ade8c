"""An exception as one line. on_error="capture" needs this for each row, so it imports nothing."""

from __future__ import annotations


def summarize(error: BaseException, subject: str = "") -> str:
    """`subject` names the argument or the part of the result that did not convert."""
    try:
        message = subject + str(error)
    except Exception:
        message = "(its __str__ failed)"
    return type(error).__name__ + (f": {message}" if message else "")
