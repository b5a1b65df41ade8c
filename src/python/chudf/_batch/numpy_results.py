"""NumPy arrays as a batch's result."""

from __future__ import annotations

import numpy as np

from _chudf import Type
from chudf._batch.numpy_arrays import TIMES, is_array, is_bfloat16, wire_dtype
from chudf._values.nulls import without_null

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from chudf._batch.results import Buffers, Unpacked

_NANOSECONDS = {"D": 86400 * 10**9, "s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}


def _to_ticks(array: Any, type: Type) -> Any:
    unit, multiple = np.datetime_data(array.dtype)
    # A day without a time has no zone yet, which only the converter knows how to give it.
    naive = unit == "D" and type.kind == "datetime" and type.zone not in (None, "UTC")
    if unit not in _NANOSECONDS or multiple != 1 or naive:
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
    if dtype is None or is_bfloat16(type) or not array.dtype.isnative:
        return None
    if type.kind in TIMES and array.dtype.kind == ("m" if type.kind == "time" else "M"):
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
            converted = (array if kind == "f" else array.astype("f8")).astype(dtype, copy=False)
        return converted if np.array_equal(np.isinf(converted), np.isinf(array)) else None
    if type.kind == "integer" and kind == "f":
        is_whole = np.isfinite(array).all() and (np.trunc(array) == array).all()
        kind = "i" if is_whole else kind
    if dtype.kind in "iu" and (kind in "iu" or (kind == "b" and type.kind == "integer")):
        limits = np.iinfo(dtype)
        if limits.min <= int(array.min(initial=0)) and int(array.max(initial=0)) <= limits.max:
            return array.astype(dtype)
    return None


def buffers_of(array: Any, type: Type) -> Buffers | None:
    """None unless every value surely fits."""
    inner = without_null(type)
    plain = np.asarray(array)
    mask = np.ma.getmask(array)
    is_matrix = plain.ndim == 2 and is_array(inner) and inner.dimension in (0, plain.shape[1])
    if plain.dtype.names or not (is_matrix or plain.ndim == 1):
        return None
    if plain.dtype.kind in "mM":
        mask = mask | np.isnat(plain)
    has_nulls = bool(mask.any())
    if has_nulls and (is_matrix or not type.holds_null):
        return None
    element = inner.children[0] if is_matrix else inner
    if has_nulls and plain.dtype != wire_dtype(element):  # What is hidden need not fit.
        plain = np.where(mask, np.zeros((), plain.dtype), plain)
    data = _exact(plain, element)
    if data is None:
        return None
    ends = np.arange(1, len(data) + 1, dtype="i8") * data.shape[1] if is_matrix else b""
    nulls = np.ascontiguousarray(mask) if has_nulls else b""
    return len(data), nulls, ends, np.ascontiguousarray(data)


def _tuple_columns(array: Any, type: Type) -> list[Any] | None:
    """The columns of a structured or two-dimensional array, if they are those of a Tuple."""
    names, count = array.dtype.names, len(type.children)
    if type.kind != "tuple" or not count:
        return None
    if not names:
        return list(array.T) if array.shape[1:] == (count,) else None
    if array.ndim > 1 or len(names) != count or set(type.names or names) != set(names):
        return None
    return [array[name] for name in type.names or names]


def unpack(array: Any, type: Type) -> Unpacked:
    if isinstance(array, np.matrix):
        array = np.asarray(array)
    columns = _tuple_columns(array, type)
    if columns:
        return {i: unpack(column, type.children[i]) for i, column in enumerate(columns)}
    if (
        array.shape[1:] == (1,)
        and array.dtype.kind in "biuf"
        and without_null(type).kind == "float"
    ):
        array = array[:, 0]  # Such as a model's predictions.
    buffers = buffers_of(array, type)
    if buffers:
        return buffers
    # Python's own values convert far faster, but tolist would turn times into bare numbers.
    is_plain = array.ndim == 1 and array.dtype.kind in "biufUSO"
    values: list[Any] = array.tolist() if is_plain else list(array)
    return values
