"""decimal.Decimal. include/chudf/kernel/decimals.h gives its range, and how signals are kept."""

from __future__ import annotations

import decimal
import re
from functools import partial

import _chudf
from chudf._values.forms import Form

from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.operations import Effect
from ..ir.places import Unsupported
from ..ir.types import BOOL, FLOAT, INT, OBJECT, STR, WIDE, Named, Scalar, Type, integer
from ..ir.values import Symbol, Value
from ..model import classes, data
from . import comparisons, objects, text, wire_in, wire_out
from .integers import require_within

DECIMAL = Scalar("Decimal", "Decimal", "decimals.h")
_CONTEXT = Scalar("Context", "LocalContext *", "decimals.h")
_MOST_DIGITS = 38  # Of a Wide.
_ROUNDINGS = {
    f"ROUND_{name}": number
    for number, name in enumerate(
        ("UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN", "HALF_EVEN", "05UP")
    )
}
_PAIRS = ("Decimal Decimal|integer", "integer Decimal")

classes.CLASSES.update(Decimal=decimal.Decimal, Context=decimal.Context)
comparisons.FAMILIES["Decimal"] = "number"
comparisons.UNLIKE_WHEN_EQUAL.add("Decimal")


def _call(b: Builder, type: Type, function: str, *operands: Value) -> Value:
    b.include("decimals.h")
    return b.primitive(type, function, Effect.HANDS_BACK, *operands)


def _decimal(b: Builder, value: Value) -> Value:
    return value if value.type == DECIMAL else _call(b, DECIMAL, "rt_decimal", value, b.constant(0))


rule("decimal.Decimal", "value:Decimal|integer?")(lambda b, x: _decimal(b, x or b.constant(0)))
rule("decimal.Decimal", "value:none")(lambda b, none: b.fail(TypeError))


@rule("decimal.Decimal", "value:str")
def _parse(b: Builder, digits: Value) -> Value:
    if digits.is_constant and re.match(r"(?i)\s*[+-]?(inf|s?nan)", digits.constant):
        raise Unsupported("a Decimal that is not finite does not compile; use None")
    value = b.variable(DECIMAL)
    is_number = b.call(BOOL, "rt_parse_decimal", digits, b.address_of(value))
    b.require(is_number, decimal.InvalidOperation)
    return b.copy(value)


def _is_negative(b: Builder, x: Value) -> Value:
    return b.member(BOOL, x, "is_negative")


def _with_sign(b: Builder, x: Value, is_negative: Value) -> Value:
    return b.quick(DECIMAL, "rt_decimal_with_sign", x, is_negative)


@rule(".copy_negate", "Decimal")
def _negated(b: Builder, x: Value) -> Value:
    return _with_sign(b, x, b.negate(_is_negative(b, x)))


@rule(".copy_abs", "Decimal")
def _size(b: Builder, x: Value) -> Value:
    return _with_sign(b, x, b.constant(False))


@rule("+", "Decimal")
def _rounded(b: Builder, x: Value) -> Value:
    return _call(b, DECIMAL, "rt_decimal_plus", x)


def _binary(name: str, b: Builder, x: Value, y: Value) -> Value:
    return _call(b, DECIMAL, f"rt_decimal_{name}", _decimal(b, x), _decimal(b, y))


def _compare(symbol: str, b: Builder, x: Value, y: Value) -> Value:
    if y.kind == "float":
        return b.test(_call(b, INT, "rt_decimal_compare_float", x, y), symbol, 0)
    if x.kind == "float":
        return b.test(b.constant(0), symbol, _call(b, INT, "rt_decimal_compare_float", y, x))
    return b.test(b.quick(INT, "rt_decimal_compare", _decimal(b, x), _decimal(b, y)), symbol, 0)


_OPERATORS = {"+": "add", "*": "multiply", "/": "divide", "//": "quotient", "%": "remainder"}
for _pair in _PAIRS:
    for _symbol, _name in _OPERATORS.items():
        rule(_symbol, _pair)(partial(_binary, _name))
    rule("-", _pair)(lambda b, x, y: _binary("add", b, x, _negated(b, _decimal(b, y))))
    rule("builtins.divmod", _pair)(lambda b, x, y: b.pack([b.apply(s, x, y) for s in ("//", "%")]))
