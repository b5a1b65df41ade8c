"""The SQL types whose values are instances of Python classes: UUID, IPv4, IPv6 and enum members."""

from __future__ import annotations

from importlib import import_module
from typing import Any

import _chudf
from chudf._values.forms import Form

from ..infer.builder import Builder
from ..ir.types import ADDRESS, BYTES
from ..ir.values import Value
from ..model import classes, instances
from . import dicts, wire_in, wire_out

# For each kind, its class and the attribute that holds the number.
_CLASSES = {
    "uuid": ("uuid", "UUID", "int"),
    "ipv4": ("ipaddress", "IPv4Address", "_ip"),
    "ipv6": ("ipaddress", "IPv6Address", "_ip"),
}


def _class(b: Builder, module: str, name: str) -> Value:
    return classes.as_value(b.outside.find_class(b, getattr(import_module(module), name)))


def _get(b: Builder, value: Value, name: str) -> Value:
    return b.apply("getattr", value, b.constant(name))


def _swap_halves(b: Builder, data: Value) -> Value:
    """Between a UUID's two little-endian halves, the high one first, and a big-endian number."""
    halves = [(7, None, -1), (15, 7, -1)]
    return b.apply("+", *(b.apply("getslice", data, *map(b.constant, half)) for half in halves))


@wire_in.reader(*_CLASSES)
def _read(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value:
    """As the worker's converter, it sets the attributes and runs no __init__."""
    module, name, attribute = _CLASSES[type.kind]
    if type.kind == "ipv4":
        number = wire_in.read_integer(b, at, type.width, False)
    else:
        size = b.constant(type.width)
        data = b.quick(
            BYTES, "rt_bytes", wire_in.take(b, ADDRESS, "cursor_take", at, type.width), size
        )
        data = _swap_halves(b, data) if type.kind == "uuid" else data
        number = b.apply("builtins.int.from_bytes", data, b.constant("big"))
    cls = classes.class_in(_class(b, module, name))
    assert cls
    made = instances.new_builtin(b, object, cls)
    instances.write_slot(b, made, attribute, number)
    if type.kind == "uuid":
        instances.write_slot(b, made, "is_safe", _get(b, _class(b, module, "SafeUUID"), "unknown"))
    elif type.kind == "ipv6":
        instances.write_slot(b, made, "_scope_id", b.constant(None))
    return made


@wire_out.writer(*_CLASSES)
def _write(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value) -> bool:
    module, name, attribute = _CLASSES[type.kind]
    cls, its = _class(b, module, name), classes.class_of(value.type)
    if type.kind == "ipv6" and its is import_module(module).IPv4Address:
        value = b.invoke(cls, b.apply("|", _get(b, value, attribute), b.constant(0xFFFF << 32)))
    elif its is str:
        if type.kind == "ipv6":
            has_colon = b.apply("contains", value, b.constant(":"))
            value = b.when(
                has_colon, lambda: value, lambda: b.apply("+", b.constant("::ffff:"), value)
            )
        value = b.invoke(cls, value)
    elif its is not getattr(import_module(module), name):
        return False
    if type.kind == "ipv6":
        b.require(b.apply("is", _get(b, value, "_scope_id"), b.constant(None)))
    order = b.constant("little" if type.kind == "ipv4" else "big")
    data = b.apply(".to_bytes", _get(b, value, attribute), b.constant(type.width), order)
    b.do(
        "rt_put_padded",
        out,
        _swap_halves(b, data) if type.kind == "uuid" else data,
        b.constant(type.width),
    )
    return True


def _members(b: Builder, type: _chudf.Type, members: tuple[Any, ...]) -> Value:
    table = dicts.new(b, "dict")
    for number, member in zip(type.labels.values(), members):
        if member is not None:
            cls = classes.as_value(b.outside.find_class(b, member.__class__))
            dicts.put(b, table, b.constant(number), _get(b, cls, member._name_))
    return table


@wire_in.reader("enum")
def _read_enum(b: Builder, at: Value, type: _chudf.Type, form: Form) -> Value:
    if form.kind == "enum":
        table = b.once(("members", type.name, form.target), lambda: _members(b, type, form.target))
    else:
        meanings = {n: n if form.kind == "number" else label for label, n in type.labels.items()}
        table = wire_in.table_of(b, meanings)
    return b.apply("getitem", table, wire_in.read_integer(b, at, type.width, True))


@wire_out.writer("enum")
def _write_enum(b: Builder, out: Value, type: _chudf.Type, form: Form, value: Value) -> bool:
    """A member is known by its value as a label, or else by its name, or else by its number."""
    labels = type.labels

    def number_of(one: Value) -> Value:
        b.require(b.constant(one.kind in ("char", "str", "int")))
        numbers = {n if one.kind == "int" else label: n for label, n in labels.items()}
        return b.apply("getitem", wire_in.table_of(b, numbers), one)

    def of_member(held: Value) -> Value:
        name, table = _get(b, value, "_name_"), wire_in.table_of(b, dict(labels))
        b.require(b.constant(held.kind in ("char", "str", "int", "float", "tuple", "none")))

        def by_name() -> Value:
            return b.when(
                b.apply("contains", table, name),
                lambda: b.split(name, number_of),
                lambda: number_of(held),
            )

        is_label = (
            b.constant(False)
            if held.kind not in ("char", "str")
            else b.apply("contains", table, held)
        )
        return b.when(is_label, lambda: number_of(held), by_name)

    if value.kind not in ("char", "str", "int", "instance"):
        return False
    number = (
        b.split(_get(b, value, "_value_"), of_member)
        if value.kind == "instance"
        else number_of(value)
    )
    return wire_out.write_integer(b, out, number, type.width, True)
