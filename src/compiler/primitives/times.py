"""date, datetime, time and timedelta, each as one int64_t. A datetime is in UTC, or naive."""

from __future__ import annotations

import datetime
from dataclasses import dataclass
from functools import partial
from typing import Any

import _chudf
from chudf._values.forms import Form

from ..infer.builder import Builder
from ..infer.table import QUICK, rule
from ..ir.operations import Effect
from ..ir.places import Unsupported
from ..ir.types import BOOL, FLOAT, INT, Scalar, Type, Unit, integer
from ..ir.values import Nothing, Symbol, Value
from ..model import classes, data
from . import comparisons, wire_in, wire_out
from .integers import require_within


@dataclass(frozen=True)
class Moment(Scalar):
    is_aware: bool = False


DATE, TIME, SPAN = (Scalar(kind, "int64_t", "times.h") for kind in ("date", "time", "timedelta"))
AWARE, NAIVE = (Moment("datetime", "int64_t", "times.h", aware) for aware in (True, False))
_SPAN_SUM = Scalar("span_sum", "SpanSum", "times.h")
_UTC = Unit("timezone")
_KINDS = ("date", "datetime", "time", "timedelta")
classes.CLASSES.update({kind: getattr(datetime, kind) for kind in (*_KINDS, "timezone")})
comparisons.FAMILIES.update({kind: kind for kind in _KINDS})

SECOND = 10**6
DAY = 86400 * SECOND
_ORDINAL_OF_1970 = datetime.date(1970, 1, 1).toordinal()
_C_INT = integer(-(2**31), 2**31 - 1)
# The microseconds in each field of a clock, and how many of it there are.
_CLOCK = {
    **{"hour": (3600 * SECOND, 24), "minute": (60 * SECOND, 60)},
    **{"second": (SECOND, 60), "microsecond": (1, SECOND)},
}
_CALENDAR = {"year": 9999, "month": 12, "day": 31}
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


def _made(b: Builder, type: Type, count: Value, error: type | None = OverflowError) -> Value:
    """Hands back a count past 64 bits, and checks the years of a date or a datetime."""
    value = b.copy(require_within(b, count, INT), type)
    if type != SPAN:
        b.require(calling(b, BOOL, "rt_is_day", day_of(b, value)), error)
    return value


def _is_aware(zone: Value | None) -> bool:
    return bool(zone and zone.type == _UTC)


@rule("datetime.date", "year:int month:int day:int")
def _date(b: Builder, *fields: Value) -> Value:
    fields = tuple(require_within(b, field, _C_INT) for field in fields)
    b.require(calling(b, BOOL, "rt_is_date", *fields), ValueError)
    return calling(b, DATE, "rt_days_of", *fields)


def _c_ints(b: Builder, fields: tuple[Value | None, ...]) -> list[Value]:
    """CPython raises OverflowError for any of them before it looks at a range."""
    return [require_within(b, field or b.constant(0), _C_INT) for field in fields]


_CLOCK_PARAMETERS = " ".join(f"{name}:int?" for name in _CLOCK)


@rule("datetime.time", _CLOCK_PARAMETERS)
def _time(b: Builder, *fields: Value | None) -> Value:
    total = b.constant(0)
    for field, (unit, count) in zip(_c_ints(b, fields), _CLOCK.values()):
        field = require_within(b, field, integer(0, count - 1), ValueError)
        total = b.apply("+", total, b.apply("*", field, b.constant(unit)))
    return b.copy(total, TIME)


@rule("datetime.datetime.combine", "date:date|datetime time:time tzinfo:timezone|none?")
def _combine(b: Builder, day: Value, time: Value, zone: Value | None) -> Value:
    type = AWARE if _is_aware(zone) else NAIVE
    return b.operate(type, "+", midnight(b, day_of(b, day)), time)


@rule("datetime.datetime", f"year:int month:int day:int {_CLOCK_PARAMETERS} tzinfo:timezone|none?")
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
    span = _made(b, SPAN, whole)
    floats = sorted((pair for pair in given if pair[1].kind == "float"), key=lambda pair: pair[0])
    if not floats:
        return span
    total = calling(b, _SPAN_SUM, "rt_span_sum", span)
    for unit, count in floats:
        total = b.call(_SPAN_SUM, "rt_span_add", total, count, b.constant(unit))
    return b.call(SPAN, "rt_span_round", total)


@rule("datetime.date.fromordinal", "int")
def _from_ordinal(b: Builder, ordinal: Value) -> Value:
    days = b.apply("-", require_within(b, ordinal, _C_INT), b.constant(_ORDINAL_OF_1970))
    return _made(b, DATE, days, ValueError)


def _from_timestamp(type: Type, b: Builder, seconds: Value, zone: Value | None = None) -> Value:
    if seconds.kind == "float":
        return _made(
            b, type, calling(b, INT, "rt_from_timestamp", seconds, effects=Effect.HANDS_BACK), None
        )
    return _made(b, type, b.apply("*", seconds, b.constant(SECOND)), None)


rule("datetime.datetime.fromtimestamp", "timestamp:integer|float tz:timezone")(
    partial(_from_timestamp, AWARE)
)


