"""bisect and heapq. A heap's layout can be seen, so these move items exactly as CPython's do."""

from __future__ import annotations

import operator
from typing import Any

from ..infer.table import Primitive
from . import implements, is_unordered, require

is_sized = Primitive("is_sized")
_RANGE = "x:any lo:int? hi:int|none?"


def _first_where(items: Any, low: int, high: Any, is_past: Any) -> int:
    if low < 0:
        raise ValueError
    require(high is None or high >= 0)
    end: int = len(items) if high is None else high
    while low < end:
        middle = low + (end - low) // 2
        if is_past(items[middle]):
            end = middle
        else:
            low = middle + 1
    return low


@implements("bisect.bisect_right", f"a:lists|tuple|text {_RANGE}")
def _bisect_right(items: Any, wanted: Any, low: int = 0, high: Any = None) -> int:
    return _first_where(items, low, high, lambda item: wanted < item)


@implements("bisect.bisect_left", f"a:lists|tuple|text {_RANGE}")
def _bisect_left(items: Any, wanted: Any, low: int = 0, high: Any = None) -> int:
    return _first_where(items, low, high, lambda item: not item < wanted)


@implements("bisect.insort_right", f"a:list {_RANGE}")
def _insert_right(items: Any, new: Any, low: int = 0, high: Any = None) -> None:
    items.insert(_bisect_right(items, new, low, high), new)


@implements("bisect.insort_left", f"a:list {_RANGE}")
def _insert_left(items: Any, new: Any, low: int = 0, high: Any = None) -> None:
    items.insert(_bisect_left(items, new, low, high), new)


def _rise(heap: Any, at: int, top: int, precedes: Any) -> None:
    while at > top and precedes(heap[at], heap[(at - 1) // 2]):
        parent = (at - 1) // 2
        heap[at], heap[parent] = heap[parent], heap[at]
        at = parent


def _sink(heap: Any, top: int, precedes: Any) -> None:
    """The item goes all the way down, and then rises to its place."""
    at = top
    while (child := 2 * at + 1) < len(heap):
        if child + 1 < len(heap) and not precedes(heap[child], heap[child + 1]):
            child += 1
        heap[at], heap[child] = heap[child], heap[at]
        at = child
    _rise(heap, at, top, precedes)


@implements("heapq.heappush", "list any")
def _push(heap: Any, item: Any) -> None:
    heap.append(item)
    _rise(heap, len(heap) - 1, 0, operator.lt)


@implements("heapq.heapreplace", "list any")
def _replace(heap: Any, item: Any) -> Any:
    least, heap[0] = heap[0], item
    _sink(heap, 0, operator.lt)
    return least


@implements("heapq.heappop", "list")
def _pop(heap: Any) -> Any:
    last = heap.pop()
    return _replace(heap, last) if heap else last


@implements("heapq.heappushpop", "list any")
def _push_and_pop(heap: Any, item: Any) -> Any:
    return _replace(heap, item) if heap and heap[0] < item else item


@implements("heapq.heapify", "list")
def _heapify(heap: Any, precedes: Any = operator.lt) -> None:
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, top, precedes)


def _select(count: int, items: Any, key: Any, is_largest: bool) -> Any:
    """The heap holds the best so far, with the worst of them on top, as CPython's does."""
    has_room_for_all = count != 1 and is_sized(items) and count >= len(items)
    rest = iter(items)
    if count <= 0:
        return []
    if has_room_for_all or is_unordered(rest):
        return sorted(rest, key=key, reverse=is_largest)[:count]

    def is_worse(a: Any, b: Any) -> Any:
        return a < b if is_largest else b < a

    def precedes(a: Any, b: Any) -> Any:
        return is_worse(a[0], b[0])

    heap: list[Any] = []
    for position, item in enumerate(rest):
        rank = item if key is None else key(item)
        entry = (rank, -position if is_largest else position), item
        if position < count:
            heap.append(entry)
            if position + 1 == count:
                _heapify(heap, precedes)
        elif rank > heap[0][0][0] if is_largest and count == 1 else is_worse(heap[0][0][0], rank):
            heap[0] = entry
            _sink(heap, 0, precedes)
    if len(heap) < count:
        _heapify(heap, precedes)
    return [item for _, item in sorted(heap, key=lambda entry: entry[0], reverse=is_largest)]


@implements("heapq.nsmallest", "n:int iterable:any key:one?")
def _smallest(count: int, items: Any, key: Any = None) -> Any:
    return _select(count, items, key, False)


@implements("heapq.nlargest", "n:int iterable:any key:one?")
def _largest(count: int, items: Any, key: Any = None) -> Any:
    return _select(count, items, key, True)
