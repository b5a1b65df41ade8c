"""Times whose tzinfo is a Python class, as those of pytz and dateutil are, or a named timezone.

Such a datetime is its clock, its fold and its tzinfo. Its offset is asked for when it is needed.
"""

from __future__ import annotations

import datetime
from functools import partial

from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.types import BOOL, INT, STR, integer
from ..ir.values import Nothing, Value
from ..model import classes
from . import comparisons, times, zones
from .integers import require_within
from .text import as_given
from .times import AWARE, DAY, NAIVE, SPAN
from .zones import CUSTOM, clock_of

_NAMED = "named_offset"
_ZONES = f"instance|{_NAMED}"

classes.CLASSES.update({CUSTOM: datetime.datetime, _NAMED: datetime.timezone})
comparisons.FAMILIES.update({CUSTOM: "datetime", _NAMED: "timezone"})
comparisons.UNLIKE_WHEN_EQUAL.update((CUSTOM, _NAMED))


def _fold(b: Builder, moment: Value) -> Value:
    return b.field(moment, 1)


def _zone(b: Builder, moment: Value) -> Value:
    return b.field(moment, 2)


def _made(b: Builder, clock: Value, fold: Value, zone: Value) -> Value:
    return b.pack([b.copy(clock, NAIVE), b.copy(fold, BOOL), zone], CUSTOM)


@rule("with_zone", f"datetime {_ZONES}")
def _with_zone(b: Builder, clock: Value, zone: Value) -> Value:
    b.require(b.constant(issubclass(classes.class_of(zone.type) or object, datetime.tzinfo)))
    return _made(b, clock, b.constant(False), zone)


@rule("datetime.timezone", "offset:timedelta name:str")
def _named(b: Builder, span: Value, name: Value) -> Value:
    return b.pack([b.apply("datetime.timezone", span), name], _NAMED)


_MOMENT = f"datetime|zoned|{CUSTOM}|none"
rule(".utcoffset", f"{_NAMED} {_MOMENT}")(
    lambda b, zone, moment: b.apply(".utcoffset", b.field(zone, 0), b.constant(None))
)
rule(".tzname", f"{_NAMED} {_MOMENT}")(lambda b, zone, moment: as_given(b, b.field(zone, 1)))
rule(".dst", f"{_NAMED} {_MOMENT}")(lambda b, zone, moment: b.constant(None))
rule("builtins.str", _NAMED)(lambda b, zone: as_given(b, b.field(zone, 1)))
rule("truth", f"{CUSTOM}|{_NAMED}")(lambda b, value: b.constant(True))


def _ask(name: str, b: Builder, moment: Value) -> Value:
    """CPython may ask more or fewer times, so the method must have no effect."""

    def checked(answer: Value) -> Value:
        if answer.kind in ("char", "str") and name == "tzname":
            return b.coerce(answer, STR)
        if answer.type == SPAN and name != "tzname":
            require_within(b, b.copy(answer, INT), integer(1 - DAY, DAY - 1))
            return answer
        return answer if answer.kind == "none" else b.fail(None)

    def ask(one: Value) -> Value:
        return b.split(b.invoke(b.apply("getattr", _zone(b, one), b.constant(name)), one), checked)

    with b.within(b.scope._replace(catcher=None)), b.uncounted():
        return b.outline(("tzinfo", name), ask, moment)


for _name in ("utcoffset", "dst", "tzname"):
    rule(f".{_name}", CUSTOM)(partial(_ask, _name))
rule("@tzinfo", CUSTOM)(_zone)
rule("@fold", CUSTOM)(lambda b, moment: b.as_integer(_fold(b, moment)))


@rule("fixed_zone", CUSTOM)
def _fixed_zone(b: Builder, moment: Value) -> Value:
    """A time whose tzinfo gives no offset is naive, and hands back."""
    return b.apply("datetime.timezone", b.without(_ask("utcoffset", b, moment), "none"))


def _fixed(b: Builder, moment: Value) -> Value:
    if moment.kind != CUSTOM:
        return moment
    return b.apply("with_zone", clock_of(b, moment), _fixed_zone(b, moment))


def _as_fixed(name: str, b: Builder, moment: Value, *rest: Value) -> Value:
    return b.apply(name, _fixed(b, moment), *rest)


rule(".timestamp", CUSTOM)(partial(_as_fixed, ".timestamp"))
rule(".astimezone", f"{CUSTOM} tz:timezone|offset|ZoneInfo")(partial(_as_fixed, ".astimezone"))


def _unfolded_clock(b: Builder, moment: Value) -> Value:
    b.require(b.negate(_fold(b, moment)))
    return clock_of(b, moment)


