"""Searching and comparing lists and tuples."""

from __future__ import annotations

from typing import Any

from ..infer.table import Primitive
from . import implements, require, same

hash_of, mix_hashes = Primitive("hash"), Primitive("mix_hashes")
view_bytes = Primitive("view_bytes")
_ANY = "list|sequence|deque|tuple"
_PAIRS = ("list list", "deque deque", "sequence|tuple sequence|tuple")


@implements("contains", "list|sequence|deque|values|iterator any")
def _contains(items: Any, wanted: Any) -> bool:
    return any(same(item, wanted) for item in items)


@implements("contains", "bytearray any")
def _contains_bytes(items: bytearray, wanted: Any) -> bool:
    return wanted in view_bytes(items)


@implements(".count", f"{_ANY} any")
def _count(items: Any, wanted: Any) -> int:
    return sum(same(item, wanted) for item in items)


@implements(".index", f"{_ANY} any")
def _index(items: Any, wanted: Any) -> int:
    for position, item in enumerate(items):
        if same(item, wanted):
            return position
    raise ValueError


@implements(".index", "list|sequence any int int?")
def _index_from(items: Any, wanted: Any, start: int, stop: int = 2**31) -> int:
    start = max(start + len(items), 0) if start < 0 else start
    for position in range(start, stop + len(items) if stop < 0 else min(stop, len(items))):
        if same(items[position], wanted):
            return position
    raise ValueError


@implements(".remove", "list|deque any")
def _remove(items: Any, wanted: Any) -> None:
    del items[_index(items, wanted)]


def _equal(a: Any, b: Any) -> bool:
    """Only tuples compare their items before their sizes."""
    if not isinstance(a, tuple) and len(a) != len(b):
        return False
    return all(same(x, y) for x, y in zip(a, b)) and len(a) == len(b)


def _ordered(a: Any, b: Any, compare: Any) -> Any:
    for x, y in zip(a, b):
        if not same(x, y):
            return compare(x, y)
    return compare(len(a), len(b))


def _less(a: Any, b: Any) -> Any:
    return _ordered(a, b, lambda x, y: x < y)


def _at_most(a: Any, b: Any) -> Any:
    return _ordered(a, b, lambda x, y: x <= y)


def _more(a: Any, b: Any) -> Any:
    return _ordered(a, b, lambda x, y: x > y)


def _at_least(a: Any, b: Any) -> Any:
    return _ordered(a, b, lambda x, y: x >= y)


for _symbol, _compare in {
    "==": _equal,
    "<": _less,
    "<=": _at_most,
    ">": _more,
    ">=": _at_least,
}.items():
    for _parameters in _PAIRS:
        implements(_symbol, _parameters)(_compare)


@implements("hash", "sequence")
def _hash(items: Any) -> Any:
    hashed = 0
    for item in items:
        hashed = mix_hashes(hashed, hash_of(item))
    return hashed


@implements("setslice", "list int|none int|none int list|sequence|tuple|text")
def _set_stride(items: Any, start: Any, stop: Any, step: int, more: Any) -> None:
    require(step != 1)
    positions, new = range(len(items))[start:stop:step], list(more)
    if len(positions) != len(new):
        raise ValueError
    for position, item in zip(positions, new):
        items[position] = item


@implements("delslice", "list int|none int|none int")
def _delete_stride(items: Any, start: Any, stop: Any, step: int) -> None:
    positions = range(len(items))[start:stop:step]
    items[:] = [item for position, item in enumerate(items) if position not in positions]
