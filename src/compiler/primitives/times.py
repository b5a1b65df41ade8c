"""date, datetime, time and timedelta, each as one int64_t. zones.py has other zones than UTC."""

from __future__ import annotations

import datetime
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..infer import arguments, table
from ..infer.builder import Builder
from ..infer.table import QUICK, rule
from ..ir.operations import Effect
from ..ir.places import Unsupported
from ..ir.types import BOOL, C_INT, FLOAT, INT, OBJECT, Scalar, Type, Unit, integer
from ..ir.values import Nothing, Symbol, Value
from ..model import classes, data
from . import comparisons
from .integers import require_within
from .objects import MAKES


@dataclass(frozen=True)
class Moment(Scalar):
    is_aware: bool = False


DATE, TIME, SPAN = (Scalar(kind, "int64_t", "times.h") for kind in ("date", "time", "timedelta"))
AWARE, NAIVE = (Moment("datetime", "int64_t", "times.h", aware) for aware in (True, False))
_SPAN_SUM = Scalar("span_sum", "SpanSum", "times.h")
UTC = Unit("timezone")
_KINDS = ("date", "datetime", "time", "timedelta")
classes.CLASSES.update({kind: getattr(datetime, kind) for kind in (*_KINDS, "timezone")})
comparisons.FAMILIES.update({kind: kind for kind in _KINDS})

SECOND = 10**6
DAY = 86400 * SECOND
_ORDINAL_OF_1970 = datetime.date(1970, 1, 1).toordinal()
# The microseconds in each field of a clock, and how many of it there are.
_CLOCK = {
    **{"hour": (3600 * SECOND, 24), "minute": (60 * SECOND, 60)},
    **{"second": (SECOND, 60), "microsecond": (1, SECOND)},
}
_CALENDAR = {"year": 9999, "month": 12, "day": 31}
FIELDS = (*_CALENDAR, *_CLOCK)
_ZONE_PARAMETER = "tzinfo:timezone|offset|ZoneInfo|instance|named_offset|none?"
# In the order of timedelta's parameters.
_UNITS = {
    **{"days": DAY, "seconds": SECOND, "microseconds": 1, "milliseconds": 1000},
    **{"minutes": 60 * SECOND, "hours": 3600 * SECOND, "weeks": 7 * DAY},
}


def calling(
    b: Builder, type: Type, function: str, *operands: Value, effects: Effect = QUICK
) -> Value:
    b.include("times.h")
    return b.primitive(type, function, effects, *operands)


def _by(b: Builder, type: Type, value: Value, symbol: str, number: int) -> Value:
    """C's own arithmetic, which the ranges of dates keep from overflowing."""
    return b.operate(type, symbol, value, b.constant(number))


def midnight(b: Builder, day: Value) -> Value:
    return _by(b, INT, day, "*", DAY)


def _count(b: Builder, value: Value) -> Value:
    return b.copy(value, INT)


def day_of(b: Builder, value: Value) -> Value:
    return value if value.type == DATE else calling(b, DATE, "rt_day_of", value)


def made(b: Builder, type: Type, count: Value, error: type | None = OverflowError) -> Value:
    """Hands back a count past 64 bits, and checks the years of a date or a datetime."""
    value = b.copy(require_within(b, count, INT), type)
    if type != SPAN:
        b.require(calling(b, BOOL, "rt_is_day", day_of(b, value)), error)
    return value


rule("with_zone", "datetime none")(lambda b, clock, zone: clock)
rule("with_zone", "datetime timezone")(lambda b, clock, zone: b.copy(clock, AWARE))


@rule("datetime.date", "year:int month:int day:int")
def _date(b: Builder, *fields: Value) -> Value:
    fields = tuple(require_within(b, field, C_INT) for field in fields)
    b.require(calling(b, BOOL, "rt_is_date", *fields), ValueError)
    return calling(b, DATE, "rt_days_of", *fields)


def _c_ints(b: Builder, fields: tuple[Value | None, ...]) -> list[Value]:
    """CPython raises OverflowError for any of them before it looks at a range."""
    return [require_within(b, field or b.constant(0), C_INT) for field in fields]


