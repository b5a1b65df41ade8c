"""Real calls, closures and generators as values, decorators and caches."""

import functools
import itertools
import operator

from case import case


def counted(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs) + len(args)

    return wrapper


def scaled(by):
    def decorate(function):
        return lambda *args, **kwargs: function(*args, **kwargs) * by

    return decorate


@counted
@scaled(2)
@counted
def _weigh(a, b=1, /, *more, bias=0, **named):
    return a % 9 + b + sum(more) % 9 + bias + sum(named.values())


@case([1], [1, 2, 3, 4], others=[[]])
def arguments(xs: list[int]) -> list[int]:
    options = {"bias": 3, "other": 4}
    return [
        _weigh(1),
        _weigh(1, 2, 3, bias=4, z=5),
        _weigh(*[x % 7 for x in xs]),
        _weigh(0, **options),
    ]


def between(low, high=9, *, step=1):
    return (high - low) // step


@case({"low": 1}, {"low": 1, "step": 2}, others=[{}, {"low": 1, "x": 2}])
def keywords_from_a_dict(named: dict[str, int]) -> int:
    return between(**named)


def counter(start):
    count = start

    def step(by=1):
        nonlocal count
        count += by
        return count

    return step


@case(3)
def closures_are_values(a: int) -> list[int]:
    steps = [counter(a % 9), counter(10)]
    late = [lambda: i for i in range(3)]  # noqa: B023
    early = [lambda i=i: i for i in range(3)]
    return [steps[0](), steps[0](5), steps[1](), *(one() for one in late + early)]


TABLE = {"+": operator.add, "max": max, "own": lambda x, y: x - y}
HALVE = functools.partial(between, 0, step=2)


@case("+", "max", "own")
def functions_in_a_table(name: str) -> list[int]:
    add = functools.partial(TABLE[name], 4)
    append = (found := []).append
    append(add(9))
    append(HALVE(20))
    return found


@case([[1, 2], [2, 0], [3, 3]], [])
def a_nested_function_recurs(edges: list[list[int]]) -> list[int]:
    seen, order = set(), []

    def visit(node):
        if node not in seen and 0 <= node < len(edges):
            seen.add(node)
            for other in edges[node]:
                visit(other)
            order.append(node)

    visit(0)
    return order


def is_even(n):
    return True if n == 0 else is_odd(n - 1)


def is_odd(n):
    return False if n == 0 else is_even(n - 1)


@case(7, 200, others=[5000, -1])
def mutual_recursion(n: int) -> bool:
    return is_even(n)


def flattened(item):
    if isinstance(item, list):
        for inner in item:
            yield from flattened(inner)
    else:
        yield item


@case([1, 2, 3])
def a_generator_recurs(xs: list[int]) -> list[int]:
    tree = []
    for x in xs[:20]:
        tree = [x, tree, [x]]
    return list(flattened(tree))


@case([1, 2, 3, 4, 5], [1])
def iterators_are_values(xs: list[int]) -> list[int]:
    evens, odds = (x for x in xs if x % 2 == 0), (x for x in xs if x % 2)
    first = next(odds, 0)
    sources = [iter(xs), map(abs, xs), evens]
    pairs = [a ^ b for a, b in zip(odds, itertools.islice(sources[0], 2))]
    return [first, *pairs, *(x for source in sources for x in source), *evens]


@case(3, others=[5000])
def a_long_chain_of_generators(n: int) -> int:
    items = iter([1, 2])
    for _ in range(min(n, 5000)):
        items = (x + 1 for x in items)
    return sum(items)


@functools.cache
def _fibonacci(n):
    return n if n < 2 else _fibonacci(n - 1) + _fibonacci(n - 2)


@case(80)
def a_cache_keeps_recursion_short(n: int) -> int:
    return _fibonacci(n % 90)


@functools.lru_cache(maxsize=2)
def _parts(text, separator):
    head, _, tail = text.partition(separator)
    return head.upper() * 2, tail or None


@case([str(i) + ",é" * i for i in range(30)])
def a_cache_that_overflows(texts: list[str]) -> list[str]:
    found = [_parts(text, ",") for text in texts + texts]
    return [head + (tail or "") for head, tail in found]


@functools.cache
def _shown(x, y):
    return repr(x)


@case(1, 2)
def equal_keys_share_a_result(a: int) -> list[str]:
    return [_shown(a % 3, 0), _shown(float(a % 3), 0), _shown(a % 3 == 1, 0)]


@functools.cache
def _listed(n):
    return [n]


@case(1, others=[0, 0, 1])
def a_cached_list_is_shared(a: int) -> int:
    if a == 0:
        _listed(1).append(2)
    return len(_listed(1))
