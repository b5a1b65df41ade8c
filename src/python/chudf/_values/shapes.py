"""The rules of type inference, which Python values and text share.

A shape is a type that is still being worked out: a scalar's name, or a tuple of a family and its
parameters, such as ("Array", ("Nullable", "Int64")).
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import Any, Union

from _chudf import MAX_NESTING, Type, parse_type, quote_identifier

Shape = Union[str, tuple[Any, ...]]

NULL: Shape = ("Nullable", "Nothing")
TOO_DEEP = f"the value's nesting is over the limit of {MAX_NESTING}"


def _spell(shape: Shape) -> str:
    if isinstance(shape, str):
        return shape
    family, *parameters = shape
    if family == "field":
        return f"{quote_identifier(parameters[0])} {_spell(parameters[1])}"
    return f"{family}({', '.join(map(_spell, parameters))})"


def to_type(shape: Shape) -> Type:
    return parse_type(_spell(shape))


def of_integer(value: int) -> str:
    """Int64, or the first wider type that fits."""
    for bits in (64, 128, 256):
        if -(2 ** (bits - 1)) <= value < 2 ** (bits - 1):
            return f"Int{bits}"
        if 0 <= value < 2**bits:
            return f"UInt{bits}"
    return "Int256"  # Its converter reports that the number does not fit.


def nullable(shape: Shape) -> Shape:
    """ClickHouse has no Nullable container, but a Dynamic holds both a container and NULL."""
    if shape[0] == "Nullable":
        return shape
    return ("Nullable", shape) if isinstance(shape, str) and shape != "Dynamic" else "Dynamic"


def _merge(a: Shape, b: Shape) -> Shape:
    if a == b or b == "Nothing":
        return a
    if a == "Nothing":
        return b
    if isinstance(a, tuple) and isinstance(b, tuple) and a[0] == b[0] == "Array":
        return "Array", _merge(a[1], b[1])
    if "Nullable" in (a[0], b[0]):
        return nullable(_merge(*(s[1] if s[0] == "Nullable" else s for s in (a, b))))
    return "Dynamic"


def common(shapes: Iterable[Shape]) -> Shape:
    """The shape that holds a value of each, which is Dynamic where they are unlike."""
    nothing: Shape = "Nothing"
    return reduce(_merge, shapes, nothing)
