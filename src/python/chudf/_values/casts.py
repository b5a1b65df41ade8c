"""Exact conversions of one scalar, from the type in which it arrived.

values/cast.c walks the containers, and handles the common pairs of types itself.
"""

from __future__ import annotations

from decimal import Decimal
from typing import Any, Callable

from _chudf import Codec, InputError, Type, cast_text
from chudf._values.time_text import parse_moment

_NUMBERS = ("bool", "integer", "decimal", "float")
# Text becomes a moment by a rule of its own, as that may need a zone.
_FROM_TEXT = ("date", "time", "uuid", "ipv4", "ipv6", "enum")


class NeedsZone(ValueError):
    """The value's meaning depends on a zone that only the server knows."""


def _by_digits(number: Any) -> Any:
    """A float stands for its shortest digits where it meets a Decimal, as 0.1 does in SQL."""
    return Decimal(repr(number)) if isinstance(number, float) else number


def _number(declared: Type, by_digits: bool) -> Callable[[Any], bytes]:
    codec = Codec(declared)

    def convert(value: Any) -> bytes:
        whole = declared.kind == "bool" and value in (0, 1)
        data = codec.encode(int(value) if whole else value)
        kept = codec.decode(data)
        same = kept == value or (by_digits and _by_digits(kept) == _by_digits(value))
        if not same and (kept == kept or value == value):
            raise ValueError("inexact")
        return data

    return convert


def _text_to_moment(declared: Type) -> Callable[[Any], bytes]:
    def convert(text: str) -> bytes:
        if not parse_moment(text).tzinfo and not declared.zone:
            raise NeedsZone
        return cast_text(text, declared)

    return convert


def _conversion(wire: Type, declared: Type) -> Callable[[Any], bytes] | None:
    kinds = wire.kind, declared.kind
    if wire.name.startswith("Interval") or declared.name.startswith("Interval"):
        return None
    if wire.kind in _NUMBERS and declared.kind in _NUMBERS:
        return _number(declared, by_digits="decimal" in kinds)
    if wire.kind == "string" and declared.kind in _NUMBERS:
        return lambda text: cast_text(text, declared)
    if kinds == ("string", "datetime"):
        return _text_to_moment(declared)
    if (
        (wire.kind == "string" and declared.kind in _FROM_TEXT)
        or kinds in (("enum", "enum"), ("enum", "string"))
        or (kinds == ("date", "datetime") and declared.zone)
    ):
        return Codec(declared).encode
    return None


def converter(wire: Type, declared: Type) -> Callable[[bytes], bytes | str] | None:
    """None if the types do not convert. The callable gives the new bytes, or why there are none."""
    conversion = _conversion(wire, declared)
    if conversion is None:
        return None
    decode = Codec(wire).decode

    def convert(data: bytes) -> bytes | str:
        try:
            return conversion(decode(data))
        except NeedsZone:
            return "depends on the server's time zone as"
        except (ValueError, ArithmeticError, InputError):
            return "does not convert exactly to"

    return convert