rule(".time", CUSTOM)(lambda b, moment: b.apply(".time", _unfolded_clock(b, moment)))


@rule("hash", CUSTOM)
def _hash(b: Builder, moment: Value) -> Value:
    """CPython keeps the first hash, even if the row then changes a tzinfo that it has made."""
    if _zone(b, moment).kind == "instance":
        is_outside = b.copy(b.apply("origin", _zone(b, moment)), BOOL)
        b.require(is_outside, reason="it hashes a time whose tzinfo the row has made")
    _unfolded_clock(b, moment)
    return _as_fixed("hash", b, moment)


@rule(".replace", f"{CUSTOM} {times.PARAMETERS} *fold:int?")
def _replace(b: Builder, moment: Value, *given: Value | None) -> Value:
    *fields, zone, fold = given
    fold = b.truth(require_within(b, fold, integer(0, 1))) if fold else _fold(b, moment)
    clock = zones.with_fields(b, moment, fields)
    if not zone:
        return _made(b, clock, fold, _zone(b, moment))
    moved = b.apply("with_zone", clock, zone)
    if moved.kind == CUSTOM:
        return _made(b, clock, fold, zone)
    b.require(b.negate(fold))
    return moved


def _shift(symbol: str, b: Builder, moment: Value, span: Value) -> Value:
    return _made(b, b.apply(symbol, clock_of(b, moment), span), b.constant(False), _zone(b, moment))


def _has_zone(b: Builder, moment: Value, zone: Value) -> Value:
    """For a fixed offset it makes no difference."""

    def is_its(one: Value) -> Value:
        if one.kind != "instance" or moment.kind != CUSTOM:
            return b.constant(False)
        return b.apply("is", one, _zone(b, moment))

    return b.split(zone, is_its)


def _from_utc(b: Builder, instant: Value, zone: Value) -> Value:
    moment = _with_zone(b, instant, zone)
    if zone.kind == _NAMED:
        with b.within(b.scope._replace(catcher=None)):
            return _shift("+", b, moment, b.apply(".utcoffset", zone, moment))
    return b.invoke(b.apply("getattr", zone, b.constant("fromutc")), moment)


@rule(".astimezone", f"datetime|zoned|{CUSTOM} tz:{_ZONES}")
def _convert(b: Builder, moment: Value, zone: Value) -> Value:
    def anew() -> Value:
        with b.within(b.scope._replace(catcher=None)):
            if zone.kind == _NAMED and moment.kind == CUSTOM:
                _unfolded_clock(b, moment)
            instant = b.apply(".astimezone", moment, Nothing(times.UTC))
        return _from_utc(b, instant, zone)

    return b.when(_has_zone(b, moment, zone), lambda: moment, anew)


@rule("datetime.datetime.fromtimestamp", f"timestamp:integer|float tz:{_ZONES}")
def _from_timestamp(b: Builder, seconds: Value, zone: Value) -> Value:
    return _from_utc(b, times.from_timestamp(AWARE, b, seconds), zone)


def _has_one_offset(b: Builder, moment: Value) -> Value:
    """A time whose offset depends on its fold equals no time of another zone."""
    if moment.kind != CUSTOM:
        return b.constant(True)
    flipped = _made(b, clock_of(b, moment), b.negate(_fold(b, moment)), _zone(b, moment))
    return b.apply("==", _fixed_zone(b, moment), _fixed_zone(b, flipped))


def _relate(symbol: str, b: Builder, x: Value, y: Value) -> Value:
    def by_instants() -> Value:
        result = b.apply(symbol, _fixed(b, x), _fixed(b, y))
        if symbol != "==":
            return result
        return b.when(result, are_certain, lambda: result)

    def are_certain() -> Value:
        return b.test(_has_one_offset(b, x), "&&", _has_one_offset(b, y))

    def by_clocks() -> Value:
        return b.apply(symbol, clock_of(b, x), clock_of(b, y))

    if y.kind != CUSTOM or x.kind != CUSTOM:
        return by_instants()
    return b.when(_has_zone(b, x, _zone(b, y)), by_clocks, by_instants)


for _symbol in "+-":
    rule(_symbol, f"{CUSTOM} timedelta")(partial(_shift, _symbol))
rule("+", f"timedelta {CUSTOM}")(lambda b, span, moment: _shift("+", b, moment, span))
for _pair in (f"{CUSTOM} datetime|zoned|{CUSTOM}", f"datetime|zoned {CUSTOM}"):
    for _symbol in ("-", "==", *comparisons.ORDERS):
        rule(_symbol, _pair)(partial(_relate, _symbol))
