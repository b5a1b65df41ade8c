"""The pieces of RowBinary that containers are made of."""

from __future__ import annotations

from _chudf import Type, take_type

VARIANT_NULL = 255


def leb128(number: int) -> bytes:
    if number < 0x80:
        return bytes((number,))
    return bytes((number & 0x7F | 0x80,)) + leb128(number >> 7)


def string(data: bytes) -> bytes:
    return leb128(len(data)) + data


class Cursor:
    """Reads validated values."""

    __slots__ = ("at", "data")

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def take(self, size: int) -> bytes:
        self.at += size
        return self.data[self.at - size : self.at]

    def byte(self) -> int:
        self.at += 1
        return self.data[self.at - 1]

    def count(self) -> int:
        byte = self.byte()
        return byte if byte < 0x80 else byte & 0x7F | self.count() << 7

    def string(self) -> bytes:
        return self.take(self.count())

    def type(self) -> Type:
        found, self.at = take_type(self.data, self.at)
        return found
