"""The type that a kernel expects outside data to have, from what it is when the kernel is compiled.

The worker's own data is checked against that type as it is read, so a wrong guess only hands back.
"""

from __future__ import annotations

import collections
import datetime
import gc
import types
from collections.abc import Callable, Hashable, Iterator
from itertools import islice
from typing import Any

from _chudf import is_small
from chudf._function import links

from ..infer.builder import Builder
from ..ir.facts import Cell, Layout, Slot
from ..ir.places import Unsupported
from ..ir.types import (
    BOOL,
    BYTES,
    CHAR,
    DYNAMIC,
    FLOAT,
    INT,
    LONGEST_TUPLE,
    NEVER,
    NONE,
    OBJECT,
    STR,
    WIDE,
    Container,
    Instance,
    Static,
    Struct,
    Tuple,
    Type,
    integer,
    is_within,
    join,
    settle,
)
from . import classes
from .outside import Known, Path

_SCALARS = {type(None): NONE, bool: BOOL, float: FLOAT, bytes: BYTES}
_CONTAINERS: dict[type, str] = {
    list: "list",
    tuple: "sequence",
    dict: "dict",
    set: "set",
    frozenset: "frozenset",
}
_IN_PLACE: dict[type, str] = {
    cls: f"{cls.__name__}_in_place" for cls in (*_CONTAINERS, collections.defaultdict)
}
# An instance of a subclass holds its value as one of these in the slot BUILTIN.
BUILTIN_BASES = (int, float, str, bytes, list, dict, set)
BUILTIN = "<builtin>"
STATELESS_BASES = (object, datetime.tzinfo)
PROXIED = "proxied"  # The cell with the type of the dicts behind all mapping proxies.
PROXY_METHODS = (".get", ".keys", ".values", ".items")
_SAMPLES, _MOST_INSTANCES, _MOST_DEPTH = 200, 2000, 4

# Other families enter their classes here.
TYPES: dict[type, Callable[[Builder, Any], Type]] = {}


class Sample:
    """One of CPython's own instances of a class, by which its attributes get their types."""

    def __init__(self, value: object, path: Path) -> None:
        self.value = value
        self.path = path


