"""An int past 127 bits. A result that fits is an ordinary int again, so the two are never equal."""

from __future__ import annotations

from functools import partial

from ..infer import table
from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.types import BOOL, BYTES, FLOAT, INT, LENGTH, LONG, OBJECT, STR, WIDE, Type
from ..ir.values import Symbol, Value
from ..model import classes, data
from . import comparisons, objects

_OPERATIONS = {
    **{"+": "ADD", "-": "SUBTRACT", "*": "MULTIPLY", "//": "FLOOR_DIVIDE", "%": "MODULO"},
    **{"&": "AND", "|": "OR", "^": "XOR", "<<": "SHIFT_LEFT", ">>": "SHIFT_RIGHT", "**": "POWER"},
}
_PAIRS = ("long integer|long", "integer long")
classes.CLASSES["long"] = int
comparisons.FAMILIES["long"] = "number"


def _made(b: Builder, function: str, *operands: Value) -> Value:
    b.facts.flag("long").set()
    return b.call(LONG, function, *operands)


def _shortest(b: Builder, number: Value, fits: bool = False) -> Value:
    is_short = b.constant(True) if fits else b.quick(BOOL, "rt_long_fits_wide", number)
    return b.when(is_short, lambda: b.quick(WIDE, "rt_long_to_wide", number), lambda: number)


def _as_long(b: Builder, value: Value) -> Value:
    return value if value.type is LONG else b.quick(LONG, "rt_long_from_wide", value)


def _operate(symbol: str, b: Builder, x: Value, y: Value) -> Value:
    if symbol in ("//", "%"):
        b.require(b.truth(y), ZeroDivisionError)
    operation = Symbol(f"LONG_{_OPERATIONS[symbol]}")
    result = _made(b, "rt_long_operate", operation, _as_long(b, x), _as_long(b, y))
    is_mask = symbol == "&" and any(one.kind == "int" and one.bounds[0] >= 0 for one in (x, y))
    return _shortest(b, result, is_mask or (symbol == "%" and y.kind == "int"))


def _compare(symbol: str, b: Builder, x: Value, y: Value) -> Value:
    if symbol == "==" and x.kind != y.kind:
        return b.constant(False)
    return b.test(b.pure(INT, "rt_long_order", _as_long(b, x), _as_long(b, y)), symbol, 0)


def _compare_with_float(symbol: str, b: Builder, x: Value, y: Value) -> Value:
    """A float's own methods take an int, and compare exactly."""
    names = {"==": "eq eq", "<": "lt gt", ">": "gt lt", "<=": "le ge", ">=": "ge le"}[
        symbol
    ].split()
    operands = (y, x) if x.type is LONG else (x, y)
    return objects.call_method(b, BOOL, f"__{names[x.type is LONG]}__", *operands)


for _parameters in _PAIRS:
    for _symbol in _OPERATIONS:
        rule(_symbol, _parameters)(partial(_operate, _symbol))
    rule("builtins.divmod", _parameters)(
        lambda b, x, y: b.pack([b.apply("//", x, y), b.apply("%", x, y)])
    )
for _symbol in (*comparisons.ORDERS, "=="):
    for _parameters in _PAIRS:
        rule(_symbol, _parameters)(partial(_compare, _symbol))
    for _parameters in ("long float", "float long"):
        rule(_symbol, _parameters)(partial(_compare_with_float, _symbol))
rule("+ builtins.int", "long")(lambda b, x: x)
rule("-", "long")(lambda b, x: b.apply("-", b.constant(0), x))
rule("~", "long")(lambda b, x: b.apply("-", b.constant(-1), x))
rule("truth", "long")(lambda b, x: b.constant(True))
rule("builtins.abs", "long")(
    lambda b, x: b.when(b.apply("<", x, b.constant(0)), lambda: b.apply("-", x), lambda: x)
)
table.primitive("box", "long", OBJECT, "rt_box_long", objects.MAKES)
table.primitive("hash", "long", INT, "rt_hash_long", table.PURE)


def _by_method(type: Type, name: str, b: Builder, x: Value) -> Value:
    return objects.call_method(b, type, name, x)


rule("builtins.str builtins.repr", "long")(partial(_by_method, STR, "__repr__"))
rule("builtins.float", "long")(partial(_by_method, FLOAT, "__float__"))
rule(".bit_length", "long")(partial(_by_method, LENGTH, "bit_length"))
rule("hex_digits", "long")(lambda b, x: b.call(STR, "rt_long_to_hex", x))
rule("builtins.hex", "long")(lambda b, x: b.apply("+", b.constant("0x"), b.apply("hex_digits", x)))


@rule(".to_bytes", "long length:int byteorder:str?")
def _to_bytes(b: Builder, x: Value, size: Value, order: Value | None) -> Value:
    return b.call(
        BYTES, "rt_long_to_bytes", x, size, b.apply("is_big_endian", *filter(None, [order]))
    )


@rule("long_int", "str")
def _constant(b: Builder, digits: Value) -> Value:
    number = int(digits.constant, 16)
    data = number.to_bytes(number.bit_length() // 8 + 1, "little", signed=True)
    operands = map(b.constant, (data, False, True))
    return b.once(("long", number), partial(_made, b, "rt_long_from_bytes", *operands))


@rule("long_from_bytes", "bytes bool bool")
def _from_bytes(b: Builder, *operands: Value) -> Value:
    return _shortest(b, _made(b, "rt_long_from_bytes", *operands))


@rule("long_from_text", "str|bytes int")
def _from_text(b: Builder, digits: Value, base: Value) -> Value:
    cls = b.quick(OBJECT, "rt_class", Symbol("CLASS_INT"))
    number = _made(b, "rt_unbox_long", objects.call(b, OBJECT, cls, digits, base))
    objects.release(b)
    return _shortest(b, number)


@rule("long_shift", "integer int")
def _shift(b: Builder, x: Value, count: Value) -> Value:
    """In a program that has long ints anyway, as one for addresses does, a shift may make one."""
    b.include("long_integers.h")
    shifted = partial(b.quick, WIDE, "rt_wrapping_shift_left", x, count)
    return b.when(
        b.quick(BOOL, "rt_shift_fits", x, count), shifted, partial(_operate, "<<", b, x, count)
    )


def _is_long(b: Builder, object: Value, type: Type) -> Value:
    cls = b.quick(OBJECT, "rt_class", Symbol("CLASS_INT"))
    is_int = b.test(b.quick(OBJECT, "rt_class_of", object), "==", cls)
    return b.when(is_int, lambda: b.negate(b.quick(BOOL, "rt_fits_wide", object)), lambda: is_int)


def _content(b: Builder, object: Value, type: Type) -> Value:
    number = _made(b, "rt_unbox_long", object)
    b.require(b.negate(b.quick(BOOL, "rt_long_fits_wide", number)))  # The least Wide has 128 bits.
    return number


data.enter(int, lambda b, value: LONG, "long", _is_long, _content)
