"""int. Each value has known bounds, which choose 64 or 128 bits and spare most overflow checks."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable

from ..infer.builder import Builder
from ..infer.table import QUICK, primitive, rule
from ..ir.operations import Arithmetic
from ..ir.types import BOOL, FLOAT, INT, UNSIGNED, WIDE, Type, integer, is_wide, is_within
from ..ir.values import Value

_LONGEST_SHIFT = 1 << 16  # CPython runs out of memory somewhere beyond.


def clamped(type: Type, limits: Type) -> Type:
    least, most = limits.bounds
    return integer(*(min(max(bound, least), most) for bound in type.bounds))


def _span(values: Iterable[int]) -> Type:
    ordered = sorted(values)
    return integer(ordered[0], ordered[-1])


def _corners(operate: Callable[[int, int], int], x: Type, y: Type) -> Type:
    return _span(operate(i, j) for i in x.bounds for j in y.bounds)


def _compute(b: Builder, symbol: str, exact: Type, limits: Type, x: Value, y: Value) -> Value:
    """A result beyond the limits hands the row back."""
    op = Arithmetic(symbol, is_checked=not is_within(exact, limits))
    return b.add(op, clamped(exact, limits), x, y)


def require_within(b: Builder, value: Value, limits: Type, error: type | None = None) -> Value:
    """The int, with the tighter bounds that it has passed."""
    if is_within(value.type, limits):
        return value
    least, most = limits.bounds
    tests = [b.test(value, ">=", least)] if value.bounds[0] < least else []
    tests += [b.test(value, "<=", most)] if value.bounds[1] > most else []
    b.require(b.test(tests[0], "&&", tests[1]) if tests[1:] else tests[0], error)
    return b.copy(value, clamped(value.type, limits))


def _ring(symbol: str, operate: Callable[[int, int], int]) -> None:
    @rule(symbol, "integer integer")
    def lower(b: Builder, x: Value, y: Value) -> Value:
        if x.is_constant and y.is_constant:
            return b.constant(operate(x.constant, y.constant))
        may_widen = symbol == "*" or b.use.is_reduced or is_wide(x.type) or is_wide(y.type)
        return _compute(
            b, symbol, _corners(operate, x.type, y.type), WIDE if may_widen else INT, x, y
        )


_ring("+", operator.add)
_ring("-", operator.sub)
_ring("*", operator.mul)
rule("+ builtins.int builtins.round math.floor math.ceil math.trunc", "integer")(lambda b, x: x)
rule("-", "integer")(lambda b, x: b.apply("-", b.constant(0), x))
rule("~", "integer")(lambda b, x: b.apply("-", b.constant(-1), x))
rule("builtins.int", "")(lambda b: b.constant(0))
rule("truth", "integer")(lambda b, x: b.test(x, "!=", 0))


def _bitwise(symbol: str, operate: Callable[[int, int], int]) -> None:
    rule(symbol, "bool bool")(lambda b, x, y: b.operate(BOOL, symbol, x, y))

    @rule(symbol, "integer integer")
    def lower(b: Builder, x: Value, y: Value) -> Value:
        if x.is_constant and y.is_constant:
            return b.constant(operate(x.constant, y.constant))
        masks = [value for value in (x, y) if symbol == "&" and is_within(value.type, UNSIGNED)]
        if masks:
            # Only the mask bounds the result. The other side may wrap, and then has no bounds.
            mask = min(masks, key=lambda value: (not value.is_constant, value.bounds[1]))
            op = Arithmetic("&", is_mask=True)
            return b.add(op, integer(0, mask.bounds[1]), y if mask is x else x, mask)
        bounds = [*x.bounds, *y.bounds]
        size = 1 << max((~bound if bound < 0 else bound).bit_length() for bound in bounds)
        type = integer(-size if min(bounds) < 0 else 0, size - 1)
        return b.add(Arithmetic(symbol), type, x, y)


_bitwise("&", operator.and_)
_bitwise("|", operator.or_)
_bitwise("^", operator.xor)


def _shift_count(b: Builder, count: Value) -> Value:
    return require_within(b, count, integer(0, INT.bounds[1]), ValueError)


def _unsigned_factors(product: Value) -> list[Value] | None:
    """Their product may need all 128 bits, which is one more than a Wide has."""
    origin = product.origin
    if (
        isinstance(origin, Arithmetic)
        and origin.symbol == "*"
        and not is_within(product.type, UNSIGNED)
    ):
        factors = list(origin.operands)
        return factors if all(is_within(factor.type, UNSIGNED) for factor in factors) else None
    return None


@rule("<<", "integer int")
def _shift_left(b: Builder, x: Value, count: Value) -> Value:
    count = require_within(b, _shift_count(b, count), integer(0, _LONGEST_SHIFT))
    if x.is_constant and count.is_constant:
        return b.constant(x.constant << count.constant)
    exact = _corners(operator.lshift, x.type, clamped(count.type, integer(0, 128)))
    if not is_within(exact, WIDE) and b.facts.flag("long"):
        return b.apply("long_shift", x, count)
    return _compute(b, "<<", exact, WIDE, x, count)


@rule(">>", "integer int")
def _shift_right(b: Builder, x: Value, count: Value) -> Value:
    count = _shift_count(b, count)
    if x.is_constant and count.is_constant:
        return b.constant(x.constant >> count.constant)
    factors = _unsigned_factors(x)
    if factors and count.is_constant and 0 < count.constant < 128:
        most = factors[0].bounds[1] * factors[1].bounds[1] >> count.constant
        return b.quick(integer(0, most), "rt_multiply_shift", *factors, count)
    type = _corners(operator.rshift, x.type, clamped(count.type, integer(0, 128)))
    return b.add(Arithmetic(">>"), type, x, count)


def _divisor(b: Builder, y: Value) -> Type:
    """The bounds of a divisor that has passed the test for 0."""
    least, most = y.bounds
    if least <= 0 <= most:
        b.require(b.truth(y), ZeroDivisionError)
    return integer(least or 1, max(most, least or 1))


def _is_power_of_two(y: Value) -> bool:
    return y.is_constant and y.constant > 0 and not y.constant & (y.constant - 1)


def _divide(b: Builder, type: Type, symbol: str, x: Value, y: Value) -> Value:
    return _compute(b, symbol, type, WIDE if is_wide(x.type) or is_wide(y.type) else INT, x, y)


@rule("//", "integer integer")
def _floor_divide(b: Builder, x: Value, y: Value) -> Value:
    divisor = _divisor(b, y)
    if x.is_constant and y.is_constant:
        return b.constant(x.constant // y.constant)
    if _is_power_of_two(y):
        return _shift_right(b, x, b.constant(y.constant.bit_length() - 1))
    size = max(map(abs, x.bounds))
    is_positive = divisor.bounds[0] > 0
    type = _corners(operator.floordiv, x.type, divisor) if is_positive else integer(-size, size)
    return _divide(b, type, "//", x, y)


@rule("%", "integer integer")
def _modulo(b: Builder, x: Value, y: Value) -> Value:
    least, most = _divisor(b, y).bounds
    if x.is_constant and y.is_constant:
        return b.constant(x.constant % y.constant)
    if _is_power_of_two(y):
        return b.apply("&", x, b.constant(y.constant - 1))
    type, factors = integer(min(0, least + 1), max(0, most - 1)), _unsigned_factors(x)
    if factors and is_within(y.type, UNSIGNED) and x.bounds[1] == WIDE.bounds[1]:
        return b.quick(type, "rt_multiply_modulo", *factors, y)
    return _divide(b, type, "%", x, y)


@rule("/", "integer integer")
def _true_divide(b: Builder, x: Value, y: Value) -> Value:
    _divisor(b, y)
    if x.is_constant and y.is_constant:
        return b.constant(x.constant / y.constant)
    return b.quick(FLOAT, "rt_divide", x, y)


@rule("** builtins.pow", "integer int")
def _power(b: Builder, x: Value, y: Value) -> Value:
    if y.is_constant and x.is_constant and 0 <= y.constant <= 1024:
        return b.constant(x.constant**y.constant)
    if y.is_constant and y.constant == 2:
        return b.apply("*", x, x)

    def whole() -> Value:
        type = integer(0, WIDE.bounds[1]) if x.bounds[0] >= 0 else WIDE
        return b.call(type, "rt_power", x, y)

    if y.bounds[0] >= 0:
        return whole()
    is_whole = b.apply(">=", y, b.constant(0))
    return b.when(is_whole, whole, lambda: b.apply("**", b.as_float(x), y))


@rule("builtins.abs", "integer")
def _absolute(b: Builder, x: Value) -> Value:
    if x.bounds[0] >= 0:
        return x
    limits = WIDE if is_wide(x.type) else INT
    type = clamped(integer(0, max(map(abs, x.bounds))), limits)
    negated = _compute(b, "-", integer(-x.bounds[1], -x.bounds[0]), limits, b.constant(0), x)
    return b.select(type, b.test(x, "<", 0), negated, x)


def _extreme(name: str, symbol: str, choose: Callable[[int, int], int]) -> None:
    @rule(name, "exact_int exact_int")
    def lower(b: Builder, x: Value, y: Value) -> Value:
        type = integer(*map(choose, x.bounds, y.bounds))
        return b.select(type, b.test(y, symbol, x), y, x)


_extreme("lesser", "<", min)
_extreme("greater", ">", max)


@rule("builtins.pow", "integer integer integer")
def _power_modulo(b: Builder, base: Value, exponent: Value, modulus: Value) -> Value:
    type = clamped(integer(0, modulus.bounds[1]), UNSIGNED)
    return b.call(type, "rt_power_modulo", base, exponent, modulus)


@rule("math.gcd", "integer*")
def _greatest_divisor(b: Builder, *values: Value) -> Value:
    result = b.constant(0)
    for value in values:
        most = max(map(abs, (*result.bounds, *value.bounds)))
        result = b.pure(clamped(integer(0, most), WIDE), "rt_gcd", result, value)
    return result


primitive(".bit_length", "integer", integer(0, 128), "rt_bit_length", QUICK)
primitive(".bit_count", "integer", integer(0, 128), "rt_bit_count", QUICK)
