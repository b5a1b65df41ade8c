"""Aliases, order, unbound names, and rows that are too much for a kernel."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from case import case

from chudf import UInt8

SEEN = []
TOTALS = defaultdict(int, a=1)
ROWS = [[1], [2]]
COUNT = 0


@case([], [1, 2])
def lists_alias(xs: list[int]) -> tuple[list[int], list[int], list[list[int]]]:
    same, copy, grid = xs, xs[:], [[0]] * 2
    same += [1]
    same = same + [2]
    grid[0].append(len(same))
    return xs, copy, grid


def fill(items):
    items.extend(range(40))


@case([5])
def a_callee_grows_the_list(xs: list[int]) -> int:
    held = (xs, 1)
    fill(xs)
    return len(held[0]) + xs[0]


@case([1, 2], [9])
def grows_while_iterated(xs: list[int]) -> list[int]:
    for x in xs:
        if len(xs) < 50:
            xs.append(x % 7 + 1)
    return xs


@case([2, 2, 1, 4, 4])
def shrinks_while_iterated(xs: list[int]) -> list[int]:
    for x in xs:
        if x % 2 == 0:
            xs.remove(x)
    for _ in reversed(xs):
        xs.clear()
    return xs


@case([1, 2, 3])
def extends_itself(xs: list[int]) -> list[int]:
    xs.extend(xs)
    xs[1:2] = xs
    return xs


@case([1, 0, 2])
def targets_are_assigned_in_order(xs: list[int]) -> list[int]:
    i = 0
    i, xs[i] = 1, 7
    xs[xs[0]], xs[0] = xs[0], xs[xs[0]]
    return xs


@case({"b": 1}, others=[{"a": 1}])
def dict_grows_while_iterated(counts: dict[str, int]) -> int:
    for key in counts:
        if key == "a":
            counts["z"] = 0
    return len(counts)


@case(["b", "a", "c", "a"])
def dicts_keep_their_order(words: list[str]) -> tuple[list[str], list[tuple[str, int]]]:
    places = {word: i for i, word in enumerate(words)}
    del places[words[0]]
    places[words[0]] = 0
    return list(places), Counter(words).most_common()


@case([], others=[[64, 1, 8, 3, 32], [-1, -2]])
def a_sets_order(xs: list[int]) -> list[int]:
    return list(set(xs)) if xs else xs


@case([], others=[[64, 8, 32, 2], [3, 1]])
def a_tie_within_a_set(xs: list[int]) -> tuple[int, list[int]]:
    if not xs:
        return 0, xs
    return max(set(xs), key=lambda x: x % 2), sorted(set(xs))


@case([], others=[[1e16, 1.0, -1e16, 3.0, 0.1]])
def a_float_sum_over_a_set(xs: list[float]) -> float:
    return sum(set(xs)) if xs else 0.0


@case([(1, "b"), (0, "z"), (1, "a")])
def sorting_is_stable(pairs: list[tuple[int, str]]) -> list[tuple[int, str]]:
    return sorted(pairs, key=lambda pair: pair[0], reverse=True)


@case([1], others=[[]])
def unbound_after_a_loop(xs: list[int]) -> int:
    for x in xs:
        last = x
    return last


@case(1, others=[0])
def unbound_after_del(a: int) -> int:
    b = a
    if not a:
        del b
    return b


@case("1", others=["x"])
def unbound_after_except(s: str) -> int:
    error = 0
    try:
        int(s)
    except ValueError:
        pass
    return error


@case([1, 2])
def comprehensions_have_their_own_names(xs: list[int]) -> int:
    x = 5
    return len([x for x in xs]) + x


@case([1, 2, 3])
def closures_and_generators_read_late(xs: list[int]) -> int:
    k = 1
    scaled = (x % 9 * k for x in xs)

    def get():
        return k

    k = 10
    return sum(scaled) + get()


@case([], others=[[1, 2, 3]])
def an_iterator_is_used_up(xs: list[int]) -> int:
    if not xs:
        return 0
    items = (x % 9 for x in xs)
    return sum(items) + sum(items)


@case([1], [])
def finally_has_the_last_word(xs: list[int]) -> list[int]:
    steps = []
    try:
        steps.append(1)
        steps.append(xs[0])
        return steps
    except IndexError:
        steps.append(2)
    finally:
        steps.append(3)
    return steps


@case(1, others=[0])
def an_unused_value_still_raises(a: int) -> int:
    _ = 1 // a
    return 5


def depth(n):
    return 0 if n <= 0 else 1 + depth(n - 1)


@case(100, others=[990, 5000, 10**6])
def deep_recursion(n: int) -> int:
    return depth(n)


@case(1, others=[100])
def a_full_arena(n: UInt8) -> int:
    return sum(len((str(i) * 1_000_000).encode()) for i in range(100 if n == 100 else 1))


@case(0, 3, others=[1000])
def a_long_generator(n: int) -> Iterator[str]:
    for _ in range(min(n, 1000)):
        yield "x" * 2000


@case(1, others=[0])
def a_rare_branch_prints(a: int) -> int:
    if a == 0:
        print("zero")
    return a


@case(1, others=[0, 1, 0, 1])
def a_rare_branch_changes_a_list(a: int) -> int:
    if a == 0:
        SEEN.append(a)
    return len(SEEN)


@case(1, others=[0, 1, 0, 1])
def a_rare_branch_rebinds(a: int) -> int:
    global COUNT
    if a == 0:
        COUNT += 1
    return COUNT


@case(1, others=[0, 1, 0, 1])
def a_global_changes_through_an_alias(a: int) -> int:
    row = ROWS[0] if a == 0 else [0]
    row[0] += 1
    return ROWS[0][0]


@case("a", others=["b", "a"])
def reading_a_defaultdict_changes_it(key: str) -> int:
    return len(TOTALS) if key == "a" else TOTALS[key]


def remember(a, seen=[]):  # noqa: B006
    if a == 0:
        seen.append(a)
    return len(seen)


@case(1, others=[0, 1, 0, 1])
def a_default_argument_is_shared(a: int) -> int:
    return remember(a)


@case(1, 2, 1)
def a_literal_is_fresh_for_each_row(a: int) -> list[int]:
    items = [1, 2]
    items[0] += a % 5
    return items


@case("aab", others=["a" * 19])
def a_search_that_backtracks(s: str) -> bool:
    return bool(re.fullmatch(r"(?:a+)+b", s[:19]))
