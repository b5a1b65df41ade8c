"""Reads CPython's own objects as a kernel's values.

A small container is copied, which makes a row several times faster, and guarded item by item. A
large one is read where it lies. An instance gets a stand-in, whose slots are filled as they are
first read. What is copied is `kept` until the kernel is bound again.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from ..front import source
from ..infer.builder import Builder
from ..infer.flow import Label
from ..infer.table import rule
from ..ir.facts import Layout, Slot
from ..ir.operations import Allocate, Effect, Rely, SetSlot
from ..ir.places import Unsupported
from ..ir.types import (
    BOOL,
    BYTES,
    CHAR,
    DYNAMIC,
    FLOAT,
    IN_PLACE,
    NONE,
    OBJECT,
    STR,
    WIDE,
    Container,
    Instance,
    Static,
    Tuple,
    Type,
    Union,
    python_name,
)
from ..ir.values import Nothing, Size, Symbol, Value
from ..primitives import dicts, iterators, lists
from ..primitives.integers import require_within
from . import classes, survey
from .outside import Known

Reading = Callable[[Builder, Value, Type], Value]
MAY_CACHE_METHODS = "cached methods"  # The flag that an object may be a method of a pattern.
_UNEXPECTED = "a global holds a value of another type than when the function was compiled"
_COPIED = ("list", "sequence", "dict", "set", "frozenset")
_BUILTIN = ("none", "bool", "int", "float", "char", "str", "bytes", "tuple", *_COPIED, *IN_PLACE)


class Family(NamedTuple):
    is_a: Reading
    content: Reading


_FAMILIES: dict[str, Family] = {}


def enter(
    cls: type, type_of: Callable[[Builder, Any], Type], kind: str, is_a: Reading, content: Reading
) -> None:
    """Lets globals hold the objects of a class, as values of a kind."""
    survey.TYPES[cls] = type_of
    enter_kind(kind, is_a, content)


def enter_kind(kind: str, is_a: Reading, content: Reading) -> None:
    _FAMILIES[kind] = Family(is_a, content)


def global_value(b: Builder, known: Known, type: Type | None = None) -> Value:
    known.type = type or known.type or survey.Survey(b, known).of_root(known.value, lambda: known)

    def read() -> Value:
        assert known.type
        object, got = b.outside.object_of(b, known), Label()
        absent = Label()
        b.leave_if(b.copy(object, BOOL), absent, False)
        value = unbox(b, object, known.type, keeps=True)
        b.arm(None, lambda: value, got)
        b.arm(absent, lambda: Nothing(value.type), got)
        return b.enter(got)

    def check() -> Value:
        read()
        return b.constant(True)

    value = b.once(("global", known), check if known.type.is_unit else read)
    b.effect(Rely(), value)
    value = b.only_value(known.type) if known.type.is_unit else value
    value.known = known
    known.may_change |= not b.where.inner and not _is_settled(known)
    return value


def _is_settled(known: Known) -> bool:
    """Whether it cannot be changed, and its file never rebinds it."""
    link = known.links[0]
    if link.step != "global" or not link.parent:
        return False
    is_rebound = link.name in source.rebound_names(source.path_of(link.parent.value))
    return not is_rebound and _is_immutable(known.value)


def _is_immutable(value: Any) -> bool:
    if type(value) in (tuple, frozenset):
        return all(map(_is_immutable, value))
    return type(value) in (type(None), bool, int, float, str, bytes) or type(value) in survey.TYPES


def expect_outside(b: Builder, type: Type) -> None:
    """Lets a dynamic value hold CPython's own instances of a class that no global has shown."""
    if isinstance(type, Instance) and survey.is_plain_class(type.layout.cls.value):
        type.layout.is_shared.set()
        b.facts.dynamic.admit(type)
    elif classes.own_class(type) or type.kind in _FAMILIES:
        b.facts.dynamic.admit(type)


def _has_class(b: Builder, object: Value, cls: Value) -> Value:
    return b.test(b.quick(OBJECT, "rt_class_of", object), "==", cls)