@rule("datetime.datetime.utcfromtimestamp", "integer|float")
def _naive_from_timestamp(b: Builder, seconds: Value) -> Value:
    if b.has_python(3, 12):
        raise Unsupported("utcfromtimestamp warns; use fromtimestamp(seconds, timezone.utc)")
    return _from_timestamp(NAIVE, b, seconds)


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
rule("@days", "timedelta")(lambda b, span: calling(b, _C_INT, "rt_day_of", span))
rule("@seconds", "timedelta")(
    lambda b, span: _by(b, integer(0, 86399), calling(b, INT, "rt_time_of_day", span), "/", SECOND)
)
rule("@microseconds", "timedelta")(partial(_clock_field, "microsecond"))
rule(".date", "datetime")(day_of)
rule(".time", "datetime")(lambda b, moment: calling(b, TIME, "rt_time_of_day", moment))


@rule("@tzinfo", "datetime")
def _zone(b: Builder, moment: Value) -> Value:
    return Nothing(_UTC) if moment.type == AWARE else b.constant(None)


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
rule(".timetuple", "date|datetime")(lambda b, value: b.pack([day_of(b, value)], "struct_time"))
rule("@tm_yday", "struct_time")(
    lambda b, value: calling(b, integer(1, 366), "rt_day_of_year", b.field(value, 0))
)


def _replace(names: list[str], b: Builder, value: Value, *given: Value | None) -> Value:
    fields = [new or b.apply(f"@{name}", value) for name, new in zip(names, given)]
    return b.apply(f"datetime.{value.kind}", *fields)


_CALENDAR_PARAMETERS = " ".join(f"{name}:int?" for name in _CALENDAR)
rule(".replace", f"date {_CALENDAR_PARAMETERS}")(partial(_replace, [*_CALENDAR]))
rule(".replace", f"datetime {_CALENDAR_PARAMETERS} {_CLOCK_PARAMETERS} tzinfo:timezone|none?")(
    partial(_replace, [*_CALENDAR, *_CLOCK, "tzinfo"])
)


@rule(".astimezone", "datetime tz:timezone")
def _in_utc(b: Builder, moment: Value, zone: Value | None = None) -> Value:
    if moment.type != AWARE:
        raise Unsupported("a naive datetime means local time here; replace(tzinfo=timezone.utc)")
    return moment


@rule(".total_seconds", "timedelta")
def _seconds(b: Builder, value: Value) -> Value:
    return b.quick(FLOAT, "rt_divide", value, b.constant(SECOND))


rule(".timestamp", "datetime")(lambda b, moment: _seconds(b, _in_utc(b, moment)))


def _check_alike(b: Builder, x: Value, y: Value) -> None:
    b.require(b.constant(x.type == y.type), TypeError)


def _shift(symbol: str, b: Builder, value: Value, span: Value) -> Value:
    step = b.apply("@days", span) if value.type == DATE else _count(b, span)
    return _made(b, value.type, b.apply(symbol, _count(b, value), step))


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
    return _made(b, SPAN, result) if gives_span else result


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


def _type_of_global(b: Builder, value: Any) -> Type:
    zone = value if isinstance(value, datetime.timezone) else getattr(value, "tzinfo", None)
    is_time = isinstance(value, datetime.time)
    if zone and (zone is not datetime.timezone.utc or is_time):
        raise Unsupported("the only time zone that compiles is timezone.utc, in a datetime")
    if isinstance(value, datetime.datetime):
        return AWARE if zone else NAIVE
    return {"date": DATE, "time": TIME, "timedelta": SPAN, "timezone": _UTC}[type(value).__name__]


def _is_a(b: Builder, object: Value, type: Type) -> Value:
    name = "aware" if type == AWARE else "naive" if type == NAIVE else type.kind
    return b.test(
        calling(b, INT, "rt_time_class", object), "==", Symbol(f"TIME_CLASS_{name.upper()}")
    )


def _content(b: Builder, object: Value, type: Type) -> Value:
    return Nothing(type) if type.is_unit else b.call(type, "rt_unbox_time", object)


for _kind in (*_KINDS, "timezone"):
    data.enter(getattr(datetime, _kind), _type_of_global, _kind, _is_a, _content)

_ON_THE_WIRE = {"date": DATE, "datetime": AWARE, "time": SPAN}


def _is_in_utc(type: _chudf.Type) -> bool:
    return type.zone in (None, "UTC")


@wire_in.reader(*_ON_THE_WIRE)
def _read(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value | None:
    ticks = wire_in.read_integer(b, at, type.width, type.signed)
    if form.kind == "number":
        return ticks
    # With more digits, the function gets a subclass that keeps them.
    if type.scale > 6 or not _is_in_utc(type):
        raise Unsupported(
            f"an argument of type {type.name} does not compile; declare it in UTC with at most "
            "six digits, or hint it as int"
        )
    unit = 1 if type.kind == "date" else 10 ** (6 - type.scale)
    return _made(b, _ON_THE_WIRE[type.kind], b.apply("*", ticks, b.constant(unit)), None)


@wire_out.writer(*_ON_THE_WIRE)
def _write(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value) -> bool:
    if value.kind == "int":
        return wire_out.write_integer(b, out, value, type.width, type.signed)
    if value.type not in ((SPAN, TIME) if type.kind == "time" else (DATE, AWARE, NAIVE)):
        return False
    if value.type != AWARE and not _is_in_utc(type):
        return False
    given = 1000 * (DAY if value.type == DATE else 1)
    wanted = 1000 * DAY if type.kind == "date" else 10 ** (9 - type.scale)
    ticks = _count(b, value)
    if given >= wanted:
        ticks = b.apply("*", ticks, b.constant(given // wanted))
    else:
        ticks, cut = (b.apply(symbol, ticks, b.constant(wanted // given)) for symbol in ("//", "%"))
        b.require(b.negate(b.truth(cut)))
    return wire_out.write_integer(b, out, ticks, type.width, type.signed)