_CLOCK_PARAMETERS = " ".join(f"{name}:int?" for name in _CLOCK)


@rule("datetime.time", _CLOCK_PARAMETERS)
def _time(b: Builder, *fields: Value | None) -> Value:
    total = b.constant(0)
    for field, (unit, count) in zip(_c_ints(b, fields), _CLOCK.values()):
        field = require_within(b, field, integer(0, count - 1), ValueError)
        total = b.apply("+", total, b.apply("*", field, b.constant(unit)))
    return b.copy(total, TIME)


@rule("datetime.datetime.combine", f"date:date|datetime time:time {_ZONE_PARAMETER}")
def _combine(b: Builder, day: Value, time: Value, zone: Value | None) -> Value:
    clock = b.operate(NAIVE, "+", midnight(b, day_of(b, day)), time)
    return b.apply("with_zone", clock, zone) if zone else clock


@rule("datetime.datetime", f"year:int month:int day:int {_CLOCK_PARAMETERS} {_ZONE_PARAMETER}")
def _datetime(b: Builder, *fields: Value | None) -> Value:
    numbers = _c_ints(b, fields[:-1])
    return _combine(b, _date(b, *numbers[:3]), _time(b, *numbers[3:]), fields[-1])


@rule("datetime.timedelta", " ".join(f"{name}:integer|float?" for name in _UNITS))
def _timedelta(b: Builder, *counts: Value | None) -> Value:
    """CPython adds up the fractions from the smallest unit to the largest."""
    given = [(unit, count) for unit, count in zip(_UNITS.values(), counts) if count]
    whole = b.constant(0)
    for unit, count in given:
        if count.kind == "int":
            whole = b.apply("+", whole, b.apply("*", count, b.constant(unit)))
    span = made(b, SPAN, whole)
    floats = sorted((pair for pair in given if pair[1].kind == "float"), key=lambda pair: pair[0])
    if not floats:
        return span
    total = calling(b, _SPAN_SUM, "rt_span_sum", span)
    for unit, count in floats:
        total = b.call(_SPAN_SUM, "rt_span_add", total, count, b.constant(unit))
    return b.call(SPAN, "rt_span_round", total)


@rule("datetime.date.fromordinal", "int")
def _from_ordinal(b: Builder, ordinal: Value) -> Value:
    days = b.apply("-", require_within(b, ordinal, C_INT), b.constant(_ORDINAL_OF_1970))
    return made(b, DATE, days, ValueError)


def from_timestamp(type: Type, b: Builder, seconds: Value, zone: Value | None = None) -> Value:
    if seconds.kind == "float":
        return made(
            b, type, calling(b, INT, "rt_from_timestamp", seconds, effects=Effect.HANDS_BACK), None
        )
    return made(b, type, b.apply("*", seconds, b.constant(SECOND)), None)


rule("datetime.datetime.fromtimestamp", "timestamp:integer|float tz:timezone")(
    partial(from_timestamp, AWARE)
)


@rule("datetime.datetime.utcfromtimestamp", "integer|float")
def _naive_from_timestamp(b: Builder, seconds: Value) -> Value:
    if b.has_python(3, 12):
        raise Unsupported("utcfromtimestamp warns; use fromtimestamp(seconds, timezone.utc)")
    return from_timestamp(NAIVE, b, seconds)


def _calendar_field(name: str, b: Builder, value: Value) -> Value:
    type = integer(1, _CALENDAR[name])
    return calling(b, type, f"rt_{name}", day_of(b, value))


def _clock_field(name: str, b: Builder, value: Value) -> Value:
    unit, count = _CLOCK[name]
    units = _by(b, INT, calling(b, INT, "rt_time_of_day", value), "/", unit)
    return _by(b, integer(0, count - 1), units, "%", count)


for _name in _CALENDAR:
    rule(f"@{_name}", "date|datetime")(partial(_calendar_field, _name))
for _name in _CLOCK:
    rule(f"@{_name}", "datetime|time")(partial(_clock_field, _name))
