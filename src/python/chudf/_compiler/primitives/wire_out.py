"""Writes a result as the worker's converter would, or hands back a value that it might refuse."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import _chudf
from chudf._compiler.builder import Builder
from chudf._compiler.flow import Raises
from chudf._compiler.ir import Unsupported, Value
from chudf._compiler.primitives import iterators, lists, records, wire_in
from chudf._compiler.primitives.integers import require_within
from chudf._compiler.types import DICTS, FLOAT, INT, STR, integer, python_name, scalar
from chudf._values.forms import Form

OUT = scalar("buffer", "Buffer *")
Writer = Callable[[Builder, Value, _chudf.Type, Form, Value], bool]

# By the kind of the ClickHouse type. One gives False for a value that it does not know.
WRITERS: dict[str, Writer] = {}
_ARRAYS = ("list", "sequence", "tuple", "deque", "range", "iterator", "keys", "values", "items")


def writer(*kinds: str) -> Callable[[Writer], Writer]:
    def enter(function: Writer) -> Writer:
        WRITERS.update(dict.fromkeys(kinds, function))
        return function

    return enter


def refusal(type: _chudf.Type, value: Value) -> Unsupported:
    if value.kind in ("set", "frozenset"):
        return Unsupported("the order of a set is CPython's own; return sorted() of it")
    error = Raises if value.kind == "none" else Unsupported
    return error(f"returning {python_name(value.type)} as {type.name} does not compile")


def check_form(type: _chudf.Type, form: Form | None) -> Form:
    if form and (form.before or form.kind == "lazy"):
        raise Unsupported(f"a result of type {type.name} with this signature does not compile")
    return form or Form()


def write(b: Builder, out: Value, type: _chudf.Type, form: Form | None, value: Value) -> None:
    def write_one(one: Value) -> None:
        write_kind = WRITERS.get(type.kind)
        if not write_kind or not write_kind(b, out, type, check_form(type, form), one):
            raise refusal(type, one)

    b.split(value, write_one)


def _child(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value, i: int = 0) -> bool:
    write(b, out, type.children[i], form.children[i] if form.children else None, value)
    return True


writer("low_cardinality")(_child)


def write_integer(b: Builder, out: Value, value: Value, width: int, is_signed: bool) -> bool:
    value = require_within(b, b.as_integer(value), wire_in.bounds_of(width, is_signed))
    b.do(f"rt_put_{'wide' if width > 8 else 'integer'}({{0}}, {{1}}, {width})", out, value)
    return True


@writer("nullable")
def _nullable(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value) -> bool:
    write_integer(b, out, b.constant(value.kind == "none"), 1, False)
    return value.kind == "none" or _child(b, out, type, form, value)


@writer("integer")
def _integer(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value) -> bool:
    if value.kind == "float":
        b.require(b.apply(".is_integer", value))
        value = b.apply("builtins.int", value)
    return value.kind in ("bool", "int") and write_integer(b, out, value, type.width, type.signed)


@writer("bool")
def _bool(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value) -> bool:
    if value.kind not in ("bool", "int"):
        return False
    return write_integer(b, out, require_within(b, b.as_integer(value), integer(0, 1)), 1, False)


@writer("float")
def _float(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value) -> bool:
    if value.kind not in ("bool", "int", "float") or type.width < 4:
        return False
    number = "{1}" if value.is_constant else "rt_number({1})"
    b.do(f"rt_put_float{8 * type.width}({{0}}, {number})", out, b.as_float(value))
    return True


@writer("string", "fixed_string")
def _string(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value) -> bool:
    if value.kind in ("char", "str"):
        value = b.coerce(value, STR)
    elif value.kind in ("bytes", "bytearray") and form.kind != "utf8":
        value = b.apply("builtins.bytes", value)
    else:
        return False
    is_fixed = type.kind == "fixed_string"
    b.do(
        f"rt_put_padded({{0}}, {{1}}, {type.width})" if is_fixed else "rt_put_str({0}, {1})",
        out,
        value,
    )
    return True


@writer("enum")
def _enum(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value) -> bool:
    if value.kind not in ("char", "str", "int"):
        return False
    numbers = {n if value.kind == "int" else label: n for label, n in type.labels.items()}
    number = b.apply("getitem", wire_in.table_of(b, numbers), value)
    return write_integer(b, out, number, type.width, True)


def _count(b: Builder, out: Value, container: Value) -> None:
    b.do("rt_put_count({0}, {1})", out, b.apply("builtins.len", container))


@writer("array")
def _array(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value) -> bool:
    if value.kind not in _ARRAYS or "Tuple()" in type.name:
        return False
    if value.kind in ("iterator", "range"):
        return _write_as_it_goes(b, out, value, lambda one: _child(b, out, type, form, one))
    item = value.type.detail[0].type if value.kind in ("list", "sequence") else None
    name = type.children[0].name
    if item and item.kind == "int" and name == "Int64" and b.c_type(item) == "int64_t":
        b.do("rt_put_items({0}, {1}, 8)", out, value)
    elif item == FLOAT and name == "Float64":
        b.do("rt_put_floats({0}, {1})", out, value)
    else:
        _count(b, out, value)
        iterators.each(b, value, lambda one: _child(b, out, type, form, one))
    return True


def _write_as_it_goes(b: Builder, out: Value, items: Value, write_item: iterators.Step) -> bool:
    """CPython too encodes each item before it asks for the next, which may change the first."""
    start, count = b.call(INT, "rt_held_size({0})", out), b.variable(INT, b.constant(0))

    def step(item: Value) -> None:
        write_item(item)
        b.require(b.test("rt_held_size({0}) - {1} + {2}++ <= MOST_HELD_BYTES", out, start, count))

    iterators.each(b, items, step)
    b.do("rt_insert_count({0}, {1}, {2})", out, start, count)
    return True


def write_fields(
    b: Builder, outs: Sequence[Value], type: _chudf.Type, form: Form, value: Value
) -> bool:
    count, cls = len(type.children), value.type.detail
    if value.kind in ("tuple", "record"):
        fields = b.fields(value)
        if cls and type.names:
            by_name = dict(zip(records.field_names(cls), fields))
            if by_name.keys() != set(type.names):
                return False
            fields = [by_name[name] for name in type.names]
    elif value.kind in ("list", "sequence"):
        fields = iterators.unpack(b, value, count, None)
    elif value.kind == "dict" and type.names:
        b.require(b.apply("==", lists.size_of(b, value), b.constant(count)))
        fields = [b.apply("getitem", value, b.constant(name)) for name in type.names]
    else:
        return False
    if len(fields) != count:
        return False
    return all(_child(b, outs[i], type, form, field, i) for i, field in enumerate(fields))


@writer("tuple")
def _tuple(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value) -> bool:
    return write_fields(b, [out] * len(type.children), type, form, value)


@writer("map")
def _map(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value) -> bool:
    if value.kind not in (*DICTS, "list"):
        return False

    def write_pair(pair: Value) -> None:
        if pair.kind != "tuple" or len(pair.type.parts) != 2:
            raise refusal(type, value)
        for i, field in enumerate(b.fields(pair)):
            _child(b, out, type, form, field, i)

    _count(b, out, value)
    iterators.each(b, b.apply(".items", value) if value.kind in DICTS else value, write_pair)
    return True
