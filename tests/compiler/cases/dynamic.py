"""Values of any type, long ints, and CPython's own data where it lies."""

import logging
from collections import defaultdict
from typing import Optional

from case import case

log = logging.getLogger(__name__)
LARGE = {str(i): (i, [i, str(i)]) for i in range(20_000)}
LONG_LIST = [i / 2 for i in range(20_000)]
WORDS = {f"w{i}" for i in range(20_000)}
GROUPS = defaultdict(list, a=[1])
SETTINGS = {"depth": 2, "names": ["a", {"b": None}], "rate": 0.5, "on": True, 3: (1, "x")}
_table = None
_seen = {}


def anything(n):
    return [None, True, 2, 2.5, "é", b"b", [1, "a"], (1, [2]), {"k": 1}, range(2), 2**70][n % 11]


@case(*range(11))
def tests_of_any_value(n: int) -> tuple[str, bool, bool, bool, str]:
    value = anything(n)
    kinds = isinstance(value, (int, float)), value is None
    return type(value).__name__, bool(value), *kinds, "" if n % 11 == 9 else repr(value)


@case(*[(a, b) for a in range(9) for b in range(9)])
def equality_of_any_values(a: int, b: int) -> tuple[bool, bool]:
    return anything(a) == anything(b), anything(a) in [anything(b), 1]


@case((1, 2), (2, 3), (4, 4), (6, 6), (10, 2), others=[(0, 1), (2, 4)])
def sums_of_any_values(a: int, b: int) -> str:
    return str(anything(a) + anything(b))


@case(4, 6, 7, 8, 9, others=[2])
def items_of_any_value(n: int) -> list[str]:
    return [str(item) for item in anything(n)]


@case(6, 7, 8)
def a_change_through_any_value(n: int) -> str:
    inner = [1]
    holder = [inner, *map(anything, range(n % 9))]
    holder[0].append("x")
    return str(inner)


def depth_of(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, (list, tuple)):
        return 1 + max(map(depth_of, value), default=0)
    return 0


@case("depth", "names", "other")
def a_global_that_nests(key: str) -> tuple[int, str]:
    return depth_of(SETTINGS), str(SETTINGS.get(key))


@case("7", "19999", "x")
def large_tables(key: str) -> tuple[Optional[int], str, float, bool, int, list[float]]:
    number, parts = LARGE.get(key, (None, ["", ""]))
    size = len(LARGE) + len(LONG_LIST)
    return number, parts[1], LONG_LIST[-(number or 1)], "w" + key in WORDS, size, LONG_LIST[2:5]


@case(3)
def walks_large_tables(n: int) -> tuple[int, float, str]:
    total = sum(number for _, (number, _) in LARGE.items())
    return total, max(LONG_LIST), next(word for word in WORDS if len(word) > n % 5)


@case("a", others=["b", "a"])
def a_large_table_is_not_changed(key: str) -> int:
    if key == "b":
        LARGE["7"][1].append(0)
    return len(LARGE["7"][1]) + len(GROUPS["a"])


def table():
    global _table
    if _table is None:
        _table = {"a": 1.5, "b": [2]}
    return _table


class Model:
    def __init__(self):
        self.weights = [1, 2]

    def score(self, x):
        return sum(self.weights) + x


def model_for(name):
    if name not in _seen:
        _seen[name] = Model()
    return _seen[name]


@case("a", "b")
def filled_when_first_needed(key: str) -> tuple[str, int]:
    import unicodedata

    log.debug("looking up %s", key)
    return str(table()[key]) + unicodedata.category(key[0]), model_for(key).score(1)


ALL_ONES = (1 << 128) - 1


@case(b"\x01", b"\xff" * 16, b"\x80" + bytes(15), b"\xff" * 40)
def long_ints(data: bytes) -> tuple[str, str, int, bool, bytes, int]:
    n = int.from_bytes(data, "big")
    masked = (n ^ ALL_ONES >> 8) & ~0xFF
    found = {n: 1}.get(n + 1 - 1, 0) + {2.0**127: 2}.get(n, 0)
    return str(masked), f"{n:032x}", n % 97, n > 2**127, n.to_bytes(40, "little"), found
