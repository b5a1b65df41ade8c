"""Each scalar but a string from and to its text, without quotes or escapes."""

from __future__ import annotations

from ipaddress import IPv4Address, IPv6Address
from typing import Callable

from _chudf import ConversionError, Type
from chudf._values import number_text, time_text


def _swap_halves(data: bytes) -> bytes:
    """On the wire a UUID is two little-endian halves, the high one first."""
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
        return number_text.store(known[text], type)

    return pack


def _enum_renderer(type: Type) -> Callable[[bytes], str]:
    labels = {number_text.store(number, type): label for label, number in type.labels.items()}

    def render(data: bytes) -> str:
        if data not in labels:
            raise ConversionError(f"{type.name} has no value {number_text.load(data, type)}")
        return labels[data]

    return render


_NUMBERS = {
    "bool": number_text.pack_bool,
    "integer": number_text.pack_integer,
    "decimal": number_text.pack_decimal,
    "float": number_text.pack_float,
}
_TIMES = {
    "date": (time_text.read_date, time_text.render_date),
    "datetime": (time_text.read_moment, time_text.render_moment),
    "time": (time_text.read_span, time_text.render_span),
}
_OTHERS = {
    "uuid": (_pack_uuid, _render_uuid),
    "ipv4": (_pack_address, lambda data: str(IPv4Address(data[::-1]))),
    "ipv6": (_pack_address, _render_ipv6),
}

NUMBERS = tuple(_NUMBERS)
STRINGS = ("string", "fixed_string")
# Where text fits several members of a Variant, the kind that is earlier here gets it.
KINDS = (*NUMBERS, *_TIMES, *_OTHERS, "enum")
# The kinds whose text stands in quotes.
QUOTED = (*STRINGS, *(kind for kind in KINDS if kind not in NUMBERS))


def packer(type: Type, is_literal: bool) -> Callable[[str], bytes]:
    """The callable raises OverflowError, or a ValueError that may give a reason."""
    if type.kind == "enum":
        return _enum_packer(type)
    if type.kind in _TIMES:
        read = _TIMES[type.kind][0]
        return lambda text: number_text.store(read(text.strip(" "), type, is_literal), type)
    pack = _NUMBERS.get(type.kind) or _OTHERS[type.kind][0]
    return lambda text: pack(text.strip(" "), type)


def renderer(type: Type, is_literal: bool) -> Callable[[bytes], str]:
    if type.kind == "enum":
        return _enum_renderer(type)
    if type.kind in _TIMES:
        render = _TIMES[type.kind][1]
        return lambda data: render(number_text.load(data, type), type, is_literal)
    numbers: dict[str, Callable[[bytes], str]] = {
        "bool": lambda data: "true" if data[0] else "false",
        "integer": lambda data: str(number_text.load(data, type)),
        "decimal": lambda data: number_text.unscaled(number_text.load(data, type), type.scale),
        "float": number_text.render_float,
    }
    return numbers.get(type.kind) or _OTHERS[type.kind][1]
