"""NumPy arrays as arguments: masked where Nullable, and matrices for arrays of equal length."""

from __future__ import annotations

from functools import partial

import numpy as np

from _chudf import Codec, ConversionError, Type
from chudf._batch import BUFFERS, LIST
from chudf._values.forms import Form
from chudf._values.nulls import without_null

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

    from chudf._batch import Reader
    from chudf._values.forms import Binding

TIMES = ("date", "datetime", "time")
_UNITS = ("s", "ms", "us", "ns")


def wire_dtype(type: Type) -> np.dtype[Any] | None:
    """Of the types that NumPy holds without Python objects."""
    if type.kind == "fixed_string":
        return np.dtype(f"S{type.width}")
    if type.kind == "float":
        return np.dtype("u2" if type.width == 2 else f"f{type.width}")
    if type.kind in ("bool", "integer", *TIMES) and type.width <= 8:
        return np.dtype(f"{'i' if type.signed else 'u'}{type.width}")
    return None


def is_bfloat16(type: Type) -> bool:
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
    if type.kind in TIMES:
        return lambda data: _to_times(type, read(data))
    if type.kind == "bool":
        return lambda data: _to_bools(read(data))
    if is_bfloat16(type):
        return lambda data: (read(data).astype("u4") << 16).view("f4")
    return read


def _to_bools(numbers: Any) -> Any:
    return numbers.view("?") if numbers.max(initial=0) <= 1 else numbers != 0


def objects(values: list[Any]) -> Any:
    return np.fromiter(values, dtype=object, count=len(values))


def is_array(type: Type) -> bool:
    return type.kind in ("array", "qbit")


def is_dense(type: Type) -> bool:
    inner = without_null(type)
    return wire_dtype(inner.children[0] if is_array(inner) else inner) is not None


def _mask(values: Any, nulls: Any, expects_mask: bool) -> Any:
    """Much of NumPy drops a mask, so NaT lies under it, as NaN already does for floats."""
    if values.dtype.kind in "biu" and not expects_mask and nulls.any():
        raise ConversionError(
            "NULL would pass for 0 in an ndarray of integers or Bools; set on_null, declare a "
            "float type, or hint np.ma.MaskedArray"
        )
    if values.dtype.kind in "mM":
        values[nulls] = np.array("NaT", values.dtype)
    return np.ma.MaskedArray(values, nulls)


def dense_reader(type: Type, expects_mask: bool) -> Callable[[Any, Any, Any], Any]:
    inner = without_null(type)
    read = flat_reader(inner.children[0] if is_array(inner) else inner)

    def make(nulls: Any, offsets: Any, data: Any) -> Any:
        values = read(data)
        if offsets is not None:
            bounds = np.frombuffer(offsets, "i8")
            if len(bounds) > 1 and (np.diff(bounds) == bounds[1]).all():
                return values.reshape(len(bounds) - 1, bounds[1])
            ends = bounds.tolist()
            values = objects([values[start:end] for start, end in zip(ends, ends[1:])])
        return values if nulls is None else _mask(values, np.frombuffer(nulls, "?"), expects_mask)

    return make


def _from_list(type: Type, expects_mask: bool) -> tuple[Form | None, Callable[[list[Any]], Any]]:
    """The form in which to decode each value, and what makes an array of them."""
    inner = without_null(type)
    if is_array(inner):
        form = array_form(inner, expects_mask)
        return (Form("plain", [form]) if inner is not type else form), _stack
    if wire_dtype(inner) is None:
        return None, partial(_masked, objects, expects_mask) if type.holds_null else objects
    codec, read = Codec(inner), flat_reader(inner)
    blank = {"fixed_string": b"", "float": float("nan")}.get(inner.kind, 0)

    def pack(values: list[Any]) -> Any:
        data = bytearray()
        codec.encode_into([blank if value is None else value for value in values], data)
        return read(data)

    return None, partial(_masked, pack, expects_mask) if type.holds_null else pack


def _masked(make: Callable[[list[Any]], Any], expects_mask: bool, values: list[Any]) -> Any:
    return _mask(make(values), np.array([value is None for value in values], "?"), expects_mask)


def _stack(arrays: list[Any]) -> Any:
    if len({getattr(array, "shape", None) for array in arrays}) != 1 or arrays[0] is None:
        return objects(arrays)
    return (np.ma.stack if np.ma.isMaskedArray(arrays[0]) else np.stack)(arrays)


def array_form(type: Type, expects_mask: bool) -> Form:
    """For one Array value."""
    element = type.children[0]
    if wire_dtype(element) is not None:
        return Form("buffer", target=flat_reader(element))
    form, make = _from_list(element, expects_mask)
    return Form("plain", [form], after=make)


def reader(column: Binding) -> Reader:
    expects_mask = column.container == "masked"
    if is_dense(column.type):
        return dense_reader(column.type, expects_mask), BUFFERS
    column.form, make = _from_list(column.type, expects_mask)
    return make, LIST
