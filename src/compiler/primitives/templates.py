"""str.format and the % operator. CPython fills a template that is known only at run time."""

from __future__ import annotations

import re
from _string import formatter_field_name_split, formatter_parser  # type: ignore[import-not-found]
from collections.abc import Callable, Iterable
from typing import Any

from ..infer import arguments, table
from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.places import Unsupported
from ..ir.types import BYTES, STR
from ..ir.values import Value
from ..model import classes
from . import objects
from .formatting import convert

_PERCENT = r"(?s)%(?:\(([^()]*)\))?([-+0]?)([1-9][0-9]{0,3})?(\.[0-9]{1,2})?(.?)"
_TUPLES = ("sequence", "tuple_in_place")


def _written(b: Builder, template: Value) -> str | None:
    written = b.outside.value_at_load(b, template)
    return written if type(written) is str else None


def _is_regular(template: str, count: int, names: Iterable[str]) -> bool:
    """Whether every field names an argument that is given."""

    class Anything:
        def __getattr__(self, name: str) -> Anything:
            return self

        __getitem__ = __getattr__

        def __format__(self, specification: str) -> str:
            return ""

    try:
        template.format(*[Anything()] * count, **dict.fromkeys(names, Anything()))
    except Exception:
        return False
    return True


def _fill(b: Builder, template: str, find: Callable[[Any], Value]) -> Value:
    parts = []
    for literal, name, specification, letter in formatter_parser(template):
        parts.append(b.constant(literal))
        if name is not None:
            first, steps = formatter_field_name_split(name)
            value = find(first)
            for is_attribute, key in steps:
                value = b.apply("getattr" if is_attribute else "getitem", value, b.constant(key))
            value = convert(b, value, letter) if letter else value
            parts.append(b.apply("builtins.format", value, _fill(b, specification, find)))
    return b.apply("concatenate", *parts)


@rule(".format", "text any*", passes_keywords=True)
def _format(b: Builder, template: Value, /, *values: Value, **named: Value) -> Value:
    written, following = _written(b, template), iter(values)
    if written is not None and arguments.MORE_KEYWORDS in named:
        given = arguments.dict_of(b, named)
        if not values and _is_regular(written, 0, re.findall(r"\{(\w+)", written)):
            return _fill(b, written, lambda key: b.apply("getitem", given, b.constant(key)))
    elif written is not None and _is_regular(written, len(values), named):
        known: dict[Any, Value] = {**named, **dict(enumerate(values))}
        return _fill(b, written, lambda key: next(following) if key == "" else known[key])
    if not named:
        return _by_cpython(b, "format", template, *values)
    if values:
        raise Unsupported("this str.format does not compile; use an f-string")
    return _by_cpython(b, "format_map", template, arguments.dict_of(b, named))


rule(".format_map", "text dict")(lambda b, *operands: _by_cpython(b, "format_map", *operands))
rule("%", "bytes one")(lambda b, *operands: _by_cpython(b, "__mod__", *operands))


def _by_cpython(b: Builder, method: str, template: Value, *values: Value) -> Value:
    return objects.call_method(
        b, BYTES if template.kind == "bytes" else STR, method, template, *values
    )


@rule("%", "text one")
def _percent(b: Builder, template: Value, given: Value) -> Value:
    written = _written(b, template)
    pieces = re.split(_PERCENT, written or "")
    fields = [pieces[i : i + 6] for i in range(1, len(pieces), 6)]
    is_plain = written is not None and all(
        letter
        and (
            letter in "sradixXoeEfgGc"
            or (letter == "%" and key is None and not (flag or width or precision))
        )
        for key, flag, width, precision, letter, _ in fields
    )
    keys = [field[0] for field in fields if field[4] != "%"]
    values: list[Value] = []
    if is_plain and keys and None not in keys:
        is_plain = given.kind in ("dict", "dict_in_place")
    elif is_plain and given.kind in _TUPLES:
        b.require(b.apply("==", b.apply("builtins.len", given), b.constant(len(keys))))
        values = [b.apply("getitem", given, b.constant(i)) for i in range(len(keys))]
        is_plain = not any(key is not None for key in keys)
    else:
        values = b.fields(given) if given.kind == "tuple" else [given]
        is_subclass = given.kind != "tuple" and issubclass(
            classes.class_of(given.type) or object, tuple
        )
        is_plain = is_plain and keys == [None] * len(values) and not is_subclass
    if not is_plain:
        return _by_cpython(b, "__mod__", template, given)
    parts = [b.constant(pieces[0])]
    for key, flag, width, precision, letter, literal in fields:
        if letter == "%":
            parts.append(b.constant("%"))
        else:
            value = values.pop(0) if key is None else b.apply("getitem", given, b.constant(key))
            parts.append(_percent_field(b, flag, width or "", precision or "", letter, value))
        parts.append(b.constant(literal))
    return b.apply("concatenate", *parts)


def _percent_field(
    b: Builder, flag: str, width: str, precision: str, letter: str, value: Value
) -> Value:
    if letter in "sra":
        align = "<" if flag == "-" else ">"
        specification = align + width + precision if width or precision else ""
        return b.apply("builtins.format", convert(b, value, letter), b.constant(specification))

    def number(one: Value) -> Value:
        if one.kind == "instance" and (held := table.CONVERSIONS["instance"](b, one)):
            return b.split(held, number)
        is_whole = one.kind in ("int", "long") and letter in "dixXo" and not precision
        if is_whole or (one.kind in ("int", "float") and letter == "f"):
            specification = flag.replace("-", "<") + width + precision + letter.replace("i", "d")
            return b.apply("builtins.format", one, b.constant(specification))
        field = b.constant(f"%{flag}{width}{precision}{letter}")
        return _by_cpython(b, "__mod__", field, b.pack([one]))

    return b.split(value, number)
