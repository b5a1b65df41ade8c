"""Functions that compile, but whose every row in the benchmark reaches a call that does not."""

import sys


def back_at_once(a: int, b: int) -> int:
    if a >= 0:
        return sys.getrecursionlimit() and a + b
    return b


def back_at_the_end(xs: list[int]) -> int:
    total = 0
    for x in xs:
        total += x
    if total >= 0:
        return sys.getrecursionlimit() and total
    return total