for _pair in (*_PAIRS, "Decimal float", "float Decimal"):
    for _symbol in (*comparisons.ORDERS, "=="):
        rule(_symbol, _pair)(partial(_compare, _symbol))


@rule("**", "Decimal Decimal|integer")
@rule("**", "integer Decimal")
def _power(b: Builder, x: Value, times: Value) -> Value:
    if times.type == DECIMAL:
        b.require(b.test(b.member(INT, times, "exponent"), "==", 0))
        times = _to_int("DOWN", b, times)
    return _call(b, DECIMAL, "rt_decimal_power", _decimal(b, x), b.as_int64(times))


rule("-", "Decimal")(lambda b, x: _rounded(b, _negated(b, x)))
rule("builtins.abs", "Decimal")(lambda b, x: _rounded(b, _size(b, x)))
rule("truth", "Decimal")(lambda b, x: b.test(b.member(WIDE, x, "coefficient"), "!=", 0))
rule("hash", "Decimal")(lambda b, x: _call(b, INT, "rt_hash_decimal", x))
rule("builtins.float", "Decimal")(lambda b, x: b.quick(FLOAT, "rt_decimal_to_float", x))
rule(".is_zero", "Decimal")(lambda b, x: b.negate(b.truth(x)))
rule(".is_signed", "Decimal")(_is_negative)
rule(".is_finite", "Decimal")(lambda b, x: b.constant(True))
rule(".is_nan .is_qnan .is_snan .is_infinite", "Decimal")(lambda b, x: b.constant(False))
rule(".adjusted", "Decimal")(lambda b, x: b.quick(INT, "rt_decimal_adjusted", x))
rule(".normalize", "Decimal")(lambda b, x: _call(b, DECIMAL, "rt_decimal_normalize", x))
rule(".scaleb", "Decimal other:int")(lambda b, *both: _call(b, DECIMAL, "rt_decimal_scale", *both))
rule(".copy_sign", "Decimal other:Decimal|integer")(
    lambda b, x, y: _with_sign(b, x, _is_negative(b, _decimal(b, y)))
)


def _rounding(b: Builder, name: Value | None) -> Value:
    if not name or name.kind == "none":
        return Symbol("ROUND_AS_CONTEXT")
    if (known := b.outside.value_at_load(b, name)) in _ROUNDINGS:
        return Symbol(str(known))
    number = b.apply(".get", wire_in.table_of(b, _ROUNDINGS), name)
    return b.without(number, "none", TypeError)


@rule(".quantize", "Decimal exp:Decimal|integer rounding:str|none?")
def _quantize(b: Builder, x: Value, like: Value, rounding: Value | None) -> Value:
    exponent = b.member(INT, _decimal(b, like), "exponent")
    return _call(b, DECIMAL, "rt_decimal_quantize", x, exponent, _rounding(b, rounding))


@rule("builtins.round", "Decimal ndigits:int")
def _round(b: Builder, x: Value, digits: Value) -> Value:
    exponent = b.as_int64(b.apply("-", digits))
    return _call(b, DECIMAL, "rt_decimal_quantize", x, exponent, _rounding(b, None))


@rule(".to_integral .to_integral_value", "Decimal rounding:str|none?")
def _integral(b: Builder, x: Value, rounding: Value | None) -> Value:
    return _call(b, DECIMAL, "rt_decimal_integral", x, _rounding(b, rounding))


def _to_int(rounding: str, b: Builder, x: Value, scale: int = 0) -> Value:
    return _call(b, WIDE, "rt_decimal_to_int", x, b.constant(scale), Symbol(f"ROUND_{rounding}"))


for _name, _rounding_name in (
    *(("builtins.int math.trunc", "DOWN"), ("builtins.round", "HALF_EVEN")),
    *(("math.floor", "FLOOR"), ("math.ceil", "CEILING")),
):
    rule(_name, "Decimal")(partial(_to_int, _rounding_name))


@rule(".as_tuple", "Decimal")
def _as_tuple(b: Builder, x: Value) -> Value:
    return b.pack([x], "DecimalTuple")


