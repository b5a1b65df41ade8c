"""Attributes and methods, and what class a value has."""

from __future__ import annotations

import collections
from functools import partial
from types import FunctionType, ModuleType

from chudf._compiler import table
from chudf._compiler.builder import Builder
from chudf._compiler.flow import Raises
from chudf._compiler.ir import Unsupported, Value
from chudf._compiler.primitives import records
from chudf._compiler.table import rule
from chudf._compiler.types import Type
from chudf._function.links import is_fixed_class

# The class of each kind of value, for isinstance and to know which attributes exist.
CLASSES: dict[str, type] = {
    **{cls.__name__: cls for cls in (bool, int, float, str, bytes, bytearray, range)},
    **{cls.__name__: cls for cls in (list, tuple, dict, set, frozenset)},
    **{"none": type(None), "char": str, "sequence": tuple, "deque": collections.deque},
    **{"counter": collections.Counter, "defaultdict": collections.defaultdict},
}


def _class_of(type: Type) -> type | None:
    return (
        type.detail if type.kind in ("tuple", "record") and type.detail else CLASSES.get(type.kind)
    )


def _check_exists(value: Value, name: str) -> None:
    cls = _class_of(value.type)
    if cls and not hasattr(cls, name):
        raise (Raises if value.kind == "none" else Unsupported)(f"{cls.__name__} has no {name}")


def read(b: Builder, value: Value, name: str) -> Value:
    if value.kind == "union":
        return b.split(value, lambda one: read(b, one, name))
    if value.kind == "static":
        return _read_static(b, value, name)
    cls = value.type.detail if value.kind in ("tuple", "record") else None
    if cls and name in records.field_names(cls):
        return b.field(value, records.field_names(cls).index(name))
    _check_exists(value, name)
    if cls and name in vars(cls) and not name.startswith("_"):
        member = b.outside.read(b, b.outside.find_class(b, cls), "attribute", name)
        if isinstance(vars(cls)[name], property):
            return b.invoke(member, value)
        is_method = isinstance(vars(cls)[name], FunctionType)
        return b.function(partial(b.invoke, member, value)) if is_method else member
    if f"@{name}" not in table.ENTRIES and f".{name}" in table.ENTRIES and _class_of(value.type):
        return b.function(partial(b.apply, f".{name}", value))
    return b.apply(f"@{name}", value)


def _read_static(b: Builder, value: Value, name: str) -> Value:
    known = value.type.detail
    holder = known.value
    if is_fixed_class(holder) and callable(getattr(holder, name, None)):
        return b.function(partial(_call_through_class, b, value, name))
    if isinstance(holder, ModuleType) or (
        isinstance(holder, type) and not isinstance(vars(holder).get(name), property)
    ):
        return b.outside.read(b, known, "attribute", name)
    raise Unsupported(f"{known.name}.{name} does not compile")


def _call_through_class(
    b: Builder, cls: Value, name: str, /, *arguments: Value, **keywords: Value
) -> Value:
    """As in int.from_bytes(data), or in str.lower(text)."""
    known = cls.type.detail
    full_name = f"{known.name}.{name}"
    if full_name in table.ENTRIES or not arguments:
        return b.apply(full_name, *arguments, **keywords)

    def on(receiver: Value) -> Value:
        if _class_of(receiver.type) is not known.value:
            raise table.missing(full_name, list(arguments), keywords)
        return call_method(b, receiver, name, list(arguments[1:]), keywords)

    return b.split(arguments[0], on)


def find_method(b: Builder, value: Value, name: str) -> Value | None:
    """What a call will call, if that is not an entry of the table."""
    cls = value.type.detail if value.kind in ("tuple", "record") else None
    is_own = cls and not name.startswith("_") and name in (*vars(cls), *records.field_names(cls))
    return read(b, value, name) if value.kind == "static" or is_own else None


def check_before_arguments(b: Builder, value: Value, name: str) -> None:
    """CPython finds a method first, so a missing one wins over an error that a handler awaits."""

    def check(receiver: Value) -> None:
        if not find_method(b, receiver, name):
            _check_exists(receiver, name)

    if b.scope.catcher:
        b.split(value, check)


def call_method(
    b: Builder, value: Value, name: str, arguments: list[Value], keywords: dict[str, Value]
) -> Value:
    def on(receiver: Value) -> Value:
        callee = find_method(b, receiver, name)
        if callee:
            return b.invoke(callee, *arguments, **keywords)
        _check_exists(receiver, name)
        return b.apply(f".{name}", receiver, *arguments, **keywords)

    return b.split(value, on)


@rule("._replace", "tuple", passes_keywords=True)
def _replace(b: Builder, value: Value, /, **keywords: Value) -> Value:
    fields = dict(zip(records.field_names(value.type.detail), b.fields(value)))
    if keywords.keys() - fields.keys():
        raise Raises("there is no such field")
    return b.pack(list({**fields, **keywords}.values()), "tuple", value.type.detail)


@rule("builtins.isinstance", "any static|tuple")
def _is_instance(b: Builder, value: Value, classes: Value) -> Value:
    wanted = classes.type.parts if classes.kind == "tuple" else [classes.type]
    if not all(one.kind == "static" and is_fixed_class(one.detail.value) for one in wanted):
        raise Unsupported("isinstance compiles only with built-in classes")

    def matches(member: Type) -> bool:
        cls = _class_of(member)
        if not cls:
            raise table.missing("builtins.isinstance", [value, classes], {})
        return issubclass(cls, tuple(one.detail.value for one in wanted))

    return b.has_member(value, matches)
