"""Constants, and displays of them. Such a container is made only once if no row changes it."""

from __future__ import annotations

from typing import Any

from ..ir.types import DYNAMIC, LONGEST_TUPLE, Type
from ..ir.values import Value
from .builder import Builder


def _is_scalar(value: object) -> bool:
    if isinstance(value, tuple):
        return len(value) <= LONGEST_TUPLE and all(map(_is_scalar, value))
    return not isinstance(value, (list, dict, set, frozenset))


def _made(b: Builder, value: Any) -> Value:
    if value is Ellipsis:
        return b.static(value)
    if isinstance(value, dict):
        return b.apply("new_dict", *(_made(b, part) for pair in value.items() for part in pair))
    if isinstance(value, (set, frozenset)):
        return b.apply("new_set", *(_made(b, item) for item in sorted(value, key=repr)))
    if not isinstance(value, (list, tuple)):
        return b.constant(value)
    items = [_made(b, item) for item in value]
    if isinstance(value, list):
        return b.apply("new_list", *items)
    if len(items) <= LONGEST_TUPLE:
        return b.pack(items)
    return b.apply("builtins.tuple", b.apply("new_list", *items))


def _is_changed(b: Builder, type: Type, seen: set[Type]) -> bool:
    if type is DYNAMIC:
        return b.facts.dynamic.cell.has("changed")
    if type in seen:
        return False
    seen.add(type)
    inner = [*type.parts, *(cell.type for cell in type.cells)]
    is_changed = type.kind != "sequence" and any(cell.has("changed") for cell in type.cells)
    return is_changed or any(_is_changed(b, other, seen) for other in inner)


def lower(b: Builder, value: object) -> Value:
    if _is_scalar(value) or not value:
        return _made(b, value)
    site = b.site("literal")
    is_changed = b.facts.flag(site)
    if is_changed:
        return _made(b, value)
    made = b.once(("literal", site), lambda: _made(b, value))
    if _is_changed(b, made.type, set()):
        is_changed.set()
    return made
