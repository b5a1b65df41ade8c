"""Times in other zones than UTC.

An "offset" is a timezone without a name, in seconds. A "zoned" is a datetime that has one of those
or a ZoneInfo. Most operations on it are those of its clock, which is a naive datetime.
"""

from __future__ import annotations

import datetime
import zoneinfo
from functools import partial
from typing import Any

from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.operations import Effect
from ..ir.places import Unsupported
from ..ir.types import BOOL, INT, OBJECT, STR, Scalar, Type, integer
from ..ir.values import Nothing, Value
from ..model import classes, data, survey
from . import comparisons, objects, times
from .integers import require_within
from .times import AWARE, NAIVE, SECOND, SPAN

ZONED = Scalar("zoned", "Zoned", "zones.h")
OFFSET = Scalar("offset", "int32_t", "zones.h")
_RULES = Scalar("ZoneInfo", "Object", "zones.h")
CUSTOM = "custom_zoned"  # The kind in custom_zones.py.
_SECONDS = integer(-86399, 86399)
_FIXED = "timezone|offset"

classes.CLASSES.update(
    zoned=datetime.datetime, offset=datetime.timezone, ZoneInfo=zoneinfo.ZoneInfo
)
comparisons.FAMILIES.update(zoned="datetime", offset="timezone", timezone="timezone")
comparisons.FAMILIES.update(ZoneInfo="ZoneInfo")
comparisons.UNLIKE_WHEN_EQUAL.add("zoned")


def call(b: Builder, type: Type, function: str, *operands: Value) -> Value:
    b.include("zones.h")
    return b.primitive(type, function, Effect.HANDS_BACK, *operands)


def clock_of(b: Builder, moment: Value) -> Value:
    return b.field(moment, 0) if moment.kind == CUSTOM else b.member(NAIVE, moment, "clock")


def offset_of(b: Builder, value: Value) -> Value:
    """In seconds, of an aware datetime or a timezone."""
    if value.kind == CUSTOM:
        value = b.apply("fixed_zone", value)
    if value.type == ZONED:
        return b.member(_SECONDS, value, "offset")
    return b.copy(value, _SECONDS) if value.type == OFFSET else b.constant(0)


def _fold(b: Builder, moment: Value) -> Value:
    return b.member(BOOL, moment, "fold")


def _unfolded_clock(b: Builder, moment: Value) -> Value:
    """Only a time with a ZoneInfo keeps its fold in a kernel."""
    b.require(b.negate(_fold(b, moment)))
    return clock_of(b, moment)


@rule("zoneinfo.ZoneInfo", "key:str")
def _named(b: Builder, key: Value) -> Value:
    return call(b, _RULES, "rt_zone_named", key)


@rule("datetime.timezone", "offset:timedelta")
def _fixed(b: Builder, span: Value) -> Value:
    seconds, rest = (b.apply(s, b.copy(span, INT), b.constant(SECOND)) for s in ("//", "%"))
    b.require(b.negate(b.truth(rest)))
    return b.copy(require_within(b, seconds, _SECONDS, ValueError), OFFSET)


@rule("with_zone", "datetime offset")
def _with_offset(b: Builder, clock: Value, zone: Value) -> Value:
    return b.quick(ZONED, "rt_zoned", clock, offset_of(b, zone))


@rule("with_zone", "datetime ZoneInfo")
def _with_rules(b: Builder, clock: Value, zone: Value) -> Value:
    return call(b, ZONED, "rt_zone_at_clock", zone, clock, b.constant(False))


def _general(b: Builder, moment: Value) -> Value:
    b.require(b.constant(moment.type != NAIVE), TypeError)
    return moment if moment.type == ZONED else _with_offset(b, moment, moment)


def _instant(b: Builder, moment: Value) -> Value:
    return b.quick(INT, "rt_instant", moment)


@rule(".astimezone", "zoned tz:timezone")
def _in_utc(b: Builder, moment: Value, zone: Value) -> Value:
    return times.made(b, AWARE, _instant(b, moment))


