"""Dates and times from and to text. With no declared zone, the host's applies.

In a SQL literal, unlike in a file, a bare number is the stored count of days or seconds.
"""

from __future__ import annotations

import re
from datetime import date, datetime, timedelta, timezone, tzinfo
from functools import cache

from _chudf import ConversionError, Type
from chudf._values.nanoseconds import NanoDatetime, NanoTimedelta, nanosecond_of, total_nanoseconds
from chudf._values.number_text import NUMBER, scaled, unscaled
from chudf._values.zones import fixed_offset, zone

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
_EPOCH_DAY = _EPOCH.toordinal()
_SECOND = timedelta(seconds=1)
_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_FRACTION = r"(?:[.,](\d{1,9})0*)?"
_MOMENT = re.compile(
    rf"(\d{{4}})-(\d\d)-(\d\d)(?:[Tt ](\d\d):(\d\d)(?::(\d\d){_FRACTION})?"
    r" ?([Zz]|[+-]\d\d(?::?[0-5]\d){0,2})?)?",
    re.ASCII,
)
_SPAN = re.compile(rf"(-?)(\d{{1,16}}):([0-5]\d)(?::([0-5]\d){_FRACTION})?", re.ASCII)
# In a file, a shorter or longer number could as well be YYYYMMDD or milliseconds.
_TIMESTAMP = re.compile(r"\d{9,10}(\.\d+)?", re.ASCII)


def parse_moment(text: str) -> datetime:
    """ISO text, naive if it has no offset. fromisoformat would cut the nanoseconds."""
    match = _MOMENT.fullmatch(text)
    if not match:
        raise ValueError("not an ISO date or time")
    *fields, fraction, offset = match.groups()
    year, month, day, hour, minute, second = [int(field or 0) for field in fields]
    microsecond, nanosecond = divmod(int((fraction or "").ljust(9, "0")), 1000)
    moment = datetime(
        year,
        month,
        day,
        hour,
        minute,
        second,
        microsecond,
        fixed_offset(offset) if offset else None,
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


@cache
def _zone(name: str | None) -> tzinfo | None:
    return None if name is None else timezone.utc if name == "UTC" else zone(name)


def _ticks(nanoseconds: int, type: Type) -> int:
    ticks, lost = divmod(nanoseconds, int(10 ** (9 - type.scale)))
    if lost:
        raise ValueError("it has too many digits after the point")
    return ticks


def read_date(text: str, type: Type, is_literal: bool) -> int:
    if is_literal and NUMBER.fullmatch(text):
        return scaled(text, 0)
    if not _DATE.fullmatch(text):
        raise ValueError("write it as YYYY-MM-DD")
    return date.fromisoformat(text).toordinal() - _EPOCH_DAY


def _seconds(moment: datetime, home: tzinfo | None) -> int:
    if moment.tzinfo:
        return (moment - _EPOCH) // _SECOND
    seconds = int(moment.replace(tzinfo=home).timestamp())
    # ClickHouse and Python move a time that the clocks skip in opposite directions.
    if datetime.fromtimestamp(seconds, home).replace(tzinfo=None) != moment:
        raise ValueError(f"the clocks of {home or 'this host'} skip that time")
    return seconds


def moment_ticks(moment: datetime, type: Type) -> int:
    """A time that the clocks show twice is the first of the two, as in ClickHouse."""
    seconds = _seconds(moment.replace(microsecond=0), _zone(type.zone))
    return _ticks((seconds * 10**6 + moment.microsecond) * 1000 + nanosecond_of(moment), type)


def read_moment(text: str, type: Type, is_literal: bool) -> int:
    if (NUMBER if is_literal else _TIMESTAMP).fullmatch(text):
        return scaled(text, type.scale)
    moment = parse_moment(text)
    ticks = moment_ticks(moment, type)
    if not is_literal and moment_ticks(moment.replace(fold=1), type) // 10**type.scale != (
        ticks // 10**type.scale
    ):
        raise ValueError(
            f"the clocks of {_zone(type.zone) or 'this host'} show that time twice; "
            "add its offset, or use UTC or RowBinary"
        )
    return ticks


def read_span(text: str, type: Type, is_literal: bool) -> int:
    if is_literal and NUMBER.fullmatch(text):
        return scaled(text, type.scale)
    return _ticks(total_nanoseconds(parse_span(text)), type)


def _beyond_calendar(ticks: int, type: Type, is_literal: bool) -> str:
    if is_literal:
        return unscaled(ticks, type.scale)
    raise ConversionError(
        f"a {type.name} outside the years 1 to 9999 has no text form; use a binary format"
    )


def _fraction(ticks: int, scale: int) -> str:
    return f".{ticks:0{scale}}" if scale else ""


def render_date(days: int, type: Type, is_literal: bool) -> str:
    if not 0 < days + _EPOCH_DAY <= date.max.toordinal():
        return _beyond_calendar(days, type, is_literal)
    return date.fromordinal(days + _EPOCH_DAY).isoformat()


def render_moment(ticks: int, type: Type, is_literal: bool) -> str:
    seconds, rest = divmod(ticks, 10**type.scale)
    # A literal may be replayed on another host, so it never relies on this one's zone.
    pinned = is_literal and not type.zone
    try:
        moment = datetime.fromtimestamp(seconds, _zone("UTC" if pinned else type.zone))
        shown_twice = moment.timestamp() != moment.replace(fold=1 - moment.fold).timestamp()
    except (ValueError, OverflowError, OSError):
        return _beyond_calendar(ticks, type, is_literal)
    fraction = _fraction(rest, type.scale)
    if shown_twice and not is_literal and _TIMESTAMP.fullmatch(str(seconds)):
        # Only an offset or a timestamp tells the two apart, and older servers read no offset.
        return f"{seconds}{fraction}"
    if shown_twice and not moment.tzinfo:
        moment = moment.astimezone()
    text = moment.isoformat(" ", "seconds")
    return text[:19] + fraction + (text[19:] if pinned or shown_twice else "")


def spell_span(ticks: int, scale: int) -> str:
    seconds, rest = divmod(abs(ticks), 10**scale)
    clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return "-" * (ticks < 0) + clock + _fraction(rest, scale)


def render_span(ticks: int, type: Type, is_literal: bool) -> str:
    return spell_span(ticks, type.scale)
