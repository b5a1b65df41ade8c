"""float, and the functions of math that libm answers."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable

from chudf._compiler.builder import Builder
from chudf._compiler.ir import Value
from chudf._compiler.table import primitive, rule
from chudf._compiler.types import BOOL, FLOAT, INT


def _arithmetic(symbol: str, operate: Callable[[float, float], float], template: str = "") -> None:
    @rule(symbol, "real real")
    def lower(b: Builder, x: Value, y: Value) -> Value:
        if symbol in ("/", "//", "%"):
            b.require(b.truth(y), ZeroDivisionError)
        if x.is_constant and y.is_constant:
            return b.constant(operate(x.constant, y.constant))
        return b.pure(FLOAT, template or f"{{0}} {symbol} {{1}}", x, y)


_arithmetic("+", operator.add)
_arithmetic("-", operator.sub)
_arithmetic("*", operator.mul)
_arithmetic("/", operator.truediv)
_arithmetic("//", operator.floordiv, "rt_float_floor_divide({0}, {1})")
_arithmetic("%", operator.mod, "rt_float_modulo({0}, {1})")
rule("+ builtins.float", "real")(lambda b, x: x)
rule("builtins.float", "")(lambda b: b.constant(0.0))
rule("builtins.divmod", "number number")(
    lambda b, x, y: b.pack([b.apply("//", x, y), b.apply("%", x, y)])
)


@rule("-", "float")
def _negative(b: Builder, x: Value) -> Value:
    return b.constant(-x.constant) if x.is_constant else b.pure(FLOAT, "-{0}", x)


primitive("truth", "float", BOOL, "{0} != 0", pure=True)
rule("** builtins.pow math.pow", "real real")(
    lambda b, x, y: b.call(
        FLOAT, "rt_square({0})" if y.constant == 2 else "rt_float_power({0}, {1})", x, y
    )
)
primitive("builtins.abs math.fabs", "real", FLOAT, "__builtin_fabs({0})", pure=True)
primitive("lesser", "float float", FLOAT, "{1} < {0} ? {1} : {0}", pure=True)
primitive("greater", "float float", FLOAT, "{1} > {0} ? {1} : {0}", pure=True)
primitive("builtins.int math.trunc", "float", INT, "rt_truncate({0})")
primitive("math.floor", "float", INT, "rt_floor({0})")
primitive("math.ceil", "float", INT, "rt_ceil({0})")
primitive("math.isnan", "real", BOOL, "{0} != {0}", pure=True)
primitive("math.isinf", "real", BOOL, "__builtin_isinf({0}) != 0", pure=True)
primitive("math.isfinite", "real", BOOL, "__builtin_isfinite({0})", pure=True)
primitive(".is_integer", "float", BOOL, "__builtin_isfinite({0}) && rt_nearest({0}) == {0}", True)
primitive("math.copysign", "real real", FLOAT, "__builtin_copysign({0}, rt_number({1}))", True)
primitive("math.atan2", "real real", FLOAT, "rt_atan2({0}, {1})")
primitive("math.fmod", "real real", FLOAT, "rt_fmod({0}, {1})")
rule("math.radians", "real")(lambda b, x: b.apply("*", x, b.constant(math.pi / 180)))
rule("math.degrees", "real")(lambda b, x: b.apply("*", x, b.constant(180 / math.pi)))

for _name in (
    *("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh"),
    *("atanh", "exp", "expm1", "log1p", "erf", "erfc"),
):
    primitive(f"math.{_name}", "real", FLOAT, f"rt_{_name}({{0}})")


@rule("builtins.round", "number:float ndigits:int|none?")
def _round(b: Builder, x: Value, digits: Value | None) -> Value:
    if not digits or digits.kind == "none":
        return b.call(INT, "rt_truncate(rt_nearest({0}))", x)
    return b.call(FLOAT, "rt_round_to({0}, {1})", x, digits)


@rule("math.sqrt", "real")
def _square_root(b: Builder, x: Value) -> Value:
    b.require(b.test("!({0} < 0)", x), ValueError)
    return b.pure(FLOAT, "__builtin_sqrt({0})", x)


def _logarithm(name: str) -> None:
    @rule(f"math.{name}", "real")
    def lower(b: Builder, x: Value) -> Value:
        b.require(b.test("!({0} <= 0)", x), ValueError)
        return b.call(FLOAT, f"rt_{name}({{0}})", x)


for _name in ("log", "log2", "log10"):
    _logarithm(_name)
rule("math.log", "real real")(
    lambda b, x, base: b.apply("/", b.apply("math.log", x), b.apply("math.log", base))
)


@rule("add_to_sum", "one float any")
def _add_to_sum(b: Builder, total: Value, error: Value, item: Value) -> Value:
    """One step of sum(), which from Python 3.12 on keeps the error of adding two floats."""
    kinds = {member.kind for member in item.type.parts} if item.kind == "union" else {item.kind}
    is_compensated = sys.version_info >= (3, 12) and "float" in (total.kind, *kinds)

    def add(one: Value) -> Value:
        if not is_compensated:
            return b.pack([b.apply("+", total, one), error])
        # An int of more than 64 bits ends the compensation, so those are left to CPython.
        x, y = (b.as_int64(value) if value.kind == "int" else value for value in (total, one))
        result = b.apply("+", x, y)
        if x.kind != "float" or (y.kind != "float" and sys.version_info < (3, 14)):
            return b.pack([result, error])
        lost = b.pure(FLOAT, "rt_lost_in_sum({0}, {1}, {2})", x, b.as_float(y), result)
        return b.pack([result, b.apply("+", error, lost)])

    return b.split(item, add)


@rule("end_sum", "one float")
def _end_sum(b: Builder, total: Value, error: Value) -> Value:
    if total.kind != "float" or error.is_constant:
        return total
    return b.pure(FLOAT, "{1} != 0 && __builtin_isfinite({1}) ? {0} + {1} : {0}", total, error)
