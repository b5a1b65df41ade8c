"""Dates and times from and to text, as ticks. With no declared zone, the host's applies."""

from __future__ import annotations

import re
from datetime import date, datetime, timedelta, timezone, tzinfo
from functools import cache

from _chudf import ConversionError, Type
from chudf._text.nodes import LITERAL
from chudf._text.numbers import NUMBER, scaled, unscaled
from chudf._values.nanoseconds import nanosecond_of, total_nanoseconds
from chudf._values.times import parse_moment, parse_span, zone

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)
_EPOCH_DAY = _EPOCH.toordinal()
_SECOND = timedelta(seconds=1)
_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
# In a file, a shorter or longer number could as well be YYYYMMDD or milliseconds.
_TIMESTAMP = re.compile(r"\d{9,10}(\.\d+)?", re.ASCII)


@cache
def _zone(name: str | None) -> tzinfo | None:
    return None if name is None else timezone.utc if name == "UTC" else zone(name)


def _ticks(nanoseconds: int, type: Type) -> int:
    ticks, lost = divmod(nanoseconds, int(10 ** (9 - type.scale)))
    if lost:
        raise ValueError("it has too many digits after the point")
    return ticks


def read_date(text: str, type: Type, dialect: str) -> int:
    if dialect == LITERAL and NUMBER.fullmatch(text):
        return scaled(text, 0)
    if not _DATE.fullmatch(text):
        raise ValueError("write it as YYYY-MM-DD")
    return date.fromisoformat(text).toordinal() - _EPOCH_DAY


def _seconds(moment: datetime, home: tzinfo | None) -> int:
    if moment.tzinfo:
        return (moment - _EPOCH) // _SECOND
    seconds = int(moment.replace(tzinfo=home).timestamp())
    if datetime.fromtimestamp(seconds, home).replace(tzinfo=None) != moment:
        raise ValueError(f"the clocks of {home or 'this host'} skip that time")
    return seconds


def read_moment(text: str, type: Type, dialect: str) -> int:
    """Of a time that the clocks show twice, the first, as in ClickHouse."""
    if (NUMBER if dialect == LITERAL else _TIMESTAMP).fullmatch(text):
        return scaled(text, type.scale)
    moment = parse_moment(text)
    seconds = _seconds(moment.replace(microsecond=0), _zone(type.zone))
    return _ticks((seconds * 10**6 + moment.microsecond) * 1000 + nanosecond_of(moment), type)


def read_span(text: str, type: Type, dialect: str) -> int:
    if dialect == LITERAL and NUMBER.fullmatch(text):
        return scaled(text, type.scale)
    return _ticks(total_nanoseconds(parse_span(text)), type)


def _beyond_calendar(ticks: int, type: Type, dialect: str) -> str:
    if dialect == LITERAL:
        return unscaled(ticks, type.scale)
    raise ConversionError(
        f"a {type.name} outside the years 1 to 9999 has no text form; use a binary format"
    )


def _fraction(ticks: int, type: Type) -> str:
    return f".{ticks:0{type.scale}}" if type.scale else ""


def render_date(days: int, type: Type, dialect: str) -> str:
    if not 0 < days + _EPOCH_DAY <= date.max.toordinal():
        return _beyond_calendar(days, type, dialect)
    return date.fromordinal(days + _EPOCH_DAY).isoformat()


def render_moment(ticks: int, type: Type, dialect: str) -> str:
    seconds, rest = divmod(ticks, 10**type.scale)
    # A literal may be replayed on another host, so it never relies on this one's zone.
    pinned = dialect == LITERAL and not type.zone
    try:
        moment = datetime.fromtimestamp(seconds, _zone("UTC" if pinned else type.zone))
        shown_twice = moment.timestamp() != moment.replace(fold=1 - moment.fold).timestamp()
    except (ValueError, OverflowError, OSError):
        return _beyond_calendar(ticks, type, dialect)
    fraction = _fraction(rest, type)
    if shown_twice and dialect != LITERAL and _TIMESTAMP.fullmatch(str(seconds)):
        return f"{seconds}{fraction}"  # By default, older servers read no offset.
    if shown_twice and not moment.tzinfo:
        moment = moment.astimezone()
    text = moment.isoformat(" ", "seconds")
    return text[:19] + fraction + (text[19:] if pinned or shown_twice else "")


def render_span(ticks: int, type: Type, dialect: str) -> str:
    seconds, rest = divmod(abs(ticks), 10**type.scale)
    clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return "-" * (ticks < 0) + clock + _fraction(rest, type)
