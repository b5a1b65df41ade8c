"""Dates and times as text, in both directions."""

from __future__ import annotations

import re

from ..infer.builder import Builder
from ..infer.table import CHECKED, rule
from ..ir.places import Unsupported
from ..ir.types import STR
from ..ir.values import Value
from .times import AWARE, DATE, NAIVE, calling, midnight

# The directives of src/kernel/time_text.c.
_WRITTEN = "YymdFHIMSfjGVuwaAbBpzZ%"
_READ = "YmbBdHMSf"


def _format(b: Builder, format: Value, letters: str) -> str:
    written = b.outside.value_at_load(b, format)
    if not isinstance(written, str):
        raise Unsupported("a format of dates compiles only if it is known when the function loads")
    if "\0" in written or not all(x and x in letters for x in re.findall("(?s)%(.?)", written)):
        raise Unsupported(f"only these directives compile here: %{' %'.join(letters)}")
    return written


def _text(b: Builder, text: str) -> Value:
    return b.coerce(b.constant(text), STR)


@rule(".strftime", "date|datetime format:str")
def _write(b: Builder, value: Value, format: Value) -> Value:
    written = _format(b, format, _WRITTEN + "T")
    written = re.sub("%.", lambda found: found[0].replace("%T", "%H:%M:%S"), written)
    moment = midnight(b, value) if value.type == DATE else value
    is_aware = b.constant(value.type == AWARE)
    return calling(b, STR, "rt_format_moment", moment, _text(b, written), is_aware)


@rule("builtins.format", "date|datetime str")
def _in_a_field(b: Builder, value: Value, format: Value) -> Value:
    if b.outside.value_at_load(b, format) == "":
        return b.apply("builtins.str", value)
    return _write(b, value, format)


@rule(".isoformat", "datetime sep:char?")
def _iso(b: Builder, moment: Value, separator: Value | None) -> Value:
    is_aware = b.constant(moment.type == AWARE)
    return calling(b, STR, "rt_moment_to_str", moment, separator or b.constant("T"), is_aware)


rule("builtins.str", "datetime")(lambda b, moment: _iso(b, moment, b.constant(" ")))
rule(".isoformat builtins.str", "date")(lambda b, day: calling(b, STR, "rt_date_to_str", day))
rule("builtins.str", "timedelta")(lambda b, span: calling(b, STR, "rt_span_to_str", span))


@rule("datetime.datetime.strptime", "str str")
def _read(b: Builder, text: Value, format: Value) -> Value:
    written = _format(b, format, _READ)
    fields = [letter.replace("B", "m").replace("b", "m") for letter in re.findall("%(.)", written)]
    if "Y" not in fields or len(set(fields)) < len(fields):
        raise Unsupported("strptime compiles with %Y, and with each field at most once")
    return calling(b, NAIVE, "rt_parse_moment", text, _text(b, written), effects=CHECKED)


rule("datetime.date.fromisoformat", "str")(
    lambda b, text: calling(b, DATE, "rt_parse_iso_date", text, effects=CHECKED)
)


@rule("datetime.datetime.fromisoformat", "str")
def _read_iso(b: Builder, text: Value) -> Value:
    def in_utc(zone: str) -> Value:
        clock = b.apply(".removesuffix", text, b.constant(zone))
        # After a date alone, Python takes the sign for the separator before a time.
        b.require(b.test(b.apply("builtins.len", clock), ">", len("2000-01-01")))
        return calling(b, AWARE, "rt_parse_iso_moment", clock, effects=CHECKED)

    def first_of(zones: list[str]) -> Value:
        if not zones:
            return calling(b, NAIVE, "rt_parse_iso_moment", text, effects=CHECKED)
        has_it = b.apply(".endswith", text, b.constant(zones[0]))
        return b.when(has_it, lambda: in_utc(zones[0]), lambda: first_of(zones[1:]))

    return first_of(["+00:00", "Z"] if b.has_python(3, 11) else ["+00:00"])
