"""Writes a result as the worker's converter would, or hands back a value that it might refuse."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence

import _chudf
from chudf._values.forms import Form

from ..infer.builder import Builder
from ..ir.places import Raises, Unsupported
from ..ir.types import (
    DICTS,
    FLOAT,
    INT,
    SETS,
    STR,
    VIEWS,
    Scalar,
    integer,
    is_wide,
    python_name,
)
from ..ir.values import Value
from ..model import classes
from . import iterators, wire_in
from .integers import require_within

OUT = Scalar("buffer", "Buffer *")
Writer = Callable[[Builder, Value, _chudf.Type, Form, Value], bool]

# By the kind of the ClickHouse type. One gives False for a value that it does not know.
WRITERS: dict[str, Writer] = {}
_INDEXED = ("list", "sequence", "list_in_place", "tuple_in_place")
_STREAMED = ("range", "iterator", "generator")
_ARRAYS = (*_INDEXED, *_STREAMED, *VIEWS, "tuple", "deque")
_MAPPINGS = (*DICTS, "dict_in_place", "defaultdict_in_place")


def writer(*kinds: str) -> Callable[[Writer], Writer]:
    def enter(function: Writer) -> Writer:
        WRITERS.update(dict.fromkeys(kinds, function))
        return function

    return enter


def refusal(type: _chudf.Type, value: Value) -> Unsupported:
    if value.kind.removesuffix("_in_place") in SETS:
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
    function = "rt_put_wide" if width > 8 else "rt_put_integer"
    b.do(function, out, value, b.constant(width), is_quick=True)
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
    number = b.as_float(value)
    if value.kind == "float" and not value.is_constant:
        number = b.quick(FLOAT, "rt_number", number)
    b.do(f"rt_put_float{8 * type.width}", out, number, is_quick=True)
    return True


@writer("string", "fixed_string")
def _string(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value) -> bool:
    if value.kind in ("char", "str"):
        value = b.coerce(value, STR)
    elif value.kind in ("bytes", "bytearray") and form.kind != "utf8":
        value = b.apply("builtins.bytes", value)
    else:
        return False
    if type.kind == "fixed_string":
        b.do("rt_put_padded", out, value, b.constant(type.width))
    else:
        b.do("rt_put_str", out, value, is_quick=True)
    return True


def _write_counted(b: Builder, out: Value, items: Value, write_item: iterators.Step) -> None:
    """Writing an item may run a generator or a property, which may change the container."""
    count = b.copy(b.apply("builtins.len", items), INT)

    def step(item: Value) -> None:
        write_item(item)
        if not isinstance(item.type, Scalar):
            b.require(b.test(b.apply("builtins.len", items), "==", count))

    b.do("rt_put_count", out, count)
    iterators.each(b, items, step)


@writer("array")
def _array(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value) -> bool:
    if value.kind not in _ARRAYS or "Tuple()" in type.name:
        return False
    if value.kind in _STREAMED:
        return _write_as_it_goes(b, out, value, lambda one: _child(b, out, type, form, one))
    item = value.cells[0].type if value.kind in ("list", "sequence") else None
    name = type.children[0].name
    if item and item.kind == "int" and name == "Int64" and not is_wide(item):
        b.do("rt_put_items", out, value, b.constant(8))
    elif item == FLOAT and name == "Float64":
        b.do("rt_put_floats", out, value)
    else:
        _write_counted(b, out, value, lambda one: _child(b, out, type, form, one))
    return True


def _write_as_it_goes(b: Builder, out: Value, items: Value, write_item: iterators.Step) -> bool:
    """CPython too encodes each item before it asks for the next, which may change the first."""
    start, count = b.quick(INT, "rt_held_size", out), b.variable(INT, b.constant(0))

    def step(item: Value) -> None:
        write_item(item)
        b.do("rt_limit_held", out, start, count, is_quick=True)
        b.assign(count, b.operate(INT, "+", count, b.constant(1)))

    iterators.each(b, items, step)
    b.do("rt_insert_count", out, start, count)
    return True


def _items(b: Builder, value: Value, count: int) -> list[Value]:
    if value.kind == "tuple":
        b.require(b.constant(len(value.type.parts) == count))
        return b.fields(value)
    b.require(b.apply("==", b.apply("builtins.len", value), b.constant(count)))
    return [b.apply("getitem", value, b.constant(i)) for i in range(count)]


def _named_fields(b: Builder, value: Value, wanted: Sequence[str]) -> dict[str, Value] | None:
    """Those of a dataclass, or of a NamedTuple whose order is not the wanted one."""
    known = classes.own_class(value.type)
    if known and value.kind == "tuple":
        names = getattr(known.value, "_fields", ())
        if not names or not wanted or tuple(names) == tuple(wanted):
            return None
    elif known and dataclasses.is_dataclass(known.value):
        names = [field.name for field in dataclasses.fields(known.value)]
    else:
        return None
    return {name: b.apply("getattr", value, b.constant(name)) for name in names}


def write_fields(
    b: Builder, outs: Sequence[Value], type: _chudf.Type, form: Form, value: Value
) -> bool:
    count, by_name = len(type.children), _named_fields(b, value, type.names or ())
    if by_name is not None:
        if type.names and by_name.keys() != set(type.names):
            return False
        fields = [by_name[name] for name in type.names or by_name]
    elif value.kind == "tuple":
        fields = b.fields(value)
    elif value.kind in _INDEXED:
        fields = _items(b, value, count)
    elif value.kind in ("dict", "dict_in_place") and type.names:
        b.require(b.apply("==", b.apply("builtins.len", value), b.constant(count)))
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
    if value.kind not in (*_MAPPINGS, "list", "list_in_place"):
        return False

    def write_pair(pair: Value) -> None:
        if pair.kind not in ("tuple", "sequence", "tuple_in_place"):
            raise refusal(type, value)
        for i, field in enumerate(_items(b, pair, 2)):
            _child(b, out, type, form, field, i)

    pairs = b.apply(".items", value) if value.kind in _MAPPINGS else value
    _write_counted(b, out, pairs, lambda pair: b.split(pair, write_pair))
    return True
