"""The order of sets."""

import math
import statistics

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
