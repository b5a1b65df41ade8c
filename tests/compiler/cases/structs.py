"""The struct module."""

import struct

from case import case

HEADER = struct.Struct("!H2xi3s")
DATA = bytes(range(200, 256)) + bytes(8)


@case(DATA[:9], b"", DATA)
def a_reading(packet: bytes) -> tuple[int, int, int, int]:
    try:
        return struct.unpack("<IhHB", packet)
    except struct.error:
        return 0, 0, 0, 0


@case(*[(DATA, offset) for offset in (0, 3, -40, -1, 60, -65)])
def every_letter(data: bytes, offset: int) -> str:
    try:
        return " ".join(
            [
                str(struct.unpack_from(">bB2hlQq", data, offset)),
                str(struct.unpack_from("b i 0l c 2s x N", data, offset=offset)),
                str(struct.unpack_from("<fd", data, offset)),
                str(HEADER.unpack_from(data, offset)),
            ]
        )
    except struct.error:
        return f"{HEADER.size} {struct.calcsize('bq')}"


@case(
    (1, 0.1, b"a"),
    (65535, -2.5, b"abcd"),
    (-1, 0.0, b""),
    others=[(1, 1e300, b""), (2**62, 0, b"")],
)
def packed(n: int, x: float, data: bytes) -> bytes:
    try:
        return HEADER.pack(n, -n, data) + struct.pack("?fq", data, x, n) + struct.pack(">d", n)
    except struct.error:
        return b"out of range"


@case(("<h", 1), (">e", 2))
def a_format_from_the_row(format: str, n: int) -> bytes:
    return struct.pack(format, n)
