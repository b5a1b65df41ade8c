"""Dates and times as text, in both directions."""

from __future__ import annotations

import re
from collections.abc import Callable

from ..infer.builder import Builder
from ..infer.flow import Action
from ..infer.table import CHECKED, rule
from ..ir.places import Unsupported
from ..ir.types import BOOL, INT, STR
from ..ir.values import Value
from . import objects, text, zones
from .times import AWARE, DATE, NAIVE, calling, midnight
from .zones import CUSTOM

# The directives of src/kernel/core/time_text.c.
_WRITTEN = "YymdFHIMSfjGVuwaAbBpzZ%"
_READ = "YmbBdHMSfz"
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
        b.apply(".timetuple", value)
        return text.joined(b, [_part(b, value, part) for part in _around_zones(written)])
    moment = midnight(b, value) if value.type == DATE else value
    is_aware = b.constant(value.type == AWARE)
    return calling(b, STR, "rt_format_moment", moment, _text(b, written), is_aware)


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


def _with_offset(
    b: Builder, given: Value, parse: Callable[[Value], Value], otherwise: Action, is_lenient: bool
) -> Value:
    """Parses what comes before the text's offset from UTC, if it ends with one."""
    rest, offset = b.variable(STR, given), b.variable(INT)
    places = b.address_of(rest), b.address_of(offset), b.constant(is_lenient)
    has_one = calling(b, BOOL, "rt_take_offset", *places, effects=CHECKED)
    b.include("zones.h")

    def aware() -> Value:
        clock, zone = parse(b.copy(rest)), b.copy(offset, zones.OFFSET)
        is_utc = b.test(zone, "==", 0)
        return b.when(
            is_utc, lambda: b.copy(clock, AWARE), lambda: b.apply("with_zone", clock, zone)
        )

    return b.when(has_one, aware, otherwise)


@rule("datetime.datetime.strptime", "str str")
def _read(b: Builder, given: Value, format: Value) -> Value:
    *parts, last = _around_zones(written := _format(b, format, _READ))
    fields = [letter.replace("B", "m").replace("b", "m") for letter in re.findall("%(.)", written)]
    if "Y" not in fields or len(set(fields)) < len(fields) or "%z" in parts:
        raise Unsupported("strptime compiles with %Y, each field at most once, and %z at the end")

    def parse(clock: Value) -> Value:
        plain = _text(b, parts[0] if parts else last)
        return calling(b, NAIVE, "rt_parse_moment", clock, plain, effects=CHECKED)

    return _with_offset(b, given, parse, lambda: b.fail(None), True) if parts else parse(given)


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

    def before_offset(clock: Value) -> Value:
        # After a date alone, Python takes the sign for the separator before a time.
        b.require(b.test(b.apply("builtins.len", clock), ">", len("2000-01-01")))
        return parse(clock)

    _require_year(b, given)
    return _with_offset(b, given, before_offset, lambda: parse(given), b.has_python(3, 11))
