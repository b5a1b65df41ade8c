"""Awkward arguments, by hint. A calm row has ordinary ones, so that most programs finish on it."""

import math
import re
import struct
import uuid
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from ipaddress import IPv4Address, IPv6Address

INTEGER_RANGES = {
    "int": (-(2**63), 2**63 - 1),
    "UInt64": (0, 2**64 - 1),
    "UInt32": (0, 2**32 - 1),
    "UInt8": (0, 255),
    "Int8": (-128, 127),
}
FLOATS = [0.0, -0.0, math.nan, math.inf, -math.inf, 5e-324, 1.7976931348623157e308, 1e16, 1e22]
FLOATS += [0.5, 1.5, 2.5, -0.5, 2.675, 0.1, 1e-5, 2.0**53, 2.0**63, -(2.0**63), 2.0**64, 1e100]
FLOATS += [-1e100, 1.0, -1.0, 0.49999999999999994, 999.9995, 1e15 + 0.5, 710.0]
CALM_PIECES = ["a", "a", "b", "ab", "B", "1", "12", " ", " ", ",", "=", "c"]
PIECES = [
    *CALM_PIECES,
    *"éÉßΣİǆ中😀٣²\x1c\x1f\x85\xa0\u2028\n\r\t\x0b\0_-+.'\"\\",
    "\r\n",
    "\udcff",
]
NUMERALS = [
    "0",
    "7",
    "-12",
    "+3",
    " 42 ",
    "1_000",
    "1__0",
    "_1",
    "007",
    "0x1f",
    "0b11",
    "1.5",
    "1e3",
]
NUMERALS += ["nan", "-inf", "Infinity", ".5", "5.", "1e999", "٣", "\x1c1", "1\0", "-", "ff", "-0"]
NUMERALS += [
    str(2**63),
    str(-(2**63)),
    str(2**64),
    "9" * 40,
    "2024-02-29",
    "2023-02-29",
    "20240101",
]
DAYS = [date(1900, 1, 1), date(1969, 12, 31), date(2000, 2, 29), date(2020, 12, 31), date.min]
DAYS += [date(2021, 1, 3), date(2024, 12, 30), date(2100, 3, 1), date(999, 1, 1), date.max]


def _integer(rng, is_calm, least, most):
    if is_calm or rng.random() < 0.2:
        value = rng.choice([rng.randint(1, 5), rng.randint(-9, 40), rng.randint(0, 100_000)])
    elif rng.random() < 0.3:
        value = rng.randint(least, most)
    else:
        value = rng.choice([0, 2**31, 2**32, 2**53, 2**62, 2**63, 2**64, 3037000500, 10**18])
        value = rng.choice([1, -1]) * value + rng.randint(-1, 1)
    return min(max(value, least), most)


def _float(rng, is_calm):
    if is_calm or rng.random() < 0.2:
        return rng.choice([rng.random(), round(rng.uniform(-9, 99), 3), float(rng.randint(1, 4))])
    return rng.choice(FLOATS) if rng.random() < 0.8 else struct.unpack("d", rng.randbytes(8))[0]


def _text(rng, is_calm):
    if rng.random() < 0.2:
        return str(rng.randint(0, 999)) if is_calm else rng.choice(NUMERALS)
    count = rng.randint(3, 8) if is_calm else rng.choice([0, 1, 1, 2, 3, 5, 9, 40])
    return "".join(rng.choices(CALM_PIECES if is_calm else PIECES, k=count))


def _day(rng, is_calm):
    return date(2020, 1, 1) + timedelta(rng.randint(0, 2000)) if is_calm else rng.choice(DAYS)


def _microseconds(rng, most):
    return rng.choice([0, 1, most - 1, rng.randrange(most), rng.randrange(most) // 10**6 * 10**6])


def argument(rng, hint, is_calm):
    if hint == "Small":
        if not is_calm and rng.random() < 0.1:
            return rng.choice([-(2**63), 2**63 - 1, 2**32, -(2**31), 64, 400])
        return rng.randint(0, 2) if is_calm else rng.randint(-6, 9)
    if hint in INTEGER_RANGES:
        return _integer(rng, is_calm, *INTEGER_RANGES[hint])
    if hint in ("float", "Float32"):
        value = _float(rng, is_calm)
        return value if hint == "float" or not 1e38 < abs(value) < math.inf else 3e38
    if hint in ("str", "bytes"):
        text = _text(rng, is_calm)
        return text if hint == "str" else text.encode(errors="surrogateescape")
    if hint == "bool":
        return rng.random() < 0.5
    if hint in ("date", "Date"):
        return _day(rng, is_calm)
    if hint in ("datetime", "DateTime", "InBerlin"):
        midnight = datetime.combine(_day(rng, is_calm), datetime.min.time(), timezone.utc)
        return midnight + timedelta(microseconds=_microseconds(rng, 86400 * 10**6))
    if hint in ("timedelta", "Time"):
        return rng.choice([1, 1, -1]) * timedelta(microseconds=_microseconds(rng, 3 * 10**12))
    if hint in ("JSON", "Typed"):
        return argument(rng, rng.choice(["dict[str, float]", "dict[str, list[str]]"]), is_calm)
    if hint == "Either":
        return argument(rng, rng.choice(["str", "list[int]"]), is_calm)
    if hint == "Money":
        return Decimal(_integer(rng, is_calm, 1 - 10**18, 10**18 - 1)).scaleb(-2)
    if hint == "uuid.UUID":
        return uuid.UUID(int=rng.getrandbits(128))
    if hint in ("V4", "V6"):
        return (
            IPv4Address(rng.getrandbits(32)) if hint == "V4" else IPv6Address(rng.getrandbits(128))
        )
    if hint == "Colour":
        return rng.choice(["red", "green"])
    if hint == "Item":
        return argument(rng, "tuple[int, str]", is_calm)
    outer, inner = re.fullmatch(r"(\w+)\[(.*)\]", hint).groups()
    if outer == "tuple":
        return tuple(argument(rng, each, is_calm) for each in inner.split(", "))
    if outer == "Optional":
        return None if rng.random() < 0.3 else argument(rng, inner, is_calm)
    count = rng.randint(3, 6) if is_calm else rng.choice([0, 1, 2, 2, 3, 6, 20, 70])
    if outer == "dict":
        hints = inner.split(", ")
        return dict([argument(rng, each, is_calm) for each in hints] for _ in range(count))
    # Long lists of lists would only slow the run.
    count = min(count, 6) if inner.startswith("list") else count
    return [argument(rng, inner, is_calm or rng.random() < 0.5) for _ in range(count)]


def random_rows(rng, hints, count):
    """A third are calm, a third have some awkward arguments, and a third have only those."""
    return [
        tuple(argument(rng, hint, rng.random() >= number % 3 / 2) for hint in hints)
        for number in range(count)
    ]