@rule(".astimezone", "datetime|zoned tz:offset|ZoneInfo")
def _convert(b: Builder, moment: Value, zone: Value) -> Value:
    def anew() -> Value:
        instant = b.apply(".astimezone", moment, Nothing(times.UTC))
        if zone.type == _RULES:
            return call(b, ZONED, "rt_zone_at_instant", zone, instant)
        shift = b.apply("*", offset_of(b, zone), b.constant(SECOND))
        return _with_offset(
            b, times.made(b, NAIVE, b.apply("+", b.copy(instant, INT), shift)), zone
        )

    if (moment.type, zone.type) != (ZONED, _RULES):
        return anew()
    return b.when(b.test(b.member(_RULES, moment, "zone"), "==", zone), lambda: moment, anew)


@rule("datetime.datetime.fromtimestamp", "timestamp:integer|float tz:offset|ZoneInfo")
def _from_timestamp(b: Builder, seconds: Value, zone: Value) -> Value:
    with b.within(b.scope._replace(catcher=None)):
        return _convert(b, times.from_timestamp(AWARE, b, seconds), zone)


def _of_clock(name: str, b: Builder, moment: Value) -> Value:
    return b.apply(name, clock_of(b, moment))


for _name in (
    *(f"@{field}" for field in times.FIELDS),
    *(".date", ".weekday", ".isoweekday", ".toordinal", ".isocalendar"),
):
    rule(_name, f"zoned|{CUSTOM}")(partial(_of_clock, _name))
rule(".time", "zoned")(lambda b, moment: b.apply(".time", _unfolded_clock(b, moment)))
rule("@fold", "zoned")(lambda b, moment: b.as_integer(_fold(b, moment)))
rule("@fold", "datetime")(lambda b, moment: b.constant(0))
rule("truth", "zoned|offset|ZoneInfo")(lambda b, value: b.constant(True))
rule(".timestamp", "zoned")(
    lambda b, moment: b.apply(".total_seconds", b.copy(_instant(b, moment), SPAN))
)


@rule("@tzinfo", "zoned")
def _zone(b: Builder, moment: Value) -> Value:
    rules = b.member(_RULES, moment, "zone")
    return b.when(b.copy(rules, BOOL), lambda: rules, lambda: b.copy(offset_of(b, moment), OFFSET))


@rule(".utcoffset", "datetime|zoned")
@rule(".utcoffset", f"{_FIXED} datetime|zoned|none")
def _utc_offset(b: Builder, value: Value, moment: Value | None = None) -> Value:
    if value.type == NAIVE:
        return b.constant(None)
    return b.copy(b.apply("*", offset_of(b, value), b.constant(SECOND)), SPAN)


@rule(".utcoffset", "ZoneInfo datetime|zoned")
def _offset_by_rules(b: Builder, zone: Value, moment: Value) -> Value:
    return _utc_offset(b, b.apply(".replace", moment, tzinfo=zone))


@rule(".tzname", "datetime|zoned")
def _name_of_zone(b: Builder, moment: Value) -> Value:
    if moment.type == NAIVE:
        return b.constant(None)
    return call(b, STR, "rt_zone_name", _general(b, moment))


rule(".dst", "datetime")(lambda b, moment: b.constant(None))


@rule(".dst", "zoned")
def _saving(b: Builder, moment: Value) -> Value:
    has_rules = b.copy(b.member(_RULES, moment, "zone"), BOOL)
    return b.when(has_rules, lambda: call(b, SPAN, "rt_zone_saving", moment))


rule("box", "ZoneInfo")(lambda b, zone: b.copy(zone, OBJECT))
rule("builtins.str", "ZoneInfo")(lambda b, zone: objects.call_method(b, STR, "__str__", zone))


@rule("builtins.str", _FIXED)
def _name_of_offset(b: Builder, zone: Value) -> Value:
    return _name_of_zone(b, _with_offset(b, b.constant(0), zone))


