"""float, and the functions of math that libm answers."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable

from ..infer.builder import Builder
from ..infer.table import QUICK, primitive, rule
from ..ir.operations import Effect
from ..ir.types import BOOL, FLOAT, INT
from ..ir.values import Value

_MAY_FAIL = Effect.HANDS_BACK


def _arithmetic(symbol: str, operate: Callable[[float, float], float], function: str = "") -> None:
    @rule(symbol, "real real")
    def lower(b: Builder, x: Value, y: Value) -> Value:
        if symbol in ("/", "//", "%"):
            b.require(b.truth(y), ZeroDivisionError)
        if x.is_constant and y.is_constant:
            return b.constant(operate(x.constant, y.constant))
        return b.quick(FLOAT, function, x, y) if function else b.operate(FLOAT, symbol, x, y)


_arithmetic("+", operator.add)
_arithmetic("-", operator.sub)
_arithmetic("*", operator.mul)
_arithmetic("/", operator.truediv)
_arithmetic("//", operator.floordiv, "rt_float_floor_divide")
_arithmetic("%", operator.mod, "rt_float_modulo")
rule("+ builtins.float", "real")(lambda b, x: x)
rule("builtins.float", "")(lambda b: b.constant(0.0))
rule("builtins.divmod", "number number")(
    lambda b, x, y: b.pack([b.apply("//", x, y), b.apply("%", x, y)])
)


@rule("-", "float")
def _negative(b: Builder, x: Value) -> Value:
    return b.constant(-x.constant) if x.is_constant else b.operate(FLOAT, "-", x)


rule("truth", "float")(lambda b, x: b.test(x, "!=", b.constant(0.0)))


@rule("** builtins.pow math.pow", "real real")
def _power(b: Builder, x: Value, y: Value) -> Value:
    if y.constant == 2:
        return b.primitive(FLOAT, "rt_square", _MAY_FAIL, x)
    return b.primitive(FLOAT, "rt_float_power", _MAY_FAIL, x, y)


primitive("builtins.abs math.fabs", "real", FLOAT, "__builtin_fabs", QUICK)
rule("lesser", "float float")(lambda b, x, y: b.select(FLOAT, b.test(y, "<", x), y, x))
rule("greater", "float float")(lambda b, x, y: b.select(FLOAT, b.test(y, ">", x), y, x))
primitive("builtins.int math.trunc", "float", INT, "rt_truncate", _MAY_FAIL)
primitive("math.floor", "float", INT, "rt_floor", _MAY_FAIL)
primitive("math.ceil", "float", INT, "rt_ceil", _MAY_FAIL)
rule("math.isnan", "real")(lambda b, x: b.test(x, "!=", x))
primitive("math.isinf", "real", BOOL, "__builtin_isinf", QUICK)
primitive("math.isfinite", "real", BOOL, "__builtin_isfinite", QUICK)
primitive(".is_integer", "float", BOOL, "rt_is_whole", QUICK)
primitive("math.copysign", "real real", FLOAT, "rt_copy_sign", QUICK)
primitive("math.atan2", "real real", FLOAT, "rt_atan2", _MAY_FAIL)
primitive("math.fmod", "real real", FLOAT, "rt_fmod", _MAY_FAIL)
rule("math.radians", "real")(lambda b, x: b.apply("*", x, b.constant(math.pi / 180)))
rule("math.degrees", "real")(lambda b, x: b.apply("*", x, b.constant(180 / math.pi)))

for _name in (
    *("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh"),
    *("atanh", "exp", "expm1", "log1p", "erf", "erfc"),
):
    primitive(f"math.{_name}", "real", FLOAT, f"rt_{_name}", _MAY_FAIL)


@rule("builtins.round", "number:float ndigits:int|none?")
def _round(b: Builder, x: Value, digits: Value | None) -> Value:
    if not digits or digits.kind == "none":
        return b.primitive(INT, "rt_truncate", _MAY_FAIL, b.quick(FLOAT, "rt_nearest", x))
    return b.primitive(FLOAT, "rt_round_to", _MAY_FAIL, x, digits)


@rule("math.sqrt", "real")
def _square_root(b: Builder, x: Value) -> Value:
    b.require(b.negate(b.test(x, "<", b.constant(0.0))), ValueError)
    return b.quick(FLOAT, "__builtin_sqrt", x)


def _logarithm(name: str) -> None:
    @rule(f"math.{name}", "real")
    def lower(b: Builder, x: Value) -> Value:
        b.require(b.negate(b.test(x, "<=", b.constant(0.0))), ValueError)
        return b.primitive(FLOAT, f"rt_{name}", _MAY_FAIL, x)


for _name in ("log", "log2", "log10"):
    _logarithm(_name)
rule("math.log", "real real")(
    lambda b, x, base: b.apply("/", b.apply("math.log", x), b.apply("math.log", base))
)


@rule("add_to_sum", "one float any")
def _add_to_sum(b: Builder, total: Value, error: Value, item: Value) -> Value:
    """One step of sum(), which from Python 3.12 on keeps the error of adding two floats."""
    kinds = {member.kind for member in b.members(item.type)}
    is_compensated = sys.version_info >= (3, 12) and "float" in (total.kind, *kinds)

    def add(one: Value) -> Value:
        if not is_compensated:
            return b.pack([b.apply("+", total, one), error])
        # An int of more than 64 bits ends the compensation, so those are left to CPython.
        x, y = (b.as_int64(value) if value.kind == "int" else value for value in (total, one))
        result = b.apply("+", x, y)
        if x.kind != "float" or (y.kind != "float" and sys.version_info < (3, 14)):
            return b.pack([result, error])
        lost = b.quick(FLOAT, "rt_lost_in_sum", x, b.as_float(y), result)
        return b.pack([result, b.apply("+", error, lost)])

    return b.split(item, add)


@rule("end_sum", "one float")
def _end_sum(b: Builder, total: Value, error: Value) -> Value:
    if total.kind != "float" or error.is_constant:
        return total
    return b.quick(FLOAT, "rt_end_sum", total, error)


rule("@real .conjugate", "integer|float")(lambda b, x: x)
rule("@numerator", "integer")(lambda b, x: x)
rule("@denominator", "integer")(lambda b, x: b.constant(1))
rule("@imag", "integer|float")(lambda b, x: b.constant(0.0 if x.kind == "float" else 0))
