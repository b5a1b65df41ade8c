"""Attributes that rows write in CPython's own objects. kernel/cpython/scratch.c says how."""

from __future__ import annotations

from functools import partial

from ..infer.builder import Builder
from ..ir.facts import Flag, Slot
from ..ir.operations import GetSlot, SetSlot, SlotState
from ..ir.types import ADDRESS, INT, NEVER, OBJECT, Instance, Type
from ..ir.values import Nothing, Pointer, Symbol, Value
from ..primitives import objects
from . import data

_WRITTEN = "<written> "  # Before a slot's name, it names one whose state tells just that.


def is_scratch(b: Builder, slot: Slot) -> Flag:
    return b.facts.flag((slot, "scratch"))


def can_hold(b: Builder, type: Type) -> bool:
    """Whether an equal copy of such a value is as good as the value."""
    kinds = ("none", "bool", "int", "float", "char", "str", "bytes")
    return type.kind == "dynamic" or all(member.kind in kinds for member in b.members(type))


def _forget(b: Builder, slot: Slot, instance: Value) -> None:
    for one in (slot, slot.layout.slot(_WRITTEN + slot.name)):
        b.effect(SetSlot(one), instance, Symbol("SLOT_UNSET"))


def _box(b: Builder, slot: Slot, instance: Value) -> Value:
    def box(one: Value) -> Value:
        b.require(b.constant(can_hold(b, one.type)), reason="an object outlasts the row")
        return b.apply("box", one)

    type = slot.cell.type
    is_held = type is NEVER or not type.is_unit
    return b.split(b.add(GetSlot(slot), type, instance) if is_held else b.only_value(type), box)


def _note(b: Builder, slot: Slot, instance: Value, is_written: bool) -> None:
    types = [Instance("instance", slot.layout)]
    forget = b.routines.pointed(("forget", slot), partial(_forget, b, slot), types, NEVER)
    box: Value = Nothing(ADDRESS)
    if is_written:
        box = Pointer(b.routines.pointed(("box", slot), partial(_box, b, slot), types, OBJECT))
    b.facts.flag("scratch").set()
    b.do("rt_note_scratch", instance, Pointer(forget), box, data.interned(b, slot.name))


def before_write(b: Builder, slot: Slot, instance: Value) -> None:
    written = slot.layout.slot(_WRITTEN + slot.name)

    def note(one: Value) -> None:
        _note(b, slot, one, True)
        b.effect(SetSlot(written), one, Symbol("SLOT_SET"))

    is_first = b.test(b.add(SlotState(written), INT, instance), "==", Symbol("SLOT_UNSET"))
    b.when(is_first, lambda: b.outline(("write", slot), note, b.copy(instance)))


def fill(b: Builder, slot: Slot, instance: Value) -> None:
    """As data.fill_slot, for this row alone."""

    def read(one: Value) -> None:
        origin = b.member(OBJECT, one, "origin")
        own = b.call(OBJECT, "rt_peek_attribute", origin, data.interned(b, slot.name))
        _note(b, slot, one, False)
        data.set_slot(b, slot, one, own, lambda: data.unbox(b, own, slot.cell.type))
        objects.release(b)

    b.outline(("peek", slot), read, b.copy(instance))
