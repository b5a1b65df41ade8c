"""bisect and heapq. A heap's layout can be seen, so these move items exactly as CPython's do."""

from __future__ import annotations

from typing import Any

from chudf._compiler.library import implements, require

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


def _rise(heap: Any, at: int, top: int) -> None:
    while at > top and heap[at] < heap[(at - 1) // 2]:
        parent = (at - 1) // 2
        heap[at], heap[parent] = heap[parent], heap[at]
        at = parent


def _sink(heap: Any, top: int) -> None:
    """The item goes all the way down, and then rises to its place."""
    at = top
    while (child := 2 * at + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[at], heap[child] = heap[child], heap[at]
        at = child
    _rise(heap, at, top)


@implements("heapq.heappush", "list any")
def _push(heap: Any, item: Any) -> None:
    heap.append(item)
    _rise(heap, len(heap) - 1, 0)


@implements("heapq.heapreplace", "list any")
def _replace(heap: Any, item: Any) -> Any:
    least, heap[0] = heap[0], item
    _sink(heap, 0)
    return least


@implements("heapq.heappop", "list")
def _pop(heap: Any) -> Any:
    last = heap.pop()
    return _replace(heap, last) if heap else last


@implements("heapq.heappushpop", "list any")
def _push_and_pop(heap: Any, item: Any) -> Any:
    return _replace(heap, item) if heap and heap[0] < item else item


@implements("heapq.heapify", "list")
def _heapify(heap: Any) -> None:
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, top)


@implements("heapq.nsmallest", "n:int iterable:any key:one?")
def _smallest(count: int, items: Any, key: Any = None) -> Any:
    require(count > 0)
    return sorted(items, key=key)[:count]


@implements("heapq.nlargest", "n:int iterable:any key:one?")
def _largest(count: int, items: Any, key: Any = None) -> Any:
    require(count > 0)
    return sorted(items, key=key, reverse=True)[:count]
