"""The order of sets."""

import math
import statistics
from dataclasses import dataclass, field

from case import case

NUMBERS = [[], [5], [8, 0, 16, 3, -1, -2, 8], [i * 37 % 1001 for i in range(300)]]
VOWELS, GROWING = frozenset("aeiouy"), {"one", "two", "three"}


@case(*NUMBERS)
def distinct_numbers(xs: list[int]) -> list[int]:
    return list(set(xs))


@case([0.5, 2.0, 1e20, -3.25])
def distinct_floats(xs: list[float]) -> list[float]:
    return [x * 2 for x in frozenset(xs)]


@case("", "the quick brown fox", "naïve ☃ café")
def distinct_letters(s: str) -> str:
    return "".join(set(s)) + ",".join({word.upper() for word in s.split()})


@case("", "mississippi river", "xkqz7f3jd92mw")
def entropy(s: str) -> float:
    return -sum(s.count(c) / len(s) * math.log2(s.count(c) / len(s)) for c in set(s))


@case(*NUMBERS[:3])
def walked_while_it_grows(xs: list[int]) -> list[tuple[int, str]]:
    seen, found = set(), []
    for x in xs:
        seen.add((x, str(x)))
        for pair in seen:
            found.append(pair)
    return found


@case(*NUMBERS)
def walked_twice_over(xs: list[int]) -> int:
    distinct, checksum = set(xs), 0
    for a in distinct:
        for b in distinct:
            checksum = (checksum * 31 + (a ^ b)) % 1_000_003
    return checksum


@case(["bb", "a", "cc", "d", "ee"])
def ties_in_a_sort(words: list[str]) -> list[str]:
    return sorted(set(words), key=len)


@case("education")
def of_globals(s: str) -> tuple[list[str], list[str]]:
    return [c for c in VOWELS if c in s], list(GROWING)


@case({8, 0, 16, 3, 24})
def of_an_argument(xs: set[int]) -> list[int]:
    return list(xs)


@case(([1, 9, 17], 0), others=[(NUMBERS[3], how) for how in range(1, 10)])
def with_another_history(xs: list[int], how: int) -> list[int]:
    if how == 1:
        return list(set(dict.fromkeys(xs)))
    if how == 2:
        return list(set(frozenset(xs)))
    if how == 3:
        return list(set(xs).copy())
    if how == 4:
        return list(set(xs) & set(xs[:9]))
    if how == 5:
        return list({800, 0, 16, 8, 24, 32})
    if how == 6:
        (shrunk := set(xs)).discard(0)
        return list(shrunk)
    if how == 7:
        (grown := set()).update(set(xs))
        return list(grown)
    if how == 8:
        (kept := set(xs)).intersection_update(xs[::-1])
        return list(kept)
    if how == 9:
        return list({x + 1 for x in {*xs}})
    return list(set(xs))


@case([1.0, 2.5, 4.0])
def of_classes(xs: list[float]) -> float:
    return statistics.mean(xs)


@case([3, 2])
def update_reads_target(xs: list[int]) -> list[int]:
    out = set()
    out.update(x for x in set(xs) if len(out) < 1)
    return sorted(out)


@dataclass(frozen=True)
class Tag:
    kind: int
    source: int = field(compare=False)


@case([4, 2])
def update_keeps_other(xs: list[int]) -> list[int]:
    out = set()
    out.update(Tag(x % 2, x) for x in set(xs))
    return sorted(tag.source for tag in out)


@case([1, 2, 3])
def any_drains(xs: list[int]) -> int:
    rest = iter(set(xs))
    any(x > 0 for x in rest)
    return sum(rest)


@case([1, 2, 3])
def in_drains(xs: list[int]) -> list[int]:
    rest = iter(set(xs))
    return sorted(rest) if 1 in rest else [-1]


@case(others=[[2, 1, 0]])
def max_misses_error(xs: list[int]) -> int:
    try:
        return max(set(xs), key=lambda x: (x // 2, x or None))
    except TypeError:
        return -1


@case(others=[[2, 1, 0]])
def max_uncaught(xs: list[int]) -> int:
    return max(set(xs), key=lambda x: (x // 2, x or None))


@case(others=[[5, 4, 1]])
def min_invents_error(xs: list[int]) -> int:
    try:
        return min({(x // 4, None if x % 4 == 1 else x) for x in xs})[0]
    except TypeError:
        return -1


@case([1, 2, 3, 4])
def difference_update_is_lazy(xs: list[int]) -> list[int]:
    a = set(xs)
    a.difference_update(x for x in xs if x - 1 in a)
    return sorted(a)


@case(others=[[1, 2]])
def difference_update_of_itself(xs: list[int]) -> list[int]:
    a = set(xs)
    if a:
        a.difference_update(x for x in a if x % 2)
    return sorted(a)


@case("1,x")
def intersection_stops(text: str) -> int:
    try:
        return len({1}.intersection(int(part) for part in text.split(",")))
    except ValueError:
        return -1


@case([1, 2, 3, 9])
def any_in_a_loop(xs: list[int]) -> list[bool]:
    rest = iter(set(xs))
    return [any(x > 0 for x in rest) for _ in range(3)]


@case([1, 2, 3, 4], [4, 1, 1, 7, 2])
def methods_leave_the_rest(xs: list[int]) -> list[list[int]]:
    first, second, third, kept = iter(xs), iter(xs), iter(xs), {1, 2}
    kept.intersection_update(second)
    found = [sorted({1}.intersection(first)), sorted(kept), [int({1, 2}.issubset(third))]]
    return [*found, list(first), list(second), list(third)]


@case([1, 2, 3])
def an_iterator_changes_the_set(xs: list[int]) -> list[list[int]]:
    def adding(table):
        table.add(len(table) + 100)
        yield 1

    a = set(xs)
    return [sorted(a.union(adding(a))), sorted(a.difference(adding(a)))]


@case(others=[[4, 2]])
def intersection_keeps_the_others(xs: list[int]) -> list[int]:
    kept = {Tag(0, -1), Tag(1, -1), Tag(2, -1)}
    kept.intersection_update([Tag(x % 2, x) for x in xs])
    return sorted(tag.source for tag in kept)


class Ranked:
    def __init__(self, number):
        self.number = number

    def __hash__(self):
        return self.number

    def __lt__(self, other):
        return self.number % 2 < other.number % 2


@case(others=[[4, 2, 7, 1]])
def ties_of_a_custom_order(xs: list[int]) -> tuple[int, list[int]]:
    every = {Ranked(x) for x in xs}
    return min(every).number, [one.number for one in sorted(every)]


@case(["b", "a", "c"])
def extremes_of_a_difference(words: list[str]) -> tuple[str, tuple[int, str]]:
    rest = set(words) - {"a"}
    return max(rest, key=lambda word: (len(word), word)), min({(len(word), word) for word in rest})


@case([], [1], [1, 5], others=[[5, 6, 7]])
def one_item_has_an_order(xs: list[int]) -> list[int]:
    return list(set(xs) - {1})
