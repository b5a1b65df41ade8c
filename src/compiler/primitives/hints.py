"""Type hints as values: `int | None` for isinstance, and `list[str]` for typing.cast."""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, get_origin

from ..infer import table
from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.places import Unsupported
from ..ir.types import BOOL, OBJECT, Static, Struct, Type, Unit
from ..ir.values import Nothing, Value
from ..model import classes, data
from ..model.outside import is_standard

_QUOTE = "this type hint does not compile; put it in quotes"


@dataclass(frozen=True)
class _Hint(Unit):
    """Code can only pass it on. It is evaluated here, to be sure that CPython can."""

    text: str
    value: Any = field(compare=False)


def is_special_form(value: Value) -> bool:
    """As typing.Optional and typing.List are."""
    return bool(value.known and type(value.known.value).__module__ == "typing")


def _evaluated(b: Builder, value: Value) -> Any:
    type = value.type
    if isinstance(type, _Hint):
        return type.value
    if isinstance(type, Static):
        return type.known.value
    if value.kind == "tuple" and not classes.own_class(type):
        return tuple(_evaluated(b, one) for one in b.fields(value))
    if value.kind == classes.UNION:
        return reduce(operator.or_, _evaluated(b, b.field(value, 0)))
    if value.known and is_special_form(value):
        return value.known.value
    if not value.is_constant:
        raise Unsupported(_QUOTE)
    return value.constant


def _hint(b: Builder, operate: Callable[[Any, Any], Any], x: Value, y: Value) -> Value:
    operands = _evaluated(b, x), _evaluated(b, y)
    try:
        made = operate(*operands)
    except Exception:
        b.fail(None)
    if not get_origin(made):  # Union[int] is int.
        raise Unsupported(_QUOTE)
    return Nothing(_Hint("hint", repr(made), made))


@rule("subscript_hint", "any any")
@rule("getitem", "static|hint any")
def _subscript(b: Builder, generic: Value, arguments: Value) -> Value:
    cls = classes.class_in(generic)
    if generic.kind == "static" and not (cls and is_standard(cls.value)):
        raise table.missing("getitem", [generic, arguments], {})
    return _hint(b, operator.getitem, generic, arguments)


def _members(b: Builder, value: Value) -> list[Value]:
    if value.kind == classes.UNION and b.field(value, 0).kind == "tuple":
        return b.fields(b.field(value, 0))
    if value.kind == "none":
        return [b.static(type(None))]
    if not classes.class_in(value):
        raise Unsupported(_QUOTE)
    return [value]


_PARTS = f"static|none|{classes.UNION}"


@rule("|", f"{_PARTS} {_PARTS}")
def _unite(b: Builder, x: Value, y: Value) -> Value:
    b.require(b.constant(b.has_python(3, 10) and not x.kind == y.kind == "none"), TypeError)
    members = list({one.type: one for value in (x, y) for one in _members(b, value)}.values())
    return b.pack([b.pack(members)], classes.UNION) if members[1:] else members[0]


rule("|", f"hint|{_PARTS} hint|{_PARTS}")(lambda b, x, y: _hint(b, operator.or_, x, y))
rule("@__args__", classes.UNION)(lambda b, union: b.field(union, 0))


def _is_union(b: Builder, object: Value, type: Type) -> Value:
    return b.copy(b.quick(OBJECT, "rt_union_members", object), BOOL)


def _content(b: Builder, object: Value, type: Type) -> Value:
    assert isinstance(type, Struct)
    listed = b.quick(OBJECT, "rt_union_members", object)
    return b.pack([data.unbox(b, listed, type.fields[0], keeps=True)], type)


data.enter_kind(classes.UNION, _is_union, _content)
