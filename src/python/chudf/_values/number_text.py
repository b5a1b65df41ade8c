"""Numbers from and to their digits. A ValueError's message, if any, says why one does not fit."""

from __future__ import annotations

import math
import re
import struct

from _chudf import Type

NUMBER = re.compile(r"([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d{1,4}))?", re.ASCII)
NOT_FINITE = re.compile(r"[+-]?(nan|inf|infinity)", re.ASCII | re.IGNORECASE)
_HEXADECIMAL = re.compile(r"[+-]?0[xX][0-9a-fA-F]{1,64}")
_MOST_DIGITS = 80
_BOOLEANS = {"true": 1, "false": 0}


def is_number(text: str) -> bool:
    return bool(NUMBER.fullmatch(text) or NOT_FINITE.fullmatch(text))


def scaled(text: str, scale: int) -> int:
    """The number times 10**scale, which must be whole."""
    match = NUMBER.fullmatch(text)
    if not match:
        raise ValueError
    sign, whole, fraction, exponent = match.groups("")
    digits = (whole + fraction).lstrip("0")
    significant = digits.rstrip("0")
    if not significant:
        return 0
    shift = scale + int(exponent or 0) - len(fraction) + len(digits) - len(significant)
    if shift < 0:
        raise ValueError("it has too many digits after the point")
    if len(significant) + shift > _MOST_DIGITS:
        raise OverflowError
    return int(sign + significant + "0" * shift)


def unscaled(number: int, scale: int) -> str:
    whole, fraction = divmod(abs(number), 10**scale)
    return "-" * (number < 0) + f"{whole}.{fraction:0{scale}}".rstrip("0").rstrip(".")


def store(number: int, type: Type) -> bytes:
    return number.to_bytes(type.width, "little", signed=type.signed)


def load(data: bytes, type: Type) -> int:
    return int.from_bytes(data, "little", signed=type.signed)


def pack_bool(text: str, type: Type) -> bytes:
    number = _BOOLEANS.get(text.lower())
    if number is None and (number := scaled(text, 0)) not in (0, 1):
        raise ValueError
    return b"\1" if number else b"\0"


def pack_integer(text: str, type: Type) -> bytes:
    if len(text) < _MOST_DIGITS and text.isdigit() and text.isascii():
        return store(int(text), type)
    return store(int(text, 16) if _HEXADECIMAL.fullmatch(text) else scaled(text, 0), type)


def pack_decimal(text: str, type: Type) -> bytes:
    # ClickHouse's arithmetic can exceed the precision, so only the width is a limit.
    return store(scaled(text, type.scale), type)


def _float32(number: float) -> float:
    return float(struct.unpack("<f", struct.pack("<f", number))[0])


def _narrow(text: str, number: float) -> float:
    """The Float64 to round to Float32, so that the result is the one nearest to the text.

    `number`, itself rounded, may lie exactly halfway between two Float32s though the text does not.
    It is then moved one step towards the text.
    """
    below, above = math.nextafter(number, -math.inf), math.nextafter(number, math.inf)
    if number and _float32(below) != _float32(above):
        from decimal import Decimal

        if Decimal(text) != number:
            return above if Decimal(text) > number else below
    return number


def pack_float(text: str, type: Type) -> bytes:
    """The nearest float, unless that is an infinity or a zero which the text did not mean."""
    match = NUMBER.fullmatch(text)
    if not match and not NOT_FINITE.fullmatch(text):
        raise ValueError
    number = float(text)
    if type.width == 8:
        data = struct.pack("<d", number)
    else:
        data = struct.pack("<f", _narrow(text, number) if match else number)
    if type.width == 2:
        # A BFloat16 is the upper half of a Float32, rounded half to even.
        bits = int.from_bytes(data, "little")
        data = (bits + 0x7FFF + (bits >> 16 & 1) >> 16).to_bytes(2, "little")
    if match and "".join(match.groups("")[1:3]).strip("0"):
        kept = load_float(data)
        if kept == 0 or math.isinf(kept):
            raise OverflowError
    return data


def load_float(data: bytes) -> float:
    return float(struct.unpack("<d" if len(data) == 8 else "<f", data.rjust(4, b"\0"))[0])


def _shortest_float32(number: float) -> float:
    for digits in range(1 if abs(number) < 1e-37 else 6, 9):
        text = f"{number:.{digits}g}"
        if abs(float(text)) < 3.4028236e38 and _float32(_narrow(text, float(text))) == number:
            return float(text)
    return float(f"{number:.9g}")


def spell_float(number: float) -> str:
    """As ClickHouse does: the shortest digits, with an exponent below 1e-6 and from 1e21 on."""
    text, _, exponent = repr(number).partition("e")
    if not exponent:
        return text.removesuffix(".0")
    power = int(exponent)
    if not -7 < power < 21:
        return f"{text}e{power}"
    sign, digits = "-" * (number < 0), text.lstrip("-").replace(".", "")
    return sign + (
        "0." + "0" * (-power - 1) + digits if power < 0 else digits.ljust(power + 1, "0")
    )


def render_float(data: bytes) -> str:
    number = load_float(data)
    narrow = len(data) < 8 and math.isfinite(number)
    return spell_float(_shortest_float32(number) if narrow else number)
