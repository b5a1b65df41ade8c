"""NumPy arrays: masked where Nullable, and two-dimensional for arrays of equal length."""

from __future__ import annotations

from functools import partial

import numpy as np

from _chudf import Codec, ConversionError, Type
from chudf._batch import BUFFERS, LIST, inner_type
from chudf._values.forms import Form

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    from chudf._batch import Reader
    from chudf._batch.results import Unpacked
    from chudf._values.forms import Binding

_TIMES = ("date", "datetime", "time")
_UNITS = ("s", "ms", "us", "ns")
_NANOSECONDS = {"D": 86400 * 10**9, "s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}


def wire_dtype(type: Type) -> np.dtype[Any] | None:
    """Of the types that NumPy holds without Python objects."""
    if type.kind == "fixed_string":
        return np.dtype(f"S{type.width}")
    if type.kind == "float":
        return np.dtype("u2" if type.width == 2 else f"f{type.width}")
    if type.kind in ("bool", "integer", *_TIMES) and type.width <= 8:
        return np.dtype(f"{'i' if type.signed else 'u'}{type.width}")
    return None


def _is_bfloat16(type: Type) -> bool:
    return type.kind == "float" and type.width == 2


def _to_times(type: Type, ticks: Any) -> Any:
    steps = -(-type.scale // 3)
    factor = 10 ** (3 * steps - type.scale)
    ticks = ticks.astype("i8", copy=False)
    # The smallest number is NumPy's NaT.
    if ticks.size and max(-int(ticks.min()), int(ticks.max())) * factor >= 2**63:
        raise ConversionError(f"this {type.name} is outside NumPy's range; hint a list of int")
    unit = "D" if type.kind == "date" else _UNITS[steps]
    family = "m8" if type.kind == "time" else "M8"
    return (ticks * factor if factor > 1 else ticks).view(f"{family}[{unit}]")


def flat_reader(type: Type) -> Callable[[Any], Any]:
    """From wire bytes to an array, which shares them where the layouts agree."""
    read = partial(np.frombuffer, dtype=wire_dtype(type))
    if type.kind in _TIMES:
        return lambda data: _to_times(type, read(data))
    if type.kind == "bool":
        return lambda data: _to_bools(read(data))
    if _is_bfloat16(type):
        return lambda data: (read(data).astype("u4") << 16).view("f4")
    return read


def _to_bools(numbers: Any) -> Any:
    return numbers.view("?") if numbers.max(initial=0) <= 1 else numbers != 0


def objects(values: list[Any]) -> Any:
    return np.fromiter(values, dtype=object, count=len(values))


def _is_array(type: Type) -> bool:
    return type.kind in ("array", "qbit")


def is_dense(type: Type) -> bool:
    inner = inner_type(type)
    return wire_dtype(inner.children[0] if _is_array(inner) else inner) is not None


def dense_reader(type: Type) -> Callable[[Any, Any, Any], Any]:
    inner = inner_type(type)
    read = flat_reader(inner.children[0] if _is_array(inner) else inner)

    def make(nulls: Any, offsets: Any, data: Any) -> Any:
        values = read(data)
        if offsets is not None:
            bounds = np.frombuffer(offsets, "i8")
            if nulls is None and (np.diff(bounds) == bounds[1]).all():
                return values.reshape(len(bounds) - 1, bounds[1])
            ends = bounds.tolist()
            values = objects([values[start:end] for start, end in zip(ends, ends[1:])])
        return values if nulls is None else np.ma.MaskedArray(values, np.frombuffer(nulls, "?"))

    return make


def _from_list(type: Type) -> tuple[Form | None, Callable[[list[Any]], Any]]:
    """The form in which to decode each value, and what makes an array of them."""
    inner = inner_type(type)
    if _is_array(inner):
        form = array_form(inner)
        return (Form("plain", [form]) if inner is not type else form), _stack
    if wire_dtype(inner) is None:
        return None, partial(_masked, objects) if type.holds_null else objects
    codec, read = Codec(inner), flat_reader(inner)
    blank = b"" if inner.kind == "fixed_string" else 0

    def pack(values: list[Any]) -> Any:
        data = bytearray()
        codec.encode_into([blank if value is None else value for value in values], data)
        return read(data)

    return None, partial(_masked, pack) if type.holds_null else pack


def _masked(make: Callable[[list[Any]], Any], values: list[Any]) -> Any:
    return np.ma.MaskedArray(make(values), [value is None for value in values])


def _stack(arrays: list[Any]) -> Any:
    if len({getattr(array, "shape", None) for array in arrays}) != 1 or arrays[0] is None:
        return objects(arrays)
    return (np.ma.stack if np.ma.isMaskedArray(arrays[0]) else np.stack)(arrays)


def array_form(type: Type) -> Form:
    """For one Array value."""
    element = type.children[0]
    if wire_dtype(element) is not None:
        return Form("buffer", target=flat_reader(element))
    form, make = _from_list(element)
    return Form("plain", [form], after=make)


def reader(column: Binding) -> Reader:
    if is_dense(column.type):
        return dense_reader(column.type), BUFFERS
    column.form, make = _from_list(column.type)
    return make, LIST


def _to_ticks(array: Any, type: Type) -> Any:
    unit, multiple = np.datetime_data(array.dtype)
    # A day without a time has no zone yet, which only the converter knows how to give it.
    naive = unit == "D" and type.kind == "datetime" and type.zone not in (None, "UTC")
    if unit not in _NANOSECONDS or multiple != 1 or naive or np.isnat(array).any():
        return None
    ours = _NANOSECONDS["D"] if type.kind == "date" else 10 ** (9 - type.scale)
    ticks = array.view("i8")
    if _NANOSECONDS[unit] < ours:
        ticks, lost = np.divmod(ticks, ours // _NANOSECONDS[unit])
        return None if lost.any() else ticks
    factor = _NANOSECONDS[unit] // ours
    fits = max(-int(ticks.min(initial=0)), int(ticks.max(initial=0))) * factor < 2**63
    return ticks * factor if fits else None


def _exact(array: Any, type: Type) -> Any:
    """The array in the wire's layout, or None unless every element surely fits."""
    dtype = wire_dtype(type)
    if dtype is None or _is_bfloat16(type) or not array.dtype.isnative:
        return None
    if type.kind in _TIMES and array.dtype.kind == ("m" if type.kind == "time" else "M"):
        array = _to_ticks(array, type)
    if array is None:
        return None
    kind = array.dtype.kind
    if type.kind == "bool":
        return array if kind == "b" else None
    if array.dtype == dtype:
        return array
    if type.kind == "float" and kind in "biuf":
        with np.errstate(over="ignore"):
            converted = array.astype(dtype)
        return converted if np.array_equal(np.isinf(converted), np.isinf(array)) else None
    if dtype.kind in "iu" and (kind in "iu" or (kind == "b" and type.kind == "integer")):
        limits = np.iinfo(dtype)
        if limits.min <= int(array.min(initial=0)) and int(array.max(initial=0)) <= limits.max:
            return array.astype(dtype)
    return None


def unpack(array: Any, type: Type) -> Unpacked:
    inner = inner_type(type)
    mask = np.ma.getmaskarray(array) if hasattr(array, "mask") else None
    is_matrix = array.ndim == 2 and _is_array(inner) and inner.dimension in (0, array.shape[1])
    has_nulls = mask is not None and not array.dtype.names and bool(mask.any())
    if (is_matrix or array.ndim == 1) and not (has_nulls and (is_matrix or not type.holds_null)):
        plain = np.asarray(array)
        element = inner.children[0] if is_matrix else inner
        if has_nulls and plain.dtype != wire_dtype(element):  # What is hidden need not fit.
            plain = np.where(mask, np.zeros((), plain.dtype), plain)  # type: ignore[arg-type]
        data = _exact(plain, element)
        if data is not None:
            offsets = np.arange(1, len(data) + 1, dtype="i8") * data.shape[1] if is_matrix else b""
            nulls = np.ascontiguousarray(mask) if has_nulls else b""
            return len(data), nulls, offsets, np.ascontiguousarray(data)
    # tolist would turn nanoseconds into bare numbers.
    if array.dtype.kind in "mM":
        return [None if v is np.ma.masked or (v.ndim == 0 and np.isnat(v)) else v for v in array]
    fields = [array.dtype[name] for name in array.dtype.names or ()]
    if fields and (array.ndim > 1 or any(field.kind in "mMV" for field in fields)):
        return list(array)
    if fields and inner.names:
        return [dict(zip(array.dtype.names, row)) for row in array.tolist()]
    values: list[Any] = array.tolist()
    return values
