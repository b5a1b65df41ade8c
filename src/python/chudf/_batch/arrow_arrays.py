"""Arrow arrays."""

from __future__ import annotations

import pyarrow as pa

from _chudf import Type
from chudf._batch import CAPSULES, inner_type
from chudf._batch.capsules import Exported, Imported, export_form

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from chudf._batch import Reader
    from chudf._batch.results import Unpacked
    from chudf._values.forms import Binding

_UNITS = ("s", "ms", "us", "ns")


def reader(column: Binding) -> Reader:
    column.form = export_form(column.type, "Arrow", widest_decimal=32)
    return lambda *capsules: pa.array(Exported(*capsules)), CAPSULES


def _values(array: Any, type: Type) -> list[Any]:
    """Python values. to_pylist alone would refuse or cut nanoseconds, and name every struct."""
    inner = inner_type(type)
    kinds = pa.types
    if kinds.is_time64(array.type):
        array = array.cast(pa.int64()).cast(pa.duration(array.type.unit))
    if kinds.is_timestamp(array.type) or kinds.is_duration(array.type):
        return _times(array)
    if kinds.is_struct(array.type) and inner.kind == "tuple":
        names = [field.name for field in array.type]
        known = dict(zip(inner.names or names, inner.children))
        fields = [_values(f, known.get(name, inner)) for name, f in zip(names, array.flatten())]
        rows: list[Any] = [dict(zip(names, r)) if inner.names else r for r in zip(*fields)]
        rows = rows if names else [()] * len(array)
    elif kinds.is_map(array.type) and inner.kind == "map":
        keys, items = (_values(part, t) for part, t in zip(array.values.flatten(), inner.children))
        rows = _split(list(zip(keys, items)), array)
    elif (kinds.is_list(array.type) or kinds.is_large_list(array.type)) and inner.kind == "array":
        rows = _split(_values(array.values, inner.children[0]), array)
    else:
        return list(array.to_pylist())
    return [row if valid else None for row, valid in zip(rows, array.is_valid().to_pylist())]


def _split(values: list[Any], array: Any) -> list[Any]:
    bounds = array.offsets.to_pylist()
    return [values[start:end] for start, end in zip(bounds, bounds[1:])]


def _times(array: Any) -> list[Any]:
    from datetime import timezone

    from chudf._values.nanoseconds import NanoDatetime, NanoTimedelta

    factor = 1000 ** (3 - _UNITS.index(array.type.unit))
    start: Any = NanoTimedelta()
    if pa.types.is_timestamp(array.type):
        start = NanoDatetime(1970, 1, 1, tzinfo=timezone.utc if array.type.tz else None)
    return [
        None if ticks is None else start + NanoTimedelta.from_nanoseconds(ticks * factor)
        for ticks in array.cast(pa.int64()).to_pylist()
    ]


def unpack(array: Any, type: Type) -> Unpacked:
    if hasattr(array, "to_struct_array"):
        array = array.to_struct_array()
    if isinstance(array, pa.ChunkedArray):
        array = array.combine_chunks()
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    return Imported(array, lambda: _values(array, type))
