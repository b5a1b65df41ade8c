"""int. Each value has known bounds, which choose 64 or 128 bits and spare most overflow checks."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable

from chudf._compiler.builder import Builder
from chudf._compiler.ir import Value
from chudf._compiler.table import primitive, rule
from chudf._compiler.types import (
    BOOL,
    FLOAT,
    INT,
    U64_MAX,
    WIDE,
    Type,
    integer,
    is_wide,
)

_UNSIGNED = integer(0, U64_MAX)
_LONGEST_SHIFT = 1 << 16  # CPython runs out of memory somewhere beyond.


def is_within(type: Type, limits: Type) -> bool:
    return bool(limits.detail[0] <= type.detail[0] and type.detail[1] <= limits.detail[1])


def clamped(type: Type, limits: Type) -> Type:
    least, most = limits.detail
    return integer(*(min(max(bound, least), most) for bound in type.detail))


def _span(values: Iterable[int]) -> Type:
    ordered = sorted(values)
    return integer(ordered[0], ordered[-1])


def _corners(operate: Callable[[int, int], int], x: Type, y: Type) -> Type:
    return _span(operate(i, j) for i in x.detail for j in y.detail)


def _wrapping(result: Value, template: str, low: tuple[int, ...] = (0, 1), name: str = "") -> Value:
    assert result.origin
    result.origin.wrapping, result.origin.name = (template, low), name
    return result


def require_within(b: Builder, value: Value, limits: Type, error: type | None = None) -> Value:
    """The int, with the tighter bounds that it has passed."""
    if is_within(value.type, limits):
        return value
    least, most = map(b.constant, limits.detail)
    b.require(b.test("{0} >= {1} && {0} <= {2}", value, least, most), error)
    return b.copy(value, clamped(value.type, limits))


def _ring(symbol: str, name: str, operate: Callable[[int, int], int]) -> None:
    low_bits = f"(uint64_t){{0}} {symbol} (uint64_t){{1}}"

    @rule(symbol, "integer integer")
    def lower(b: Builder, x: Value, y: Value) -> Value:
        if x.is_constant and y.is_constant:
            return b.constant(operate(x.constant, y.constant))
        exact = _corners(operate, x.type, y.type)
        if is_within(exact, INT):
            type, template = exact, f"{{0}} {symbol} {{1}}"
        elif is_within(exact, _UNSIGNED) and symbol == "*":
            type, template = exact, low_bits
        elif symbol != "*" and not (b.is_roomy or is_wide(x.type) or is_wide(y.type)):
            type, template = clamped(exact, INT), f"rt_{name}({{0}}, {{1}})"
        elif is_within(exact, WIDE):
            type, template = exact, f"(Wide){{0}} {symbol} {{1}}"
        else:
            type, template = clamped(exact, WIDE), f"rt_wide_{name}({{0}}, {{1}})"
        return _wrapping(b.pure(type, template, x, y), low_bits, name=symbol)


_ring("+", "add", operator.add)
_ring("-", "subtract", operator.sub)
_ring("*", "multiply", operator.mul)
rule("+ builtins.int builtins.round math.floor math.ceil math.trunc", "integer")(lambda b, x: x)
rule("-", "integer")(lambda b, x: b.apply("-", b.constant(0), x))
rule("~", "integer")(lambda b, x: b.apply("-", b.constant(-1), x))
rule("builtins.int", "")(lambda b: b.constant(0))
primitive("truth", "integer", BOOL, "{0} != 0", pure=True)


def _bitwise(symbol: str, operate: Callable[[int, int], int]) -> None:
    low_bits = f"(uint64_t){{0}} {symbol} (uint64_t){{1}}"
    primitive(symbol, "bool bool", BOOL, f"{{0}} {symbol} {{1}}", pure=True)

    @rule(symbol, "integer integer")
    def lower(b: Builder, x: Value, y: Value) -> Value:
        if x.is_constant and y.is_constant:
            return b.constant(operate(x.constant, y.constant))
        masks = [value for value in (x, y) if symbol == "&" and is_within(value.type, _UNSIGNED)]
        if masks:
            # Only the mask bounds the result. The other side may wrap, and then has no bounds.
            mask = min(masks, key=lambda value: (not value.is_constant, value.type.detail[1]))
            result = b.pure(integer(0, mask.type.detail[1]), low_bits, y if mask is x else x, mask)
            return _wrapping(result, low_bits, (0,), "mask")
        bounds = [*x.type.detail, *y.type.detail]
        size = 1 << max((~bound if bound < 0 else bound).bit_length() for bound in bounds)
        type = integer(-size if min(bounds) < 0 else 0, size - 1)
        template = low_bits if is_within(type, _UNSIGNED) else f"{{0}} {symbol} {{1}}"
        return _wrapping(b.pure(type, template, x, y), low_bits)


_bitwise("&", operator.and_)
_bitwise("|", operator.or_)
_bitwise("^", operator.xor)


def _shift_count(b: Builder, count: Value) -> Value:
    return require_within(b, count, integer(0, INT.detail[1]), ValueError)


def _unsigned_factors(product: Value) -> list[Value] | None:
    """Their product may need all 128 bits, which is one more than a Wide has."""
    origin = product.origin
    if origin and origin.name == "*" and not is_within(product.type, _UNSIGNED):
        factors = list(origin.operands)
        return factors if all(is_within(factor.type, _UNSIGNED) for factor in factors) else None
    return None


@rule("<<", "integer int")
def _shift_left(b: Builder, x: Value, count: Value) -> Value:
    count = require_within(b, _shift_count(b, count), integer(0, _LONGEST_SHIFT))
    if x.is_constant and count.is_constant:
        return b.constant(x.constant << count.constant)
    exact = _corners(operator.lshift, x.type, clamped(count.type, integer(0, 128)))
    low_bits = "{1} < 64 ? (uint64_t){0} << {1} : 0"
    if is_within(exact, INT) or is_within(exact, _UNSIGNED):
        template = low_bits
    else:
        template = f"rt_{'wrapping' if is_within(exact, WIDE) else 'wide'}_shift_left({{0}}, {{1}})"
    return _wrapping(b.pure(clamped(exact, WIDE), template, x, count), low_bits, (0,))


@rule(">>", "integer int")
def _shift_right(b: Builder, x: Value, count: Value) -> Value:
    count = _shift_count(b, count)
    if x.is_constant and count.is_constant:
        return b.constant(x.constant >> count.constant)
    factors = _unsigned_factors(x)
    if factors and count.is_constant and 0 < count.constant < 128:
        most = factors[0].type.detail[1] * factors[1].type.detail[1] >> count.constant
        template = "(UnsignedWide)(uint64_t){0} * (uint64_t){1} >> {2}"
        return b.pure(integer(0, most), template, *factors, count)
    type = _corners(operator.rshift, x.type, clamped(count.type, integer(0, 128)))
    if is_within(x.type, _UNSIGNED):
        return b.pure(type, "{1} < 64 ? (uint64_t){0} >> {1} : 0", x, count)
    return b.pure(type, f"rt_{'wide_' * is_wide(x.type)}shift_right({{0}}, {{1}})", x, count)


def _divisor(b: Builder, y: Value) -> Type:
    """The bounds of a divisor that has passed the test for 0."""
    least, most = y.type.detail
    if least <= 0 <= most:
        b.require(b.truth(y), ZeroDivisionError)
    return integer(least or 1, max(most, least or 1))


def _is_power_of_two(y: Value) -> bool:
    return y.is_constant and y.constant > 0 and not y.constant & (y.constant - 1)


def _divide(b: Builder, type: Type, symbol: str, name: str, x: Value, y: Value) -> Value:
    if is_within(x.type, _UNSIGNED) and is_within(y.type, _UNSIGNED):
        return b.pure(type, f"(uint64_t){{0}} {symbol} (uint64_t){{1}}", x, y)
    if is_wide(x.type) or is_wide(y.type):
        return b.pure(clamped(type, WIDE), f"rt_wide_{name}({{0}}, {{1}})", x, y)
    return b.pure(clamped(type, INT), f"rt_{name}({{0}}, {{1}})", x, y)


@rule("//", "integer integer")
def _floor_divide(b: Builder, x: Value, y: Value) -> Value:
    divisor = _divisor(b, y)
    if x.is_constant and y.is_constant:
        return b.constant(x.constant // y.constant)
    if _is_power_of_two(y):
        return _shift_right(b, x, b.constant(y.constant.bit_length() - 1))
    size = max(map(abs, x.type.detail))
    is_positive = divisor.detail[0] > 0
    type = _corners(operator.floordiv, x.type, divisor) if is_positive else integer(-size, size)
    return _divide(b, type, "/", "floor_divide", x, y)


@rule("%", "integer integer")
def _modulo(b: Builder, x: Value, y: Value) -> Value:
    least, most = _divisor(b, y).detail
    if x.is_constant and y.is_constant:
        return b.constant(x.constant % y.constant)
    if _is_power_of_two(y):
        return b.apply("&", x, b.constant(y.constant - 1))
    type, factors = integer(min(0, least + 1), max(0, most - 1)), _unsigned_factors(x)
    if factors and is_within(y.type, _UNSIGNED) and x.type.detail[1] == WIDE.detail[1]:
        return b.pure(type, "rt_multiply_modulo({0}, {1}, {2})", *factors, y)
    return _divide(b, type, "%", "modulo", x, y)


@rule("/", "integer integer")
def _true_divide(b: Builder, x: Value, y: Value) -> Value:
    _divisor(b, y)
    if x.is_constant and y.is_constant:
        return b.constant(x.constant / y.constant)
    return b.pure(FLOAT, "rt_divide({0}, {1})", x, y)


@rule("** builtins.pow", "integer int")
def _power(b: Builder, x: Value, y: Value) -> Value:
    if y.is_constant and x.is_constant and 0 <= y.constant < 128:
        return b.constant(x.constant**y.constant)
    if y.is_constant and y.constant == 2:
        return b.apply("*", x, x)

    def whole() -> Value:
        type = integer(0, WIDE.detail[1]) if x.type.detail[0] >= 0 else WIDE
        return b.call(type, "rt_power({0}, {1})", x, y)

    if y.type.detail[0] >= 0:
        return whole()
    is_whole = b.apply(">=", y, b.constant(0))
    return b.when(is_whole, whole, lambda: b.apply("**", b.as_float(x), y))


@rule("builtins.abs", "integer")
def _absolute(b: Builder, x: Value) -> Value:
    if x.type.detail[0] >= 0:
        return x
    type = clamped(integer(0, max(map(abs, x.type.detail))), WIDE if is_wide(x.type) else INT)
    return b.pure(type, f"{{0}} < 0 ? rt_{'wide_' * is_wide(x.type)}subtract(0, {{0}}) : {{0}}", x)


def _extreme(name: str, symbol: str, choose: Callable[[int, int], int]) -> None:
    @rule(name, "exact_int exact_int")
    def lower(b: Builder, x: Value, y: Value) -> Value:
        type = integer(*map(choose, x.type.detail, y.type.detail))
        return b.pure(type, f"{{1}} {symbol} {{0}} ? {{1}} : {{0}}", x, y)


_extreme("lesser", "<", min)
_extreme("greater", ">", max)


@rule("builtins.pow", "integer integer integer")
def _power_modulo(b: Builder, base: Value, exponent: Value, modulus: Value) -> Value:
    type = clamped(integer(0, modulus.type.detail[1]), _UNSIGNED)
    return b.call(type, "rt_power_modulo({0}, {1}, {2})", base, exponent, modulus)


@rule("math.gcd", "integer*")
def _greatest_divisor(b: Builder, *values: Value) -> Value:
    result = b.constant(0)
    for value in values:
        most = max(map(abs, (*result.type.detail, *value.type.detail)))
        result = b.pure(clamped(integer(0, most), WIDE), "rt_gcd({0}, {1})", result, value)
    return result


primitive(".bit_length", "integer", integer(0, 128), "rt_bit_length({0})", pure=True)
primitive(".bit_count", "integer", integer(0, 128), "rt_bit_count({0})", pure=True)
