"""itertools. Each checks its arguments at once, and takes no item before CPython would."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from . import implements, require, same


@implements("itertools.chain.from_iterable", "iterable")
def _flatten(parts: Any) -> Iterator[Any]:
    for part in parts:
        yield from part


@implements("itertools.chain", "any any*")
def _chain(first: Any, *rest: Any) -> Iterator[Any]:
    yield from first
    if rest:
        yield from _chain(*rest)


@implements("itertools.accumulate", "iterable:iterable func:one? *initial:one?")
def _accumulate(items: Any, function: Any = None, initial: Any = None) -> Iterator[Any]:
    has_one = initial is not None
    if initial is not None:
        accumulated = initial
        yield accumulated
    for item in items:
        if not has_one:
            accumulated, has_one = item, True
        else:
            accumulated = accumulated + item if function is None else function(accumulated, item)
        yield accumulated


@implements("itertools.pairwise", "iterable")
def _pairwise(items: Any) -> Iterator[Any]:
    has_one = False
    earlier_item: Any
    for item in items:
        if has_one:
            yield earlier_item, item
        earlier_item, has_one = item, True


@implements("itertools.count", "start:exact_int? step:exact_int?")
def _count(number: int = 0, step: int = 1) -> Any:
    return map(lambda i: number + i * step, range(2**62))  # noqa: C417


@implements("itertools.repeat", "object:any times:int?")
def _repeat(item: Any, times: int = 2**62) -> Any:
    return map(lambda _: item, range(times))  # noqa: C417


@implements("itertools.cycle", "text|bytes|tuple|sequence")
def _cycle(items: Any) -> Any:
    return map(lambda i: items[i % len(items)], range(2**62 if items else 0))  # noqa: C417


def _between(items: Any, start: int, stop: Any) -> Iterator[Any]:
    if stop is not None and max(start, stop) == 0:
        return
    for position, item in enumerate(items, 1):
        if position > start and (stop is None or position <= stop):
            yield item
        if stop is not None and position >= max(start, stop):
            return


@implements("itertools.islice", "iterable int int|none")
def _slice(items: Any, start: int, stop: Any) -> Any:
    if start < 0 or (stop is not None and stop < 0):
        raise ValueError
    return _between(items, start, stop)


@implements("itertools.islice", "iterable int|none")
def _first(items: Any, stop: Any) -> Any:
    return _slice(items, 0, stop)


@implements("itertools.takewhile", "any iterable")
def _take_while(keeps: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if not keeps(item):
            return
        yield item


@implements("itertools.dropwhile", "any iterable")
def _drop_while(drops: Any, items: Any) -> Iterator[Any]:
    is_dropping = True
    for item in items:
        is_dropping = is_dropping and bool(drops(item))
        if not is_dropping:
            yield item


@implements("itertools.product", "any any")
def _product(first: Any, second: Any) -> Any:
    rows, columns = list(first), list(second)
    return ((row, column) for row in rows for column in columns)


@implements("itertools.combinations", "any int")
def _pairs(items: Any, size: int) -> Any:
    require(size == 2)
    pool = list(items)
    return ((pool[i], pool[j]) for i in range(len(pool)) for j in range(i + 1, len(pool)))


@implements(
    "itertools.zip_longest", "list|sequence|text|bytes list|sequence|text|bytes *fillvalue:any?"
)
def _zip_longest(first: Any, second: Any, fill: Any = None) -> Iterator[Any]:
    sizes = len(first), len(second)
    for i in range(max(sizes)):
        require(sizes == (len(first), len(second)))
        yield first[i] if i < len(first) else fill, second[i] if i < len(second) else fill
    require(sizes == (len(first), len(second)))


@implements("itertools.groupby", "iterable:iterable key:one?")
def _group_by(items: Any, key: Any = None) -> Iterator[Any]:
    """`ahead` holds the item that has been taken and not yet given, with its key."""
    ahead: list[Any] = []
    groups = 0

    def look_ahead() -> bool:
        if not ahead:
            for item in items:
                ahead.append((item if key is None else key(item), item))
                break
        return bool(ahead)

    def members(label: Any, number: int) -> Iterator[Any]:
        while number == groups and look_ahead() and same(label, ahead[0][0]):
            yield ahead.pop()[1]

    while look_ahead():
        label = ahead[0][0]
        yield label, members(label, groups)
        groups += 1
        while look_ahead() and same(label, ahead[0][0]):
            ahead.pop()
