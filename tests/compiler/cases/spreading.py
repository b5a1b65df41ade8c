"""Builtins that get any number of arguments through *."""

import itertools
from typing import NamedTuple

from case import case

SIZES = [list(range(size)) for size in (1, 2, 4, 5, 9)]


class Point(NamedTuple):
    x: int
    y: int


class Backwards(list):
    def __iter__(self):
        return reversed(self)


@case([], *SIZES)
def chained(xs: list[int]) -> list[int]:
    return list(itertools.chain(*[[x] * (x % 3) for x in xs]))


@case(*SIZES)
def unzipped(xs: list[int]) -> str:
    numbers, texts = zip(*[(x, str(x)) for x in xs])
    return f"{numbers} {texts}"


@case(*SIZES)
def unzipped_records(xs: list[int]) -> list[int]:
    return [max(column) for column in zip(*[Point(x, x % 3) for x in xs])]


@case([], *SIZES)
def transposed(xs: list[int]) -> list[list[int]]:
    return [list(column) for column in zip(*[[x] * (2 + x % 3) for x in xs])]


@case(*SIZES)
def rows_that_grow_meanwhile(xs: list[int]) -> list[list[int]]:
    rows, columns = [[x] for x in xs], []
    for column in zip(*rows):
        columns.append(list(column))
        for row in rows[: 12 - 5 * len(columns)]:
            row.append(len(columns))
        if len(columns) > 3:
            break
    return columns


@case(others=SIZES)
def a_zip_that_is_asked_after_its_end(xs: list[int]) -> list[int]:
    rows = [iter([x] * (12 - i)) for i, x in enumerate(xs)]
    columns = zip(*rows)
    return [len(list(columns)), len(list(columns)), *rows[0]]


@case(*SIZES)
def rows_with_their_own_order(xs: list[int]) -> list[list[int]]:
    return [list(column) for column in zip(*[Backwards([x, 1]) for x in xs])]


@case(*SIZES[1:], others=[[], [1]])
def extremes(xs: list[int]) -> list[int]:
    return [min(*xs), max(*xs), max(*xs, key=lambda x: x % 4)]


@case(*SIZES)
def products(xs: list[int]) -> list[list[int]]:
    return [list(choice) for choice in itertools.product(*[(x, 1) for x in xs[:6]])]
