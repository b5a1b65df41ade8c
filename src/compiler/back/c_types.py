"""How C holds each type, and the declarations that a kernel needs for that."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

from ..ir.facts import Layout, Slot
from ..ir.types import (
    BOOL,
    BYTES,
    FLOAT,
    IN_PLACE,
    INT,
    LISTS,
    NONE,
    TABLES,
    Instance,
    Int,
    Scalar,
    Struct,
    Type,
    Union,
    is_wide,
)

_CONTAINERS = {
    **dict.fromkeys(LISTS, "List *"),
    **dict.fromkeys(TABLES, "Dict *"),
    **dict.fromkeys(IN_PLACE, "Object"),
    "generator": "Generator *",
}
_LOOSE = {"int64_t": "LooseInteger", "double": "LooseFloat"}
_FIXED_TAGS: dict[Hashable, str] = {
    **{type.shape: f"TAG_{type.kind.upper()}" for type in (NONE, BOOL, INT, FLOAT, BYTES)},
    **{(kind, None): f"TAG_{kind.upper()}" for kind in ("list", "sequence", "dict")},
}


def declare(c_type: str, name: str) -> str:
    return f"{c_type}{name}" if c_type.endswith("*") else f"{c_type} {name}"


class CTypes:
    def __init__(self, dynamic: Iterable[Type], slots: Iterable[Slot]) -> None:
        self.headers = {"kernel.h", "dynamic.h"}
        self._structs: dict[str, str] = {}  # From the fields to the name.
        self._names: dict[Type, str] = {}
        own = [type.shape for type in dynamic if type.shape not in _FIXED_TAGS]
        self._tags = {
            **{shape: f"FIRST_OWN_TAG + {i}" for i, shape in enumerate(own)},
            **_FIXED_TAGS,
        }
        self._slots: dict[Layout, dict[Slot, int]] = {}
        self._layouts: dict[Layout, str] = {}
        for slot in slots:
            numbers = self._slots.setdefault(slot.layout, {})
            numbers.setdefault(slot, len(numbers))

    def of(self, type: Type) -> str:
        if isinstance(type, Int):
            return "Wide" if is_wide(type) else "int64_t"
        if isinstance(type, Scalar):
            self.headers.add(type.header)
            return type.c_type
        if type.is_unit:
            return "Unit"
        if isinstance(type, Instance):
            return "Instance *"
        if not isinstance(type, (Struct, Union)):
            return _CONTAINERS[type.kind]
        if type not in self._names:
            # A union's members do not overlap, so that the C compiler keeps them in registers.
            fields = self._fields(type.parts)
            if isinstance(type, Union):
                self._names[type] = self.struct("Union", [*fields, "int tag"])
            else:
                self._names[type] = self.struct("Struct", fields or ["Unit f0"])
        return self._names[type]

    def _fields(self, types: Iterable[Type]) -> list[str]:
        return [declare(self.of(type), f"f{i}") for i, type in enumerate(types) if not type.is_unit]

    def struct(self, word: str, fields: list[str]) -> str:
        text = "".join(f"{field}; " for field in fields)
        return self._structs.setdefault(text, f"{word}{len(self._structs)}")

    def item(self, type: Type) -> str:
        """As an item of an array, which may be a view of the input."""
        c_type = self.of(type)
        return _LOOSE.get(c_type, c_type)

    def zeros(self, type: Type) -> str:
        return "0" if type.is_unit else f"(({self.of(type)}){{0}})"

    def tag(self, member: Type) -> str:
        """In a dynamic value. A str has none."""
        return self._tags[member.shape]

    def layout(self, layout: Layout) -> str:
        if layout not in self._layouts:
            slots = self._slots.get(layout, {})
            states = f"uint8_t states[{len(slots)}]"
            values = self._fields(slot.cell.type for slot in slots)
            self._layouts[layout] = self.struct("Layout", ["Instance head", states, *values])
        return self._layouts[layout]

    def slot_number(self, slot: Slot) -> int:
        return self._slots[slot.layout][slot]

    def declarations(self) -> Iterator[str]:
        return (f"typedef struct {{ {fields}}} {name};" for fields, name in self._structs.items())
