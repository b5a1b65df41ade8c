"""The rarer forms of dates and times that the C converters hand over."""

from __future__ import annotations

from datetime import date, datetime, time, timedelta

from _chudf import ConversionError
from chudf._values.nanoseconds import NanoTimedelta, total_nanoseconds
from chudf._values.time_text import parse_moment, parse_span

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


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
        # Years and months differ in length, and a count without a unit has none.
        if _is_numpy(value, "timedelta64") and not value.dtype.name.endswith(("Y]", "M]", "64")):
            nanoseconds = value.astype("m8[ns]")
            if nanoseconds.astype(value.dtype) == value:
                return NanoTimedelta.from_nanoseconds(int(nanoseconds.astype("i8")))
    except (ValueError, OverflowError):
        pass
    return None
