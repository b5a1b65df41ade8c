"""Code whose effects show how often it ran, in which order, or on what."""

from dataclasses import dataclass

from case import case


class Point:
    def __init__(self, x, label=0):
        self.x = x
        self.label = label

    def __hash__(self):
        return hash(self.x)

    def __eq__(self, other):
        return (self.x, self.label) == (other.x, other.label)


@case(0, others=[1, 5])
def a_key_that_changes(by: int) -> tuple[bool, bool, bool, bool, bool]:
    """CPython keeps the hash that it took first, when it copies or compares a table."""
    key = Point(1)
    table, members = {key: 1}, {key}
    key.x += by
    return (
        key in dict(table),
        key in set(table),
        key in {**table},
        key in frozenset(members),
        table == table.copy(),
    )


@case(2, others=[1])
def keys_that_become_equal(label: int) -> int:
    first, second = Point(1, 0), Point(1, 1)
    table = {(first,): 1, (second,): 2}
    first.label = label
    return len(dict(table))


class Logged:
    def __init__(self, x, log):
        self.x = x
        self.log = log

    def __hash__(self):
        self.log.append("hash")
        return hash(self.x)

    def __eq__(self, other):
        return self.x == other.x

    def __bool__(self):
        self.log.append("bool")
        return bool(self.x)


@case(0, others=[1, 2])
def a_hash_that_appends(n: int) -> int:
    log = []
    if n > 0:
        table = {Logged(n, log): 1}
        dict(table)
    return len(log)


@case(-1, others=[0, 1])
def a_test_that_appends(n: int) -> int:
    """Python 3.11 tests the object once, and 3.12 twice."""
    log = []
    if n >= 0:
        log.append((Logged(n, log) and 1) or 2)
    return len(log)


class Calling:
    def __init__(self, action):
        self.action = action

    def __hash__(self):
        self.action()
        return 0


@case(0, others=[1, 2, 3])
def a_hash_that_calls(n: int) -> tuple[int, int, int]:
    calls, counter, numbers = 0, Point(0), (i for i in range(9))

    def count():
        nonlocal calls
        calls += 1

    def count_in_a_slot():
        counter.x += 1

    if n == 1:
        set({Calling(count)})
    elif n == 2:
        set({Calling(count_in_a_slot)})
    elif n == 3:
        set({Calling(lambda: next(numbers))})
    return calls, counter.x, next(numbers)


@dataclass(frozen=True)
class Path:
    text: str

    def parts(self):
        found = []
        for part in self.text.split("/"):
            if part:
                found.append(part)
        return tuple(found)

    def __hash__(self):
        return hash(self.parts())

    def __eq__(self, other):
        return self.parts() == other.parts()

    def __bool__(self):
        return any(part != "." for part in self.parts())


@case(["a/b", "a//b", ".", "c"])
def methods_that_fill_their_own_lists(paths: list[str]) -> int:
    return len(dict(dict.fromkeys(filter(None, map(Path, paths)))))


def upwards():
    yield from range(1, 99)


@case([], others=[[9, 8, 1], [3, 2, 1]])
def a_generator_for_each_item_of_a_set(xs: list[int]) -> int:
    weights = [upwards()]
    if len(xs) > 2:
        return sum(x * next(weights[0]) for x in set(xs))
    return len(xs)


@case(1, 5)
def a_star_that_rebinds_a_later_argument(n: int) -> int:
    def items():
        nonlocal n
        n += 10
        yield 0

    return max(*items(), n)


class _Changing:
    def __init__(self, v):
        self.v = v

    def __hash__(self):
        return hash(self.v)

    def __eq__(self, other):
        return self.v == other.v


@case(0, others=[8])
def looking_up_a_changed_key(n: int) -> bool:
    key = _Changing(0)
    table = {key: 1}
    key.v = n
    return key in table
