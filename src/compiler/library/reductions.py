"""Functions that make one value of many."""

from __future__ import annotations

import math
from typing import Any

from ..infer.table import Primitive
from . import (
    before,
    implements,
    in_any_order,
    is_unordered,
    require,
    require_plain,
)

add_to_sum, end_sum = Primitive("add_to_sum"), Primitive("end_sum")
require_order, overrun = Primitive("require_order"), Primitive("overrun")
require_comparable = Primitive("require_comparable")
lesser, greater = Primitive("lesser"), Primitive("greater")


@implements("builtins.sum", "iterable start:exact_int|float?")
def _sum(items: Any, start: Any = 0) -> Any:
    if is_unordered(items):
        for item in in_any_order(items):
            if not (isinstance(start, int) and isinstance(item, int)):
                require_order(items)
            start = start + item
        return start
    error = 0.0
    for item in items:
        start, error = add_to_sum(start, error, item)
    return end_sum(start, error)


@implements("builtins.sum", "iterable start:list|tuple|sequence|timedelta|instance")
def _sum_of_others(items: Any, start: Any) -> Any:
    for item in items:
        start = start + item
    return start


@implements("math.prod", "iterable *start:number?")
def _product(items: Any, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


@implements("builtins.any", "iterable")
def _any(items: Any) -> bool:
    # In a set any item may come first, so each must pass without an error. CPython stops at a true
    # one, so it gets the row if far more items are left than it is likely to have tried.
    if is_unordered(items):
        tried = left = 0
        for is_true in in_any_order(map(bool, items)):
            if left or is_true:
                left += 1
                require(left <= 64 + 8 * tried)
            else:
                tried += 1
        overrun(items)
        return left > 0
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


@implements("builtins.all", "iterable")
def _all(items: Any) -> bool:
    return not _any(map(lambda item: not item, items))  # noqa: C417


def _extreme(items: Any, key: Any, is_max: bool, *default: Any) -> Any:
    has_one = is_tied = False
    extreme: Any
    extreme_rank: Any
    if key is None:
        for item in in_any_order(items):
            if is_unordered(items):
                require_comparable(items, item)
            if has_one:
                extreme = greater(extreme, item) if is_max else lesser(extreme, item)
            else:
                extreme, has_one = item, True
            if is_unordered(items):
                require_plain(item)
                require_plain(extreme)
    else:
        for rank, item in in_any_order(map(lambda item: (key(item), item), items)):  # noqa: C417
            if is_unordered(items):
                require_comparable(items, rank)
            if not has_one or (rank > extreme_rank if is_max else rank < extreme_rank):
                extreme, extreme_rank, has_one, is_tied = item, rank, True, False
            elif is_unordered(items):
                is_tied |= not (before(rank, extreme_rank) or before(extreme_rank, rank))
        require(not is_tied)
    if has_one:
        return extreme
    if default:
        return default[0]
    raise ValueError


@implements("builtins.min builtins.min*", "iterable *key:one?")
def _min(items: Any, key: Any = None) -> Any:
    return _extreme(items, key, False)


@implements("builtins.max builtins.max*", "iterable *key:one?")
def _max(items: Any, key: Any = None) -> Any:
    return _extreme(items, key, True)


@implements("builtins.min", "iterable *default:any *key:one?")
def _min_or(items: Any, default: Any, key: Any = None) -> Any:
    return _extreme(items, key, False, default)


@implements("builtins.max", "iterable *default:any *key:one?")
def _max_or(items: Any, default: Any, key: Any = None) -> Any:
    return _extreme(items, key, True, default)


@implements("builtins.min", "any any any*")
def _min_of(first: Any, second: Any, *rest: Any) -> Any:
    return _min_of(lesser(first, second), *rest) if rest else lesser(first, second)


@implements("builtins.max", "any any any*")
def _max_of(first: Any, second: Any, *rest: Any) -> Any:
    return _max_of(greater(first, second), *rest) if rest else greater(first, second)


@implements("builtins.min", "any any any* *key:one")
def _min_by(*items: Any, key: Any) -> Any:
    return min(items, key=key)


@implements("builtins.max", "any any any* *key:one")
def _max_by(*items: Any, key: Any) -> Any:
    return max(items, key=key)


@implements("functools.reduce", "any iterable any")
def _reduce(function: Any, items: Any, result: Any) -> Any:
    for item in items:
        result = function(result, item)
    return result


@implements("functools.reduce", "any iterable")
def _reduce_from_first(function: Any, items: Any) -> Any:
    has_one = False
    reduced: Any
    for item in items:
        reduced, has_one = function(reduced, item) if has_one else item, True
    if not has_one:
        raise TypeError
    return reduced


@implements("math.isclose", "a:real b:real *rel_tol:real? *abs_tol:real?")
def _is_close(a: float, b: float, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError
    if a == b:
        return True
    if math.isinf(a) or math.isinf(b):
        return False
    gap = abs(b - a)
    return gap <= abs(rel_tol * b) or gap <= abs(rel_tol * a) or gap <= abs_tol


@implements("statistics.median", "any")
def _median(data: Any) -> Any:
    ordered = sorted(data)
    require(len(ordered) > 0)
    middle = len(ordered) // 2
    return ordered[middle] if len(ordered) % 2 else (ordered[middle - 1] + ordered[middle]) / 2


@implements("plain_items", "iterable")
def _plain_items(items: Any) -> Any:
    """The items of a set, in a list whose sorted order cannot depend on the set's."""
    found = list(in_any_order(items))
    for item in found:
        require_comparable(items, item)
        require_plain(item)
    return found
