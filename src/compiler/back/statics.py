"""The C for fixed values, and the data of the kernel that they refer to."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence

from ..ir.graph import Routine
from ..ir.types import CHAR, I64_MAX, I64_MIN, U64_MAX
from ..ir.values import Blob, Constant, Global, Linked, Pointer, Size, Storage, Symbol, Value
from .c_types import CTypes, declare


def _integer(number: int) -> str:
    if number == I64_MIN:
        return "INT64_MIN"
    if I64_MIN < number <= I64_MAX:
        return f"({number}L)" if number < 0 else f"{number}L"
    return f"WIDE({number >> 64 & U64_MAX:#x}UL, {number & U64_MAX:#x}UL)"


def _float(number: float) -> str:
    if number - number == 0:
        return f"({number.hex()})"
    return f"rt_float_from_bits({struct.unpack('<Q', struct.pack('<d', number))[0]:#x})"


class Statics:
    def __init__(self, types: CTypes, routines: Sequence[Routine]) -> None:
        self._types = types
        self.routines = {routine: f"routine{i}" for i, routine in enumerate(routines)}
        self.globals: dict[Routine, str] = {}  # By initialiser.
        self._blobs: dict[bytes, str] = {}
        self._storage: dict[Storage, str] = {}
        self._variables: list[str] = []

    def _blob(self, data: bytes) -> str:
        return self._blobs.setdefault(data, f"bytes{len(self._blobs)}")

    def _variable(self, c_type: str) -> str:
        name = f"global{len(self._variables)}"
        self._variables.append(f"static {declare(c_type, name)};")
        return name

    def _constant(self, value: Constant) -> str:
        constant = value.constant
        if isinstance(constant, bool):
            return str(constant).lower()
        if isinstance(constant, int):
            return _integer(constant)
        if isinstance(constant, float):
            return _float(constant)
        if value.type == CHAR:
            return str(ord(constant))
        data = constant.encode() if isinstance(constant, str) else constant
        return f"((Str){{{self._blob(data)}, {len(data)}, {len(constant)}}})"

    def text(self, value: Value) -> str:
        types = self._types
        if value.type.is_unit:
            return "0"
        if isinstance(value, Constant):
            return self._constant(value)
        if isinstance(value, Symbol):
            return value.name
        if isinstance(value, Size):
            return f"(int64_t)sizeof({types.of(value.of)})"
        if isinstance(value, Blob):
            return f"(void *){self._blob(value.data)}"
        if isinstance(value, Linked):
            return f"links[{value.target.index}]"
        if isinstance(value, Pointer):
            return f"(void *){self.routines[value.routine]}"
        if isinstance(value, Storage):
            if value not in self._storage:
                self._storage[value] = self._variable(value.c_type)
            return f"(({types.of(value.type)})&{self._storage[value]})"
        if isinstance(value, Global):
            if value.initialiser not in self.globals:
                self.globals[value.initialiser] = self._variable(types.of(value.type))
            return self.globals[value.initialiser]
        return types.zeros(value.type)

    def declarations(self) -> Iterator[str]:
        for data, name in self._blobs.items():
            escaped = "".join(f"\\x{byte:02x}" for byte in data)
            yield f'static _Alignas(8) const uint8_t {name}[] = "{escaped}";'
        yield "static const Object *links;"
        yield from self._variables