def with_fields(b: Builder, moment: Value, fields: list[Value | None]) -> Value:
    """Its clock, with those fields replaced that are given."""
    changed = {name: field for name, field in zip(times.FIELDS, fields) if field}
    return b.apply(".replace", clock_of(b, moment), **changed) if changed else clock_of(b, moment)


@rule(".replace", f"zoned {times.PARAMETERS} *fold:int?")
def _replace(b: Builder, moment: Value, *given: Value | None) -> Value:
    *fields, zone, fold = given
    fold = b.truth(require_within(b, fold, integer(0, 1))) if fold else _fold(b, moment)
    clock = with_fields(b, moment, fields)
    if not zone:
        return call(b, ZONED, "rt_with_clock", moment, clock, fold)
    if zone.type == _RULES:
        return call(b, ZONED, "rt_zone_at_clock", zone, clock, fold)
    b.require(b.negate(fold))
    return b.apply("with_zone", clock, zone)


def _shift(symbol: str, b: Builder, moment: Value, span: Value) -> Value:
    clock = b.apply(symbol, clock_of(b, moment), span)
    return call(b, ZONED, "rt_with_clock", moment, clock, b.constant(False))


def _between(b: Builder, x: Value, y: Value) -> Value:
    return b.quick(SPAN, "rt_zoned_between", _general(b, x), _general(b, y))


def _order(symbol: str, b: Builder, x: Value, y: Value) -> Value:
    return b.test(call(b, INT, "rt_zoned_compare", _general(b, x), _general(b, y)), symbol, 0)


def _equal(b: Builder, x: Value, y: Value) -> Value:
    if NAIVE in (x.type, y.type):
        return b.constant(False)
    return call(b, BOOL, "rt_zoned_equal", _general(b, x), _general(b, y))


for _symbol in "+-":
    rule(_symbol, "zoned timedelta")(partial(_shift, _symbol))
rule("+", "timedelta zoned")(lambda b, span, moment: _shift("+", b, moment, span))
for _pair in ("zoned zoned|datetime", "datetime zoned"):
    rule("-", _pair)(_between)
    rule("==", _pair)(_equal)
    for _symbol in comparisons.ORDERS:
        rule(_symbol, _pair)(partial(_order, _symbol))
rule("==", f"{_FIXED} {_FIXED}")(lambda b, x, y: b.apply("==", offset_of(b, x), offset_of(b, y)))
rule("==", "ZoneInfo ZoneInfo")(lambda b, x, y: b.test(x, "==", y))


@rule("hash", "zoned")
def _hash(b: Builder, moment: Value) -> Value:
    _unfolded_clock(b, moment)
    return b.apply("hash", _instant(b, moment))


def _type_of_timezone(b: Builder, zone: Any) -> Type:
    if zone is datetime.timezone.utc:
        return times.UTC
    if len(zone.__getinitargs__()) > 1:
        raise Unsupported("a global timezone with a name does not compile; leave the name out")
    return OFFSET


def _type_of_moment(b: Builder, moment: Any) -> Type:
    zone = moment.tzinfo
    if zone is None or zone is datetime.timezone.utc:
        return AWARE if zone else NAIVE
    if type(zone) not in (datetime.timezone, zoneinfo.ZoneInfo):
        raise Unsupported("a global datetime compiles only with a timezone or a ZoneInfo")
    survey.TYPES[type(zone)](b, zone)
    return ZONED


def _enter(cls: type, type_of: Any, kind: str, word: str) -> None:
    data.enter(
        cls,
        type_of,
        kind,
        lambda b, object, type: call(b, BOOL, f"rt_is_{word}", object),
        lambda b, object, type: call(b, type, f"rt_unbox_{word}", object),
    )


_enter(datetime.datetime, _type_of_moment, "zoned", "zoned")
_enter(datetime.timezone, _type_of_timezone, "offset", "timezone")
_enter(zoneinfo.ZoneInfo, lambda b, zone: _RULES, "ZoneInfo", "zone")