rule("@exponent", "DecimalTuple")(lambda b, parts: b.member(INT, b.field(parts, 0), "exponent"))
rule("@sign", "DecimalTuple")(lambda b, parts: b.as_integer(_is_negative(b, b.field(parts, 0))))


@rule("builtins.str", "Decimal")
def _text(b: Builder, x: Value) -> Value:
    return _call(b, STR, "rt_decimal_to_str", x)


rule("builtins.repr", "Decimal")(
    lambda b, x: text.joined(b, [b.constant("Decimal('"), _text(b, x), b.constant("')")])
)
rule("box", "Decimal")(lambda b, x: b.call(OBJECT, "rt_box_decimal", x))


@rule("builtins.format", "Decimal str")
def _format(b: Builder, x: Value, specification: Value) -> Value:
    written = specification.constant if specification.is_constant else "?"
    if fixed := re.fullmatch(r"(,?)\.([0-9])f", written):
        digits = _call(b, STR, "rt_decimal_to_fixed", x, b.constant(int(fixed[2])))
        return b.quick(STR, "rt_group_thousands", digits) if fixed[1] else digits
    if not written:
        return _text(b, x)
    return objects.result_of(b, STR, "rt_format", objects.box(b, x), objects.box(b, specification))


@rule("decimal.getcontext", "")
def _context(b: Builder) -> Value:
    return _call(b, _CONTEXT, "rt_get_context")


rule("@prec", "Context")(lambda b, context: _call(b, INT, "rt_context_precision", context))


@rule("setattr", "Context text int|str")
def _set(b: Builder, context: Value, name: Value, value: Value) -> None:
    if (name.constant, value.kind) == ("prec", "int"):
        b.do("rt_set_precision", context, value)
    elif (name.constant, value.kind) == ("rounding", "str"):
        b.do("rt_set_rounding", context, _rounding(b, value))
    else:
        raise Unsupported("of a decimal context, only prec and rounding can be set")


@rule("decimal.localcontext", "*prec:int? *rounding:str?")
def _local_context(b: Builder, precision: Value | None, rounding: Value | None) -> Value:
    b.facts.flag("localcontext").set()
    outer, local = _context(b), b.call(_CONTEXT, "rt_copy_context")
    for name, value in (("prec", precision), ("rounding", rounding)):
        if value:
            b.require(b.constant(b.has_python(3, 11)), TypeError)
            _set(b, local, b.constant(name), value)
    return b.pack([local, outer], "localcontext")


@rule("require_outer_context", "")
def _require_outer_context(b: Builder) -> None:
    """CPython knows nothing of a context that the kernel has entered."""
    if b.facts.flag("localcontext"):
        is_local = b.copy(_context(b), BOOL)
        b.require(b.negate(is_local), reason="it calls a cached function under localcontext()")


@rule("special", "localcontext text")
def _manager_method(b: Builder, manager: Value, name: Value) -> Value:
    return b.pack([manager], Named("method", (), (name.constant,)))


@rule(".__enter__", "localcontext")
def _enter(b: Builder, manager: Value) -> Value:
    b.do("rt_set_context", b.field(manager, 0), is_quick=True)
    return b.field(manager, 0)


@rule(".__exit__", "localcontext any any any")
def _exit(b: Builder, manager: Value, *exception: Value) -> None:
    b.do("rt_set_context", b.field(manager, 1), is_quick=True)


data.enter(
    decimal.Decimal,
    lambda b, value: DECIMAL,
    "Decimal",
    lambda b, object, type: _call(b, BOOL, "rt_is_decimal", object),
    lambda b, object, type: _call(b, DECIMAL, "rt_unbox_decimal", object),
)


@wire_in.reader("decimal")
def _read(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value:
    number = wire_in.read_integer(b, at, type.width, True)
    return _call(b, DECIMAL, "rt_decimal", number, b.constant(-type.scale))


@wire_out.writer("decimal")
def _write(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value) -> bool:
    if value.kind not in ("Decimal", "int"):
        return False
    most = 10 ** min(type.precision, _MOST_DIGITS) - 1
    number = _to_int("HALF_EVEN", b, _decimal(b, value), type.scale)
    number = require_within(b, number, integer(-most, most))
    return wire_out.write_integer(b, out, number, type.width, True)
