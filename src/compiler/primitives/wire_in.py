"""Reads an argument's RowBinary into the value that the worker's converter would make."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Optional

import _chudf
from chudf._compiler.builder import Builder
from chudf._compiler.flow import Label
from chudf._compiler.ir import Unsupported, Value
from chudf._compiler.primitives import dicts, iterators, lists, records, text
from chudf._compiler.types import BOOL, BYTES, FLOAT, LENGTH, STR, WIDE, Type, integer, scalar
from chudf._values.forms import Binding, Form

CURSOR = scalar("cursor", "Cursor")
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


def _child(b: Builder, at: Value, type: _chudf.Type, form: Form, index: int = 0) -> Value:
    return read(b, at, type.children[index], form.children[index] if form.children else None)


reader("low_cardinality")(_child)
reader("bool")(lambda b, at, type, form: b.call(BOOL, "cursor_byte(&{0}) != 0", at))


@reader("nullable")
def _nullable(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value:
    is_null = b.call(BOOL, "cursor_byte(&{0}) != 0", at)
    if type.children[0].kind not in READERS:
        _child(b, at, type, form)
    return b.when(is_null, lambda: b.constant(None), lambda: _child(b, at, type, form))


def bounds_of(width: int, is_signed: bool) -> Type:
    size = 1 << (8 * width - is_signed)
    return integer(max(-size * is_signed, WIDE.detail[0]), min(size - 1, WIDE.detail[1]))


def read_integer(b: Builder, at: Value, width: int, is_signed: bool) -> Value:
    template = f"rt_take_{'signed' if is_signed else 'unsigned'}(&{{0}}, {width})"
    if width > 8:
        template = f"rt_take_wide(&{{0}}, {width}, {int(is_signed)})"
    return b.call(bounds_of(width, is_signed), template, at)


reader("integer")(lambda b, at, type, form: read_integer(b, at, type.width, type.signed))


@reader("float")
def _float(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value | None:
    templates = {8: "rt_float_from_bits(rt_take_unsigned(&{0}, 8))", 4: "rt_take_float32(&{0})"}
    return b.call(FLOAT, templates[type.width], at) if type.width in templates else None


@reader("string")
def _string(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value:
    data = b.call(BYTES, "rt_take_bytes(&{0})", at)
    return data if form.kind == "bytes" else b.call(STR, "rt_decode({0})", data)


@reader("fixed_string")
def _fixed_string(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value:
    data = b.call(BYTES, f"rt_bytes(cursor_take(&{{0}}, {type.width}), {type.width})", at)
    return b.call(STR, "rt_decode(rt_without_padding({0}))", data) if form.kind == "text" else data


def table_of(b: Builder, entries: dict[Any, Any]) -> Value:
    def fill() -> Value:
        table = dicts.new(b, "dict")
        for key, value in entries.items():
            dicts.put(b, table, b.constant(key), b.constant(value))
        return table

    return b.once(fill)


@reader("enum")
def _enum(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value | None:
    if form.kind == "enum":
        return None
    meanings = {n: n if form.kind == "number" else label for label, n in type.labels.items()}
    return b.apply("getitem", table_of(b, meanings), read_integer(b, at, type.width, True))


def _times(b: Builder, at: Value) -> Value:
    return b.apply("builtins.range", b.call(LENGTH, "cursor_leb128(&{0})", at))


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
        return b.when(b.call(BOOL, "cursor_byte(&{0}) != 0", at), lambda: None, read_value)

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
        items = text.list_of(b, item, "rt_take_items(&{0}, 8)", at, pure=False)
        origin, cell = items.origin, items.type.detail[0]
        if origin and not cell.has("changed"):
            origin.template = origin.template.replace("rt_take_items", "rt_view_items")
        return b.copy(items, items.type._replace(kind=kind))
    read_one = b.function(lambda _: _child(b, at, type, form))
    return iterators.collect(b, b.apply("builtins.map", read_one, _times(b, at)), kind)


@reader("tuple")
def _tuple(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value | None:
    fields = [_child(b, at, type, form, i) for i in range(len(type.children))]
    if form.kind == "record" and records.is_record_class(form.target):
        cls = b.unit("static", b.outside.find_class(b, form.target))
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
