"""Time zones by their ClickHouse names."""

from __future__ import annotations

from datetime import datetime, timedelta, timezone, tzinfo

from _chudf import UsageError

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)


def _fixed_offset(text: str) -> timezone:
    """The zone of Z, +03, -03:30 or +03:30:15."""
    digits = text[1:].replace(":", "").ljust(6, "0")
    span = timedelta(hours=int(digits[:2]), minutes=int(digits[2:4]), seconds=int(digits[4:]))
    return timezone(-span if text[0] == "-" else span)


def zone(name: str) -> tzinfo:
    from zoneinfo import ZoneInfo

    try:
        if name.startswith("Fixed/UTC"):
            return _fixed_offset(name.removeprefix("Fixed/UTC") or "Z")
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise UsageError(
            f"unknown time zone {name!r}; check its spelling, or install the tzdata package"
        ) from None


def offset_at(name: str, instant: int) -> int:
    """Seconds east of UTC."""
    offset = (_EPOCH + timedelta(0, instant)).astimezone(zone(name)).utcoffset()
    return int(offset.total_seconds()) if offset else 0