rule("@days", "timedelta")(lambda b, span: calling(b, C_INT, "rt_day_of", span))
rule("@seconds", "timedelta")(
    lambda b, span: _by(b, integer(0, 86399), calling(b, INT, "rt_time_of_day", span), "/", SECOND)
)
rule("@microseconds", "timedelta")(partial(_clock_field, "microsecond"))
rule(".date", "datetime")(day_of)
rule(".time", "datetime")(lambda b, moment: calling(b, TIME, "rt_time_of_day", moment))


@rule("@tzinfo", "datetime")
def _zone(b: Builder, moment: Value) -> Value:
    return Nothing(UTC) if moment.type == AWARE else b.constant(None)


@rule(".weekday", "date|datetime")
def _weekday(b: Builder, value: Value) -> Value:
    return calling(b, integer(0, 6), "rt_weekday", day_of(b, value))


rule(".isoweekday", "date|datetime")(
    lambda b, value: b.apply("+", _weekday(b, value), b.constant(1))
)


@rule(".toordinal", "date|datetime")
def _ordinal(b: Builder, value: Value) -> Value:
    return _by(
        b, integer(1, datetime.date.max.toordinal()), day_of(b, value), "+", _ORDINAL_OF_1970
    )


@rule(".isocalendar", "date|datetime")
def _iso_calendar(b: Builder, value: Value) -> Value:
    """It is no plain tuple, as its text differs."""
    day = day_of(b, value)
    year = calling(b, integer(1, 9999), "rt_iso_year", day)
    week = calling(b, integer(1, 53), "rt_iso_week", day)
    return b.pack([year, week, b.apply(".isoweekday", day)], "IsoCalendarDate")


def _as_tuple(name: str, b: Builder, value: Value, *rest: Value) -> Value:
    return b.apply(name, b.pack(b.fields(value)), *rest)


for _name in ("getitem", "getslice", "walk"):
    rule(_name, "IsoCalendarDate any*")(partial(_as_tuple, _name))
for _index, _name in enumerate(("year", "week", "weekday")):
    rule(f"@{_name}", "IsoCalendarDate")(partial(Builder.field, index=_index))


def _replace(names: list[str], b: Builder, value: Value, *given: Value | None) -> Value:
    fields = [new or b.apply(f"@{name}", value) for name, new in zip(names, given)]
    return b.apply(f"datetime.{value.kind}", *fields)


_CALENDAR_PARAMETERS = " ".join(f"{name}:int?" for name in _CALENDAR)
PARAMETERS = f"{_CALENDAR_PARAMETERS} {_CLOCK_PARAMETERS} {_ZONE_PARAMETER}"
rule(".replace", f"date {_CALENDAR_PARAMETERS}")(partial(_replace, [*_CALENDAR]))
rule(".replace", f"datetime {PARAMETERS}")(partial(_replace, [*FIELDS, "tzinfo"]))


@table.last_resort(".replace", "date|datetime|zoned|custom_zoned", passes_keywords=True)
def _replace_by_dict(b: Builder, value: Value, /, **keywords: Value) -> Value:
    if list(keywords) != [arguments.MORE_KEYWORDS]:
        raise table.missing(".replace", [value], keywords)
    given = keywords[arguments.MORE_KEYWORDS]

    def field(name: str) -> Value:
        found = b.apply(".pop", given, b.constant(name), b.apply(f"@{name}", value))
        return b.split(found, lambda one: one if one.kind == "int" else b.fail(None))

    fields = {name: field(name) for name in (_CALENDAR if value.kind == "date" else FIELDS)}
    b.require(b.negate(b.truth(given)), reason="** passes replace() more than numbers")
    return b.apply(".replace", value, **fields)


@rule(".total_seconds", "timedelta")
def _seconds(b: Builder, value: Value) -> Value:
    return b.quick(FLOAT, "rt_divide", value, b.constant(SECOND))


def _check_alike(b: Builder, x: Value, y: Value) -> None:
    b.require(b.constant(x.type == y.type), TypeError)


def _shift(symbol: str, b: Builder, value: Value, span: Value) -> Value:
    step = b.apply("@days", span) if value.type == DATE else _count(b, span)
    return made(b, value.type, b.apply(symbol, _count(b, value), step))