def _is_a(b: Builder, object: Value, type: Type, keeps: bool) -> Value:
    if type.kind in _FAMILIES:
        return _FAMILIES[type.kind].is_a(b, object, type)
    if type is OBJECT:
        return b.quick(BOOL, "rt_is_opaque", object)
    if isinstance(type, Static):
        try:
            return b.test(object, "==", b.outside.object_of(b, type.known))
        except Unsupported:
            return b.constant(False)
    if cls := classes.own_class(type):
        if (isinstance(type, Instance) and not type.layout.is_shared) or not cls.links:
            return b.constant(False)
        expected = b.outside.object_of(b, cls)
    elif type.kind == "defaultdict_in_place":
        expected = b.outside.object_of(b, b.outside.known(classes.CLASSES[type.kind]))
    elif type.kind in _BUILTIN and (keeps or type.kind not in _COPIED):
        name = "none" if type is NONE else classes.CLASSES[type.kind].__name__
        expected = b.quick(OBJECT, "rt_class", Symbol(f"CLASS_{name.upper()}"))
    else:
        return b.constant(False)

    def fits() -> Value:
        if isinstance(type, Tuple):
            return b.quick(BOOL, "rt_is_bare_tuple", object, b.constant(len(type.fields)))
        if type.kind == "int":
            return b.quick(BOOL, "rt_fits_wide", object)
        if type.kind in _COPIED:
            return b.pure(BOOL, "rt_is_small", object)
        return (
            b.quick(BOOL, "rt_has_no_surrogate", object)
            if type in (STR, CHAR)
            else b.constant(True)
        )

    return b.when(_has_class(b, object, expected), fits, lambda: b.constant(False))


def _rank(type: Type) -> int:
    """Where two types would take an object, the one that tells more comes first."""
    return 3 if type is OBJECT else 2 if type.kind in IN_PLACE else int(type.kind in _COPIED)


def unbox(b: Builder, object: Value, type: Type, keeps: bool = False) -> Value:
    """Hands back unless the object has the type."""
    if type is DYNAMIC:
        return b.routines.call(("dynamic", keeps), partial(_as_dynamic, b, keeps), [object])
    if isinstance(type, Union):
        return _as_one_of(b, object, list(type.members), keeps)
    b.require(_is_a(b, object, type, keeps), reason=_UNEXPECTED)
    return _content(b, object, type, keeps)


def _as_one_of(b: Builder, object: Value, types: list[Type], keeps: bool) -> Value:
    done = Label()

    def take(type: Type) -> None:
        b.jump(done, _content(b, object, type, keeps))

    def in_turn() -> None:
        for type in sorted(types, key=_rank):
            b.when(_is_a(b, object, type, keeps), partial(take, type))
        b.require(b.constant(False), reason=_UNEXPECTED)

    first = len(b.progress.notes)
    b.attempt(in_turn)
    del b.progress.notes[first:]
    return b.enter(done)


def _as_dynamic(b: Builder, keeps: bool, object: Value) -> Value:
    dynamic = b.facts.dynamic
    for type in (FLOAT, BYTES, OBJECT):
        dynamic.admit(type)
    for kind in ("list", "sequence", "dict") if keeps else ():
        dynamic.container(kind, 1 + (kind == "dict"))
    for kind in ("list_in_place", "tuple_in_place", "dict_in_place", "set_in_place"):
        dynamic.container(kind, 1 + (kind == "dict_in_place"))
    return b.coerce(_as_one_of(b, object, list(dynamic), keeps), DYNAMIC)


def _content(b: Builder, object: Value, type: Type, keeps: bool) -> Value:
    if type.kind in _FAMILIES:
        return _FAMILIES[type.kind].content(b, object, type)
    if type.is_unit:
        return b.only_value(type)
    if type is BOOL:
        return b.test(object, "==", b.quick(OBJECT, "rt_box_bool", b.constant(True)))
    if type.kind == "int":
        return require_within(b, b.call(WIDE, "rt_unbox_int", object), type)
    if type is CHAR:
        return b.apply("builtins.chr", b.apply("builtins.ord", _content(b, object, STR, keeps)))
    if type in (FLOAT, STR, BYTES):
        return b.call(type, f"rt_unbox_{type.kind}", object)
    if type is OBJECT or type.kind in IN_PLACE:
        return b.pure(type, "rt_hold_object", object)
    if isinstance(type, Instance):
        return b.routines.call(("stand-in", type), partial(_stand_in, b, type.layout), [object])
    if isinstance(type, Tuple):
        items = (
            b.quick(OBJECT, "rt_item_at", object, b.constant(i)) for i in range(len(type.fields))
        )
        return b.pack(
            [unbox(b, item, field, keeps) for item, field in zip(items, type.fields)], type
        )
    if not isinstance(type, Container):
        raise Unsupported(f"a global of type {python_name(type)} does not compile")
    key = ("copy", type.kind, *(cell.root for cell in type.cells))
    return b.routines.call(key, partial(copy, b, type, True), [object], is_cold=True)


def _objects_in(b: Builder, container: Value) -> Value:
    cell = b.facts.cell("objects")
    cell.widen(OBJECT)
    return b.call(Container("list", (cell,)), "rt_unbox_items", container)


