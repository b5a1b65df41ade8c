"""Operators on instances, which try each operand's method in CPython's order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from functools import partial

from ..infer import table
from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.types import (
    BOOL,
    OBJECT,
    Static,
)
from ..ir.values import Nothing, Value
from ..primitives import comparisons
from . import classes, instances
from .classes import is_custom
from .inherited import from_object
from .outside import Known
from .special import (
    ARITHMETIC,
    COMPARISONS,
    UNARY,
    Keywords,
    call_method,
    find,
    is_python,
    override,
)

_SEQUENCES = (str, bytes, bytearray, list, tuple, deque)


def _takes(symbol: str, x: Value, y: Value, cls: type, other: type | None) -> bool:
    """Whether x's builtin class takes y itself, rather than leave it to y's method in Python."""
    if cls in (bool, int, float):
        return other in (bool, int) or other is cls
    if cls in _SEQUENCES and symbol in ("+", "*") and not is_custom(x.type):
        return False  # Joining and repeating are the last things that CPython tries.
    if cls is not other or (cls in _SEQUENCES and symbol not in COMPARISONS):
        raise table.missing(symbol, [x, y], {})
    return True


def _builtin_side(
    b: Builder,
    symbol: str,
    method: Known | None,
    x: Value,
    y: Value,
    is_reflected: bool,
    has_rival: bool,
) -> Value | None:
    """What the C code of x's class makes of it, or None for NotImplemented.

    With `has_rival`, y's class has a method in Python for this operator.
    """
    if x.type is OBJECT and symbol in ("==", "!="):
        b.require(b.quick(BOOL, "rt_equals_only_itself", x))
        return None
    ours, theirs = (instances.builtin_value(b, value) for value in (x, y))
    if is_custom(x.type) and not method:
        return None
    if method and method.value.__objclass__ in (object, type):
        return from_object(b, method.value.__name__, x, y) if symbol in ("==", "!=") else None
    cls = classes.class_of(ours.type) if ours else None
    # These are known to decline an operand of a user's class.
    homes = ("builtins", "collections", *(() if symbol in COMPARISONS else ("datetime",)))
    if not cls or cls.__module__ not in homes:
        raise table.missing(symbol, [x, y], {})
    if x.kind in ("keys", "items") and symbol not in COMPARISONS:
        raise table.missing(symbol, [x, y], {})  # A view takes any iterable.
    if symbol == "%" and cls in _SEQUENCES and not is_reflected and (has_rival or not theirs):
        raise table.missing(symbol, [x, y], {})  # And a template takes anything.
    if not ours or not theirs:
        return None
    if symbol == "%" and cls in _SEQUENCES and not is_reflected:
        if cls is not str:
            raise table.missing(symbol, [x, y], {})
        b.require(b.apply("contains", ours, b.constant("%")))  # Or it gives back the receiver.
        return b.apply(symbol, ours, y)
    families = [comparisons.FAMILIES.get(value.kind) for value in (ours, theirs)]
    if symbol in ("==", "!=") and None not in families and families[0] != families[1]:
        return None
    if has_rival and not _takes(symbol, x, y, cls, classes.class_of(theirs.type)):
        return None
    return b.apply(symbol, *((theirs, ours) if is_reflected else (ours, theirs)))


def _binary(b: Builder, symbol: str, given: list[Value], keywords: Keywords) -> Value | None:
    if len(given) == 1 and symbol in UNARY:
        return call_method(b, find(b, given[0], UNARY[symbol]) or b.fail(TypeError), given[0])
    if len(given) != 2 or keywords:
        return None
    x, y = given
    if symbol == "%" and x.kind in ("str", "char", "bytes"):
        is_text = issubclass(classes.class_of(y.type) or object, classes.CLASSES[x.kind])
        if not is_text or not is_python(find(b, y, "rmod")):
            return None
    name, reflected = COMPARISONS.get(symbol) or (ARITHMETIC[symbol], "r" + ARITHMETIC[symbol])
    sides = [(find(b, x, name), x, y, False), (find(b, y, reflected), y, x, True)]
    is_custom_pair = any(is_python(method) for method, *_ in sides)
    if symbol == "|" and any(map(classes.class_in, given)) and not is_custom_pair:
        return None
    ours, theirs = (classes.class_of(value.type) for value in given)
    if ours is theirs and symbol not in COMPARISONS:
        sides.pop()
    elif ours and theirs and ours is not theirs and ours in theirs.__mro__ and is_custom(y.type):
        is_overridden = sides[1][0] is not find(b, x, reflected) and is_python(sides[1][0])
        sides = sides[::-1] if symbol in COMPARISONS or is_overridden else sides

    def attempt(index: int) -> Value:
        if index == len(sides):
            if symbol not in ("==", "!="):
                is_sequence = any(
                    hasattr(cls, "__getitem__") and not hasattr(cls, "__radd__")
                    for cls in (ours, theirs)
                )
                b.fail(None if is_sequence else TypeError)
            is_one = b.apply("is", x, y)
            return is_one if symbol == "==" else b.negate(is_one)
        method, own, other, is_reflected = sides[index]
        if method and is_python(method):
            result: Value | None = call_method(b, method, own, other)
        else:
            has_rival = any(is_python(side[0]) for side in sides)
            result = _builtin_side(b, symbol, method, own, other, is_reflected, has_rival)
        return _unless_declined(b, result, partial(attempt, index + 1))

    return attempt(0)


def _power(b: Builder, entry: str, given: list[Value], keywords: Keywords) -> Value:
    if len(given) != 2 or keywords:
        raise table.missing(entry, given, keywords)
    return b.apply("**", *given)


@rule("may_extend", "any")
def _may_extend(b: Builder, items: Value) -> None:
    """For a list's `+=`, CPython first offers the sum to the other operand."""
    b.require(b.holds(items, lambda type: not is_python(find(b, Nothing(type), "radd"))))


def _unless_declined(b: Builder, result: Value | None, otherwise: Callable[[], Value]) -> Value:
    if not result:
        return otherwise()
    declined = Static("static", b.outside.known(NotImplemented))
    is_declined = b.holds(result, lambda type: type == declined)
    return b.when(is_declined, otherwise, lambda: b.excluding(result, declined))


def _in_place(b: Builder, symbol: str, given: list[Value], keywords: Keywords) -> Value:
    x, y = given
    method = find(b, x, "i" + ARITHMETIC[symbol[:-1]])
    if method and not is_python(method):
        b.apply(symbol, instances.builtin_value(b, x) or b.fail(None), y)
        return x
    return _unless_declined(
        b, call_method(b, method, x, y) if method else None, lambda: b.apply(symbol[:-1], x, y)
    )


@rule("has_builtin_order", "any")
def _has_builtin_order(b: Builder, value: Value) -> Value:
    return b.constant(not any(is_python(find(b, value, name)) for name in ("lt", "gt", "eq")))


override(_binary, 2, *ARITHMETIC, *COMPARISONS, "~")
override(_in_place, 1, *(f"{symbol}=" for symbol in ARITHMETIC if "." not in symbol))
override(_power, 3, "builtins.pow")
table.OUTLINED.update(ARITHMETIC, COMPARISONS, (f"{symbol}=" for symbol in ARITHMETIC))
