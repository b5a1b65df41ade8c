"""itertools. Each checks its arguments at once, and takes no item before CPython would."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from . import implements, may_go_on, require, same


@implements("builtins.iter", "one any")
def _until(function: Any, sentinel: Any) -> Iterator[Any]:
    require(callable(function))
    return _results(function, sentinel)


def _results(function: Any, sentinel: Any) -> Iterator[Any]:
    while True:
        try:
            result = function()
        except BaseException:  # CPython's iterator would go on after an error.
            require(False)
        if same(sentinel, result):
            return
        yield result


@implements("itertools.chain.from_iterable itertools.chain*", "iterable")
def _flatten(parts: Any) -> Iterator[Any]:
    for part in parts:
        yield from part


@implements("itertools.chain", "any*")
def _chain(*parts: Any) -> Iterator[Any]:
    if parts:
        yield from parts[0]
        yield from _chain(*parts[1:])


@implements("builtins.zip", "")
@implements("builtins.zip*", "sequence")
def _transpose(rows: Any = ()) -> Iterator[Any]:
    return _columns([iter(row) for row in rows])


def _columns(rows: Any) -> Iterator[Any]:
    may_go_on()
    while rows:
        column = []
        for row in rows:
            for item in row:
                column.append(item)
                break
            else:
                return
        yield tuple(column)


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


@implements("itertools.islice", "iterable int|none int|none int|none")
def _stride(items: Any, start: Any, stop: Any, step: Any) -> Any:
    first, every = start or 0, 1 if step is None else step
    if every < 1:
        raise ValueError
    return (item for i, item in enumerate(_slice(items, first, stop)) if i % every == 0)


@implements("itertools.starmap", "any iterable")
def _star_map(function: Any, items: Any) -> Any:
    return map(lambda arguments: function(*arguments), items)  # noqa: C417


@implements("itertools.filterfalse", "one iterable")
def _filter_false(drops: Any, items: Any) -> Any:
    return filter(lambda item: not (item if drops is None else drops(item)), items)


@implements("itertools.compress", "iterable iterable")
def _compress(items: Any, selectors: Any) -> Any:
    return map(lambda pair: pair[0], filter(lambda pair: pair[1], zip(items, selectors)))  # noqa: C417


@implements("itertools.product", "any any")
def _product(first: Any, second: Any) -> Any:
    rows, columns = list(first), list(second)
    return ((row, column) for row in rows for column in columns)


@implements("itertools.product", "any* *repeat:int?")
def _any_product(*parts: Any, repeat: int = 1) -> Any:
    require(0 < repeat < 1000)
    return _odometer([list(part) for part in parts] * repeat)


@implements("itertools.product*", "sequence")
def _product_of(parts: Any) -> Any:
    return _any_product(*parts)


def _odometer(pools: Any) -> Iterator[Any]:
    at = [0] * len(pools)
    turning = 0 if all(pools) else -1
    while turning >= 0:
        yield tuple([pool[i] for pool, i in zip(pools, at)])
        turning = len(at) - 1
        while turning >= 0 and at[turning] + 1 == len(pools[turning]):
            at[turning] = 0
            turning -= 1
        if turning >= 0:
            at[turning] += 1


@implements("pairs", "any")
def _pairs(items: Any) -> Any:
    pool = list(items)
    return ((pool[i], pool[j]) for i in range(len(pool)) for j in range(i + 1, len(pool)))


@implements("combinations", "any int")
def _combinations(items: Any, size: int) -> Any:
    require(0 <= size < 1000)
    return _choices(list(items), size, False)


@implements("itertools.permutations", "iterable:any r:int|none?")
def _permutations(items: Any, size: Any = None) -> Any:
    require(size is None or 0 <= size < 1000)
    pool = list(items)
    return _choices(pool, len(pool) if size is None else size, True)


def _choices(pool: Any, size: int, in_any_order: bool) -> Iterator[Any]:
    """Each way to take `size` positions, in the order of a dictionary."""
    taken: list[int] = []
    following = 0
    while size <= len(pool):
        if len(taken) == size:
            yield tuple([pool[i] for i in taken])
            following = len(pool)
        while following in taken:
            following += 1
        if following < len(pool) - (0 if in_any_order else max(size - len(taken) - 1, 0)):
            taken.append(following)
            following = 0 if in_any_order else following + 1
        elif taken:
            following = taken.pop() + 1
        else:
            return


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
