"""Where C's arithmetic is not Python's."""

import math
from typing import Optional

from case import case

from chudf import Float32, UInt8, UInt64

MASK = 2**64 - 1
LEAST, MOST = -(2**63), 2**63 - 1
NAN, INF = math.nan, math.inf
SIGNS = [(7, 2), (-7, 2), (7, -2), (-7, -2), (6, -3), (0, -5)]


@case((0, LEAST), (MASK, MOST), (2**63, -1))
def whole_ranges(a: UInt64, b: int) -> tuple[UInt64, int, bool, str]:
    return a, b, a > b, f"{a} {b}"


@case(0, 1, 2**63, MASK)
def masked_products(x: UInt64) -> UInt64:
    x = (x + 0x9E3779B97F4A7C15) & MASK
    x = ((x ^ (x >> 30)) * 0xBF58476D1CE4E5B9) & MASK
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB % 2**64
    return ((x << 17) | (x >> 47)) & MASK


@case((MASK, MASK, MASK - 58), (2**63, 2**63, 1_000_000_007), others=[(1, 1, 0)])
def reduced_product(a: UInt64, b: UInt64, m: UInt64) -> UInt64:
    return a * b % m


@case((LEAST, LEAST), (-1, MOST))
def masked_negative_product(a: int, b: int) -> UInt64:
    return a * b & MASK


@case(b"", b"\xff" * 40)
def hash_in_a_loop(data: bytes) -> UInt64:
    h = 0xCBF29CE484222325
    for byte in data:
        h ^= byte
        h *= 0x100000001B3
        h &= MASK
    return h


@case((1, 2), others=[(MOST, 1), (LEAST, -1)])
def overflow(a: int, b: int) -> tuple[int, int, int]:
    return a + b, a * b, -a


@case(5, 20, others=[21, 34, 35, 200])
def growth_past_every_width(n: UInt8) -> str:
    product = 1
    for i in range(1, n + 1):
        product *= i
    return str(product)


@case(*SIGNS, (LEAST, 3), (MOST, LEAST), others=[(LEAST, -1), (1, 0)])
def floored(a: int, b: int) -> tuple[int, int, tuple[int, int]]:
    return a // b, a % b, divmod(a, b)


@case(-7, -8, 7, LEAST)
def floored_by_constants(a: int) -> tuple[int, int, int, int, int]:
    return a // 4, a % 4, a // -4, a % -4, a >> 1


@case(*[(float(a), float(b)) for a, b in SIGNS], (1.0, 0.1), (-1e-20, 1.0), others=[(1.0, INF)])
def floored_floats(a: float, b: float) -> tuple[float, float]:
    return a // b, a % b


@case((2**53 + 1, 3), (MASK, MOST), (2**53 + 1, 1), (0, -5), (1, 2**53 + 1), others=[(1, 0)])
def exact_quotient(a: UInt64, b: int) -> float:
    return a / b


@case((2**53 + 1, 2.0**53), (MOST, 2.0**63), (LEAST, -(2.0**63)), (0, NAN), (MOST, INF), (1, 1.5))
def exact_comparison(a: int, x: float) -> tuple[bool, bool, bool, bool]:
    return a == x, a < x, a >= x, x != a


@case((1, 0), (-1, 64), (-5, 200), others=[(1, -1)])
def shifts(a: int, n: int) -> tuple[int, UInt64]:
    return a >> n, (a << n % 256) & MASK


@case(255, others=[256, -1])
def result_that_does_not_fit(a: int) -> UInt8:
    return a


@case(0.1, 1e-46, 16777217.0, others=[1e39, NAN])
def narrowed_float(x: float) -> Float32:
    return x


@case(3, others=[2**53 + 1])
def int_as_a_float_result(a: int) -> float:
    return a


@case((0.1, 10.0, -1.0), (1 + 2**-30, 1 - 2**-30, -1.0))
def no_contraction(a: float, b: float, c: float) -> float:
    return a * b + c


@case(1e16, -0.0, 0.1)
def no_fast_maths(x: float) -> tuple[float, float, float, float]:
    return (x + 1.0) - x, x + 0.0, x * 0.0, x / 10


@case(0.1, 3.3, 1e-3, 2.675, others=[-0.0, -INF, -8.0, 1e200])
def no_folded_powers(x: float) -> tuple[float, float, float, float, float]:
    return x**2, x**0.5, x**-1, x**3, math.pow(2.0, x)


@case([0.1] * 10, [1e100, 1.0, -1e100], [-0.0], [], others=[[INF, -INF], [1e308, 1e308]])
def sums(xs: list[float]) -> tuple[str, float, str]:
    return repr(sum(xs)), sum(xs, 0.0), repr(sum([1, *xs, 2**53 + 1, 0.1]))


@case(0.5, 1.5, 2.5, -0.5, 2.675, 0.125, 1e15 + 0.5, -0.001, others=[NAN, INF, 1e300])
def rounding(x: float) -> tuple[int, float, float, str]:
    return round(x), round(x, 2), round(x, -1), f"{x:.2f} {x:.0f}"


@case(0.1, 1e16, 1e15, 1e-5, 1e-4, 5e-324, -0.0, 1e22, 1e23, NAN, -INF)
def float_text(x: float) -> tuple[str, str]:
    return repr(x), f"{x}"


@case((1.0, 2.0), (0.0, -0.0), (-0.0, 0.0), others=[(NAN, 1.0), (1.0, NAN)])
def nan_in_extremes(a: float, b: float) -> tuple[float, float, float, float]:
    return min(a, b), max(a, b), min([a, b]), max([a, b, a])


@case([2.0, 0.0, -0.0, 0.0, 1.0], others=[[3.0, NAN, 1.0, 2.0], [NAN, 2.0, 1.0] * 30])
def nan_in_sorting(xs: list[float]) -> tuple[list[float], list[float]]:
    return sorted(xs), sorted(xs, reverse=True)


@case(1.0, others=[NAN])
def nan_is_found_by_identity(x: float) -> tuple[bool, bool, int, int]:
    return x in [x], (x, 1) == (x, 1), [x].count(x), len({x, x})


@case([], [0.5], [1.0, 2.0])
def int_becomes_float(xs: list[float]) -> str:
    total = 0
    for x in xs:
        total += x
    return str(total)


@case((1, 2.0), (2, 2.0), (3, 2.0))
def extremes_keep_their_type(a: int, x: float) -> str:
    return f"{max(a, x)} {max(x, a)} {min(a, x)} {a or x}"


@case((True, True), (False, True))
def bools_are_ints(a: bool, b: bool) -> str:
    return f"{a + b} {a & b} {a | 0} {-a} {max(a, 0)} {a * 1.0}"


@case((2, 3), (2, 0), others=[(2, -1), (0, -1)])
def power_changes_type(a: int, n: int) -> str:
    return str(a ** (n % 5 if n > 0 else max(n, -5)))


@case(1, 2)
def equal_keys_of_two_types(a: int) -> int:
    return (a in {1.0: 0}) + 2 * (a / 1 in {2: 0}) + 4 * ((a == 1) in {1: 0})


@case(None, 0, 4)
def none_or_int(a: Optional[int]) -> str:
    return f"{a} {a or 'no'} {a == 0}"
