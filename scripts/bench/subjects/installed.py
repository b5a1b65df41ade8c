"""A file as a user would install it."""

from chudf import UInt64, udf


@udf(deterministic=True)
def add(a: UInt64, b: UInt64) -> UInt64:
    return a + b
