"""One function for each pass. test_passes.py holds what they are printed as."""

import os


def doomed(x: int) -> int:
    if x < 0:
        y = x * x
        if y > 100:
            os.getpid()
        os.getppid()
    return x


def unused(x: int, s: str) -> int:
    _ = s + "tail", x * 3
    return x


def refusable(x: int) -> int:
    y = x << x
    str(y)
    return y & 1


def unread_message(x: int) -> int:
    try:
        if x < 0:
            raise ValueError(f"{x} is negative")
    except ValueError:
        return 0
    return x


def divides_twice(x: int, y: int) -> int:
    return x // y ^ x % y


def divisor_changes(x: int, y: int) -> int:
    while x % y:
        y = x % y - 1
    return y


def masked(x: int) -> int:
    return (x * x * x + 1) & 255


def factorial(n: int) -> int:
    return n * factorial(n - 1) if n > 1 else 1


def running_total(xs: list[int]) -> int:
    totals = [0]
    for x in xs:
        totals.append(totals[-1] + x)
    return len(totals)
