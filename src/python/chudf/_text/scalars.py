"""Each scalar type from and to its text, without quotes or escapes."""

from __future__ import annotations

from ipaddress import IPv4Address, IPv6Address
from typing import Callable

from _chudf import ConversionError, Type
from chudf._text import numbers, times, wire
from chudf._text.nodes import to_bytes, to_text

NUMBERS = ("bool", "integer", "float", "decimal")
STRINGS = ("string", "fixed_string")
# The kinds whose text stands in quotes.
QUOTED = (*STRINGS, "date", "datetime", "time", "uuid", "ipv4", "ipv6", "enum")


def _pack_fixed_string(text: str, type: Type) -> bytes:
    data = to_bytes(text)
    if len(data) > type.width:
        raise ValueError(f"it has {len(data)} bytes")
    return data.ljust(type.width, b"\0")


def _swap_halves(data: bytes) -> bytes:
    return data[7::-1] + data[:7:-1]


def _pack_uuid(text: str, type: Type) -> bytes:
    digits = text.replace("-", "")
    if len(digits) != 32 or digits.strip("0123456789abcdefABCDEF"):
        raise ValueError
    return _swap_halves(bytes.fromhex(digits))


def _render_uuid(data: bytes) -> str:
    digits = _swap_halves(data).hex()
    return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"


def _pack_address(text: str, type: Type) -> bytes:
    try:
        if type.kind == "ipv4":
            return IPv4Address(text).packed[::-1]
        if "%" not in text:
            return IPv6Address(text if ":" in text else f"::ffff:{text}").packed
    except ValueError:
        pass
    raise ValueError


def _render_ipv6(data: bytes) -> str:
    if data[:12] == bytes(10) + b"\xff\xff":
        return f"::ffff:{IPv4Address(data[12:])}"
    return str(IPv6Address(data))


def _enum_packer(type: Type) -> Callable[[str], bytes]:
    labels = type.labels
    by_number = {str(number): number for number in labels.values()}
    known = {**by_number, **labels}

    def pack(text: str) -> bytes:
        if text not in known:
            raise ValueError
        return numbers.store(known[text], type)

    return pack


def _enum_renderer(type: Type) -> Callable[[bytes], str]:
    labels = {numbers.store(number, type): label for label, number in type.labels.items()}

    def render(data: bytes) -> str:
        if data not in labels:
            raise ConversionError(f"{type.name} has no value {numbers.load(data, type)}")
        return labels[data]

    return render


_PACKERS = {
    "bool": numbers.pack_bool,
    "integer": numbers.pack_integer,
    "float": numbers.pack_float,
    "decimal": numbers.pack_decimal,
    "uuid": _pack_uuid,
    "ipv4": _pack_address,
    "ipv6": _pack_address,
}
_TIMES = {
    "date": (times.read_date, times.render_date),
    "datetime": (times.read_moment, times.render_moment),
    "time": (times.read_span, times.render_span),
}


def packer(type: Type, dialect: str) -> Callable[[str], bytes]:
    """The callable raises OverflowError, or a ValueError that may give a reason."""
    if type.kind == "string":
        return lambda text: wire.string(to_bytes(text))
    if type.kind == "fixed_string":
        return lambda text: _pack_fixed_string(text, type)
    if type.kind == "enum":
        return _enum_packer(type)
    if type.kind in _TIMES:
        read = _TIMES[type.kind][0]
        return lambda text: numbers.store(read(text.strip(" "), type, dialect), type)
    pack = _PACKERS[type.kind]
    return lambda text: pack(text.strip(" "), type)


def _fixed_renderer(type: Type, dialect: str) -> Callable[[bytes], str]:
    if type.kind == "enum":
        return _enum_renderer(type)
    if type.kind in _TIMES:
        render = _TIMES[type.kind][1]
        return lambda data: render(numbers.load(data, type), type, dialect)
    renderers: dict[str, Callable[[bytes], str]] = {
        "bool": lambda data: "true" if data[0] else "false",
        "integer": lambda data: str(numbers.load(data, type)),
        "float": numbers.render_float,
        "decimal": lambda data: numbers.unscaled(numbers.load(data, type), type.scale),
        "fixed_string": to_text,
        "uuid": _render_uuid,
        "ipv4": lambda data: str(IPv4Address(data[::-1])),
        "ipv6": _render_ipv6,
    }
    return renderers[type.kind]


def renderer(type: Type, dialect: str) -> Callable[[wire.Cursor], str]:
    if type.kind == "string":
        return lambda cursor: to_text(cursor.string())
    render, width = _fixed_renderer(type, dialect), type.width
    return lambda cursor: render(cursor.take(width))
