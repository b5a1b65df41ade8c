"""Calls of CPython's own C: a kernel's values become objects, and the result a value again."""

from __future__ import annotations

from functools import partial

from ..infer import table
from ..infer.builder import Builder
from ..infer.table import rule
from ..ir.operations import Effect
from ..ir.types import BOOL, INT, OBJECT, Container, Type
from ..ir.values import Size, Symbol, Value
from ..model import classes, data
from . import iterators, lists

MAKES = Effect.NEEDS_CPYTHON | Effect.LOOPS
RUNS = Effect.NEEDS_CPYTHON | table.CHECKED


def box(b: Builder, value: Value) -> Value:
    if value.is_constant and value.kind != "none" and value.constant == value.constant:
        return b.once(("box", value.kind, repr(value.constant)), lambda: b.apply("box", value))
    return b.apply("box", value)


rule("box", "none")(lambda b, none: b.quick(OBJECT, "rt_box_none"))
rule("box", "bool")(lambda b, value: b.quick(OBJECT, "rt_box_bool", value))
for _word, _kind in {"integer": "int", "float": "float", "str": "str", "bytes": "bytes"}.items():
    table.primitive("box", _word, OBJECT, f"rt_box_{_kind}", MAKES)


@rule("box", "tuple|sequence|list|dict")
def _box_container(b: Builder, value: Value) -> Value:
    if classes.own_class(value.type):
        raise table.missing("box", [value], {})
    if value.kind == "tuple":
        return _box_items(b, value)
    return b.outline("box items", partial(_box_items, b), value)


def boxes_of(b: Builder, value: Value) -> Value:
    """A list of the items, as objects."""
    cell = b.facts.cell("objects")
    cell.widen(OBJECT)
    boxes = b.quick(Container("list", (cell,)), "rt_list_new", b.constant(16), Size(OBJECT))

    def add(item: Value) -> None:
        lists.push(b, boxes, box(b, item))

    if value.kind == "tuple":
        for field in b.fields(value):
            add(field)
    else:
        iterators.each(b, b.apply(".items", value) if value.kind == "dict" else value, add)
    return boxes


def _box_items(b: Builder, value: Value) -> Value:
    boxes = boxes_of(b, value)
    as_tuple = b.constant(value.kind in ("tuple", "sequence"))
    boxed = b.primitive(OBJECT, "rt_box_items", MAKES, boxes, as_tuple)
    if value.kind != "dict":
        return boxed
    cls = b.quick(OBJECT, "rt_class", Symbol("CLASS_DICT"))
    return b.primitive(OBJECT, "rt_call", RUNS, cls, b.constant(1), b.array([boxed]))


table.OUTLINED.add("box")


def as_key(b: Builder, value: Value) -> Value:
    """For one of CPython's own tables, which must find it without running Python code."""

    def as_object(one: Value) -> Value:
        if one.kind not in ("static", "instance", "object"):
            return box(b, one)
        origin = b.apply("origin", one)
        is_plain = b.quick(BOOL, "rt_equals_only_itself", origin)
        b.require(is_plain, reason="it looks up an object in a table of CPython's")
        return origin

    return b.split(value, as_object)


def release(b: Builder) -> None:
    """Frees the objects that have been made for a call."""
    b.do("rt_release_objects", is_quick=True)


def result_of(b: Builder, type: Type, function: str, *operands: Value) -> Value:
    """The value of a call of CPython's, after which its objects are freed."""
    result = b.primitive(OBJECT, function, RUNS, *operands)
    if type is OBJECT:
        return result
    value = data.result(b, result, type)
    release(b)
    return value


def _call(b: Builder, type: Type, how: str, callee: Value, given: tuple[Value, ...]) -> Value:
    """An OBJECT is passed as it is. It is the result of an earlier call, and never the user's."""
    boxed = [
        one
        if one.type is OBJECT and one.origin and Effect.NEEDS_CPYTHON in one.origin.effects
        else box(b, one)
        for one in given
    ]
    return result_of(b, type, how, callee, b.constant(len(given)), b.array(boxed))


def call(b: Builder, type: Type, function: Value, *arguments: Value) -> Value:
    return _call(b, type, "rt_call", function, arguments)


def call_method(b: Builder, type: Type, name: str, *arguments: Value) -> Value:
    return _call(b, type, "rt_call_method", data.interned(b, name), arguments)


@rule("cpython_hash", "number|text|bytes")
def _hash(b: Builder, value: Value) -> Value:
    return call_method(b, INT, "__hash__", value)
