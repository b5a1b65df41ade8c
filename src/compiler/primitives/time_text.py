"""Dates and times as text, in both directions."""

from __future__ import annotations

import re

from ..infer.builder import Builder
from ..infer.table import CHECKED, rule
from ..ir.places import Unsupported
from ..ir.types import BOOL, INT, STR, Scalar
from ..ir.values import Value
from . import objects, text, zones
from .times import AWARE, DATE, NAIVE, calling, midnight
from .zones import CUSTOM

# The directives of src/kernel/core/time_text.c and strptime.c.
_WRITTEN = "YymdFHIMSfjGVuwaAbBpzZ%"
_READ = "YymbBdjaAHIpMSfzZ%"
_PARSED = Scalar("parsed_moment", "ParsedMoment", "times.h")
_IN_A_ZONE = ("zoned", CUSTOM)
_MOMENT = "|".join(("datetime", *_IN_A_ZONE))
_ISO_LENGTHS = {"hours": 13, "minutes": 16, "seconds": 19, "milliseconds": 23, "microseconds": 26}


def _format(b: Builder, format: Value, letters: str) -> str:
    written = b.outside.value_at_load(b, format)
    if not isinstance(written, str):
        raise Unsupported("a format of dates compiles only if it is known when the function loads")
    if "\0" in written or not all(x and x in letters for x in re.findall("(?s)%(.?)", written)):
        raise Unsupported(f"only these directives compile here: %{' %'.join(letters)}")
    return written


def _text(b: Builder, written: str) -> Value:
    return b.coerce(b.constant(written), STR)


def _around_zones(format: str) -> list[str]:
    return re.findall("(?s)%[zZ]|(?:%[^zZ]|[^%])+", format) or [""]


def _offset_text(b: Builder, moment: Value, has_colons: bool) -> Value:
    return b.quick(STR, "rt_offset_to_str", zones.offset_of(b, moment), b.constant(has_colons))


def _part(b: Builder, moment: Value, format: str) -> Value:
    if format == "%z":
        return _offset_text(b, moment, False)
    if format == "%Z":
        name = b.without(b.apply(".tzname", moment), "none")
        if moment.kind == CUSTOM:  # CPython passes the name through C's strftime.
            b.require(b.apply(".isascii", name))
            b.require(b.negate(b.apply("contains", name, b.constant("\0"))))
        return name
    return _write(b, zones.clock_of(b, moment), b.constant(format))


@rule(".strftime", f"date|{_MOMENT} format:str")
def _write(b: Builder, value: Value, format: Value) -> Value:
    try:
        written = _format(b, format, _WRITTEN + "T")
    except Unsupported:
        if value.kind in _IN_A_ZONE:
            raise
        return objects.call_method(b, STR, "strftime", value, format)
    written = re.sub("%.", lambda found: found[0].replace("%T", "%H:%M:%S"), written)
    if value.kind in _IN_A_ZONE:
        if value.kind == CUSTOM:  # CPython calls its dst(), which may raise.
            b.apply(".dst", value)
        return text.joined(b, [_part(b, value, part) for part in _around_zones(written)])
    moment = midnight(b, value) if value.type == DATE else value
    is_aware = b.constant(value.type == AWARE)
    return calling(b, STR, "rt_format_moment", moment, _text(b, written), is_aware)


@rule("time.strftime", "str struct_time")
def _write_tuple(b: Builder, format: Value, fields: Value) -> Value:
    """C's strftime has no %f, and takes the zone from fields that a kernel lacks."""
    _format(b, format, re.sub("[fzZ]", "", _WRITTEN) + "T")
    return _write(b, b.field(fields, 0), format)


@rule("builtins.format", f"date|{_MOMENT} str")
def _in_a_field(b: Builder, value: Value, format: Value) -> Value:
    return b.when(
        b.truth(format), lambda: _write(b, value, format), lambda: b.apply("builtins.str", value)
    )


