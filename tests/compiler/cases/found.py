"""What generated programs found, each shrunk."""

import math

from case import case


@case((1, 2))
def a_name_twice_in_one_target(a: int, b: int) -> int:
    """Python 3.11.2 keeps the first value."""
    last = 0
    if a > b:
        last, last = a, b
    return last + b


@case(0, others=[1])
def a_literal_nan_for_cpython(a: int) -> float:
    return math.ldexp(float("nan"), a) if a else 0.0