def copy(b: Builder, type: Container, keeps: bool, object: Value) -> Value:
    """A container that no row may change, with the items of CPython's own."""
    objects = _objects_in(b, object)
    items, cells = b.apply("iter", objects), type.cells
    if type.kind in ("list", "sequence"):
        result = b.quick(type, "rt_list_new", lists.size_of(b, objects), Size(cells[0].type))
        iterators.each(
            b, items, lambda item: lists.push(b, result, unbox(b, item, cells[0].type, keeps))
        )
        b.do("rt_share_list", result, is_quick=True)
    else:
        result = b.quick(type, "rt_dict_new")

        def put(entry: Value) -> None:
            parts = (unbox(b, part, cell.type, keeps) for part, cell in zip(b.fields(entry), cells))
            dicts.put_new(b, result, *parts)

        with b.within(b.scope._replace(catcher=None, unordered=None)):
            iterators.each(b, b.apply("builtins.zip", *[items] * len(cells)), put)
        b.do("rt_share_dict", result, is_quick=True)
    cells[0].mark("shared")
    return result


def _stand_in(b: Builder, layout: Layout, object: Value) -> Value:
    """There is one for each object, so that `is` compares them as it does other instances."""
    type = Instance("instance", layout)
    found = b.primitive(type, "rt_stand_in_for", Effect.WRITES, object)

    def make() -> Value:
        b.do("rt_begin_keeping")
        made = b.add(Allocate(), type, object)
        b.do("rt_add_stand_in", object, made)
        for name in layout.unshadowed:
            if b.facts.flag((layout, name, "stored")):
                continue
            own = b.call(OBJECT, "rt_own_attribute", object, interned(b, name))
            b.require(b.negate(b.copy(own, BOOL)), reason=f"an object has its own {name}")
        b.do("rt_end_keeping")
        return made

    return b.when(b.copy(found, BOOL), lambda: found, make)


def interned(b: Builder, name: str) -> Value:
    """The name as CPython's own str. It needs no initialiser, which may not have run yet."""
    return b.call(OBJECT, "rt_name", b.coerce(b.constant(name), STR), b.storage(name, "Object"))


def fill_slot(b: Builder, slot: Slot, instance: Value) -> None:
    """Reads an attribute of the object that the instance stands in for."""
    b.routines.call(("fill", slot), partial(_fill_slot, b, slot), [b.copy(instance)], is_cold=True)


def _fill_slot(b: Builder, slot: Slot, instance: Value) -> None:
    origin = b.member(OBJECT, instance, "origin")
    b.do("rt_begin_keeping")
    if slot.name != survey.BUILTIN:
        own = b.call(OBJECT, "rt_own_attribute", origin, interned(b, slot.name))
    else:
        own = b.call(OBJECT, "rt_builtin_value", origin)

    def value() -> Value:
        types = [type for type in b.members(slot.cell.type) if type.kind in IN_PLACE]
        if slot.name == survey.BUILTIN and types:
            return b.copy(own, types[0])
        return unbox(b, own, slot.cell.type, keeps=True)

    set_slot(b, slot, instance, own, value)
    b.do("rt_end_keeping")


def set_slot(
    b: Builder, slot: Slot, instance: Value, own: Value, read: Callable[[], Value]
) -> None:
    """`own` is what CPython's object holds, or NULL."""

    def fill() -> None:
        value = read()
        slot.cell.widen(value.type)
        b.effect(SetSlot(slot), instance, Symbol("SLOT_SET"), b.coerce(value, slot.cell.type))

    def leave_absent() -> None:
        b.effect(SetSlot(slot), instance, Symbol("SLOT_ABSENT"))

    b.when(b.copy(own, BOOL), fill, leave_absent)


@rule("origin", "one")
def _origin(b: Builder, value: Value) -> Value:
    """CPython's own object that the value is, or NULL."""
    if isinstance(value.type, Static):
        return b.outside.object_of(b, value.type.known)
    if isinstance(value.type, Instance):
        return b.member(OBJECT, value, "origin")
    if value.type is OBJECT or value.kind in IN_PLACE:
        return b.copy(value, OBJECT)
    return Nothing(OBJECT)


def result(b: Builder, object: Value, type: Type) -> Value:
    """What a call of CPython's has made, as a value of the row's own."""
    if type.kind not in ("list", "sequence"):
        if isinstance(type, Tuple):
            b.require(_is_a(b, object, type, False))
            items = (
                b.quick(OBJECT, "rt_item_at", object, b.constant(i))
                for i in range(len(type.fields))
            )
            return b.pack(list(map(partial(result, b), items, type.fields)))
        return unbox(b, object, type)
    cell, made = type.cells[0], lists.new(b, type.kind, 16, type.cells[0])
    iterators.each(
        b, _objects_in(b, object), lambda item: lists.push(b, made, result(b, item, cell.type))
    )
    return made