for _symbol in "+-":
    rule(_symbol, "date|datetime|timedelta timedelta")(partial(_shift, _symbol))
rule("+", "timedelta date|datetime")(lambda b, span, value: _shift("+", b, value, span))
rule("-", "date date")(lambda b, x, y: _by(b, SPAN, b.operate(INT, "-", x, y), "*", DAY))


@rule("-", "datetime datetime")
def _between(b: Builder, x: Value, y: Value) -> Value:
    _check_alike(b, x, y)
    return b.operate(SPAN, "-", x, y)


def _by_counts(name: str, gives_span: bool, b: Builder, *operands: Value) -> Value:
    counts = [_count(b, operand) if operand.type == SPAN else operand for operand in operands]
    result = b.apply(name, *counts)
    return made(b, SPAN, result) if gives_span else result


for _name, _parameters in (
    *((name, "timedelta") for name in ("+", "-", "builtins.abs")),
    *(("*", "timedelta integer"), ("*", "integer timedelta")),
    *(("//", "timedelta integer"), ("%", "timedelta timedelta")),
):
    rule(_name, _parameters)(partial(_by_counts, _name, True))
for _name in ("/", "//"):
    rule(_name, "timedelta timedelta")(partial(_by_counts, _name, False))
rule("builtins.divmod", "timedelta timedelta")(
    lambda b, x, y: b.pack([b.apply("//", x, y), b.apply("%", x, y)])
)


@rule("*", "timedelta float")
def _scale(b: Builder, span: Value, factor: Value) -> Value:
    return calling(b, SPAN, "rt_span_multiply", span, factor, effects=Effect.HANDS_BACK)


rule("*", "float timedelta")(lambda b, factor, span: _scale(b, span, factor))


@rule("/", "timedelta integer|float")
def _divide(b: Builder, span: Value, divisor: Value) -> Value:
    b.require(b.truth(divisor), ZeroDivisionError)
    function = "rt_span_divide" if divisor.kind == "float" else "rt_divide_nearest"
    return calling(b, SPAN, function, span, divisor, effects=Effect.HANDS_BACK)


def _compare(symbol: str, b: Builder, x: Value, y: Value) -> Value:
    if symbol == "==" and x.type != y.type:
        return b.constant(False)
    _check_alike(b, x, y)
    return b.test(x, symbol, y)


for _kind in _KINDS:
    for _symbol in (*comparisons.ORDERS, "=="):
        rule(_symbol, f"{_kind} {_kind}")(partial(_compare, _symbol))
    rule("hash", _kind)(lambda b, value: b.apply("hash", _count(b, value)))
rule("truth", "timedelta")(partial(_by_counts, "truth", False))
rule("truth", "date|datetime|time|timezone")(lambda b, value: b.constant(True))


@rule("box", "date|datetime")
def _box(b: Builder, value: Value) -> Value:
    name = "DATE" if value.type == DATE else "AWARE" if value.type == AWARE else "NAIVE"
    return calling(b, OBJECT, "rt_box_time", value, Symbol(f"TIME_CLASS_{name}"), effects=MAKES)


rule("box", "timezone")(lambda b, zone: calling(b, OBJECT, "rt_box_utc"))


def _type_of_global(b: Builder, value: Any) -> Type:
    """zones.py has those of a datetime and a timezone."""
    if getattr(value, "tzinfo", None):
        raise Unsupported("a time zone compiles only in a datetime")
    return {"date": DATE, "time": TIME, "timedelta": SPAN}[type(value).__name__]


def _is_a(b: Builder, object: Value, type: Type) -> Value:
    name = "aware" if type == AWARE else "naive" if type == NAIVE else type.kind
    return b.test(
        calling(b, INT, "rt_time_class", object), "==", Symbol(f"TIME_CLASS_{name.upper()}")
    )


def _content(b: Builder, object: Value, type: Type) -> Value:
    return Nothing(type) if type.is_unit else b.call(type, "rt_unbox_time", object)


for _kind in (*_KINDS, "timezone"):
    data.enter(getattr(datetime, _kind), _type_of_global, _kind, _is_a, _content)
