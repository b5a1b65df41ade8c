"""Zones, and the rarer forms of dates and times that the C converters hand over."""

from __future__ import annotations

import re
from datetime import date, datetime, time, timedelta, timezone, tzinfo

from _chudf import ConversionError, UsageError
from chudf._values.nanoseconds import NanoDatetime, NanoTimedelta, total_nanoseconds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FRACTION = r"(?:[.,](\d{1,9})0*)?"
_MOMENT = re.compile(
    rf"(\d{{4}})-(\d\d)-(\d\d)(?:[Tt ](\d\d):(\d\d)(?::(\d\d){_FRACTION})?"
    r" ?([Zz]|[+-]\d\d(?::?[0-5]\d){0,2})?)?",
    re.ASCII,
)
_SPAN = re.compile(rf"(-?)(\d{{1,16}}):([0-5]\d)(?::([0-5]\d){_FRACTION})?", re.ASCII)


def _offset(text: str) -> timezone:
    digits = text[1:].replace(":", "").ljust(6, "0")
    span = timedelta(hours=int(digits[:2]), minutes=int(digits[2:4]), seconds=int(digits[4:]))
    return timezone(-span if text[0] == "-" else span)


def zone(name: str) -> tzinfo:
    from zoneinfo import ZoneInfo

    try:
        if name.startswith("Fixed/UTC"):
            return _offset(name.removeprefix("Fixed/UTC") or "Z")
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise UsageError(
            f"unknown time zone {name!r}; check its spelling, or install the tzdata package"
        ) from None


def parse_moment(text: str) -> datetime:
    """ISO text, naive if it has no offset. fromisoformat would cut the nanoseconds."""
    match = _MOMENT.fullmatch(text)
    if not match:
        raise ValueError("not an ISO date or time")
    *fields, fraction, offset = match.groups()
    year, month, day, hour, minute, second = [int(field or 0) for field in fields]
    microsecond, nanosecond = divmod(int((fraction or "").ljust(9, "0")), 1000)
    moment = datetime(
        year, month, day, hour, minute, second, microsecond, _offset(offset) if offset else None
    )
    return NanoDatetime.of(moment, nanosecond) if nanosecond else moment


def parse_span(text: str) -> timedelta:
    match = _SPAN.fullmatch(text)
    if not match:
        raise ValueError("not a time such as 12:30:00")
    sign, hours, minutes, seconds, fraction = match.groups()
    whole = (int(hours) * 60 + int(minutes)) * 60 + int(seconds or 0)
    total = whole * 10**9 + int((fraction or "").ljust(9, "0"))
    return NanoTimedelta.from_nanoseconds(-total if sign else total)


def _is_numpy(value: object, name: str) -> bool:
    return type(value).__name__ == name and type(value).__module__ == "numpy"


def as_moment(value: Any) -> datetime | None:
    """The datetime that a result stands for, or None."""
    if isinstance(value, date):
        return datetime(value.year, value.month, value.day)
    try:
        if isinstance(value, str):
            return parse_moment(value)
        if _is_numpy(value, "datetime64"):
            # NumPy counts from the epoch, so its times are in UTC. Its days have no zone.
            unit = "s" if "T" in str(value) else "D"
            text = str(value + type(value - value)(0, unit))
            return parse_moment(text + "Z" if "T" in text else text)
    except ValueError:
        pass
    return None


def as_span(value: Any) -> timedelta | None:
    """The timedelta that a result stands for, or None."""
    if isinstance(value, time):
        if value.tzinfo:
            raise ConversionError("a time with a zone does not fit Time, which has none")
        return timedelta(0, (value.hour * 60 + value.minute) * 60 + value.second, value.microsecond)
    try:
        if isinstance(value, str):
            return parse_span(value)
        if isinstance(value, timedelta):
            return NanoTimedelta.from_nanoseconds(total_nanoseconds(value))
        # Years and months differ in length.
        if _is_numpy(value, "timedelta64") and not value.dtype.name.endswith(("[Y]", "[M]")):
            nanoseconds = value.astype("m8[ns]")
            if nanoseconds.astype(value.dtype) == value:
                return NanoTimedelta.from_nanoseconds(int(nanoseconds.astype("i8")))
    except (ValueError, OverflowError):
        pass
    return None
