"""time.struct_time, which is held as a naive datetime and its tm_isdst."""

from __future__ import annotations

from functools import partial

from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.types import integer
from ..ir.values import Nothing, Value
from . import times
from .times import DATE, NAIVE
from .zones import CUSTOM, clock_of

_FIELDS = {
    **{"year": "@year", "mon": "@month", "mday": "@day", "hour": "@hour", "min": "@minute"},
    **{"sec": "@second", "wday": ".weekday", "yday": "day_of_year"},
}


def _made(b: Builder, clock: Value, is_dst: Value) -> Value:
    whole = b.apply(".replace", b.copy(clock, NAIVE), microsecond=b.constant(0))
    return b.pack([whole, b.coerce(is_dst, integer(-1, 1))], "struct_time")


@rule(".timetuple", "date|datetime")
def _of_clock(b: Builder, value: Value) -> Value:
    return _made(b, times.midnight(b, value) if value.type == DATE else value, b.constant(-1))


@rule(".timetuple", f"zoned|{CUSTOM}")
def _of_zoned(b: Builder, moment: Value) -> Value:
    def flag(saving: Value) -> Value:
        return b.constant(-1) if saving.kind == "none" else b.as_integer(b.truth(saving))

    return _made(b, clock_of(b, moment), b.split(b.apply(".dst", moment), flag))


@rule(".utctimetuple", "datetime|zoned")
def _in_utc(b: Builder, moment: Value) -> Value:
    if moment.kind == "zoned":
        moment = b.apply(".astimezone", moment, Nothing(times.UTC))
    return _made(b, moment, b.constant(0))


@rule("time.gmtime", "integer|float")
def _of_seconds(b: Builder, seconds: Value) -> Value:
    with b.within(b.scope._replace(catcher=None)):
        whole = b.apply("math.floor", seconds)
    return _made(b, times.from_timestamp(NAIVE, b, whole), b.constant(0))


@rule("day_of_year", "datetime")
def _day_of_year(b: Builder, clock: Value) -> Value:
    return times.calling(b, integer(1, 366), "rt_day_of_year", times.day_of(b, clock))


def _field(operation: str, b: Builder, value: Value) -> Value:
    return b.apply(operation, b.field(value, 0))


def _as_tuple(name: str, b: Builder, value: Value, *rest: Value) -> Value:
    fields = [_field(operation, b, value) for operation in _FIELDS.values()]
    return b.apply(name, b.pack([*fields, b.field(value, 1)]), *rest)


for _name, _operation in _FIELDS.items():
    rule(f"@tm_{_name}", "struct_time")(partial(_field, _operation))
rule("@tm_isdst", "struct_time")(partial(Builder.field, index=1))
for _name in ("getitem", "getslice", "walk"):
    rule(_name, "struct_time any*")(partial(_as_tuple, _name))