def _spread(items: Any) -> Iterator[tuple[int, Any]]:
    return islice(enumerate(items), 0, None, len(items) // _SAMPLES + 1)


class Survey:
    """`site` tells its containers from those of other surveys."""

    def __init__(self, b: Builder, site: Hashable) -> None:
        self._b = b
        self._site = site
        self._cells: list[Cell] = []
        self._seen: set[int] = set()

    def of_root(self, value: object, path: Path) -> Type:
        """What is None or empty now is there to be filled, with who knows what."""
        if value is None:
            return DYNAMIC
        type = self._type_of(value, path, 0, False)
        for cell in self._cells:
            if cell.type is NEVER:
                cell.widen(DYNAMIC)
        if type.kind in ("list", "dict", "set") and not value:
            return join(type, self.in_place(value, path, 0))
        return type

    def _step(self, path: Path, step: str, name: Any) -> Path:
        return lambda: self._b.outside.follow(path(), step, name).target

    def _type_of(self, value: Any, path: Path, depth: int, is_in_place: bool) -> Type:
        b, cls = self._b, type(value)
        if cls is str:
            if not value.isascii() and any(0xD800 <= ord(c) <= 0xDFFF for c in value):
                return OBJECT
            return CHAR if depth and len(value) == 1 and not is_in_place else STR
        if cls in _SCALARS:
            return _SCALARS[cls]
        if cls is int and is_within(integer(value, value), WIDE):
            return INT if is_within(integer(value, value), INT) else settle(integer(value, value))
        if cls in TYPES:
            try:
                found = TYPES[cls](b, value)
                return found.widest if is_in_place else found  # Only some have been seen.
            except Unsupported:
                return OBJECT
        if links.is_code(value):
            return Static("static", b.outside.locate(value, path))
        if cls is getattr(types, classes.UNION, None):
            members = self._type_of(value.__args__, self._step(path, "part", "__args__"), 0, False)
            return Struct(classes.UNION, (members,))
        if issubclass(cls, tuple) and depth < 2 * _MOST_DEPTH:
            is_named = (
                cls is not tuple
                and classes.builtin_base(cls) is tuple
                and not getattr(value, "__dict__", None)
            )
            if is_named or (cls is tuple and len(value) <= LONGEST_TUPLE and (value or not depth)):
                parts = enumerate(tuple.__iter__(value))
                fields = (
                    self._type_of(item, self._step(path, "item", i), depth + 1, is_in_place)
                    for i, item in parts
                )
                return Tuple(
                    "tuple", tuple(fields), self._class_of(value, path) if is_named else None
                )
        if cls in _CONTAINERS and not is_in_place and (depth or is_small(value)):
            return self._copied(value, path, depth)
        if cls in _IN_PLACE:
            return self.in_place(value, path, depth)
        if cls is types.MappingProxyType and type(held := gc.get_referents(value)[0]) is dict:
            proxied = Survey(b, PROXIED).in_place(held, self._step(path, "proxied", None), 0)
            b.facts.cell(PROXIED).widen(proxied)
        if links.is_fixed_class(cls) or not is_plain_class(cls):
            return OBJECT
        layout = b.outside.layout(b, self._class_of(value, path))
        _add_sample(b, layout, value, path)
        return Instance("instance", layout)

    def _class_of(self, value: object, path: Path) -> Known:
        return self._b.outside.locate(type(value), self._step(path, "class", None))

    def _filled(self, kind: str, value: Any, path: Path, depth: int, is_in_place: bool) -> Type:
        parts = (
            {"item": value, "value": dict.values(value)}
            if isinstance(value, dict)
            else {"item": value}
        )
        cells = tuple(
            self._b.facts.cell((self._site, kind, step, min(depth, _MOST_DEPTH))) for step in parts
        )
        if is_in_place and (id(value) in self._seen or len(self._seen) > _SAMPLES):
            return Container(kind, cells)
        self._seen.update([id(value)] if is_in_place else [])
        self._cells += cells
        for cell, (step, items) in zip(cells, parts.items()):
            found = {
                self._type_of(item, self._step(path, step, i), depth + 1, is_in_place): None
                for i, item in (_spread(items) if is_in_place else enumerate(items))
            }
            for type in found:
                cell.widen(type)
                if step == "value" and isinstance(type, Static):
                    cell.widen(NONE)  # A loader may be struck out once it has run.
        return Container(kind, cells)

    def _copied(self, value: Any, path: Path, depth: int) -> Type:
        return self._filled(_CONTAINERS[type(value)], value, path, depth, False)

    def in_place(self, value: Any, path: Path, depth: int) -> Type:
        kind = _IN_PLACE.get(type(value)) or _IN_PLACE[classes.builtin_base(type(value))]
        found = self._filled(kind, value, path, depth, True)
        for cell in found.cells if not value and not depth else ():
            cell.widen(DYNAMIC)
        return found


def is_plain_class(cls: type) -> bool:
    """Whether all that its instances hold and do is in sight."""
    base = classes.builtin_base(cls)
    # A class that C code makes at run time is a heap type too, but has state of its own.
    are_python = all(
        "__module__" in vars(one) and _is_from_python(one)
        for one in cls.__mro__
        if not links.is_fixed_class(one)
    )
    is_visible = cls.__getattribute__ is base.__getattribute__
    return are_python and is_visible and base in (*STATELESS_BASES, *BUILTIN_BASES)


def _is_from_python(cls: type) -> bool:
    made_in_c = ("wrapper_descriptor", "method_descriptor", "builtin_function_or_method")
    return not any(
        type(one).__name__ in made_in_c and links.owner_of(one) is cls for one in vars(cls).values()
    )


def _add_sample(b: Builder, layout: Layout, value: object, path: Path) -> None:
    layout.is_shared.set()
    if id(value) not in layout.sampled and len(layout.sampled) < _MOST_INSTANCES:
        layout.sampled.add(id(value))
        b.facts.bag((layout, "samples")).add(Sample(value, path))


def own_attribute(value: object, name: str) -> object:
    """What the instance itself holds, without running any of its code."""
    held = getattr(type(value), name, None)
    try:
        if type(held).__name__ == "member_descriptor":
            return object.__getattribute__(value, name)
        return object.__getattribute__(value, "__dict__").get(name, links.Missing)
    except AttributeError:
        return links.Missing


def samples_of(b: Builder, layout: Layout) -> list[Sample]:
    return list(b.facts.bag((layout, "samples")))


def survey_slot(b: Builder, slot: Slot) -> None:
    """Widens a slot by what CPython's own instances hold in it."""
    samples = samples_of(b, slot.layout)
    for sample in samples[slot.surveyed :]:
        slot.surveyed += 1
        survey = Survey(b, slot)
        if slot.name == BUILTIN:
            base: Any = classes.builtin_base(type(sample.value))
            if base in _IN_PLACE:
                slot.cell.widen(survey.in_place(sample.value, sample.path, 0))
            else:
                slot.cell.widen(survey.of_root(base.__getnewargs__(sample.value)[0], sample.path))
        elif (value := own_attribute(sample.value, slot.name)) is not links.Missing:
            path = survey._step(sample.path, "part", slot.name)
            slot.cell.widen(NONE if value is None else survey.of_root(value, path))
    if slot.cell.type in (NEVER, NONE) and not slot.layout.is_made:
        slot.cell.widen(DYNAMIC)
