"""Between numbers and text: int(), float(), str(), format() and the % operator."""

from __future__ import annotations

import re
from _string import formatter_parser  # type: ignore[import-not-found]
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ..infer import table
from ..infer.builder import Builder
from ..infer.table import QUICK, primitive, rule
from ..ir.places import Unsupported
from ..ir.types import BOOL, FLOAT, INT, STR, U64_MAX, WIDE, Scalar, integer
from ..ir.values import Value
from . import objects, text
from .integers import require_within

_SPECIFICATION = r"(?s)(?:(.)?([<>^]))?(\+)?(0)?([1-9][0-9]{0,3})?(,)?(?:\.([0-9]{1,2}))?([a-zX%])?"
_PERCENT = r"(?s)%([-+0]?)([1-9][0-9]{0,3})?(\.[0-9]{1,2})?(.?)"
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
    if not b.use.is_dividend:
        return parse()
    is_long = b.test(text.size_of(b, digits), ">", _LONGEST_NUMERALS[base])
    type = _Numeral("numeral", "Str", base=base)
    return b.when(is_long, lambda: b.call(type, "rt_long_numeral", digits, b.constant(base)), parse)


@rule("%", "numeral integer")
def _reduce(b: Builder, numeral: Value, modulus: Value) -> Value:
    modulus = require_within(b, modulus, integer(1, U64_MAX))
    assert isinstance(numeral.type, _Numeral)
    base = b.constant(numeral.type.base)
    return b.pure(integer(0, modulus.bounds[1] - 1), "rt_numeral_modulo", numeral, base, modulus)


def _parse_short_int(b: Builder, digits: Value, base: Value | None) -> Value:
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


@rule("builtins.int builtins.float", "none")
def _no_number(b: Builder, none: Value) -> None:
    b.fail(TypeError)


@rule("builtins.int.from_bytes", "bytes byteorder:str? *signed:bool?")
def _from_bytes(b: Builder, data: Value, order: Value | None, is_signed: Value | None) -> Value:
    name = order.constant if order else "big" if b.has_python(3, 11) else None
    if name not in ("big", "little"):
        raise Unsupported("int.from_bytes compiles with a literal byte order")
    type = WIDE if is_signed else integer(0, WIDE.most)
    flags = b.constant(name == "big"), is_signed or b.constant(False)
    parse = partial(b.pure, type, "rt_int_from_bytes", data, *flags)
    return parse() if is_signed or name == "little" else _unless_long(b, data, 256, parse)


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


@rule("builtins.repr", "str")
@rule("builtins.str builtins.repr", "bytes|list|tuple|sequence|dict")
def _represent(b: Builder, value: Value) -> Value:
    return objects.call_method(b, STR, "__repr__", value)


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


@rule(".format", "text any*", passes_keywords=True)
def _format_method(b: Builder, template: Value, /, *values: Value, **named: Value) -> Value:
    refusal = Unsupported("this str.format does not compile; use an f-string")
    try:
        pieces = list(formatter_parser(template.constant))
    except (TypeError, ValueError):
        raise refusal from None
    names = [name for _, name, _, _ in pieces if name is not None]
    if "" in names and any(name.isdecimal() for name in names):
        raise refusal
    known = {**named, **{str(i): value for i, value in enumerate(values)}}
    parts, following = [], iter(values)
    for literal, name, specification, letter in pieces:
        parts.append(b.constant(literal))
        if name is not None:
            value = known.get(name) if name else next(following, None)
            if not value or "{" in specification or letter not in (None, "s", "r"):
                raise refusal
            value = convert(b, value, letter) if letter else value
            parts.append(b.apply("builtins.format", value, b.constant(specification)))
    return text.joined(b, parts)


@rule("%", "text one")
def _percent(b: Builder, template: Value, given: Value) -> Value:
    values = b.fields(given) if given.kind == "tuple" else [given]
    pieces = re.split(_PERCENT, template.constant) if template.is_constant else [""]
    fields = [pieces[i : i + 5] for i in range(1, len(pieces), 5)]
    is_plain = all(
        letter and (letter in "sdixXf" or (letter == "%" and not (flag or width or precision)))
        for flag, width, precision, letter, _ in fields
    )
    wanted = sum(field[3] != "%" for field in fields)
    if (
        not (template.is_constant and is_plain and wanted == len(values))
        or given.kind == "sequence"
    ):
        return objects.call_method(b, STR, "__mod__", template, given)
    parts = [b.constant(pieces[0])]
    for flag, width, precision, letter, literal in fields:
        if letter == "%":
            parts.append(b.constant("%"))
        else:
            one = partial(_percent_field, b, flag, width or "", precision or "", letter)
            parts.append(b.split(values.pop(0), one))
        parts.append(b.constant(literal))
    return text.joined(b, parts)


def _percent_field(
    b: Builder, flag: str, width: str, precision: str, letter: str, value: Value
) -> Value:
    if letter == "s":
        align = "<" if flag == "-" else ">"
        specification = align + width + precision if width or precision else ""
        return b.apply("builtins.format", convert(b, value, "s"), b.constant(specification))
    if (value.kind == "int" and not precision) or (
        value.kind in ("int", "float") and letter == "f"
    ):
        specification = flag.replace("-", "<") + width + precision + letter.replace("i", "d")
        return b.apply("builtins.format", value, b.constant(specification))
    field = b.constant(f"%{flag}{width}{precision}{letter}")
    return objects.call_method(b, STR, "__mod__", field, b.pack([value]))
