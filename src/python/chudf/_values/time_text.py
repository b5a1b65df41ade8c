"""Python's dates and times from and to text, by the rules of base/time_text.c."""

from __future__ import annotations

from datetime import datetime, timedelta, timezone

from _chudf import split_moment, split_span
from chudf._values.nanoseconds import NanoDatetime, NanoTimedelta

_EPOCH = datetime(1970, 1, 1)


def parse_moment(text: str) -> datetime:
    """ISO text, naive if it has no offset. fromisoformat would cut the nanoseconds."""
    seconds, nanoseconds, offset = split_moment(text)
    microseconds, nanosecond = divmod(nanoseconds, 1000)
    moment = _EPOCH + timedelta(0, seconds, microseconds)
    if offset is not None:
        moment = moment.replace(tzinfo=timezone(timedelta(0, offset)))
    return NanoDatetime.of(moment, nanosecond) if nanosecond else moment


def parse_span(text: str) -> timedelta:
    seconds, nanoseconds = split_span(text)
    return NanoTimedelta.from_nanoseconds(seconds * 10**9 + nanoseconds)


def spell_span(nanoseconds: int) -> str:
    seconds, rest = divmod(abs(nanoseconds), 10**9)
    clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return "-" * (nanoseconds < 0) + clock + f".{rest:09}".rstrip("0").rstrip(".")
