"""The struct module, for formats that are known when the function loads."""

from __future__ import annotations

import re
import struct
from dataclasses import dataclass
from typing import NamedTuple

from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.places import Raises, Unsupported
from ..ir.types import ADDRESS, BYTES, FLOAT, INT, OBJECT, STR, Type, Unit, integer
from ..ir.values import Nothing, Value
from ..model import classes, data
from . import objects, text, wire_in
from .integers import require_within

_MOST_FIELDS = 64
_BUFFER = "bytes|bytearray"


@dataclass(frozen=True)
class Packer(Unit):
    """A struct.Struct."""

    format: str


class Field(NamedTuple):
    letter: str
    offset: int
    size: int
    is_big_endian: bool


classes.CLASSES["Struct"] = struct.Struct


def _format_of(b: Builder, value: Value) -> str:
    written = value.type.format if isinstance(value.type, Packer) else None
    given = b.outside.value_at_load(b, value) if written is None else written
    if not isinstance(given, (str, bytes)):
        raise Unsupported("a struct format compiles only if it is known when the function loads")
    try:
        return struct.Struct(given).format
    except (struct.error, ValueError):
        raise Raises("raises struct.error") from None


def _fields(format: str) -> list[Field]:
    """The struct module itself tells where each one ends, after any padding."""
    order = format[:1] if format[:1] in "@=<>!" else ""
    before, fields = order, list[Field]()
    for count, letter in re.findall(r"([0-9]*)(\S)", format[len(order) :]):
        times = int(count or 1)
        if letter in "epP" or (letter not in "sx" and len(fields) + times > _MOST_FIELDS):
            raise Unsupported(f"the struct format {count}{letter} does not compile")
        before += count + letter
        end, size = struct.calcsize(before), struct.calcsize(order + letter)
        size, times = (times, 1) if letter == "s" else (size, 0 if letter == "x" else times)
        is_big = order in (">", "!")
        fields += [Field(letter, end - size * i, size, is_big) for i in range(times, 0, -1)]
    return fields


def _place(b: Builder, start: Value, field: Field) -> list[Value]:
    return [start, *map(b.constant, (field.offset, field.size, field.is_big_endian))]


def _read(b: Builder, start: Value, field: Field) -> Value:
    place = _place(b, start, field)
    if field.letter in "cs":
        return b.quick(BYTES, "rt_field_bytes", *place[:3])
    if field.letter in "fd":
        return b.quick(FLOAT, "rt_field_float", *place)
    if field.letter == "?":
        byte = b.quick(INT, "rt_field_unsigned", *place)
        # With the native size, CPython reads a C bool, which holds only 0 or 1.
        return b.truth(require_within(b, byte, integer(0, 1)))
    is_signed = field.letter.islower()
    function = "rt_field_signed" if is_signed else "rt_field_unsigned"
    return b.quick(wire_in.bounds_of(field.size, is_signed), function, *place)


def _read_all(b: Builder, format: str, buffer: Value, offset: Value) -> Value:
    b.include("structs.h")
    start = b.quick(ADDRESS, "rt_field_start", b.apply("builtins.bytes", buffer), offset)
    return b.pack([_read(b, start, field) for field in _fields(format)])


@rule("struct.unpack", f"str|bytes {_BUFFER}")
@rule(".unpack", f"Struct {_BUFFER}")
def _unpack(b: Builder, packer: Value, buffer: Value) -> Value:
    format = _format_of(b, packer)
    b.require(b.test(b.apply("builtins.len", buffer), "==", struct.calcsize(format)), struct.error)
    return _read_all(b, format, buffer, b.constant(0))


@rule("struct.unpack_from", f"str|bytes buffer:{_BUFFER} offset:int?")
@rule(".unpack_from", f"Struct buffer:{_BUFFER} offset:int?")
def _unpack_from(b: Builder, packer: Value, buffer: Value, offset: Value | None) -> Value:
    format, size = _format_of(b, packer), b.apply("builtins.len", buffer)
    given = offset or b.constant(0)
    start = b.when(
        b.apply("<", given, b.constant(0)), lambda: b.apply("+", given, size), lambda: given
    )
    last = b.apply("-", size, b.constant(struct.calcsize(format)))
    b.require(b.apply("<=", b.constant(0), start), struct.error)
    b.require(b.apply("<=", start, last), struct.error)
    return _read_all(b, format, buffer, b.as_int64(start))


@rule("struct.calcsize", "str|bytes")
@rule("@size", "Struct")
def _size(b: Builder, packer: Value) -> Value:
    return b.constant(struct.calcsize(_format_of(b, packer)))


def _write(b: Builder, start: Value, field: Field, value: Value) -> None:
    place, letter = _place(b, start, field), field.letter
    if letter == "?":
        b.do("rt_set_field", *place, b.truth(value), is_quick=True)
    elif letter in "cs" and value.kind == "bytes":
        b.require(b.test(text.size_of(b, value), "==", 1) if letter == "c" else b.constant(True))
        b.do("rt_set_field_bytes", *place[:3], value, is_quick=True)
    elif letter in "fd" and value.kind in ("bool", "int", "float"):
        b.do("rt_set_field_float", *place, b.as_float(value), is_quick=True)
    elif letter not in "csfd" and value.kind in ("bool", "int"):
        bounds = wire_in.bounds_of(field.size, letter.islower())
        # Past 63 bits, some versions raise OverflowError instead.
        number = b.as_integer(value) if field.size == 8 else b.as_int64(value)
        number = require_within(b, number, bounds, None if field.size == 8 else struct.error)
        b.do("rt_set_field", *place, number, is_quick=True)
    else:
        raise Unsupported(f"packing this value as {letter} does not compile")


@rule("struct.pack", "str|bytes any*")
@rule(".pack", "Struct any*")
def _pack(b: Builder, packer: Value, *values: Value) -> Value:
    try:
        format = _format_of(b, packer)
        fields = _fields(format)
    except Unsupported:
        if isinstance(packer.type, Packer):
            raise
        return objects.call(b, BYTES, b.outside.object_of(b, b.callee), packer, *values)
    b.include("structs.h")
    b.require(b.constant(len(fields) == len(values)), struct.error)
    size = b.constant(struct.calcsize(format))
    start = b.call(ADDRESS, "rt_zeroed_fields", size)
    for field, value in zip(fields, values):
        b.split(value, lambda one: _write(b, start, field, one))  # noqa: B023
    return b.call(BYTES, "rt_field_bytes", start, b.constant(0), size)


rule("struct.Struct", "format:str|bytes")(lambda b, f: Nothing(Packer("Struct", _format_of(b, f))))
rule("@format", "Struct")(lambda b, packer: b.constant(_format_of(b, packer)))


def _is_a(b: Builder, object: Value, type: Type) -> Value:
    assert isinstance(type, Packer)
    cls = b.outside.object_of(b, b.outside.find_class(b, struct.Struct))

    def has_format() -> Value:
        method, name = (data.interned(b, word) for word in ("__getattribute__", "format"))
        given = b.constant(2), b.array([object, name])
        found = objects.result_of(b, STR, "rt_call_method", method, *given)
        return b.apply("==", found, b.constant(type.format))

    is_struct = b.test(b.quick(OBJECT, "rt_class_of", object), "==", cls)
    return b.when(is_struct, has_format, lambda: b.constant(False))


data.enter(
    struct.Struct,
    lambda b, value: Packer("Struct", value.format),
    "Struct",
    _is_a,
    lambda b, object, type: Nothing(type),
)
