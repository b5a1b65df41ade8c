"""What the runtime asks about a pattern that the compiler has not seen."""

from __future__ import annotations

import re
import warnings
from typing import Any

from . import sre


def compiled(source: str | bytes, flags: int) -> re.Pattern[Any]:
    """Raises wherever re.compile would raise, warn or print."""
    if flags & re.DEBUG:
        raise ValueError("re.DEBUG prints")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        return sre.compile_anew(source, flags)


def translation(pattern: re.Pattern[Any]) -> tuple[bytes, bytes, bool, bytes] | None:
    from .translate import translate

    found = translate(pattern)
    return found and (found.source.encode(), found.ranges, found.needs_ascii, found.starts or b"")
