"""copy.deepcopy and the functions of dataclasses, whose source looks at objects too closely."""

from __future__ import annotations

import dataclasses
import enum
from functools import partial
from typing import Any

from ..infer import table
from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.places import Unsupported
from ..ir.types import DYNAMIC, IN_PLACE, INT, OBJECT, Instance, Static, python_name
from ..ir.values import Symbol, Value
from ..model import classes
from . import dicts

_SCALARS = "none|number|text|bytes|date|datetime|time|timedelta|decimal"
_ALIAS = "deepcopy meets a container twice, or one of a global"


@rule("copy.deepcopy", f"{_SCALARS}|list|dict|tuple|sequence|list_in_place|dict_in_place")
def _deep_copy(b: Builder, value: Value) -> Value:
    return b.apply("deep_copy", value, dicts.new(b, "set"))


@rule("first_visit", "list|dict|list_in_place|dict_in_place set")
def _first_visit(b: Builder, container: Value, seen: Value) -> None:
    """Two copies of outside data may stand for one object, which only matters below the top."""
    if container.kind not in IN_PLACE:
        container.cells[0].mark("changed")  # So that a literal is made anew each time.
        is_own = b.test(b.member(INT, container, "capacity"), "!=", Symbol("SHARED"))
        b.require(b.test(is_own, "||", b.negate(b.truth(seen))), reason=_ALIAS)
    address = b.copy(b.copy(container, OBJECT), INT)
    b.require(b.negate(b.apply("contains", seen, address)), reason=_ALIAS)
    dicts.put(b, seen, address)


@rule("deep_copy", "one set")
def _copy_one(b: Builder, value: Value, seen: Value) -> Value:
    if _is_atom(b, value):
        return value
    _refuse_subclass("copy.deepcopy", value)
    if value.kind == "tuple":
        dicts.put(b, seen, b.constant(0))  # What lies in it is below the top.
        return b.pack([b.apply("deep_copy", field, seen) for field in b.fields(value)])
    return b.apply("deep_copy_items", value, seen)


def _is_atom(b: Builder, value: Value) -> bool:
    cls = classes.class_of(value.type) or object
    if isinstance(value.type, Instance):
        if not issubclass(cls, enum.Enum) or dataclasses.is_dataclass(cls):
            return False
        hook = classes.member(b, value.type.layout.cls, "__deepcopy__")
        return not hook or hook.value is vars(enum.Enum).get("__deepcopy__")
    return value.kind in ("bool", "int", "float", "char", "str", *_SCALARS.split("|"))


def _refuse_subclass(name: str, value: Value) -> None:
    if classes.own_class(value.type):
        raise table.missing(name, [value], {})


def _fields_of(b: Builder, value: Value) -> dict[str, Any]:
    known = classes.own_class(value.type)
    if not known or not classes.member(b, known, "__dataclass_fields__"):
        raise Unsupported(f"{python_name(value.type)} is no dataclass")
    return {field.name: field for field in dataclasses.fields(known.value)}


def _flatten(as_dict: bool, b: Builder, value: Value) -> Value:
    def of_fields(one: Value) -> Value:
        parts = {
            name: _flatten_any(b, b.apply("getattr", one, b.constant(name)), b.constant(as_dict))
            for name in _fields_of(b, one)
        }
        return b.apply("builtins.dict", **parts) if as_dict else b.pack(list(parts.values()))

    return b.outline(("flatten", as_dict), of_fields, value)


@rule("flatten", "any bool")
def _flatten_any(b: Builder, value: Value, as_dict: Value) -> Value:
    def flatten(flag: bool, one: Value) -> Value:
        if _is_atom(b, one):
            return one
        if one.kind == "instance":
            return _flatten(flag, b, one)
        _refuse_subclass("dataclasses.asdict", one)
        return b.apply("flatten_items", one, b.constant(flag))

    def choose(flag: bool) -> Value:
        if value.type is DYNAMIC:
            return b.outline(
                ("flatten any", flag), lambda one: b.split(one, partial(flatten, flag)), value
            )
        return b.split(value, partial(flatten, flag))

    return b.when(as_dict, partial(choose, True), partial(choose, False))


rule("dataclasses.asdict", "instance")(partial(_flatten, True))
rule("dataclasses.astuple", "instance")(partial(_flatten, False))
table.OUTLINED.add("deep_copy")


@rule("dataclasses.replace", "instance", passes_keywords=True)
def _replace(b: Builder, value: Value, /, **changes: Value) -> Value:
    own, cls = _fields_of(b, value), classes.class_of(value.type)
    if len(own) < len(getattr(cls, "__dataclass_fields__", ())) or not all(
        field.init for field in own.values()
    ):
        raise Unsupported("replace compiles for a dataclass whose fields are all plain")
    kept = {
        name: b.apply("getattr", value, b.constant(name)) for name in own if name not in changes
    }
    return b.invoke(b.apply("getattr", value, b.constant("__class__")), **changes, **kept)


@rule("dataclasses.wrapper reprlib.wrapper", "instance")
def _represent(b: Builder, value: Value) -> Value:
    """Around a generated __repr__, it only stops an endless recursion, which hands back here."""
    inner = b.outside.read(b, b.callee, "cell", "user_function")
    code = (
        getattr(inner.type.known.value, "__code__", None)
        if isinstance(inner.type, Static)
        else None
    )
    if not code or code.co_filename != "<string>":
        raise Unsupported("recursive_repr does not compile")
    return b.invoke(inner, value)
