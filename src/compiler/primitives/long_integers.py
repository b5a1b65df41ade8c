"""An int past 127 bits. A result that fits is an ordinary int again, so the two are never equal."""

from __future__ import annotations

from functools import partial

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


def _held(b: Builder, object: Value) -> Value:
    b.facts.flag("long").set()
    return b.pure(LONG, "rt_hold_long", object)


def from_object(b: Builder, object: Value, is_short: bool = False) -> Value:
    """The int that a call of CPython's has made."""
    fits = b.constant(True) if is_short else b.quick(BOOL, "rt_fits_wide", object)
    value = b.when(fits, lambda: b.call(WIDE, "rt_unbox_int", object), lambda: _held(b, object))
    objects.release(b)
    return value


def _boxes(b: Builder, *values: Value) -> list[Value]:
    b.include("long_integers.h")
    return [objects.box(b, value) for value in values]


def operate(symbol: str, b: Builder, x: Value, y: Value) -> Value:
    if symbol in ("//", "%"):
        b.require(b.truth(y), ZeroDivisionError)
    operation = Symbol(f"LONG_{_OPERATIONS[symbol]}")
    made = b.primitive(OBJECT, "rt_long_operate", objects.RUNS, operation, *_boxes(b, x, y))
    is_mask = symbol == "&" and any(one.kind == "int" and one.bounds[0] >= 0 for one in (x, y))
    return from_object(b, made, is_mask or (symbol == "%" and y.kind == "int"))


def _compare(symbol: str, b: Builder, x: Value, y: Value) -> Value:
    if symbol == "==" and "int" in (x.kind, y.kind):
        return b.constant(False)
    order = b.pure(INT, "rt_long_order", *_boxes(b, x, y))
    objects.release(b)
    return b.test(order, symbol, 0)


for _parameters in _PAIRS:
    for _symbol in _OPERATIONS:
        rule(_symbol, _parameters)(partial(operate, _symbol))
    rule("builtins.divmod", _parameters)(
        lambda b, x, y: b.pack([b.apply("//", x, y), b.apply("%", x, y)])
    )
for _symbol in (*comparisons.ORDERS, "=="):
    for _parameters in (*_PAIRS, "long float", "float long"):
        rule(_symbol, _parameters)(partial(_compare, _symbol))
rule("+ builtins.int operator.index", "long")(lambda b, x: x)
rule("-", "long")(lambda b, x: b.apply("-", b.constant(0), x))
rule("~", "long")(lambda b, x: b.apply("-", b.constant(-1), x))
rule("truth", "long")(lambda b, x: b.constant(True))
rule("box", "long")(lambda b, x: b.copy(x, OBJECT))
rule("builtins.abs", "long")(
    lambda b, x: b.when(b.apply("<", x, b.constant(0)), lambda: b.apply("-", x), lambda: x)
)
for _names, _type, _method in (
    ("builtins.str builtins.repr", STR, "__repr__"),
    ("builtins.float", FLOAT, "__float__"),
    (".bit_length", LENGTH, "bit_length"),
):
    rule(_names, "long")(partial(lambda type, name, b, x: objects.call_method(b, type, name, x), _type, _method))
rule("builtins.hex", "long")(lambda b, x: objects.call_method(b, STR, "__format__", x, b.constant("#x")))


@rule(".to_bytes", "long length:int byteorder:str?")
def _to_bytes(b: Builder, x: Value, *given: Value | None) -> Value:
    return objects.call_method(b, BYTES, "to_bytes", x, *filter(None, given))


@rule("hash", "long")
def _hash(b: Builder, x: Value) -> Value:
    b.include("long_integers.h")
    return b.pure(INT, "rt_hash_long", x)


@rule("long_int", "str")
def _constant(b: Builder, digits: Value) -> Value:
    def make() -> Value:
        b.include("long_integers.h")
        return _held(b, b.primitive(OBJECT, "rt_long_from_hex", objects.RUNS, digits))

    return b.once(("long", digits.constant), make)


@rule("long_from_bytes", "bytes bool bool")
def _from_bytes(b: Builder, *operands: Value) -> Value:
    b.include("long_integers.h")
    return from_object(b, b.primitive(OBJECT, "rt_long_from_bytes", objects.RUNS, *operands))


@rule("long_from_text", "str|bytes int")
def _from_text(b: Builder, digits: Value, base: Value) -> Value:
    cls = b.quick(OBJECT, "rt_class", Symbol("CLASS_INT"))
    return from_object(b, objects.call(b, OBJECT, cls, digits, base))


@rule("long_shift", "integer int")
def _shift(b: Builder, x: Value, count: Value) -> Value:
    """In a program that has long ints anyway, as one for addresses does, a shift may make one."""
    b.include("long_integers.h")
    fits = b.quick(BOOL, "rt_shift_fits", x, count)
    shifted = partial(b.quick, WIDE, "rt_wrapping_shift_left", x, count)
    return b.when(fits, shifted, partial(operate, "<<", b, x, count))


def _is_long(b: Builder, object: Value, type: Type) -> Value:
    is_int = b.test(b.quick(OBJECT, "rt_class_of", object), "==", b.quick(OBJECT, "rt_class", Symbol("CLASS_INT")))
    return b.when(is_int, lambda: b.negate(b.quick(BOOL, "rt_fits_wide", object)), lambda: b.constant(False))


data.enter(int, lambda b, value: LONG, "long", _is_long, lambda b, object, type: _held(b, object))
