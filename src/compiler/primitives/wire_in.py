"""Reads an argument's RowBinary into the value that the worker's converter would make."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Optional

import _chudf
from chudf._values.forms import Binding, Form

from ..infer.builder import Builder
from ..infer.flow import Label
from ..ir.operations import Effect
from ..ir.places import Unsupported
from ..ir.types import (
    BYTE,
    BYTES,
    FLOAT,
    LENGTH,
    STR,
    WIDE,
    Container,
    Scalar,
    Static,
    Type,
    integer,
)
from ..ir.values import Nothing, Value
from . import dicts, iterators, lists, text

CURSOR = Scalar("cursor", "Cursor")
Reader = Callable[[Builder, Value, _chudf.Type, Form], Optional[Value]]

# By the kind of the ClickHouse type. One gives None for a type or a form that it does not know.
READERS: dict[str, Reader] = {}


def reader(*kinds: str) -> Callable[[Reader], Reader]:
    def enter(function: Reader) -> Reader:
        READERS.update(dict.fromkeys(kinds, function))
        return function

    return enter


def read(b: Builder, at: Value, type: _chudf.Type, form: Form | None) -> Value:
    form = form or Form()
    is_known = type.kind in READERS and form.after in (None, set, frozenset, list, iter)
    value = READERS[type.kind](b, at, type, form) if is_known else None
    if not value:
        how = "" if form.kind == "plain" and not form.after else " with this hint"
        raise Unsupported(f"an argument of type {type.name}{how} does not compile")
    return b.apply(f"builtins.{form.after.__name__}", value) if form.after else value


def take(b: Builder, type: Type, function: str, at: Value, *arguments: int) -> Value:
    """Calls a function that moves the cursor, which is a variable."""
    return b.primitive(type, function, Effect.WRITES, b.address_of(at), *map(b.constant, arguments))


def take_flag(b: Builder, at: Value) -> Value:
    return b.test(take(b, BYTE, "cursor_byte", at), "!=", 0)


def _child(b: Builder, at: Value, type: _chudf.Type, form: Form, index: int = 0) -> Value:
    return read(b, at, type.children[index], form.children[index] if form.children else None)


reader("low_cardinality")(_child)
reader("bool")(lambda b, at, type, form: take_flag(b, at))


@reader("nullable")
def _nullable(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value:
    is_null = take_flag(b, at)
    if type.children[0].kind not in READERS:
        _child(b, at, type, form)
    return b.when(is_null, lambda: b.constant(None), lambda: _child(b, at, type, form))


def bounds_of(width: int, is_signed: bool) -> Type:
    size = 1 << (8 * width - is_signed)
    return integer(max(-size * is_signed, WIDE.least), min(size - 1, WIDE.most))


def read_integer(b: Builder, at: Value, width: int, is_signed: bool) -> Value:
    type = bounds_of(width, is_signed)
    if width > 8:
        return take(b, type, "rt_take_wide", at, width, is_signed)
    return take(b, type, "rt_take_signed" if is_signed else "rt_take_unsigned", at, width)


reader("integer")(lambda b, at, type, form: read_integer(b, at, type.width, type.signed))


@reader("float")
def _float(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value | None:
    return take(b, FLOAT, f"rt_take_float{8 * type.width}", at) if type.width >= 4 else None


@reader("string")
def _string(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value:
    data = take(b, BYTES, "rt_take_bytes", at)
    return data if form.kind == "bytes" else b.call(STR, "rt_decode", data)


@reader("fixed_string")
def _fixed_string(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value:
    data = take(b, BYTES, "rt_take_fixed", at, type.width)
    return (
        b.call(STR, "rt_decode", b.pure(BYTES, "rt_without_padding", data))
        if form.kind == "text"
        else data
    )


def table_of(b: Builder, entries: dict[Any, Any]) -> Value:
    def fill() -> Value:
        table = dicts.new(b, "dict")
        for key, value in entries.items():
            dicts.put(b, table, b.constant(key), b.constant(value))
        return table

    return b.once(("labels", *entries.items()), fill)


def _times(b: Builder, at: Value) -> Value:
    return b.apply("builtins.range", take(b, LENGTH, "cursor_leb128", at))


def _columns(
    b: Builder, at: Value, row: _chudf.Type, group: list[Binding], drops_null: bool
) -> Value:
    """An aggregate's arguments, as a tuple of lists."""
    if any(column.container != "list" or column.is_in_frame for column in group):
        raise Unsupported("an aggregate compiles when its arguments are lists")
    count = _times(b, at)
    columns = [lists.new(b, "list", b.field(count, 1)) for _ in group]

    def read_field(type: _chudf.Type, column: Binding) -> Value:
        read_value = partial(read, b, at, column.type, column.form)
        if not (drops_null and type.holds_null):
            return read_value()
        return b.when(take_flag(b, at), lambda: None, read_value)

    def read_row(_: Value) -> None:
        fields, dropped = list(map(read_field, row.children, group)), Label()

        def keep() -> None:
            for field in fields if drops_null else ():
                b.leave_if(b.apply("is", field, b.constant(None)), dropped)
            for column, field in zip(columns, fields):
                lists.push(b, column, b.without(field, "none") if drops_null else field)

        b.arm(None, keep, dropped)
        b.enter(dropped)

    iterators.each(b, count, read_row)
    b.require(b.truth(columns[0]))
    return b.pack(columns)


@reader("array")
def _array(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value | None:
    if form.kind == "columns":
        return _columns(b, at, type.children[0], *form.target)
    if form.kind not in ("plain", "tuple"):
        return None
    kind, child = "list" if form.kind == "plain" else "sequence", type.children[0]
    if child.name in ("Int64", "Float64"):
        item = FLOAT if child.kind == "float" else bounds_of(8, True)

        def take_items(made: Container) -> Value:
            is_changed = made.cells[0].has("changed")
            return take(b, made, "rt_take_items" if is_changed else "rt_view_items", at, 8)

        return text.list_of(b, item, take_items, kind)
    read_one = b.function(lambda _: _child(b, at, type, form))
    return iterators.collect(b, b.apply("builtins.map", read_one, _times(b, at)), kind)


def is_record_class(cls: type) -> bool:
    return hasattr(cls, "_fields" if issubclass(cls, tuple) else "__dataclass_fields__")


@reader("tuple")
def _tuple(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value | None:
    fields = [_child(b, at, type, form, i) for i in range(len(type.children))]
    if form.kind == "record" and is_record_class(form.target):
        cls = Nothing(Static("static", b.outside.find_class(b, form.target)))
        positional = len(fields) - len(form.names)
        return b.invoke(cls, *fields[:positional], **dict(zip(form.names, fields[positional:])))
    if form.kind == "tuple" or (form.kind == "plain" and not type.names):
        return b.pack(fields)
    is_dict = form.kind == "plain" or (form.kind == "record" and issubclass(form.target, dict))
    if is_dict and type.names:
        return b.apply("builtins.dict", **dict(zip(type.names, fields)))
    return None


@reader("map")
def _map(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value | None:
    if form.kind not in ("plain", "pairs"):
        return None
    result = dicts.new(b, "dict") if form.kind == "plain" else lists.new(b, "list")

    def read_pair(_: Value) -> None:
        key, value = map(partial(_child, b, at, type, form), (0, 1))
        if form.kind == "pairs":
            return lists.push(b, result, b.pack([key, value]))
        # CPython deals with a key that comes twice.
        size = lists.size_of(b, result)
        dicts.put(b, result, key, value)
        b.require(b.apply("<", size, lists.size_of(b, result)))

    iterators.each(b, _times(b, at), read_pair)
    return result
