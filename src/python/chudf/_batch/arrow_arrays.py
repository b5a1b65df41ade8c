"""Arrow arrays."""

from __future__ import annotations

import pyarrow as pa

from _chudf import ConversionError, Type, UsageError
from chudf._batch import inner_type
from chudf._values.forms import Form

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from chudf._batch import Reader, Unpacked
    from chudf._values.forms import Binding

_UNITS = ("s", "ms", "us", "ns")
_AS_TEXT = ("uuid", "ipv4", "ipv6")


def _number_type(type: Type) -> Any:
    """The Arrow type with the wire's layout, or None."""
    if type.kind == "float" and type.width > 2:
        return pa.float64() if type.width == 8 else pa.float32()
    if type.kind == "integer" and type.width <= 8:
        return getattr(pa, f"{'int' if type.signed else 'uint'}{type.width * 8}")()
    if type.kind == "fixed_string":
        return pa.binary(type.width)
    if type.kind in ("datetime", "time") and type.width == 8 and type.scale % 3 == 0:
        return _time_type(type)
    return pa.date32() if type.name == "Date32" else None


def _time_type(type: Type) -> Any:
    unit = _UNITS[-(-type.scale // 3)]
    return pa.duration(unit) if type.kind == "time" else pa.timestamp(unit, type.zone or "UTC")


def _mapping(type: Type) -> tuple[Any, Form | None]:
    """The Arrow type, and the form in which Arrow takes one value."""
    kind = type.kind
    if kind in ("datetime", "time"):
        factor = 10 ** (-type.scale % 3)
        return _time_type(type), Form("number", after=factor.__mul__ if factor > 1 else None)
    if kind == "date":
        return pa.date32(), Form("number")
    if kind == "decimal":
        decimal = pa.decimal128 if type.precision <= 38 else pa.decimal256
        return decimal(type.precision, type.scale), None
    if kind in ("string", "enum", "json", *_AS_TEXT):
        return pa.string(), Form("text", after=str if kind in _AS_TEXT else None)
    plain = {"bool": pa.bool_(), "nothing": pa.null(), "float": pa.float32()}
    found = _number_type(type) or plain.get(kind)
    if found is not None:
        return found, None
    if kind in ("integer", "variant", "dynamic"):
        raise UsageError(f"Arrow has no type for {type.name}; hint the column as a list")
    children = [_mapping(child) for child in type.children]
    types, forms = [child[0] for child in children], [child[1] for child in children]
    if kind == "map":
        return pa.map_(*types), Form("pairs", forms)
    if kind == "tuple":
        names = type.names or [str(position + 1) for position in range(len(types))]
        return pa.struct(list(zip(names, types))), Form("tuple", forms)
    return (pa.list_(types[0]) if kind in ("array", "qbit") else types[0]), Form("plain", forms)


def _view(type: Any, buffer: Any, *, before: tuple[Any, ...] = (None,)) -> Any:
    data = pa.py_buffer(buffer)
    return pa.Array.from_buffers(type, data.size * 8 // type.bit_width, [*before, data])


def _validity(nulls: Any) -> Any:
    import pyarrow.compute

    return (
        None if nulls is None else pyarrow.compute.equal(_view(pa.uint8(), nulls), 0).buffers()[1]
    )


def _not_text() -> ConversionError:
    return ConversionError("Arrow's strings must be valid UTF-8; hint the column as list[bytes]")


def reader(column: Binding) -> Reader:
    inner = inner_type(column.type)
    arrow_type, column.form = _mapping(column.type)

    def numbers(nulls: Any, offsets: Any, data: Any) -> Any:
        return _view(arrow_type, data, before=(nulls and _validity(nulls),))

    def sequences(nulls: Any, offsets: Any, data: Any) -> Any:
        bounds = _view(pa.int64(), offsets).cast(pa.int32())
        buffers = [nulls and _validity(nulls), bounds.buffers()[1]]
        if inner.kind != "string":
            values = [_view(arrow_type.value_type, data)]
            return pa.Array.from_buffers(arrow_type, len(bounds) - 1, buffers, children=values)
        strings = pa.Array.from_buffers(arrow_type, len(bounds) - 1, [*buffers, pa.py_buffer(data)])
        try:
            strings.validate(full=True)
        except pa.ArrowInvalid:
            raise _not_text() from None
        return strings

    def others(values: list[Any]) -> Any:
        try:
            return pa.array(values, arrow_type)
        except UnicodeEncodeError:
            raise _not_text() from None

    if _number_type(inner) is not None:
        return numbers, True
    is_array = inner.kind in ("array", "qbit") and _number_type(inner.children[0]) is not None
    return (sequences, True) if is_array or inner.kind == "string" else (others, False)


def _data(array: Any, type: Type) -> Any:
    """The values in the wire's layout, or None unless they surely fit."""
    wanted = _number_type(type)
    if wanted is not None and pa.types.is_integer(wanted) and pa.types.is_integer(array.type):
        try:
            array = array.cast(wanted)
        except pa.ArrowInvalid:
            return None
    if wanted is None or array.type != wanted or not len(array):
        return None
    return array.buffers()[1].slice(array.offset * type.width, len(array) * type.width)


def _dense(array: Any, inner: Type) -> tuple[Any, Any] | None:
    is_text = array.type in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())
    if inner.kind == "string" and is_text:
        array = array.cast(pa.large_binary())
        _, offsets, data = array.buffers()
        return offsets.slice(array.offset * 8, (len(array) + 1) * 8), data or b""
    if inner.kind == "array" and hasattr(array, "offsets") and not pa.types.is_map(array.type):
        usable = not array.values.null_count and not hasattr(array, "sizes")
        data = _data(array.values, inner.children[0]) if usable else None
        bounds = array.offsets.cast(pa.int64())
        offsets = bounds.buffers()[1].slice(bounds.offset * 8, len(bounds) * 8)
        return None if data is None else (offsets, data)
    data = _data(array, inner)
    return None if data is None else (b"", data)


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
    fits = len(array) and (type.holds_null or not array.null_count)
    dense = _dense(array, inner_type(type)) if fits else None
    if dense is None:
        return _values(array, type)
    nulls = array.is_null().cast(pa.uint8()).buffers()[1][: len(array)] if array.null_count else b""
    return len(array), nulls, *dense
