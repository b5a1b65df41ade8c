"""Loops that append to a list while they read it, or another name for it."""

from case import case


@case([], [5, 8, 3, 6, 12, 7])
def running_total(xs: list[int]) -> list[int]:
    totals = [0]
    for x in xs * 9:
        totals.append(totals[-1] + x % 1000)
    return totals


@case([], [2.0, 1.0, 3.0])
def without_repeats(xs: list[float]) -> list[float]:
    kept = []
    for x in xs * 2:
        if not kept or kept[-1] < x:
            kept.append(x)
    return kept


@case(([3, 8, 4, 6], True), ([3, 8, 4, 6], False))
def through_another_name(xs: list[int], is_same: bool) -> list[int]:
    first = [1]
    second = first if is_same else [2]
    for x in xs * 9:
        first.append(second[-1] + len(second) + x % 7)
        second.append(first[-1] % 11 + len(first))
    return first + second


@case(([3, 8, 4, 6], True), ([3, 8, 4, 6], False))
def reads_another_name(xs: list[int], is_same: bool) -> list[int]:
    first = [1]
    second = first if is_same else [2]
    for x in xs * 9:
        first.append(second[-1] + len(second) + first[-1] % 5 + x % 7)
    return first


@case(([3, 8, 4, 6], True), ([3, 8, 4, 6], False))
def sets_the_last_through_another_name(xs: list[int], is_same: bool) -> list[int]:
    first = [1]
    second = first if is_same else [2]
    for x in xs:
        second[-1] = x % 9
        first.append(first[-1] + 1)
    return first


@case([], [5, 8, 3, 6, 12, 7])
def sets_and_pops(xs: list[int]) -> list[int]:
    stack, counts = [0], [0]
    for x in xs:
        counts[-1] += x % 5
        counts.append(counts[-1])
    for x in xs:
        if x % 3 == 0 and len(stack) > 1:
            stack.pop()
        stack.append(stack[-1] + x % 10)
    return stack + counts


@case([], [5, 8, 3, 6, 12, 7])
def from_the_row_before(xs: list[int]) -> list[int]:
    previous = [1]
    for x in xs[:30]:
        current = [x % 3] if x % 4 else previous
        for j in range(min(len(previous), 20)):
            current.append((previous[j] + current[-1] + len(previous)) % 1000)
        previous = current
    return previous
