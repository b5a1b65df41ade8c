"""Dates and times as arguments and results."""

from __future__ import annotations

import datetime

import _chudf
from chudf._values.forms import Form
from chudf._values.zones import zone

from ..infer.builder import Builder
from ..ir.places import Unsupported
from ..ir.types import INT
from ..ir.values import Nothing, Value
from . import wire_in, wire_out, zones
from .times import AWARE, DATE, DAY, NAIVE, SPAN, TIME, UTC, made, midnight

_ON_THE_WIRE = {"date": DATE, "datetime": AWARE, "time": SPAN}


def _is_in_utc(type: _chudf.Type) -> bool:
    return type.zone in (None, "UTC")


def _zone_of(b: Builder, type: _chudf.Type) -> Value:
    assert type.zone
    declared = zone(type.zone)
    if isinstance(declared, datetime.timezone):
        return b.copy(b.constant(int(declared.utcoffset(None).total_seconds())), zones.OFFSET)
    return b.apply("zoneinfo.ZoneInfo", b.constant(type.zone))


@wire_in.reader(*_ON_THE_WIRE)
def _read(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value | None:
    ticks = wire_in.read_integer(b, at, type.width, type.signed)
    if form.kind == "number":
        return ticks
    # With more digits, the function gets a subclass that keeps them.
    if type.scale > 6:
        raise Unsupported(
            f"an argument of type {type.name} does not compile; declare it with at most "
            "six digits, or hint it as int"
        )
    unit = 1 if type.kind == "date" else 10 ** (6 - type.scale)
    value = made(b, _ON_THE_WIRE[type.kind], b.apply("*", ticks, b.constant(unit)), None)
    return value if _is_in_utc(type) else b.apply(".astimezone", value, _zone_of(b, type))


@wire_out.writer(*_ON_THE_WIRE)
def _write(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value) -> bool:
    if value.kind == "int":
        return wire_out.write_integer(b, out, value, type.width, type.signed)
    if value.type in (DATE, NAIVE) and not _is_in_utc(type):
        clock = b.copy(midnight(b, value), NAIVE) if value.type == DATE else value
        value = b.apply("with_zone", clock, _zone_of(b, type))
    if value.kind in ("zoned", zones.CUSTOM) and type.kind == "datetime":
        value = b.apply(".astimezone", value, Nothing(UTC))
    if value.type not in ((SPAN, TIME) if type.kind == "time" else (DATE, AWARE, NAIVE)):
        return False
    given = 1000 * (DAY if value.type == DATE else 1)
    wanted = 1000 * DAY if type.kind == "date" else 10 ** (9 - type.scale)
    ticks = b.copy(value, INT)
    if given >= wanted:
        ticks = b.apply("*", ticks, b.constant(given // wanted))
    else:
        ticks, cut = (b.apply(symbol, ticks, b.constant(wanted // given)) for symbol in ("//", "%"))
        b.require(b.negate(b.truth(cut)))
    return wire_out.write_integer(b, out, ticks, type.width, type.signed)