@rule(".isoformat", f"{_MOMENT} sep:char? timespec:text?")
def _iso(b: Builder, moment: Value, separator: Value | None, unit: Value | None = None) -> Value:
    if moment.kind in _IN_A_ZONE:
        clock = _iso(b, zones.clock_of(b, moment), separator, unit)
        return text.joined(b, [clock, _offset_text(b, moment, True)])
    if unit and (name := b.outside.value_at_load(b, unit)) != "auto":
        if name not in _ISO_LENGTHS:
            raise Unsupported("this timespec does not compile")
        whole = [_iso(b, b.copy(moment, NAIVE), separator), b.constant(".000000")]
        none, length = b.constant(None), b.constant(_ISO_LENGTHS[str(name)])
        clock = b.apply("getslice", text.joined(b, whole), none, length, none)
        return text.joined(b, [clock, b.constant("+00:00")]) if moment.type == AWARE else clock
    is_aware = b.constant(moment.type == AWARE)
    return calling(b, STR, "rt_moment_to_str", moment, separator or b.constant("T"), is_aware)


rule("builtins.str", _MOMENT)(lambda b, moment: _iso(b, moment, b.constant(" ")))
rule(".isoformat builtins.str", "date")(lambda b, day: calling(b, STR, "rt_date_to_str", day))
rule("builtins.str", "timedelta")(lambda b, span: calling(b, STR, "rt_span_to_str", span))


def _at_offset(b: Builder, clock: Value, seconds: Value) -> Value:
    b.include("zones.h")
    zone = b.copy(seconds, zones.OFFSET)
    is_utc = b.test(zone, "==", 0)
    return b.when(is_utc, lambda: b.copy(clock, AWARE), lambda: b.apply("with_zone", clock, zone))


@rule("datetime.datetime.strptime", "str str")
def _read(b: Builder, given: Value, format: Value) -> Value:
    is_known = isinstance(b.outside.value_at_load(b, format), str)
    written = _format(b, format, _READ) if is_known else None
    operands = given, format if written is None else _text(b, written)
    needs_year = b.constant(b.has_python(3, 13))
    parsed = calling(b, _PARSED, "rt_parse_moment", *operands, needs_year, effects=CHECKED)
    b.require(b.member(BOOL, parsed, "is_valid"), ValueError)
    clock = b.member(NAIVE, parsed, "clock")

    def aware() -> Value:
        return _at_offset(b, clock, b.member(INT, parsed, "offset"))

    if written is None:
        return b.when(b.member(BOOL, parsed, "has_offset"), aware, lambda: clock)
    return aware() if "%z" in _around_zones(written) else clock


def _require_year(b: Builder, given: Value) -> None:
    b.require(calling(b, BOOL, "rt_begins_with_year", given), ValueError)


@rule("datetime.date.fromisoformat", "str")
def _read_iso_date(b: Builder, given: Value) -> Value:
    _require_year(b, given)
    return calling(b, DATE, "rt_parse_iso_date", given, effects=CHECKED)


@rule("datetime.datetime.fromisoformat", "str")
def _read_iso(b: Builder, given: Value) -> Value:
    def parse(clock: Value) -> Value:
        return calling(b, NAIVE, "rt_parse_iso_moment", clock, effects=CHECKED)

    def aware() -> Value:
        # After a date alone, Python takes the sign for the separator before a time.
        b.require(b.test(b.apply("builtins.len", b.copy(rest)), ">", len("2000-01-01")))
        return _at_offset(b, parse(b.copy(rest)), offset)

    _require_year(b, given)
    b.include("zones.h")
    rest, offset = b.variable(STR, given), b.variable(INT)
    places = b.address_of(rest), b.address_of(offset), b.constant(b.has_python(3, 11))
    has_offset = calling(b, BOOL, "rt_take_offset", *places, effects=CHECKED)
    return b.when(has_offset, aware, lambda: parse(given))
