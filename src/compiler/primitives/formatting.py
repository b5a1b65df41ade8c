"""Between numbers and text: int(), float(), str(), format() and the % operator."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ..infer import table
from ..infer.builder import Builder
from ..infer.table import QUICK, primitive, rule
from ..ir.types import BOOL, BYTES, FLOAT, I64_MAX, INT, OBJECT, STR, U64_MAX, WIDE, Scalar, integer
from ..ir.values import Symbol, Value
from . import objects, text
from .integers import require_within

_SPECIFICATION = r"(?s)(?:(.)?([<>^]))?(\+)?(0)?([1-9][0-9]{0,3})?(,)?(?:\.([0-9]{1,2}))?([a-zX%])?"
_LONGEST_NUMERALS = {10: 36, 16: 30, 256: 15}
_BASES = {"d": 10, "x": 16, "X": 16, "o": 8, "b": 2}


@dataclass(frozen=True)
class _Numeral(Scalar):
    """The digits of a long int."""

    base: int = 10


@rule("builtins.int", "char base:int?")
def _digit(b: Builder, c: Value, base: Value | None) -> Value:
    radix = base.constant if base else 10
    if type(radix) is not int or not 2 <= radix <= 36:
        return _parse_int(b, b.coerce(c, STR), base)
    code = b.apply("builtins.ord", c)
    b.require(b.test(code, "<", 0x80))
    value = (
        b.operate(INT, "-", code, b.constant(ord("0")))
        if radix <= 10
        else b.quick(INT, "rt_digit_value", c)
    )
    return require_within(b, value, integer(0, radix - 1), ValueError)


@rule("builtins.int", "str|bytes base:int?")
def _parse_int(b: Builder, digits: Value, base: Value | None) -> Value:
    radix = base.constant if base else 10
    if radix not in (10, 16):
        return _parse_short_int(b, digits, base)
    return _unless_long(b, digits, radix, lambda: _parse_short_int(b, digits, base))


def _unless_long(b: Builder, digits: Value, base: int, parse: Callable[[], Value]) -> Value:
    """An int that is reduced at once, as a digest often is, may have any size."""
    if not b.use.is_dividend and not b.facts.flag("long"):
        return parse()
    is_long = b.test(text.size_of(b, digits), ">", _LONGEST_NUMERALS[base])
    if not b.use.is_dividend:
        return b.when(is_long, partial(b.apply, "long_from_text", digits, b.constant(base)), parse)
    type = _Numeral("numeral", "Str", base=base)
    return b.when(is_long, lambda: b.call(type, "rt_long_numeral", digits, b.constant(base)), parse)


@rule("%", "numeral integer")
def _reduce(b: Builder, numeral: Value, modulus: Value) -> Value:
    modulus = require_within(b, modulus, integer(1, U64_MAX))
    assert isinstance(numeral.type, _Numeral)
    base = b.constant(numeral.type.base)
    return b.pure(integer(0, modulus.bounds[1] - 1), "rt_numeral_modulo", numeral, base, modulus)


def _parse_short_int(b: Builder, digits: Value, base: Value | None) -> Value:
    if base and base.constant == 0:
        cls = b.quick(OBJECT, "rt_class", Symbol("CLASS_INT"))
        return objects.call(b, WIDE, cls, digits, base)
    value = b.variable(WIDE)
    is_int = b.call(BOOL, "rt_parse_int", digits, base or b.constant(10), b.address_of(value))
    b.require(is_int, ValueError)
    return b.copy(value)


@rule("builtins.float", "str")
def _parse_float(b: Builder, digits: Value) -> Value:
    if digits.is_constant and digits.constant.lower().lstrip("+-") in ("inf", "infinity", "nan"):
        try:
            return b.constant(float(digits.constant))
        except ValueError:
            pass
    value = b.variable(FLOAT)
    b.require(b.call(BOOL, "rt_parse_float", digits, b.address_of(value)), ValueError)
    return b.copy(value)


@rule("builtins.float", "bytes")
def _parse_float_bytes(b: Builder, digits: Value) -> Value:
    b.require(b.apply(".isascii", digits))
    return _parse_float(b, b.quick(STR, "rt_encode", digits))


@rule("builtins.int builtins.float", "none|list|dict|tuple|sequence|sets")
def _no_number(b: Builder, none: Value) -> None:
    b.fail(TypeError)


@rule("is_big_endian", "str?")
def _is_big_endian(b: Builder, order: Value | None) -> Value:
    if not order:
        b.require(b.constant(b.has_python(3, 11)), TypeError)
        return b.constant(True)
    b.require(b.apply("contains", b.constant(("big", "little")), order), ValueError)
    return b.apply("==", order, b.constant("big"))


@rule(
    "builtins.int.from_bytes", "bytes|lists|tuple|iterator|generator byteorder:str? *signed:bool?"
)
def _from_bytes(b: Builder, data: Value, order: Value | None, is_signed: Value | None) -> Value:
    is_big, use = _is_big_endian(b, order), b.use
    data, b.use = b.apply("builtins.bytes", data), use
    type = WIDE if is_signed else integer(0, WIDE.most)
    parse = partial(b.pure, type, "rt_int_from_bytes", data, is_big, is_signed or b.constant(False))
    if is_big.constant is True and not is_signed and b.use.is_dividend:
        return _unless_long(b, data, 256, parse)
    is_long = b.test(b.apply("builtins.len", data), ">", _LONGEST_NUMERALS[256])
    as_long = partial(b.apply, "long_from_bytes", data, is_big, is_signed or b.constant(False))
    return b.when(is_long, as_long, parse)


@rule(".to_bytes", "integer length:int? byteorder:str? *signed:bool?")
def _to_bytes(
    b: Builder, value: Value, size: Value | None, order: Value | None, is_signed: Value | None
) -> Value:
    b.require(b.constant(bool(size) or b.has_python(3, 11)), TypeError)
    is_big, is_signed = _is_big_endian(b, order), is_signed or b.constant(False)
    size = require_within(b, size or b.constant(1), integer(0, I64_MAX), ValueError)
    b.require(b.quick(BOOL, "rt_fits_bytes", value, size, is_signed), OverflowError)
    return b.call(BYTES, "rt_int_to_bytes", value, size, is_big)


rule("builtins.str", "")(lambda b: b.constant(""))
rule("builtins.str", "text")(lambda b, value: value)
rule("builtins.str builtins.repr", "none")(lambda b, value: b.constant("None"))
rule("builtins.str builtins.repr", "bool")(
    lambda b, value: b.when(value, lambda: b.constant("True"), lambda: b.constant("False"))
)


@rule("builtins.str builtins.repr", "integer")
def _digits(b: Builder, value: Value, base: int = 10) -> Value:
    return b.quick(STR, "rt_int_to_str", value, b.constant(base))


primitive("builtins.str builtins.repr", "float", STR, "rt_float_to_str", QUICK)


@rule("builtins.repr", "str|bytes")
@rule("builtins.str", "bytes")
def _represent(b: Builder, value: Value) -> Value:
    def plainly() -> Value:
        inside = value if value.kind == "str" else b.copy(value, STR)
        return text.joined(
            b, [b.constant("'" if value.kind == "str" else "b'"), inside, b.constant("'")]
        )

    is_plain = b.pure(BOOL, "rt_is_plain_literal", value)
    return b.when(is_plain, plainly, lambda: objects.call_method(b, STR, "__repr__", value))


def _with_prefix(prefix: str, b: Builder, value: Value) -> Value:
    sign = b.when(
        b.apply("<", value, b.constant(0)),
        lambda: b.constant("-" + prefix),
        lambda: b.constant(prefix),
    )
    return text.joined(b, [sign, _digits(b, b.apply("builtins.abs", value), _BASES[prefix[1]])])


for _name, _prefix in (("hex", "0x"), ("oct", "0o"), ("bin", "0b")):
    rule(f"builtins.{_name}", "integer")(partial(_with_prefix, _prefix))


def convert(b: Builder, value: Value, letter: str) -> Value:
    return b.apply({"s": "builtins.str", "r": "builtins.repr"}.get(letter, "builtins.ascii"), value)


@table.last_resort("builtins.format", "one str?")
def _format(b: Builder, value: Value, specification: Value | None) -> Value:
    written = specification.constant if specification else ""
    if written == "":
        return b.apply("builtins.str", value)
    assert specification
    match = re.fullmatch(_SPECIFICATION, written) if isinstance(written, str) else None
    result = _format_plainly(b, value, *match.groups()) if match else None
    if result:
        return result
    boxed = objects.box(b, value), objects.box(b, specification)
    return objects.result_of(b, STR, "rt_format", *boxed)


def _format_plainly(b: Builder, value: Value, *parts: str | None) -> Value | None:
    """None for the rarer specifications, which CPython formats."""
    fill, align, plus, zero, width, comma, precision, letter = parts
    is_text = value.kind in ("char", "str")
    if zero and (is_text or align or comma):
        return None
    if is_text and letter in (None, "s") and not (plus or comma):
        bounds = map(b.constant, (None, int(precision or 0), None))
        result = b.apply("getslice", value, *bounds) if precision else value
    elif value.kind == "int" and (letter or "d") in _BASES and not precision:
        if comma and letter not in (None, "d"):
            return None
        result = _digits(b, value, _BASES[letter or "d"])
        result = b.apply(".upper", result) if letter == "X" else result
    elif value.kind == "long" and letter == "x" and not (precision or comma):
        result = b.apply("hex_digits", value)
    elif value.kind in ("int", "float") and letter in ("f", "%"):
        number = b.as_float(value)
        number = b.apply("*", number, b.constant(100.0)) if letter == "%" else number
        result = b.pure(STR, "rt_format_fixed", number, b.constant(int(precision or 6)))
        result = b.apply("+", result, b.constant("%")) if letter == "%" else result
    else:
        return None
    if comma:
        result = b.pure(STR, "rt_group_thousands", result)
    if plus:
        result = b.pure(STR, "rt_with_sign", result)
    if not width:
        return result
    size, filler = b.constant(int(width)), b.constant(fill or " ")
    if zero:
        return b.apply(".zfill", result, size)
    if align == "^":
        left = b.apply("//", b.apply("+", b.apply("builtins.len", result), size), b.constant(2))
        result = b.apply(".rjust", result, left, filler)
    is_right = align == ">" or (not align and not is_text)
    return b.apply(".rjust" if is_right else ".ljust", result, size, filler)
